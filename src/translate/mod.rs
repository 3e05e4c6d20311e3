//! Writes a selector in another syntax, with the checker's verdict on the result; or as a condition in SQL.
//!
//! ```
//! use message_selector::translate::{Options, Target, Verdict, translate};
//! use message_selector::{Schema, Selector};
//!
//! let selector = Selector::jms("region IN ('EU', 'UK') AND NOT (total < 100)")?;
//! let schema = Schema::from_json(r#"{"properties": {"region": {"type": "string"}, "total": {"type": "number"}}}"#)?;
//! let policy = translate(&selector, Target::Sns, &Options::default().with_schema(schema))?;
//!
//! assert_eq!(policy.selector.source(), r#"{"region": ["EU", "UK"], "total": [{"numeric": [">=", 100]}]}"#);
//! assert!(matches!(policy.verdict, Verdict::Equivalent));
//! # Ok::<(), message_selector::Error>(())
//! ```
//!
//! The writers aim at what a person would write, and are not trusted: the text is read back, and compared with the source.

pub(crate) mod cover;
pub(crate) mod proof;
pub(crate) mod sql;

mod advice;
mod logic;
mod places;
mod read;
mod relocate;
mod target;
mod values;
mod write;

pub use sql::{Dialect, SqlOptions};
pub use target::Target;

use crate::check::Witness;
use crate::check::analysis::Strings;
use crate::diagnostic::{Diagnostic, Span};
use crate::error::Offsets;
use crate::text::{Text, utf16};
use crate::{Error, Limits, Schema, Selector, Warning};
use proof::{Agreement, Failure, Request};

/// The options of [`translate`].
#[derive(Clone, Debug, Default)]
pub struct Options {
    schema: Option<Schema>,
    under: Option<Text>,
}

impl Options {
    /// Considers only the messages that are valid under `schema`. It describes the event if the selector reads one, and
    /// otherwise the headers.
    #[must_use]
    pub fn with_schema(self, schema: Schema) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// From headers to an event: header `x` is found at this dotted path and then `x`.
    #[must_use]
    pub fn under(self, path: &str) -> Self {
        Self { under: Some(utf16(path)), ..self }
    }
}

/// Whether a selector and its translation take the same valid messages.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// Proved.
    Equivalent,
    /// They disagree on this message, which is as the source reads it.
    Different(Witness),
    /// Neither a proof nor a message was found, for this reason.
    Undecided(String),
}

/// What [`translate`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translation {
    /// Its source is the text to paste.
    pub selector: Selector,
    /// The checker's word on that text.
    pub verdict: Verdict,
    /// The target's quotas that it exceeds, what a real broker reads otherwise, and a schema under which the two agree.
    pub warnings: Vec<Warning>,
}

/// A boolean expression, with its parameters in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sql {
    /// It can stand beside AND and OR as it is. Where it is not true it may be NULL.
    pub text: String,
    /// What to bind.
    pub values: Vec<Parameter>,
}

/// One value to bind.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Parameter {
    Text(String),
    Number(f64),
}

/// Writes a selector in another syntax. What that cannot say is an error of kind
/// [`Untranslatable`](crate::ErrorKind::Untranslatable), whose span is the clause.
pub fn translate(selector: &Selector, target: Target, options: &Options) -> Result<Translation, Error> {
    let schema = options.schema.as_ref().map(|schema| schema.0.source.as_slice());
    let (definition, under) = (selector.definition(), options.under.as_deref());
    let request = Request { definition, target, schema, under, max_steps: None, strings: Strings::Unicode };
    let translated = proof::translate(request).map_err(|failure| match failure {
        Failure::Refused(error, source) => Error::new(*error, &source),
        Failure::Schema(error) => Error::new(*error.diagnostic, &error.source),
    })?;
    let selector = Selector::compile(translated.definition, Limits::WIDEST)?;
    let offsets = Offsets::new(selector.source());
    let verdict = match translated.agreement {
        Agreement::Equivalent => Verdict::Equivalent,
        Agreement::Different(example) => Verdict::Different(Witness::new(example)),
        Agreement::Undecided(reason) => Verdict::Undecided(reason),
    };
    Ok(Translation {
        selector,
        verdict,
        warnings: translated.warnings.into_iter().map(|warning| offsets.warning(warning)).collect(),
    })
}

/// A condition on one JSON column, which is true for just the rows that [`Selector::matches_json`] takes. It fails as
/// [`translate`] does, where the database cannot give that answer.
///
/// ```
/// use message_selector::Selector;
/// use message_selector::translate::{Dialect, Parameter, SqlOptions, to_sql};
///
/// let sql = to_sql(&Selector::nested("order.region = 'EU'")?, &SqlOptions::new(Dialect::Postgres, "event"))?;
/// assert_eq!(sql.text, r#"(jsonb_typeof("event") = 'object' AND "event" @> $1::text::jsonb)"#);
/// assert_eq!(sql.values, [Parameter::Text(r#"{"order": {"region": "EU"}}"#.into())]);
/// # Ok::<(), message_selector::Error>(())
/// ```
pub fn to_sql(selector: &Selector, options: &SqlOptions) -> Result<Sql, Error> {
    let parsed = selector.parsed();
    sql::write(&parsed.condition, options).map_err(|error| Error::new(*error, &parsed.source))
}

fn refusal(span: Span, problem: &str, help: &str) -> Box<Diagnostic> {
    Diagnostic::new("untranslatable", span, problem, help)
}

fn too_large(span: Span) -> Box<Diagnostic> {
    refusal(span, "the translation would grow too large", "split it into several selectors")
}
