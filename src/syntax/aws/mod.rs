//! The JSON that SNS policies and EventBridge patterns share, from its objects and `$or`s to the IR.

mod alternatives;
mod conditions;
mod exclusions;
pub mod fixes;
mod operands;

use super::Reader;
use crate::collections::TextMap;
use crate::definition::Coercion;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::input::Source;
use crate::ir::{Clause, Key};
use crate::json::{Data, Json, Member};
use crate::text::{Text, excerpt, is_word, utf8_length};
use conditions::{List, OPERATORS};

/// Each key holds its whole path, so a long key over many short ones could otherwise take quadratic memory.
const MOST_PATH_UNITS: usize = 1 << 22;

/// What EventBridge keeps out of a `$or`, beside the operators.
const RESERVED: [&str; 15] = [
    "=",
    "<",
    "<=",
    ">",
    ">=",
    "regex",
    "not-wildcard",
    "not-equals-ignore-case",
    "date-after",
    "date-on-or-after",
    "date-before",
    "date-on-or-before",
    "in-date-range",
    "ip-address-in-range",
    "ip-address-not-in-range",
];

/// Whose rules apply.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    SnsAttributes,
    SnsBody,
    EventBridge,
}

/// One key that has a list of conditions.
pub struct Entry<'j> {
    /// With dots.
    pub path: Text,
    pub member: &'j Member,
    key: Key,
    /// The stars in each of its wildcards.
    pub stars: Vec<usize>,
}

/// What a service counts against its quotas.
#[derive(Clone, Copy)]
pub struct Counts {
    /// The ways to choose a branch of each `$or`.
    pub alternatives: u32,
    /// The same with a condition from each list too, each counting as often as it is deep.
    pub combinations: u32,
}

/// A policy or a pattern that has been read.
pub struct Compiled<'j> {
    pub clause: Clause,
    /// In the order of the source.
    pub entries: Vec<Entry<'j>>,
    pub counts: Counts,
}

struct Compiler<'r, 'a, 'j> {
    reader: &'r mut Reader<'a>,
    dialect: Dialect,
    coerce: &'r TextMap<Coercion>,
    entries: Vec<Entry<'j>>,
    path_budget: usize,
    /// How many `$or`s stand around what is being read.
    ors: u32,
}

pub fn compile<'j>(
    reader: &mut Reader,
    json: &'j Json,
    dialect: Dialect,
    coerce: &TextMap<Coercion>,
) -> Result<Compiled<'j>> {
    let path_budget = MOST_PATH_UNITS + json.span.end as usize;
    let mut compiler = Compiler { reader, dialect, coerce, entries: Vec::new(), path_budget, ors: 0 };
    let (mut clause, counts) = compiler.object(json, &[], 1)?;
    let Compiler { reader, entries, .. } = compiler;
    if dialect != Dialect::SnsAttributes {
        clause = alternatives::tie(clause, &entries, dialect, reader)?;
    }
    Ok(Compiled { clause, entries, counts })
}

/// The bytes of UTF-8 that a value takes with no spaces between its tokens.
pub fn size(source: &[u16], json: &Json) -> usize {
    let token = |span: Span| utf8_length(span.of(source));
    // Each item or member is followed by a comma or the closing bracket.
    let items = json.items().iter().map(|item| size(source, item) + 1);
    let members = json.members().iter().map(|member| token(member.key_span) + size(source, &member.value) + 2);
    match items.chain(members).sum() {
        0 => token(json.span),
        inside => 1 + inside,
    }
}

impl Dialect {
    fn source(self) -> Source {
        match self {
            Self::SnsAttributes => Source::Headers,
            Self::SnsBody => Source::Body,
            Self::EventBridge => Source::LooseEvent,
        }
    }

    fn is_sns(self) -> bool {
        self != Self::EventBridge
    }

    fn fault(self, span: Span, path: &[u16], problem: &str, help: &str) -> Box<Diagnostic> {
        let code = if self.is_sns() { "policy" } else { "pattern" };
        Diagnostic::new(code, span, &format!("`{}` {problem}", excerpt(path)), help)
    }
}

fn is_operator(member: &Member) -> bool {
    OPERATORS.iter().any(|operator| is_word(&member.key, operator))
}

/// Whether this is `{"prefix": "a"}` with its list forgotten, and not a nested key that happens to be called that.
fn is_bare_condition(members: &[Member]) -> bool {
    matches!(members, [only] if is_operator(only) && !matches!(only.value.data, Data::Array(_) | Data::Object(_)))
}

impl<'j> Compiler<'_, '_, 'j> {
    /// `parent` is the path so far, with its final dot.
    fn object(&mut self, object: &'j Json, parent: &[u16], level: u32) -> Result<(Clause, Counts)> {
        let (mut parts, mut counts) = (Vec::new(), Counts { alternatives: 1, combinations: 1 });
        for member in object.members() {
            let (part, own) =
                if self.is_or(member)? { self.or(member, parent, level) } else { self.entry(member, parent, level) }?;
            parts.push(part);
            counts = counts.joined(own, u32::saturating_mul);
        }
        Ok((Clause::all(parts, object.span), counts))
    }

    /// To SNS, a `$or` that is malformed is an ordinary key.
    #[inline(never)]
    fn is_or(&self, member: &Member) -> Result<bool> {
        let (is_named_so, branches) = (is_word(&member.key, "$or"), member.value.items());
        let is_well_formed =
            || branches.len() >= 2 && branches.iter().all(|branch| matches!(branch.data, Data::Object(_)));
        let fault = |span, problem, help| Err(self.dialect.fault(span, &member.key, problem, help));
        if self.dialect.is_sns() {
            Ok(is_named_so && is_well_formed() && !branches.iter().flat_map(Json::members).any(is_operator))
        } else if is_named_so && !is_well_formed() {
            fault(
                member.value.span,
                "needs a list of two objects or more",
                "write `[{\"a\": […]}, {\"b\": […]}]`; one list of conditions is an OR already",
            )
        } else if self.ors > 0 && (is_operator(member) || RESERVED.iter().any(|word| is_word(&member.key, word))) {
            fault(
                member.key_span,
                "cannot be a key inside `$or`",
                "a branch has keys, each with its list of conditions",
            )
        } else {
            Ok(is_named_so)
        }
    }

    fn or(&mut self, member: &'j Member, parent: &[u16], level: u32) -> Result<(Clause, Counts)> {
        let (mut branches, mut counts) = (Vec::new(), Counts { alternatives: 0, combinations: 0 });
        self.ors += 1;
        for branch in member.value.items() {
            if branch.members().is_empty() {
                return Err(self.dialect.fault(
                    branch.span,
                    &member.key,
                    "has an empty branch",
                    "give it a key, or remove it",
                ));
            }
            let (branch, own) = self.object(branch, parent, level)?;
            branches.push(branch);
            counts = counts.joined(own, u32::saturating_add);
        }
        self.ors -= 1;
        Ok((Clause::any(branches, member.key_span.to(member.value.span)), counts))
    }

    fn entry(&mut self, member: &'j Member, parent: &[u16], level: u32) -> Result<(Clause, Counts)> {
        let (value, span) = (&member.value, member.key_span.to(member.value.span));
        let mut path: Text = [parent, &member.key].concat();
        self.path_budget = self.path_budget.checked_sub(path.len()).ok_or_else(|| {
            Diagnostic::new("limit", span, "its paths are too long in all", "shorten the keys that others nest under")
        })?;
        let can_nest = self.dialect != Dialect::SnsAttributes;
        match &value.data {
            Data::Array(conditions) if !conditions.is_empty() => {
                let combinations = level.saturating_mul(conditions.len() as u32);
                Ok((self.list(member, path, span)?, Counts { alternatives: 1, combinations }))
            }
            Data::Object(members) if can_nest && !members.is_empty() && !is_bare_condition(members) => {
                self.warn_of_unlisted(value, &path);
                path.push(b'.'.into());
                let (inner, counts) = self.object(value, &path, level + 1)?;
                Ok((Clause { span, ..inner }, counts))
            }
            _ => Err(self.bad_entry(value, &path)),
        }
    }

    #[inline(never)]
    fn list(&mut self, member: &'j Member, path: Text, span: Span) -> Result<Clause> {
        let mut list = List::new(self.reader, self.dialect, &path, span, self.coerce.get(&path).copied());
        let (clause, key) = list.compile(member.value.items())?;
        let stars = list.stars;
        self.entries.push(Entry { path, member, key, stars });
        Ok(clause)
    }

    /// `{"numeric": [">", 0]}` without its list is valid, as a nested key with two values.
    #[inline(never)]
    fn warn_of_unlisted(&mut self, value: &Json, path: &[u16]) {
        let [only] = value.members() else { return };
        let is_sign = |item: &Json| ["=", "<", "<=", ">", ">="].iter().any(|sign| item.is(sign));
        let is_range = is_word(&only.key, "numeric") && only.value.items().first().is_some_and(is_sign);
        if (is_range || is_word(&only.key, "anything-but")) && !self.reader.warnings.is_full() {
            let message = format!("`{}` is read as a key under `{}`", excerpt(&only.key), excerpt(path));
            let warning = Diagnostic::new("misspelt-key", value.span, &message, "put the condition in a list");
            self.reader.warnings.push(*warning.fixed_by(fixes::in_list(self.reader.source, value)));
        }
    }

    #[inline(never)]
    fn bad_entry(&self, value: &Json, path: &[u16]) -> Box<Diagnostic> {
        let is_meant_as_operator = |member: &Member| {
            is_operator(member) || member.value.as_constant().is_some() && fixes::meant_operator(member).is_some()
        };
        let (problem, help) = match &value.data {
            Data::Text(text) if is_word(path, "Pattern") && text.first() == Some(&b'{'.into()) => {
                ("holds a pattern as text", "this is one of Lambda's filters: compile the text itself")
            }
            Data::Array(_) => ("has an empty list", "list one condition or more, or remove the key"),
            Data::Object(members) if members.is_empty() => ("has an empty object", "give it a list of conditions"),
            Data::Object(members) if !members.iter().any(is_meant_as_operator) => {
                ("has nested keys, which attributes cannot have", "set the scope to MessageBody")
            }
            _ => {
                let help = format!("write `[{}]`", excerpt(value.span.of(self.reader.source)));
                return (self.dialect.fault(value.span, path, "needs a list of conditions", &help))
                    .fixed_by(fixes::in_list(self.reader.source, value));
            }
        };
        self.dialect.fault(value.span, path, problem, help)
    }
}

impl Counts {
    fn joined(self, other: Self, join: fn(u32, u32) -> u32) -> Self {
        Self {
            alternatives: join(self.alternatives, other.alternatives),
            combinations: join(self.combinations, other.combinations),
        }
    }
}
