//! From a condition to its routes.

use super::guard::{Ends, Guard, MOST_WORDS, Shape, text_key};
use crate::collections::Id;
use crate::collections::table::{fold, mix};
use crate::input::{Input, Segment};
use crate::ir::{Clause, Condition, Constant, Kind, Relation, Test};
use crate::message::Column;
use crate::pattern::Pattern;
use crate::row::Scalar;
use crate::sort::sort_by_key;
use crate::topic::{TopicPattern, Word};

/// The most stages in a route, and so the depth of the tree.
const MOST_STAGES: usize = 8;

type Stage = Vec<Guard>;

/// The routes of a condition as one flat list. It is empty if the condition must run on every message. A guard's
/// column is the id of its input, until it is filed.
pub fn plan(condition: &Condition) -> Vec<Guard> {
    let mut guards = Vec::new();
    let guarded = Planner { inputs: &condition.inputs }.routes(&condition.root, true, &mut guards);
    if guarded { guards } else { Vec::new() }
}

/// The routes in a flat list.
pub fn routes(guards: &[Guard]) -> impl Iterator<Item = &[Guard]> {
    guards.split_inclusive(|guard| guard.ends == Ends::Route)
}

/// The stages in a route.
pub fn stages(route: &[Guard]) -> impl Iterator<Item = &[Guard]> {
    route.split_inclusive(|guard| guard.ends >= Ends::Stage)
}

struct Planner<'a> {
    inputs: &'a [Input],
}

/// The parts of a clause that is `wanted` when any one of them is.
fn alternatives(clause: &Clause, wanted: bool) -> Option<&[Clause]> {
    match (&clause.kind, wanted) {
        (Kind::Any(parts), true) | (Kind::All(parts), false) => Some(parts),
        _ => None,
    }
}

impl Planner<'_> {
    /// Appends routes of which one is passed whenever `clause` is `wanted`; false if there are none such.
    fn routes(&self, clause: &Clause, wanted: bool, out: &mut Vec<Guard>) -> bool {
        if let Kind::Not(inner) = &clause.kind {
            return self.routes(inner, !wanted, out);
        } else if let (Kind::Together(together), true) = (&clause.kind, wanted) {
            return self.routes(&together.body, true, out);
        }
        if let Some(parts) = alternatives(clause, wanted) {
            return parts.iter().all(|part| self.routes(part, wanted, out));
        }
        let stages = self.ordered_stages(clause, wanted);
        // A selector is filed once for each way through its stages, which must not multiply past its own size.
        let budget = 8 + 2 * stages.iter().map(Vec::len).sum::<usize>();
        let mut ways = 1usize;
        for stage in stages.iter().take(MOST_STAGES) {
            if ways.saturating_mul(stage.len()) <= budget {
                ways *= stage.len();
                out.extend_from_slice(stage);
                end(out, Ends::Stage);
            }
        }
        end(out, Ends::Route);
        !stages.is_empty()
    }

    /// Most selective first. Ties go by input, so that selectors of one form take one way down the tree.
    fn ordered_stages(&self, clause: &Clause, wanted: bool) -> Vec<Stage> {
        let mut stages = Vec::new();
        self.stages(clause, wanted, &mut stages);
        let mut stages = self.intersect_ranges(stages);
        sort_by_key(&mut stages, &|stage| stage.iter().map(Guard::weight).sum::<u64>() << 32 | self.tie_break(stage));
        stages
    }

    /// The same for an input in every selector, as its id is not. Headers come first, since they can spare the body.
    fn tie_break(&self, stage: &Stage) -> u64 {
        let input = self.inputs.get(first_column(stage) as usize).expect("a guard is on an input");
        let name = if let Some(Segment::Member(last)) = input.field.path.last() { last } else { input.field.name() };
        u64::from(input.field.source.is_in_body()) << 31 | u64::from(fold(text_key(name)) >> 1)
    }

    /// Appends stages that are all passed whenever `clause` is `wanted`.
    fn stages(&self, clause: &Clause, wanted: bool, out: &mut Vec<Stage>) {
        if let Some(parts) = alternatives(clause, wanted) {
            let mut union = Stage::new();
            for part in parts {
                let Some(best) = self.ordered_stages(part, wanted).into_iter().next() else { return };
                union.extend_from_slice(&best);
            }
            return out.push(union);
        }
        match &clause.kind {
            Kind::Not(inner) => self.stages(inner, !wanted, out),
            Kind::All(parts) | Kind::Any(parts) => parts.iter().for_each(|part| self.stages(part, wanted, out)),
            // A FALSE test says nothing of the value: `NOT x < 5` also holds for NaN and for strings.
            Kind::Test(input, test) if wanted => test_stages(Column::from_raw(input.raw()), test, out),
            Kind::Some(_, inner) if wanted => self.stages_of_one_value(inner, true, out),
            // What one item has, the event has. Only `exists: false` can hold of an item alone, and it has no guard.
            Kind::Together(together) if wanted => self.stages(&together.body, true, out),
            // One item decides an ANY that is TRUE, or an EVERY that is FALSE.
            Kind::Quantified(quantifier) if quantifier.is_every != wanted => {
                self.stages_of_one_value(&quantifier.body, wanted, out)
            }
            _ => {}
        }
    }

    fn stages_of_one_value(&self, clause: &Clause, wanted: bool, out: &mut Vec<Stage>) {
        let mut stages = self.ordered_stages(clause, wanted);
        // Another test on this input may be met by another of its values, so these must not be intersected.
        stages.iter_mut().flatten().for_each(|guard| guard.per_value = true);
        out.append(&mut stages);
    }

    /// Makes one guard of `x > 1 AND x < 5`.
    fn intersect_ranges(&self, mut stages: Vec<Stage>) -> Vec<Stage> {
        let is_range =
            |stage: &Stage| matches!(stage.as_slice(), [only] if only.shape == Shape::Range && !only.per_value);
        sort_by_key(&mut stages, &|stage| first_column(stage) << 1 | u64::from(is_range(stage)));
        stages.dedup_by(|next, kept| {
            let joinable = is_range(next) && is_range(kept) && first_column(next) == first_column(kept);
            if let (true, [next], [kept]) = (joinable, next.as_slice(), kept.as_mut_slice()) {
                (kept.low, kept.high) = (kept.low.max(next.low), kept.high.min(next.high));
            }
            joinable
        });
        stages
    }
}

fn first_column(stage: &Stage) -> u64 {
    stage.first().map_or(0, |guard| guard.column.raw().into())
}

fn end(guards: &mut [Guard], ends: Ends) {
    if let Some(last) = guards.last_mut() {
        last.ends = ends;
    }
}

fn test_stages(column: Column, test: &Test, out: &mut Vec<Stage>) {
    let mut equal_to = |values: &mut dyn Iterator<Item = Scalar>| {
        out.push(values.filter_map(|value| Guard::equal(column, value)).collect());
    };
    match test {
        Test::Compare(Relation::Equal, constant) => equal_to(&mut std::iter::once(constant.into())),
        Test::InTexts(texts) => equal_to(&mut texts.iter().map(|text| Scalar::Text(text))),
        Test::SameArray(array) => equal_to(&mut std::iter::once(Scalar::Text(&array.key))),
        Test::InNumbers(numbers) => equal_to(&mut numbers.iter().copied().map(Scalar::Number)),
        Test::Compare(relation, Constant::Number(bound)) if relation.is_ordering() => {
            out.push(vec![match relation {
                Relation::Less | Relation::LessOrEqual => Guard::range(column, f64::NEG_INFINITY, bound.to_double()),
                _ => Guard::range(column, bound.to_double(), f64::INFINITY),
            }]);
        }
        Test::Like(pattern) => pattern_stages(column, pattern, out),
        Test::Topic(pattern) => topic_stages(column, pattern, out),
        Test::Compare(..) | Test::IsNull | Test::Cidr(_) => {}
    }
}

/// A stage for each literal word, by its distance from an end where no run of words stands between.
fn topic_stages(column: Column, pattern: &TopicPattern, out: &mut Vec<Stage>) {
    let words: Vec<Word> = pattern.words().collect();
    let is_many = |word: &Word| matches!(word, Word::Many);
    let (first_run, last_run) = (words.iter().position(is_many), words.iter().rposition(is_many));
    let first_stage = out.len();
    for (at, word) in words.iter().enumerate() {
        let Word::Literal(text) = word else { continue };
        let (hash, from_end) = (text_key(text), words.len() - 1 - at);
        let (shape, position, low) = match (first_run, last_run) {
            (None, _) if out.len() == first_stage && at < MOST_WORDS => {
                (Shape::CountedWord, at, mix(hash, words.len() as u64))
            }
            _ if at < first_run.unwrap_or(usize::MAX).min(MOST_WORDS) => (Shape::Word, at, hash),
            (_, last) if last.is_none_or(|last| last < at) && from_end < MOST_WORDS => {
                (Shape::LateWord, from_end, hash)
            }
            _ => (Shape::AnyWord, 0, hash),
        };
        if out.len() - first_stage < MOST_STAGES {
            out.push(vec![Guard::word(column, shape, pattern.protocol.separator(), position, low)]);
        }
    }
}

fn pattern_stages(column: Column, pattern: &Pattern, out: &mut Vec<Stage>) {
    let prefix = pattern.prefix();
    if !prefix.is_empty() {
        out.push(vec![Guard::affix(column, Shape::Prefix, &prefix)]);
    }
    // The end of a string is sent only if the pattern reaches that far.
    let mut suffix = if pattern.reach().is_none() { pattern.suffix() } else { Vec::new() };
    suffix.reverse();
    if !suffix.is_empty() {
        out.push(vec![Guard::affix(column, Shape::Suffix, &suffix)]);
    }
}
