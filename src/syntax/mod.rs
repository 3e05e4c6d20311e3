//! The languages that a selector can be written in.
//!
//! Each is one module, which turns source into the IR, and one row of [`SYNTAXES`], which holds all else that differs
//! among them. No later stage asks which syntax a condition came from.

pub mod amqp;
mod aws;
pub mod eventbridge;
pub mod jms;
pub mod pubsub;
pub mod sns;
pub mod topic;

use crate::definition::{Aids, Leaf, Options};
use crate::diagnostic::{Diagnostic, Result, Span, Warnings};
use crate::input::Inputs;
use crate::ir::Clause;
use crate::json::{self, Data, Json};
use crate::limits::Limits;
use crate::text::{Text, is_word};

static SYNTAXES: [&Syntax; 7] = [
    &jms::SYNTAX,
    &jms::NESTED_SYNTAX,
    &sns::SYNTAX,
    &amqp::SYNTAX,
    &eventbridge::SYNTAX,
    &pubsub::SYNTAX,
    &topic::SYNTAX,
];

/// One language.
pub struct Syntax {
    /// Its name in the stored format.
    pub kind: &'static str,
    /// Whether it has the option `coerce`.
    pub takes_coerce: bool,
    /// Whether it needs a scope.
    pub takes_scope: bool,
    /// Whether it needs a protocol and a header.
    pub takes_topic: bool,
    /// Reads one span of the source.
    pub parse: fn(&mut Reader, Span, &Options) -> Result<Clause>,
    /// What stands before its source in that of a join.
    pub label: fn(&Leaf) -> &'static str,
    /// The quote around its strings, and around a name that needs one.
    pub quotes: Quotes,
    /// What to say to someone who has put a wildcard in a plain string.
    pub wildcard_help: &'static str,
    /// Why it can be FALSE for every message, if there is just one way.
    pub why_never: Option<&'static str>,
    /// What to say when a negated test passes for want of a value, if that surprises people.
    pub why_absent_passes: Option<&'static str>,
}

/// How a syntax spells names and strings.
#[derive(Clone, Copy, PartialEq)]
pub enum Quotes {
    /// `name`, `"odd name"` and `'string'`.
    Sql,
    /// The same, but a name with a dot needs its quotes.
    Path,
    /// `"name"` and `"string"`.
    Json,
}

impl Quotes {
    /// A name as it is written, unless that takes escapes.
    pub fn name(self, name: &[u16]) -> Option<Text> {
        match self {
            Self::Sql => Some(jms::spell_name(name)),
            Self::Path => Some(jms::spell_name_in_path(name)),
            Self::Json => self.string(name),
        }
    }

    /// A string as it is written, unless that takes escapes.
    pub fn string(self, text: &[u16]) -> Option<Text> {
        match self {
            Self::Sql | Self::Path => Some(jms::quoted(text, b'\'')),
            Self::Json => {
                text.iter().all(|unit| !matches!(unit, 0..0x20 | 0x22 | 0x5c)).then(|| jms::quoted(text, b'"'))
            }
        }
    }
}

impl Syntax {
    /// The syntax that is stored under `kind`.
    pub fn named(kind: &[u16]) -> Option<&'static Self> {
        SYNTAXES.into_iter().find(|syntax| is_word(kind, syntax.kind))
    }
}

impl PartialEq for Syntax {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl std::fmt::Debug for Syntax {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.kind)
    }
}

/// What the parts of one selector share while they are read.
pub struct Reader<'a> {
    /// The whole selector's.
    pub source: &'a [u16],
    /// The whole selector's too.
    pub limits: Limits,
    /// As the caller gave them.
    pub aids: Aids<'a>,
    /// The levels that the joins around this part have used.
    pub depth: u32,
    /// What the parts so far read.
    pub inputs: Inputs,
    /// What is suspect in them.
    pub warnings: Warnings,
}

impl Reader<'_> {
    /// The most levels in all.
    fn max_depth(&self) -> u32 {
        self.limits.max_depth()
    }

    /// Reads a source that is a JSON object, whose faults have its syntax's own `code`.
    fn object(&self, span: Span, code: &'static str) -> Result<Json> {
        let json = json::read(self.source, span, self.depth, self.max_depth()).map_err(|mut error| {
            error.code = if error.code == "limit" { error.code } else { code };
            error
        })?;
        match json.data {
            Data::Object(_) => Ok(json),
            _ => Err(Diagnostic::new(code, json.span, &format!("a {code} must be an object"), "write `{\"name\": …}`")),
        }
    }
}
