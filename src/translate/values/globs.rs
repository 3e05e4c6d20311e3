//! Patterns of code points and runs alone. What two of them both take is a union of more such.

use crate::meter::Meter;
use crate::pattern::{ONE, Pattern, RUN};

/// Two patterns longer than this together are not intersected, since that recurses.
const LONGEST: usize = 256;

pub fn is_glob(pattern: &Pattern) -> bool {
    pattern.0.iter().all(|&piece| piece < ONE || piece == RUN)
}

/// Whether `outer` takes all that `inner` does, by giving each run of that to one of its own.
pub fn covers(outer: &Pattern, inner: &Pattern) -> bool {
    let mut segments = outer.0.split(|&piece| piece == RUN);
    let Some(rest) = inner.0.strip_prefix(segments.next().unwrap_or_default()) else { return false };
    let Some(tail) = segments.next_back() else { return rest.is_empty() };
    fn after<'a>(rest: &'a [u32], segment: &[u32]) -> Option<&'a [u32]> {
        (0..=rest.len()).find_map(|at| rest.get(at..)?.strip_prefix(segment))
    }
    rest.strip_suffix(tail).and_then(|middle| segments.try_fold(middle, after)).is_some()
}

/// Patterns that together take just what both of these do. None if that is too much work.
pub fn intersection(a: &Pattern, b: &Pattern, meter: &mut Meter) -> Option<Vec<Pattern>> {
    meter.spend(a.0.len() * b.0.len() / 8).then_some(())?;
    if covers(a, b) || covers(b, a) {
        return Some(vec![if covers(a, b) { b.clone() } else { a.clone() }]);
    }
    let mut found = Vec::new();
    (a.0.len() + b.0.len() <= LONGEST).then_some(())?;
    merge(&a.0, &b.0, &mut Vec::new(), &mut found, meter).map(|()| found)
}

fn merge(a: &[u32], b: &[u32], start: &mut Vec<u32>, found: &mut Vec<Pattern>, meter: &mut Meter) -> Option<()> {
    meter.spend(8).then_some(())?;
    let mut go_on = |piece: Option<u32>, a, b| {
        let length = start.len();
        start.extend(piece.filter(|&piece| piece != RUN || start.last() != Some(&RUN)));
        merge(a, b, start, found, meter).map(|()| start.truncate(length))
    };
    match (a, b) {
        ([RUN, after_a @ ..], [RUN, after_b @ ..]) => {
            go_on(Some(RUN), after_a, b).and_then(|()| go_on(Some(RUN), a, after_b))
        }
        ([RUN, after @ ..], other) | (other, [RUN, after @ ..]) => {
            let with_run = if a.first() == Some(&RUN) { a } else { b };
            go_on(None, after, other)?;
            other.split_first().map_or(Some(()), |(&point, rest)| go_on(Some(point), with_run, rest))
        }
        ([x, after_a @ ..], [y, after_b @ ..]) if x == y => go_on(Some(*x), after_a, after_b),
        ([], []) => {
            let merged = Pattern(start.clone());
            if !found.iter().any(|other| covers(other, &merged)) {
                found.retain(|other| !covers(&merged, other));
                found.push(merged);
            }
            meter.spend(found.len() * start.len()).then_some(())
        }
        _ => Some(()),
    }
}
