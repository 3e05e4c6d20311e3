//! What depends on which keys come together: one item must meet those under an array, and in EventBridge the last list
//! for a path wins.
//!
//! Both are rules for one *alternative*, which is a choice of a branch from each `$or`. Alternatives multiply, so they are
//! listed only if two keys start with one name, and only up to a budget.

use super::{Dialect, Entry};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::input::{Field, Segment};
use crate::ir::{Clause, Key, Kind, Together};
use crate::limits::Limits;
use crate::sort::{sort, sort_by_key, sort_distinct};
use crate::syntax::Reader;
use crate::text::excerpt;

/// The keys in all alternatives, beyond those that are written. Each may be asked of every item, so the bound follows
/// `max_length`, between what SNS's quotas need and what EventBridge's do.
const MOST_KEYS: [u32; 2] = [1 << 11, 1 << 19];

/// Likewise the units of source that may be copied where a list is overwritten.
const MOST_COPIED: usize = 1 << 21;

const DOT: u16 = b'.' as u16;

/// Positions among the entries.
type Alternative = Vec<u32>;

struct Lister<'a> {
    entries: &'a [Entry<'a>],
    /// The clause of each entry.
    clauses: Vec<Option<&'a Clause>>,
    budget: usize,
}

/// Gives `written` its full meaning.
pub fn tie(written: Clause, entries: &[Entry], dialect: Dialect, reader: &mut Reader) -> Result<Clause> {
    let Some(ranks) = ranks_if_related(entries) else { return Ok(written) };
    let (span, path) = (written.span, |key: u32| &entry(entries, key).path);
    // A policy that passes a bound changes its meaning, which must not depend on the caller's limits.
    let limits = if dialect.is_sns() { Limits::default().with_max_length(1) } else { reader.limits };
    let most_keys = (limits.max_length() / 2).clamp(MOST_KEYS[0], MOST_KEYS[1]) as usize;
    let mut lister = Lister { entries, clauses: vec![None; entries.len()], budget: most_keys + 2 * entries.len() };
    let Some(mut alternatives) = lister.extend(&written, vec![Alternative::new()]) else {
        return too_large(written, "its `$or`s make too many alternatives", dialect, reader);
    };

    let (mut keys, mut overwritten): (Vec<Key>, _) = (entries.iter().map(|entry| entry.key).collect(), Vec::new());
    let rank = |key: u32| *ranks.get(key as usize).expect("each has a rank");
    for alternative in &mut alternatives {
        sort_by_key(alternative, &|&key| u64::from(rank(key)) << 32 | u64::from(key));
        alternative.dedup_by(|later, earlier| {
            let wins = !dialect.is_sns() && rank(*later) == rank(*earlier);
            overwritten.extend(wins.then(|| std::mem::replace(earlier, *later)));
            wins
        });
        for pair in alternative.windows(2) {
            let &[first, second] = pair else { unreachable!("it is a pair") };
            let common = path(first).iter().zip(path(second)).take_while(|(a, b)| a == b);
            let (length, names) =
                common.fold((0, 0), |(length, names), (&unit, _)| (length + 1, names + u32::from(unit == DOT)));
            if !lister.spend(length / 64) || names > limits.max_depth() {
                return too_large(written, "the paths that its keys share are too long", dialect, reader);
            }
            for &key in pair {
                let shared = &mut keys.get_mut(key as usize).expect("it is a key").shared_names;
                *shared = names.max(*shared);
            }
        }
    }

    let body = if overwritten.is_empty() { written } else { lister.rewrite(&alternatives, span)? };
    warn_of(overwritten, entries, reader);
    if keys.iter().all(|key| key.shared_names == 0) {
        return Ok(body);
    }
    let brackets = reader.inputs.intern(Field { source: dialect.source(), path: vec![Segment::Brackets] }.cast(None));
    Ok(Clause { kind: Kind::Together(Box::new(Together { brackets, body, keys, alternatives })), span })
}

fn entry<'a>(entries: &'a [Entry], key: u32) -> &'a Entry<'a> {
    entries.get(key as usize).expect("it is an entry")
}

/// The place of each entry's path in their order, if two are the same or lie under one name.
fn ranks_if_related(entries: &[Entry]) -> Option<Vec<u32>> {
    let mut paths: Vec<&[u16]> = entries.iter().map(|entry| entry.path.as_slice()).collect();
    sort(&mut paths);
    let first_name = |path: &'_ [u16]| path.iter().position(|&unit| unit == DOT).map_or(path.len(), |dot| dot + 1);
    let are_related = |pair: &[&[u16]]| matches!(pair, [a, b] if a.get(..first_name(a)) == b.get(..first_name(b)));
    let rank = |entry: &Entry| paths.partition_point(|&path| path < entry.path.as_slice()) as u32;
    paths.windows(2).any(are_related).then(|| entries.iter().map(rank).collect())
}

/// Programs already hold SNS policies of any size, so those go on working. AWS refuses them.
#[cold]
fn too_large(written: Clause, problem: &str, dialect: Dialect, reader: &mut Reader) -> Result<Clause> {
    let help = "split it into several, and join them with `or`";
    if !dialect.is_sns() {
        return Err(Diagnostic::new("limit", written.span, problem, help));
    }
    let message = format!("{problem}, so different items of an array may meet its keys");
    reader.warnings.add("over-quota", written.span, &message, help);
    Ok(written)
}

fn warn_of(mut overwritten: Vec<u32>, entries: &[Entry], reader: &mut Reader) {
    sort_distinct(&mut overwritten);
    for Entry { path, key, .. } in overwritten.into_iter().map(|key| entry(entries, key)) {
        let message = format!("`{}` is given again, and the later list replaces this one", excerpt(path));
        reader.warnings.add("repeated-key", key.span, &message, "keep one list; two lists for a path are never an AND");
    }
}

impl<'a> Lister<'a> {
    fn spend(&mut self, cost: usize) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        self.budget > 0
    }

    /// Each of `so_far` with each alternative of a clause. None if that is too much.
    fn extend(&mut self, clause: &'a Clause, mut so_far: Vec<Alternative>) -> Option<Vec<Alternative>> {
        if let Ok(key) = self.entries.binary_search_by_key(&clause.span.start, |entry| entry.key.span.start) {
            *self.clauses.get_mut(key)? = Some(clause);
            so_far.iter_mut().for_each(|alternative| alternative.push(key as u32));
            return self.spend(so_far.len()).then_some(so_far);
        }
        let mut all = Vec::new();
        match &clause.kind {
            Kind::All(parts) => all = parts.iter().try_fold(so_far, |so_far, part| self.extend(part, so_far))?,
            Kind::Any(branches) => {
                for branch in branches {
                    self.spend(so_far.iter().map(Vec::len).sum()).then_some(())?;
                    all.append(&mut self.extend(branch, so_far.clone())?);
                }
            }
            _ => unreachable!("only objects and `$or`s stand above the lists"),
        }
        Some(all)
    }

    /// The OR of the alternatives, each spanning its own keys.
    #[cold]
    fn rewrite(&self, alternatives: &[Alternative], span: Span) -> Result<Clause> {
        let (mut branches, mut budget) = (Vec::new(), MOST_COPIED + (span.end - span.start) as usize);
        for alternative in alternatives {
            let mut keys = alternative.clone();
            sort(&mut keys);
            let mut parts = Vec::new();
            for key in keys {
                let clause = self.clauses.get(key as usize).copied().flatten().expect("every entry was met");
                budget = budget.checked_sub((clause.span.end - clause.span.start) as usize).ok_or_else(|| {
                    Diagnostic::new(
                        "limit",
                        span,
                        "it repeats a path among too many alternatives",
                        "give each path one list",
                    )
                })?;
                parts.push(clause.clone());
            }
            let (first, last) = parts.first().zip(parts.last()).expect("no object is empty");
            let own_span = if alternatives.len() == 1 { span } else { first.span.to(last.span) };
            branches.push(Clause::all(parts, own_span));
        }
        Ok(if alternatives.len() == 1 { branches.remove(0) } else { Clause::any(branches, span) })
    }
}
