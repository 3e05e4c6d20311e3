//! Finds the values that belong to one item of an array.
//!
//! A column under an array holds its values from all the items, each with its *position* in the order that the message
//! was walked. All of an item is walked before the next, so its values are those from its own position up to the next
//! item's.
//!
//! ```text
//! {"lines": [{"n": 5}, {}, {"n": 7}]}
//!
//! lines[*]     0  2  3       the second item is 2..3, where `n` has nothing
//! lines[*].n   1  4
//! ```

use super::{Cell, Row, tag};

/// The steps that are left to some quantifiers that multiply.
pub type Steps = std::cell::Cell<u32>;

/// The item that a quantifier has come to.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The quantifier's level.
    pub level: u32,
    /// The item's position.
    pub start: u32,
    /// The next one's.
    end: u32,
    /// How many items come before it in its column.
    rank: usize,
    outer: Option<&'a Scope<'a>>,
    /// None if the work needs no limit.
    pub steps: Option<&'a Steps>,
}

/// The items that a quantifier has yet to come to.
pub struct Items<'a> {
    /// Their whole column.
    column: &'a [Cell],
    ranks: std::ops::Range<usize>,
    last: Scope<'a>,
}

impl Scope<'_> {
    /// The same item, with no limit on work but what each quantifier inside has of its own.
    pub fn unlimited(self) -> Self {
        Self { steps: None, ..self }
    }

    /// Takes some steps, and gives whether there were that many.
    #[inline(always)]
    pub fn spend(&self, cost: usize) -> bool {
        let Some(steps) = self.steps else { return true };
        steps.set(steps.get().saturating_sub(cost as u32));
        steps.get() > 0
    }
}

impl<'a> Items<'a> {
    /// How many are left.
    pub fn count(&self) -> usize {
        self.ranks.len()
    }

    /// The scope of the next one.
    #[inline(always)]
    pub fn next_scope(&mut self) -> Option<Scope<'a>> {
        let rank = self.ranks.start;
        if rank >= self.ranks.end {
            return None;
        }
        self.ranks.start += 1;
        let end = if let Some(next) = self.column.get(rank + 1) { next.column } else { u32::MAX };
        Some(Scope { start: self.column.get(rank)?.column, end, rank, ..self.last })
    }
}

/// How many of a column's values come before a position.
#[inline(never)]
pub fn rank_of(values: &[Cell], position: u32) -> usize {
    values.partition_point(|value| value.column < position)
}

impl<'a> Row<'a> {
    /// The scope of the quantifier of this level, if the row is inside one.
    #[inline(always)]
    pub fn find_scope(&self, level: u32) -> Option<&'a Scope<'a>> {
        let mut scope = self.scope?;
        while scope.level != level {
            scope = scope.outer?;
        }
        Some(scope)
    }

    #[inline(always)]
    fn scope_at(&self, level: u32) -> &'a Scope<'a> {
        self.find_scope(level).expect("an input is read inside its quantifier")
    }

    /// A column's value in the item of the quantifier of this level; or at level 0, in the message.
    #[inline(always)]
    pub fn cell_at(&self, column: u32, level: u32) -> Cell {
        let cell = self.cell(column);
        if level == 0 || cell.tag != tag::LIST {
            return cell;
        }
        let (values, &Scope { start, end, rank, .. }) = (cell.part_of(self.items), self.scope_at(level));
        // Where every item has the value, it is at the item's own rank.
        if let Some(&value) = values.get(rank)
            && start <= value.column
            && value.column < end
        {
            return value;
        }
        values.get(rank_of(values, start)).copied().filter(|value| value.column < end).unwrap_or_default()
    }

    #[inline(always)]
    fn ranks_at(&self, values: &[Cell], level: u32) -> std::ops::Range<usize> {
        if level == 0 {
            return 0..values.len();
        }
        let scope = self.scope_at(level);
        rank_of(values, scope.start)..rank_of(values, scope.end)
    }

    /// All a column's values in the item of the quantifier of this level.
    pub fn values_at(&self, column: u32, level: u32) -> &'a [Cell] {
        let values = self.items_of(self.cell(column));
        values.get(self.ranks_at(values, level)).expect("they are ranks")
    }

    /// The same values, as the items of a quantifier of `own_level`.
    #[inline(always)]
    pub fn items_at(&self, column: u32, level: u32, own_level: u32, steps: Option<&'a Steps>) -> Items<'a> {
        let column = self.items_of(self.cell(column));
        let last = Scope { level: own_level, start: 0, end: 0, rank: 0, outer: self.scope, steps };
        Items { column, ranks: self.ranks_at(column, level), last }
    }
}
