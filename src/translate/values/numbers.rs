//! Sets of numbers, as ranges.

use crate::ir::Relation;
use crate::number::Number;
use std::cmp::Ordering;

/// A place on the number line just below a number, or just above it.
#[derive(Clone, Copy, PartialEq)]
pub struct Cut {
    pub number: Number,
    pub is_above: bool,
}

/// The numbers between two cuts. None is an open end.
pub type Range = (Option<Cut>, Option<Cut>);

/// Ranges in order, that neither overlap nor touch.
#[derive(Clone, Default, PartialEq)]
pub struct Numbers(pub Vec<Range>);

impl Cut {
    fn order(self, other: Self) -> Ordering {
        // A long and a double can be equal to each other and not to a third, which no sort can take.
        let exactly = crate::schema::compare_exactly(self.number, other.number);
        exactly.unwrap_or(Ordering::Equal).then(self.is_above.cmp(&other.is_above))
    }
}

/// The one number in a range, if it has just one.
pub fn point((low, high): Range) -> Option<Number> {
    low.zip(high).filter(|(low, high)| Cut { is_above: true, ..*low }.order(*high).is_eq()).map(|(low, _)| low.number)
}

/// The comparisons that say a range.
pub fn bounds((low, high): Range) -> impl Iterator<Item = (Relation, Number)> {
    let low = low.map(|cut| (if cut.is_above { Relation::Greater } else { Relation::GreaterOrEqual }, cut.number));
    low.into_iter()
        .chain(high.map(|cut| (if cut.is_above { Relation::LessOrEqual } else { Relation::Less }, cut.number)))
}

impl Numbers {
    pub fn all() -> Self {
        Self(vec![(None, None)])
    }

    /// The finite numbers that stand in a relation to this one.
    pub fn related(relation: Relation, number: Number) -> Self {
        if !number.to_double().is_finite() {
            return if relation.accepts(Number::Long(0).compare(number)) { Self::all() } else { Self::default() };
        }
        let [below, above] = [false, true].map(|is_above| Some(Cut { number, is_above }));
        let parts =
            [(Ordering::Less, (None, below)), (Ordering::Equal, (below, above)), (Ordering::Greater, (above, None))];
        Self::union(
            parts.into_iter().filter(|(side, _)| relation.accepts(Some(*side))).map(|(_, range)| Self(vec![range])),
        )
    }

    pub fn union(sets: impl Iterator<Item = Self>) -> Self {
        let mut ranges: Vec<Range> = sets.flat_map(|set| set.0).collect();
        ranges.sort_by(|a, b| a.0.zip(b.0).map_or(a.0.is_some().cmp(&b.0.is_some()), |(a, b)| a.order(b)));
        ranges.dedup_by(|next, kept| {
            let touches = next.0.zip(kept.1).is_none_or(|(start, end)| start.order(end).is_le());
            if touches {
                kept.1 = kept.1.zip(next.1).map(|(a, b)| if a.order(b).is_lt() { b } else { a });
            }
            touches
        });
        Self(ranges)
    }

    pub fn complement(&self) -> Self {
        let starts = [None].into_iter().chain(self.0.iter().map(|range| range.1));
        let ends = self.0.iter().map(|range| range.0).chain([None]);
        let is_a_gap = |&(at, (start, end)): &(usize, Range)| {
            (at == 0 || start.is_some()) && (at == self.0.len() || end.is_some())
        };
        Self(starts.zip(ends).enumerate().filter(is_a_gap).map(|(_, range)| range).collect())
    }

    pub fn intersection(sets: impl Iterator<Item = Self>) -> Self {
        Self::union(sets.map(|set| set.complement())).complement()
    }

    pub fn contains(&self, number: Number) -> bool {
        self.0.iter().any(|&range| bounds(range).all(|(relation, bound)| relation.accepts(number.compare(bound))))
    }

    /// Its numbers, if they are some and can be listed.
    pub fn points(&self) -> Option<Vec<Number>> {
        self.0.iter().copied().map(point).collect::<Option<Vec<_>>>().filter(|points| !points.is_empty())
    }
}
