//! Keys that one item of an array must meet.
//!
//! Such a pattern takes an event just when it takes what is left after one item of each array has been chosen. If no
//! selector can tell that from the whole event in any other way, then every gap and difference shows on an event with
//! one item in each array, and every overlap on one with two. A pattern is then its keys, all in one slot.
//!
//! That fails beside `exists: false`, NOT, a second pattern in the same AND, or `where`. The pattern is then held
//! between two bounds, and is a guess only where they differ:
//!
//! - it *surely* holds if its keys are met outside their shared arrays, or all in one slot;
//! - it *may* hold only if each key is met somewhere, or has no value outside those arrays and may be absent.

use super::expand::{Expander, all, any, not};
use super::ways::Way;
use crate::check::atoms::{Shape, renumber};
use crate::check::budget::Outcome;
use crate::check::place::Link;
use crate::input::{Input, Source};
use crate::ir::{Clause, Condition, Kind, Together};
use crate::text::Text;
use std::collections::BTreeSet;

const DOT: u16 = b'.' as u16;

/// How the selectors read the members under which some pattern has several keys.
#[derive(Default)]
pub struct Entanglement {
    /// Those members of the event.
    members: BTreeSet<Text>,
    /// Whether some selector can tell an event from what is left after choosing items.
    is_telling: bool,
    /// The most slots in an array on a way through those members.
    slots: u32,
    /// Whether such a way has a dot. With slots too, two arrays can share a key, which is then taken from any item.
    has_dots: bool,
    /// Whether some key of the pattern at hand may lie in a shared array.
    is_bound_loose: bool,
}

#[derive(Clone, Copy)]
enum Bound {
    /// In this slot of each array, or anywhere outside the schema.
    InSlot(u32),
    /// In this slot of each shared array, or outside them.
    Surely(u32),
    Maybe,
}

fn first_name(path: &[u16]) -> &[u16] {
    path.split(|&unit| unit == DOT).next().unwrap_or(path)
}

impl Entanglement {
    pub fn of(conditions: &[&Condition], within: Option<&Condition>) -> Self {
        let mut found = Self::default();
        for Condition { root, inputs, .. } in conditions.iter().copied().chain(within) {
            found.add_members(root, inputs);
        }
        if !found.members.is_empty() {
            for Condition { root, inputs, .. } in conditions {
                found.visit(root, inputs, true, true);
            }
            // It is in an AND with each of the others.
            found.is_telling |=
                within.is_some_and(|within| !found.visit(&within.root, &within.inputs, true, true).is_empty());
        }
        found
    }

    fn add_members(&mut self, clause: &Clause, inputs: &[Input]) {
        match &clause.kind {
            Kind::All(parts) | Kind::Any(parts) => parts.iter().for_each(|part| self.add_members(part, inputs)),
            Kind::Not(inner) => self.add_members(inner, inputs),
            Kind::Together(together) => {
                let shared = together.keys.iter().filter(|key| key.shared_names > 0);
                self.members.extend(shared.map(|key| first_name(key.input.of(inputs).field.name()).to_vec()));
            }
            _ => {}
        }
    }

    /// Gives the members that a clause looks into. Only in one pattern do the parts of an AND choose the same items.
    fn visit<'a>(
        &mut self,
        clause: &Clause,
        inputs: &'a [Input],
        is_positive: bool,
        are_apart: bool,
    ) -> BTreeSet<&'a [u16]> {
        let mut read = BTreeSet::new();
        match &clause.kind {
            Kind::Not(inner) => return self.visit(inner, inputs, false, are_apart),
            Kind::Together(together) => return self.visit(&together.body, inputs, is_positive, false),
            Kind::All(parts) | Kind::Any(parts) => {
                for part in parts {
                    let own = self.visit(part, inputs, is_positive, are_apart);
                    self.is_telling |= are_apart && matches!(clause.kind, Kind::All(_)) && !own.is_disjoint(&read);
                    read.extend(own);
                }
            }
            _ => clause.for_each_use(&mut |input, _, _| {
                let field = &input.of(inputs).field;
                let member = first_name(field.name());
                let looks_into = field.source == Source::Event || field.source.is_loose() && member != field.name();
                if looks_into && self.members.contains(member) {
                    self.is_telling |= !is_positive || field.source == Source::Event;
                    read.insert(member);
                }
            }),
        }
        read
    }

    /// For each way to each path that a policy reads.
    pub fn note(&mut self, path: &[u16], way: &Way) {
        if self.members.contains(first_name(path)) {
            self.slots = way.items.iter().map(|&(.., count)| count as u32).fold(self.slots, u32::max);
            self.has_dots |= way.has_dots;
        }
    }

    fn can_choose_items(&self) -> bool {
        !(self.is_telling || self.slots > 0 && self.has_dots)
    }
}

impl Way {
    /// Whether it goes through this slot of each array down to `depth`. Where there is no such slot, the last will do.
    fn keeps_to(&self, slot: u32, depth: u32) -> bool {
        let mut shared = self.items.iter().filter(|(own, ..)| (1..=depth).contains(own));
        shared.all(|(_, link, count)| *link == Link::Slot(slot.min(*count as u32 - 1)))
    }

    fn may_hide_array(&self, depth: u32) -> bool {
        self.hidden_array.is_some_and(|least| least <= depth)
    }

    fn may_have_array(&self, depth: u32) -> bool {
        self.may_hide_array(depth) || self.items.iter().any(|(own, ..)| (1..=depth).contains(own))
    }
}

impl Expander<'_> {
    pub fn together(&mut self, together: &Together, inputs: &[Input]) -> Outcome<Shape> {
        let flat = self.shape(&together.body, inputs)?;
        let can_choose_items = self.entanglement.can_choose_items();
        if self.is_counting || can_choose_items && self.entanglement.slots == 0 {
            return Ok(flat);
        }
        // Slots are real items however few they are, which is all that the bounds ask of them.
        let was_short = self.is_short;
        self.entanglement.is_bound_loose = false;
        let slots = 0..self.entanglement.slots.max(1);
        let mut bounded = |bound| self.bounded(&together.body, together, inputs, bound);
        let in_slots = slots.map(if can_choose_items { Bound::InSlot } else { Bound::Surely });
        let mut ways = in_slots.map(&mut bounded).collect::<Outcome<Vec<_>>>()?;
        if !can_choose_items {
            let (maybe, likely) = (bounded(Bound::Maybe)?, any(vec![bounded(Bound::InSlot(0))?, any(ways.clone())]));
            if self.entanglement.is_bound_loose {
                ways.push(all(vec![maybe, Shape::Guess(self.made.guesses.push(Some(likely)))]));
                self.made.guesses_items = true;
            }
        }
        self.is_short = was_short;
        Ok(any(ways))
    }

    fn bounded(&mut self, clause: &Clause, together: &Together, inputs: &[Input], bound: Bound) -> Outcome<Shape> {
        let (test, is_absence) = match &clause.kind {
            Kind::All(parts) | Kind::Any(parts) => {
                let parts =
                    parts.iter().map(|part| self.bounded(part, together, inputs, bound)).collect::<Outcome<_>>()?;
                return Ok(if matches!(clause.kind, Kind::All(_)) { all(parts) } else { any(parts) });
            }
            Kind::Not(inner) => (&**inner, true),
            _ => (clause, false),
        };
        let at = together.keys.binary_search_by_key(&clause.span.start, |key| key.span.start).ok();
        let shared = at.and_then(|at| together.keys.get(at)).expect("a test has the span of its key").shared_names;
        let is_loose = std::cell::Cell::new(false);
        let is_wanted = |way: &Way| {
            is_loose.set(is_loose.get() || way.may_have_array(shared));
            match bound {
                Bound::InSlot(slot) => way.keeps_to(slot, u32::MAX),
                Bound::Surely(slot) => way.keeps_to(slot, shared) && !way.may_hide_array(shared),
                Bound::Maybe => !way.may_have_array(shared),
            }
        };
        // Where there is no array to choose from, the test is as it would be alone.
        let narrowed = if shared == 0 { None } else { Some(self.policy_test(&renumber(test, inputs), &is_wanted)?) };
        let is_loose = is_loose.get() || matches!(narrowed, Some(None));
        self.entanglement.is_bound_loose |= is_loose;
        Ok(match (narrowed, bound, is_absence) {
            (Some(Some(narrowed)), Bound::InSlot(_) | Bound::Surely(_), false) if is_loose => narrowed,
            (Some(Some(narrowed)), Bound::Maybe, true) if is_loose => not(narrowed),
            (Some(None), Bound::Surely(_), false) => any(Vec::new()),
            (Some(None), Bound::Maybe, true) => all(Vec::new()),
            _ => self.shape(clause, inputs)?,
        })
    }
}
