//! Reasons for a value that is there: how it differs from what its leaf asks for.

use super::Reason;
use super::carriers::untyped_array_help;
use super::leaf::Leaf;
use super::twins::{twin, wildcard_help};
use crate::input::Cast;
use crate::ir::{Kind, Relation, Test};
use crate::message::cast::parse_boolean;
use crate::number::Number;
use crate::outline::{Ask, Type, Use};
use crate::row::{Cell, Row, Scalar, tag};
use crate::text::Text;
use crate::words::{EPOCH_HELP, either, looks_like_date, show, show_cell, show_cells, show_typed};
use std::cmp::Ordering;

#[derive(Clone, Copy)]
pub struct Mismatch<'a> {
    pub leaf: Leaf<'a>,
    pub row: Row<'a>,
    pub normalize: fn(&[u16]) -> Text,
}

/// The test that `exists: false` makes.
fn wants_absence(one: &Use) -> bool {
    matches!(one.ask, Ask::Present) && one.negated
}

/// The types that can pass, unless any might.
fn wanted_types(uses: &[Use]) -> Option<Vec<Type>> {
    let mut types = Vec::new();
    for one in uses {
        let wanted = one.wanted_type()?;
        if !types.contains(&wanted) {
            types.push(wanted);
        }
    }
    Some(types)
}

fn any_of(types: &[Type]) -> String {
    either(&types.iter().map(|wanted| wanted.name()).collect::<Vec<_>>())
}

impl Mismatch<'_> {
    fn type_of(&self, value: Cell) -> Option<Type> {
        if matches!(value.tag, tag::LIST | tag::ARRAY) { Some(Type::Array) } else { Type::of(self.row.decode(value)) }
    }

    fn is_among(&self, value: Cell, types: &[Type]) -> bool {
        self.type_of(value).is_some_and(|found| types.contains(&found))
    }

    /// For a field that may have any number of values.
    pub fn of_values(&self, values: &[Cell]) -> Reason {
        let (leaf, name) = (self.leaf, self.leaf.name);
        match values {
            [] => return Reason::new(format!("{name} is an array with no values")),
            [only] => return self.of_value(*only),
            _ => {}
        }
        let verdict = match wanted_types(leaf.uses) {
            _ if leaf.uses.iter().all(wants_absence) => "must be absent".into(),
            _ if leaf.passed() => "one of them passes".into(),
            Some(wanted) if !values.iter().any(|&value| self.is_among(value, &wanted)) => {
                format!("none of them is {}", any_of(&wanted))
            }
            _ => "none of them passes".into(),
        };
        Reason::new(format!("{name} has the values {}, and {verdict}", show_cells(&self.row, values)))
    }

    pub fn of_value(&self, value: Cell) -> Reason {
        let (name, shown) = (self.leaf.name, show_cell(&self.row, value));
        let uses: Vec<Use> = self.leaf.uses.iter().copied().filter(|one| !wants_absence(one)).collect();
        let is = format!("{name} is {shown}");
        if uses.is_empty() {
            return Reason::new(is + ", and must be absent");
        }
        let is_typed = format!("{name} is {}", show_typed(&self.row, value));
        let (scalar, passed) = (self.row.decode(value), self.leaf.passed());
        match wanted_types(&uses) {
            _ if value.tag == tag::NULL => Reason::new(is),
            Some(wanted) if !passed && !self.is_among(value, &wanted) => {
                Reason { text: format!("{is_typed}, not {}", any_of(&wanted)), help: self.type_help(value, &wanted) }
            }
            _ if uses.iter().any(|one| matches!(one.ask, Ask::Converted)) && !passed && is_fraction(scalar) => {
                Reason::with_help(
                    is_typed,
                    "against an integer only whole numbers are converted: add `.0` to the integer",
                )
            }
            _ if uses.iter().any(|one| matches!(one.ask, Ask::Converted | Ask::Operand | Ask::Against(_))) => {
                Reason::new(is_typed)
            }
            _ if passed => Reason::new(is),
            _ => Reason {
                text: is + &self.contrast(scalar, &uses),
                help: wildcard_help(scalar, self.leaf).or(untyped_array_help(scalar, self.leaf)).map(String::from),
            },
        }
    }

    /// For a string that `coerce` has read.
    pub fn of_coerced(&self, string: Cell, coerced: Cell) -> Reason {
        if coerced.tag != tag::NULL {
            return self.of_value(coerced);
        }
        let wanted = if self.leaf.input.casts.first() == Some(&Cast::Number) { "number" } else { "boolean" };
        let shown = show_cell(&self.row, string);
        Reason::new(format!("{} is the string {shown}, which does not spell a {wanted}", self.leaf.name))
    }

    /// For a value that has been read as this `instant`.
    pub fn of_instant(&self, value: Cell, instant: Cell) -> Reason {
        /// As milliseconds, this is in March 1973. As seconds it is in the year 5138.
        const LIKELY_SECONDS: std::ops::Range<f64> = 1e8..1e11;
        let Scalar::Number(instant) = self.row.decode(instant) else { unreachable!("an instant is a number") };
        let misses = |one: &Use| match (one.relation(), one.constants().next()) {
            (Some(relation), Some(Scalar::Number(bound))) if !one.negated && !self.leaf.passed() => {
                instant.compare(bound).filter(|&ordering| !relation.accepts(Some(ordering)))
            }
            _ => None,
        };
        let contrast = match self.leaf.uses.iter().find_map(misses) {
            _ if self.leaf.uses.iter().any(|one| one.constants().count() > 1) => "",
            Some(Ordering::Less) => ", which is earlier",
            Some(Ordering::Equal) => ", which is that very instant",
            Some(Ordering::Greater) => ", which is later",
            None => "",
        };
        let is_in_seconds = value.tag != tag::TEXT && LIKELY_SECONDS.contains(&instant.to_double());
        Reason {
            text: format!("{} is {}{contrast}", self.leaf.name, show_cell(&self.row, value)),
            help: is_in_seconds
                .then(|| format!("a number is read as milliseconds: for seconds, write `{} * 1000`", self.leaf.name)),
        }
    }

    fn type_help(&self, value: Cell, wanted: &[Type]) -> Option<String> {
        let is_nested = self.leaf.input.field.is_nested();
        let is_date = |constant| matches!(constant, Scalar::Text(text) if looks_like_date(text));
        let spelt = match self.row.decode(value) {
            _ if value.tag == tag::BYTES => return None,
            _ if value.tag == tag::ARRAY && is_nested => {
                return Some(format!("test its items, as in `'x' IN {}`", self.leaf.name));
            }
            Scalar::Number(_) if self.leaf.uses.iter().flat_map(Use::constants).any(is_date) => {
                return Some(if is_nested { "write TIMESTAMP before the date" } else { EPOCH_HELP }.into());
            }
            text if is_date(text) && wanted.contains(&Type::Number) => {
                return Some("a date in a string is only text: send it as epoch milliseconds, or as a Date".into());
            }
            Scalar::Text(text) if Number::parse(text).is_some() => Type::Number,
            Scalar::Text(text) if parse_boolean(text).is_some() => Type::Boolean,
            _ => return None,
        };
        let coerce = if self.leaf.syntax.takes_coerce && !is_nested { ", or use the `coerce` option" } else { "" };
        wanted.contains(&spelt).then(|| format!("types are never converted: send it as a {}{coerce}", spelt.name()))
    }

    /// How a value of the right type falls short.
    fn contrast(&self, value: Scalar, uses: &[Use]) -> String {
        let all = |test: fn(&Test) -> bool| uses.iter().all(|one| one.test().is_some_and(test));
        let all_are = |relation| uses.iter().all(|one| one.relation() == Some(relation));
        if let (Scalar::Text(topic), Some(Test::Topic(pattern))) = (value, uses.first().and_then(Use::test)) {
            return super::topics::contrast(pattern, topic);
        }
        let clause = if matches!(value, Scalar::Number(Number::Double(double)) if double.is_nan()) {
            ", which equals nothing and has no order"
        } else if uses.iter().any(|one| one.negated && matches!(one.test(), Some(Test::IsNull))) {
            if matches!(value, Scalar::Text([])) { ", which `exists` counts as no value" } else { "" }
        } else if all(|test| matches!(test, Test::IsNull)) {
            ", not null"
        } else if all_are(Relation::NotEqual) || uses.iter().any(|one| one.negated) {
            ", which is excluded"
        } else if all(|test| matches!(test, Test::Cidr(_))) {
            if uses.len() == 1 {
                ", which is not an address in the block"
            } else {
                ", which is not an address in any of the blocks"
            }
        } else if all(|test| matches!(test, Test::Like(_))) {
            ", which does not fit the pattern"
        } else if all(|test| matches!(test, Test::Compare(relation, _) if relation.is_ordering())) {
            return self.of_order(uses);
        } else {
            return self.of_equality(value, uses);
        };
        clause.into()
    }

    fn of_order(&self, uses: &[Use]) -> String {
        match uses {
            [Use { ask: Ask::Test(Test::Compare(relation, bound)), .. }] => exactly(bound.into())
                .map_or_else(String::new, |bound| format!(", which is not {} {bound}", relation.symbol())),
            // NOT BETWEEN is the only OR of bounds that stands outside a quantifier.
            _ if matches!(self.leaf.clause.kind, Kind::Any(_)) && !self.leaf.input.field.opens_arrays() => {
                ", which is in the excluded range".into()
            }
            _ => ", which is out of range".into(),
        }
    }

    fn of_equality(&self, value: Scalar, uses: &[Use]) -> String {
        let is_equality = |one: &Use| one.relation() == Some(Relation::Equal);
        let constants: Vec<Scalar> = uses.iter().filter(|one| is_equality(one)).flat_map(Use::constants).collect();
        match (twin(value, &constants, self.normalize), constants.as_slice()) {
            (Some(difference), _) => difference,
            _ if !uses.iter().all(is_equality) => ", which meets none of the conditions".into(),
            (_, [only]) => exactly(*only).map_or_else(String::new, |only| format!(", not {only}")),
            _ => ", which is not in the list".into(),
        }
    }
}

/// A constant's digits, unless a value could round to the same ones and so seem to equal it.
fn exactly(constant: Scalar) -> Option<String> {
    let is_unclear =
        matches!(constant, Scalar::Number(number) if number.canonical().as_plain_double().is_none_or(f64::is_nan));
    (!is_unclear).then(|| show(constant))
}

fn is_fraction(value: Scalar) -> bool {
    matches!(value, Scalar::Text(text) if text.contains(&b'.'.into()) && Number::parse(text).is_some())
}
