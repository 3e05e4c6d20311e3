//! A condition with its NOTs pushed into its tests, and the tests of one place merged wherever they stand side by side.

use super::places::Places;
use super::too_large;
use super::values::Values;
use crate::diagnostic::{Result, Span};
use crate::ir::Clause;
use crate::meter::Meter;
use std::collections::BTreeMap;

/// The work that one translation may take, which also bounds its size.
const MOST_STEPS: u64 = 20_000_000;

#[derive(Clone)]
pub enum Logic<'a> {
    /// An AND, or else an OR, of any number of parts but one. With none it is a constant.
    Join {
        is_and: bool,
        parts: Vec<Logic<'a>>,
    },
    Test(Tested),
    /// A clause that is to have this truth, for a target that can say it as it is.
    Whole(&'a Clause, bool),
}

#[derive(Clone)]
pub struct Tested {
    pub place: usize,
    pub values: Values,
    /// From the first clause that went into it to the last.
    pub span: Span,
}

/// What reading a condition and writing its translation share.
pub struct Work<'a> {
    pub places: Places<'a>,
    pub meter: Meter,
}

impl Logic<'_> {
    pub fn constant(value: bool) -> Self {
        Self::Join { is_and: value, parts: Vec::new() }
    }

    pub fn as_constant(&self) -> Option<bool> {
        if let Self::Join { is_and, parts } = self { parts.is_empty().then_some(*is_and) } else { None }
    }

    /// Its parts if it is that kind of join, and otherwise itself.
    pub fn into_parts(self, of_and: bool) -> Vec<Self> {
        match self {
            Self::Join { is_and, parts } if is_and == of_and => parts,
            other => vec![other],
        }
    }

    pub fn for_each_test(&self, visit: &mut dyn FnMut(&Tested)) {
        match self {
            Self::Join { parts, .. } => parts.iter().for_each(|part| part.for_each_test(visit)),
            Self::Test(tested) => visit(tested),
            Self::Whole(..) => {}
        }
    }

    /// From the start of its first test to the end of its last.
    pub fn span(&self) -> Span {
        let mut whole = None;
        self.for_each_test(&mut |tested| whole = Some(around(whole.unwrap_or(tested.span), tested.span)));
        whole.unwrap_or(Span::NOWHERE)
    }
}

fn around(a: Span, b: Span) -> Span {
    Span { start: a.start.min(b.start), end: a.end.max(b.end) }
}

impl<'a> Work<'a> {
    pub fn new(places: Places<'a>) -> Self {
        Self { places, meter: Meter::new(MOST_STEPS) }
    }

    pub fn spend(&mut self, steps: usize, span: Span) -> Result<()> {
        if self.meter.spend(steps) { Ok(()) } else { Err(too_large(span)) }
    }

    /// A test, or the constant that it comes to for the values that its place may have.
    pub fn test<'c>(&self, tested: Tested) -> Logic<'c> {
        let allowed = self.places.get(tested.place).allowed;
        match (tested.values.touched() & allowed, allowed & !tested.values.whole()) {
            (0, _) => Logic::constant(false),
            (_, 0) => Logic::constant(true),
            _ => Logic::Test(tested),
        }
    }

    pub fn join<'c>(&mut self, is_and: bool, given: Vec<Logic<'c>>) -> Result<Logic<'c>> {
        // Each place's tests gather at the first of them.
        let (mut groups, mut group_of): (Vec<Vec<Logic>>, _) = (Vec::new(), BTreeMap::new());
        for part in given.into_iter().flat_map(|part| part.into_parts(is_and)) {
            let at = if let Logic::Test(tested) = &part {
                *group_of.entry(tested.place).or_insert(groups.len())
            } else {
                groups.len()
            };
            groups.resize_with(groups.len().max(at + 1), Vec::new);
            groups.get_mut(at).expect("it was just made").push(part);
        }
        self.spend(groups.len(), Span::NOWHERE)?;
        let mut parts = Vec::new();
        for mut group in groups {
            let part = if group.len() == 1 { group.remove(0) } else { self.merge(is_and, group)? };
            match part.as_constant() {
                Some(value) if value != is_and => return Ok(part),
                Some(_) => {}
                None => parts.push(part),
            }
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { Logic::Join { is_and, parts } })
    }

    #[inline(never)]
    fn merge<'c>(&mut self, is_and: bool, tests: Vec<Logic>) -> Result<Logic<'c>> {
        let tests: Vec<Tested> = tests
            .into_iter()
            .filter_map(|test| if let Logic::Test(tested) = test { Some(tested) } else { None })
            .collect();
        let (place, span) = tests
            .iter()
            .map(|tested| (tested.place, tested.span))
            .reduce(|a, b| (a.0, around(a.1, b.1)))
            .expect("there are several");
        let values = Values::join(tests.into_iter().map(|tested| tested.values).collect(), is_and, &mut self.meter);
        Ok(self.test(Tested { place, values: values.ok_or_else(|| too_large(span))?, span }))
    }
}
