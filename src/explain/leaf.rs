//! The reason for one leaf, from a reason for each header or path that it reads.

use super::absence::Absences;
use super::carriers::{adapter_for_value, is_typed_attribute};
use super::mismatch::Mismatch;
use super::{Plan, Reason, Survey};
use crate::definition::Parsed;
use crate::input::{Cast, Field, Input, InputId, Source};
use crate::ir::{Clause, Items, Kind, Test};
use crate::outline::{self, Ask, Use};
use crate::row::{Cell, Row, Truth, tag};
use crate::syntax::jms::{spell_name, spell_path};
use crate::syntax::{Quotes, Syntax};
use crate::text::excerpt;
use crate::words::{either, show_cell, show_typed};

/// A leaf that reads more headers than this is described by its first few.
const MOST_NAMES: usize = 8;

/// A leaf, as far as it concerns one header or path.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub clause: &'a Clause,
    pub syntax: &'static Syntax,
    /// The first input that it reads this through.
    pub input: &'a Input,
    /// What to call that.
    pub name: &'a str,
    pub uses: &'a [Use<'a>],
    pub result: Truth,
}

impl Leaf<'_> {
    pub fn passed(&self) -> bool {
        self.result == Some(true)
    }
}

pub struct Reasons<'a> {
    parsed: &'a Parsed,
    pub plan: &'a Plan<'a>,
    pub survey: Survey<'a>,
    pub absences: Absences<'a>,
}

impl<'a> Reasons<'a> {
    pub fn new(parsed: &'a Parsed, plan: &'a Plan, survey: Survey<'a>) -> Self {
        Self { parsed, plan, survey, absences: Absences::new(survey) }
    }

    pub fn field(&self, input: InputId) -> &'a Field {
        &input.of(&self.parsed.condition.inputs).field
    }

    /// What an input's field holds, before any cast.
    pub fn value(&self, input: InputId, row: &Row) -> Cell {
        row.cell_at(self.plan.field_column(input, 0), self.field(input).level())
    }

    /// None in a join of nothing.
    pub fn leaf<'l>(
        &self,
        clause: &'l Clause,
        input: InputId,
        name: &'l str,
        uses: &'l [Use],
        result: Truth,
    ) -> Option<Leaf<'l>>
    where
        'a: 'l,
    {
        let (syntax, input) = (self.parsed.syntax_at(clause.span)?, input.of(&self.parsed.condition.inputs));
        Some(Leaf { clause, syntax, input, name, uses, result })
    }

    /// How to write the first field of a leaf that is absent or null.
    pub fn first_null(&self, clause: &Clause, uses: &[Use], row: &Row) -> Option<String> {
        let is_null = |one: &&Use| {
            let field = self.field(one.input);
            field.level() == 0
                && row.unreadable & field.source.bit() == 0
                && matches!(row.cell(self.plan.column(one.input)).tag, tag::ABSENT | tag::NULL)
        };
        name_to_write(self.field(uses.iter().find(is_null)?.input), self.parsed.syntax_at(clause.span)?)
    }

    /// For a leaf that is TRUE, if it is so only because it has no value to test.
    pub fn of_passing_absence(&self, clause: &Clause, row: &Row) -> Option<Reason> {
        let why = self.parsed.syntax_at(clause.span)?.why_absent_passes?;
        let one =
            outline::uses(clause).pop().filter(|one| one.negated && self.value(one.input, row).tag == tag::ABSENT)?;
        Some(Reason::new(format!("{} is absent, and {why}", self.name(one.input, row))))
    }

    pub fn of(&mut self, clause: &Clause, uses: &[Use], result: Truth, row: &Row) -> Reason {
        let mut by_field: Vec<(InputId, Vec<Use>)> = Vec::new();
        for &one in uses {
            let field = self.field(one.input);
            let is_same = |other: &InputId| self.field(*other) == field;
            if field.source == Source::AnyHeader {
                if self.value(one.input, row).tag == tag::ABSENT {
                    return Reason::new(
                        "the message has no attributes at all, and then `exists: false` does not match".into(),
                    );
                }
            } else if matches!(one.ask, Ask::Array) {
                // The reason for its items covers it.
            } else if let Some((_, uses)) = by_field.iter_mut().find(|(other, _)| is_same(other)) {
                uses.push(one);
            } else if by_field.len() < MOST_NAMES {
                by_field.push((one.input, vec![one]));
            }
        }
        let mut whole = Reason::new(String::new());
        for (input, uses) in &by_field {
            let name = self.name(*input, row);
            let Some(leaf) = self.leaf(clause, *input, &name, uses, result) else { break };
            let Reason { text, help } = self.of_input(leaf, *input, row);
            if !whole.text.ends_with(&text) {
                whole.text += if whole.text.is_empty() { "" } else { ", and " };
                whole.text += &text;
            }
            whole.help = whole.help.or(help);
        }
        if whole.text.is_empty() { constant(clause, self.parsed.syntax_at(clause.span), result) } else { whole }
    }

    fn of_input(&mut self, leaf: Leaf, input: InputId, row: &Row) -> Reason {
        let field = &leaf.input.field;
        let mismatch = Mismatch { leaf, row: *row, normalize: self.survey.normalize };
        if let Some(over) = leaf.uses.first().and_then(|one| one.over) {
            return self.of_items(mismatch, input, over);
        } else if field.source.is_loose() {
            return match self.value(input, row) {
                values if values.tag == tag::LIST => self.of_scalars(mismatch, input, values),
                value => self.absences.of_path(leaf, value, row.unreadable & field.source.bit() == 0),
            };
        }
        let value = row.cell_at(self.plan.field_column(input, usize::from(field.opens_arrays())), field.level());
        match (value.tag, leaf.input.casts.as_slice()) {
            (tag::ABSENT | tag::NO_BODY, _) if field.is_nested() => self.of_absent_path(leaf, input, row),
            (tag::ABSENT, _) => self.absences.of_header(leaf, self.is_against_a_string(leaf, row)),
            (_, [.., Cast::Lower | Cast::Upper | Cast::Length | Cast::Instant] | [Cast::Lower | Cast::Upper, ..]) => {
                self.of_function(mismatch, input, value)
            }
            (tag::TEXT, [Cast::Number | Cast::Boolean, ..]) if !field.opens_arrays() => {
                mismatch.of_coerced(value, row.cell(self.plan.column(input)))
            }
            _ if field.is_nested() => mismatch.of_value(value),
            _ => self.of_header(mismatch, input, value),
        }
    }

    /// Whether an absent name is the right side of `=`, and a string is on the left.
    pub fn is_against_a_string(&self, leaf: Leaf, row: &Row) -> bool {
        // The items of `x IN path` are on the left, and no one of them is at hand.
        let is_at_hand = |level| level == 0 || row.find_scope(level).is_some();
        let is_string = |left| is_at_hand(self.field(left).level()) && self.value(left, row).tag == tag::TEXT;
        leaf.uses.iter().any(|one| matches!(one.ask, Ask::Against(left) if is_string(left)))
    }

    /// For a header that is there.
    fn of_header(&mut self, mismatch: Mismatch<'_>, input: InputId, value: Cell) -> Reason {
        let (leaf, scalars) = (mismatch.leaf, self.value(input, &mismatch.row));
        let is_array_key = leaf.input.casts == [Cast::ArrayKey];
        if scalars.tag == tag::NO_BODY {
            return Reason::new(format!("{} cannot be read: a getter or a proxy throws", leaf.name));
        } else if leaf.input.field.opens_arrays() && (value.tag == tag::ARRAY || value.is_scalar()) {
            return self.of_scalars(mismatch, input, scalars);
        }
        // Only the survey has what an array or an object holds, or words for what is neither.
        let surveyed = self.survey.row.member(self.survey.headers, leaf.input.field.name());
        let is_opaque = !value.is_scalar() && !surveyed.is_scalar() && surveyed.tag != tag::ABSENT;
        let mismatch = if is_opaque { Mismatch { row: self.survey.row, ..mismatch } } else { mismatch };
        let value = if is_opaque { surveyed } else { value };
        if is_typed_attribute(&mismatch.row, value) {
            let text = format!("{} is a typed AWS attribute, not a plain value", leaf.name);
            return Reason::with_help(text, "pass the attributes through `snsAttributes`");
        }
        let reason = if is_array_key { self.of_array(leaf, &mismatch.row, value) } else { mismatch.of_value(value) };
        Reason { help: adapter_for_value(&mismatch.row, value).map(String::from).or(reason.help), ..reason }
    }

    /// For the values that a policy or a pattern finds under a key.
    fn of_scalars(&self, mismatch: Mismatch, input: InputId, values: Cell) -> Reason {
        let row = mismatch.row;
        match (row.items_of(values), row.values(self.plan.column(input))) {
            (values, _) if !mismatch.leaf.input.is_coerced() => mismatch.of_values(values),
            ([value], [coerced]) if value.tag == tag::TEXT => mismatch.of_coerced(*value, *coerced),
            (_, coerced) => mismatch.of_values(coerced),
        }
    }

    /// For `x IN path`, and for LENGTH of a path with `[*]`.
    fn of_items(&mut self, mismatch: Mismatch, input: InputId, over: Items) -> Reason {
        let (Mismatch { leaf, row, .. }, level) = (mismatch, self.field(over.array).level());
        let count = row.values_at(self.plan.column(over.items), level).len();
        match row.values_at(self.plan.field_column(input, 0), level) {
            _ if self.value(over.array, &row).tag != tag::ARRAY => self.of_no_array(leaf.clause, over.array, &row),
            _ if count == 0 => Reason::new(format!("{} has no items", self.name(over.array, &row))),
            _ if leaf.uses.iter().all(|one| matches!(one.ask, Ask::Count)) => {
                Reason::new(format!("{} has {count} item{}", leaf.name, if count == 1 { "" } else { "s" }))
            }
            [] => Reason::new(format!("{} is absent from every item", leaf.name)),
            values => {
                let mut reason = mismatch.of_values(values);
                if leaf.result.is_none() && values.len() < count {
                    reason.text += "; an item that lacks it makes the result UNKNOWN";
                }
                reason
            }
        }
    }

    /// For LOWER, UPPER, LENGTH and an instant.
    fn of_function(&self, mismatch: Mismatch, input: InputId, value: Cell) -> Reason {
        let Mismatch { leaf, row, .. } = mismatch;
        let (name, made) = (leaf.name, row.cell_at(self.plan.column(input), leaf.input.field.level()));
        let is = format!("{name} is {}", show_typed(&row, value));
        match (leaf.input.casts.last(), made.tag) {
            _ if value.tag == tag::NULL => Reason::new(is),
            (Some(Cast::Instant), tag::NULL) => Reason::with_help(
                format!("{is}, which is not an instant"),
                "an instant is RFC 3339 text with Z or an offset, a date alone, a Date, or epoch milliseconds",
            ),
            (Some(Cast::Instant), _) => mismatch.of_instant(value, made),
            (_, tag::NULL) if leaf.input.casts == [Cast::Length] => {
                Reason::new(format!("{is}, not {}", either(&["string", "array"])))
            }
            (_, tag::NULL) => Reason::new(format!("{is}, not a string")),
            _ => {
                let name = &leaf.input.casts.iter().fold(name.to_owned(), |name, cast| match cast {
                    Cast::Lower => format!("LOWER({name})"),
                    Cast::Upper => format!("UPPER({name})"),
                    Cast::Length => format!("LENGTH({name})"),
                    _ => name,
                });
                Mismatch { leaf: Leaf { name, ..leaf }, ..mismatch }.of_value(made)
            }
        }
    }

    /// For a binding whose value is an array.
    fn of_array(&self, leaf: Leaf, row: &Row, value: Cell) -> Reason {
        let is = format!("{} is {}", leaf.name, show_cell(row, value));
        let wanted =
            leaf.uses.iter().find_map(|one| if let Test::SameArray(array) = one.test()? { Some(array) } else { None });
        let Some(wanted) = wanted.filter(|_| !leaf.passed()) else { return Reason::new(is) };
        let text = format!("{is}, not the array {}", excerpt(wanted.json.span.of(&self.parsed.source)));
        match value.tag {
            tag::LIST | tag::ARRAY => Reason::new(text),
            _ => Reason::with_help(
                text,
                "an array in a binding is one value, not a choice: make a binding for each item",
            ),
        }
    }
}

/// A field as a selector would spell it, unless only a variable can name it.
pub fn name_to_write(field: &Field, syntax: &Syntax) -> Option<String> {
    let spelt = if syntax.quotes == Quotes::Path { spell_path(field) } else { spell_name(field.name()) };
    (field.level() == 0).then(|| excerpt(&spelt))
}

fn constant(clause: &Clause, syntax: Option<&Syntax>, result: Truth) -> Reason {
    let is_false = matches!(clause.kind, Kind::Constant(false));
    Reason::new(match (syntax.and_then(|syntax| syntax.why_never).filter(|_| is_false), result) {
        (Some(why), _) => why.into(),
        (_, Some(true)) => "it is TRUE for every message".into(),
        (_, Some(false)) => "it is FALSE for every message".into(),
        (_, None) => "it is UNKNOWN for every message".into(),
    })
}
