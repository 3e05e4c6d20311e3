//! AWS's rule for arrays: one item must meet all the keys under its array.
//!
//! ```text
//! {"d": {"a": [1], "b": [2]}}     takes {"d": [{"a": 1, "b": 2}]}, and not {"d": [{"a": 1}, {"b": 2}]}
//! ```
//!
//! Each alternative of the pattern is *asked* of the whole event. A key that a value outside any array passes is met.
//! The others go to the array that has their values, which needs one item to meet them all, and so on down. No item is
//! asked twice, so the work does not multiply with nesting.
//!
//! AWS goes through the keys in the order of their paths, and `exists: false` looks only at the item that earlier keys
//! have chosen. So the first key that is asked of an array must be met by a value, and later ones may be absent.
//!
//! A key can have values in two arrays side by side only if the event spells its path both with a dot and without.
//! Choosing among those is set cover, so there any passing value meets it.

use super::quantifier::accepts_one;
use super::resume;
use crate::bytecode::{Instruction, KeyCode, WIDTH, words};
use crate::row::{Cell, Row, bracket, rank_of, tag};
use std::ops::Range;

/// One key, as it is asked of the event or of an item.
#[derive(Clone, Copy)]
struct Ask<'a> {
    /// Where its first test is.
    at: u32,
    tests: u32,
    may_be_absent: bool,
    /// All of them, in any item.
    values: &'a [Cell],
}

/// The event, or one item.
#[derive(Clone)]
struct Region<'a> {
    positions: Range<u32>,
    /// Those inside it.
    brackets: &'a [Cell],
}

/// The items that lie directly in a region, each with the number of its array.
#[derive(Clone)]
struct Items<'a> {
    brackets: &'a [Cell],
    array: u32,
}

/// How a key stands in a region.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Met,
    Failed,
    /// It is up to the items of this array. It may be absent there only if it has no value outside.
    In {
        array: u32,
        may_be_absent: bool,
    },
}

struct Matcher<'a> {
    program: &'a [u32],
    row: &'a Row<'a>,
}

/// The result of the instruction at `at`, with each UNKNOWN taken for or against it.
#[inline(never)]
pub fn holds(program: &[u32], row: &Row, together: Instruction, at: u32, unknown_helps: bool) -> bool {
    let brackets = row.items_of(row.cell(together.input));
    if brackets.is_empty() {
        return resume(program, row, at + WIDTH, unknown_helps);
    }
    let (matcher, event) = (Matcher { program, row }, Region { positions: 0..u32::MAX, brackets });
    let count_at = |at: u32| *program.get(at as usize).expect("the table lies in the program");
    let (mut next, mut asks) = (together.b + 1, Vec::new());
    (0..count_at(together.b)).any(|_| {
        let keys = words(program, next + 1, count_at(next));
        next += 1 + keys.len() as u32;
        asks.clear();
        for key in keys.iter().copied().map(KeyCode) {
            let at = at + WIDTH * key.distance();
            let column = row.cell(matcher.instruction(at).input);
            if column.tag != tag::NO_BODY {
                asks.push(Ask {
                    at,
                    tests: key.tests(),
                    may_be_absent: key.may_be_absent(),
                    values: row.items_of(column),
                });
            } else if !unknown_helps {
                return false;
            }
        }
        matcher.meets(&event, &asks)
    })
}

impl<'a> Region<'a> {
    fn items(&self) -> Items<'a> {
        Items { brackets: self.brackets, array: 0 }
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = (u32, Region<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        let mut start = self.brackets.split_off_first()?;
        while start.tag == bracket::ARRAY {
            self.array += 1;
            start = self.brackets.split_off_first()?;
        }
        let mut depth = 1;
        let is_own_end = |cell: &Cell| {
            depth += i32::from(cell.tag == bracket::ITEM) - i32::from(cell.tag == bracket::END);
            depth == 0
        };
        let length = self.brackets.iter().position(is_own_end).expect("every item ends");
        let (brackets, end) = (self.brackets.split_off(..length)?, self.brackets.split_off_first()?);
        Some((self.array, Region { positions: start.column..end.column, brackets }))
    }
}

impl<'a> Ask<'a> {
    fn values_in(&self, positions: &Range<u32>) -> &'a [Cell] {
        self.values
            .get(rank_of(self.values, positions.start)..rank_of(self.values, positions.end))
            .expect("they are ranks")
    }
}

impl Matcher<'_> {
    fn instruction(&self, at: u32) -> Instruction {
        Instruction::fetch(self.program, at).expect("a key's tests lie in the program")
    }

    /// Whether a value at one of these positions passes.
    fn passes(&self, ask: &Ask, positions: &Range<u32>) -> bool {
        let mut at = ask.at;
        (0..ask.tests).any(|_| {
            let (some, code) = (self.instruction(at), at + WIDTH);
            at = code + WIDTH * some.a;
            let values = Ask { values: self.row.values(some.input), ..*ask }.values_in(positions);
            accepts_one(self.program, self.row, code, values)
        })
    }

    /// It recurses only where two keys lie under one array, and the compiler limits how deep that can be.
    fn meets(&self, region: &Region, asks: &[Ask]) -> bool {
        let mut standings = Vec::new();
        for ask in asks {
            match self.standing(region, ask, asks.len() == 1) {
                Standing::Failed => return false,
                Standing::Met => {}
                Standing::In { array, may_be_absent } => standings.push((array, Ask { may_be_absent, ..*ask })),
            }
        }
        let mut under_array = Vec::new();
        while let Some(&(array, first)) = standings.first() {
            under_array.clear();
            under_array.push(Ask { may_be_absent: false, ..first });
            under_array.extend(standings.iter().skip(1).filter(|(other, _)| *other == array).map(|&(_, ask)| ask));
            standings.retain(|(other, _)| *other != array);
            if !region.items().any(|(other, item)| other == array && self.meets(&item, &under_array)) {
                return false;
            }
        }
        true
    }

    fn standing(&self, region: &Region, ask: &Ask, is_alone: bool) -> Standing {
        let verdict = |is_met| if is_met { Standing::Met } else { Standing::Failed };
        if ask.values_in(&region.positions).is_empty() {
            return verdict(ask.may_be_absent);
        } else if is_alone {
            return verdict(self.passes(ask, &region.positions));
        }
        let (mut holder, mut may_be_absent, mut start) = (None, ask.may_be_absent, region.positions.start);
        let mut passes_outside = |positions: Range<u32>| {
            let has_values = !ask.values_in(&positions).is_empty();
            may_be_absent &= !has_values;
            has_values && self.passes(ask, &positions)
        };
        for (array, item) in region.items().filter(|(_, item)| !ask.values_in(&item.positions).is_empty()) {
            if passes_outside(start..item.positions.start) {
                return Standing::Met;
            } else if *holder.get_or_insert(array) != array {
                return verdict(self.passes(ask, &region.positions));
            }
            start = item.positions.end;
        }
        match (passes_outside(start..region.positions.end), holder) {
            (false, Some(array)) => Standing::In { array, may_be_absent },
            (is_met, _) => verdict(is_met),
        }
    }
}
