//! From a condition to its routes.

use super::guard::{Ends, Guard, Shape, text_key};
use super::stages::{self, MOST_STAGES, Stage};
use crate::collections::Id;
use crate::collections::table::fold;
use crate::input::{Field, Input, InputId, Segment};
use crate::ir::{Clause, Condition, Constant, Expr, Kind, Relation, Test};
use crate::message::Column;
use crate::sort::sort_by_key;
use crate::text::Text;

/// An OR inside an AND gets a route for each of its parts, if no more guards than this are then repeated in each.
const MOST_REPEATED: usize = 12;

/// The most routes among which the tree chooses.
const MOST_CHOICES: usize = 4;

/// The routes of a condition as one flat list. It is empty if the condition must run on every message. A guard's
/// column is the id of its input, until it is filed.
pub fn plan(condition: &Condition) -> Vec<Guard> {
    let mut guards = Vec::new();
    let guarded = Planner { inputs: &condition.inputs }.routes((&condition.root, true), &[], &mut guards);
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

/// Whether it can be told from others by no more than which inputs a message has.
pub fn is_broad(guards: &[Guard]) -> bool {
    let asks_little = |stage: &[Guard]| stage.iter().any(|guard| guard.shape == Shape::Present);
    guards.is_empty() || routes(guards).any(|route| stages(route).all(asks_little))
}

/// The strings of which a header must be one for a condition to be TRUE, if it says so plainly.
pub fn required_texts(condition: &Condition, header: &[u16]) -> Option<Vec<Text>> {
    fn within(goal: Goal, is_header: &dyn Fn(InputId) -> bool) -> Option<Vec<Text>> {
        conjuncts_of(goal).into_iter().find_map(|goal @ (clause, wanted)| match &clause.kind {
            Kind::Test(input, test) if wanted && is_header(*input) => match test {
                Test::Compare(Relation::Equal, Constant::Text(text)) => Some(vec![text.clone()]),
                Test::InTexts(texts) => Some(texts.clone()),
                _ => None,
            },
            _ => alternatives(goal)?.iter().try_fold(Vec::new(), |mut all, part| {
                all.append(&mut within((part, wanted), is_header)?);
                Some(all)
            }),
        })
    }
    let wanted = Field::header(header.to_vec());
    let is_header = |input: InputId| {
        let Input { field, casts } = input.of(&condition.inputs);
        *field == wanted && casts.is_empty()
    };
    within((&condition.root, true), &is_header)
}

struct Planner<'a> {
    inputs: &'a [Input],
}

/// A clause, and the truth that it is to have.
type Goal<'c> = (&'c Clause, bool);

/// The parts of a clause that has its truth when any one of them does.
fn alternatives((clause, wanted): Goal<'_>) -> Option<&[Clause]> {
    match (&clause.kind, wanted) {
        (Kind::Any(parts), true) | (Kind::All(parts), false) => Some(parts),
        _ => None,
    }
}

/// Appends the goals that must all be met for this one to be.
fn conjuncts<'c>((clause, wanted): Goal<'c>, out: &mut Vec<Goal<'c>>) {
    match (&clause.kind, wanted) {
        (Kind::Not(inner), _) => conjuncts((inner, !wanted), out),
        (Kind::All(parts), true) | (Kind::Any(parts), false) => {
            parts.iter().for_each(|part| conjuncts((part, wanted), out))
        }
        // What one item has, the event has. Only `exists: false` can hold of an item alone, and it has no guard.
        (Kind::Together(together), true) => conjuncts((&together.body, true), out),
        _ => out.push((clause, wanted)),
    }
}

fn conjuncts_of(goal: Goal<'_>) -> Vec<Goal<'_>> {
    let mut all = Vec::new();
    conjuncts(goal, &mut all);
    all
}

/// An OR of which some part is an AND. One stage could hold only one test of that part, and perhaps the wrong one.
fn is_fork(&goal: &Goal) -> bool {
    alternatives(goal).is_some_and(|parts| parts.iter().any(|part| conjuncts_of((part, goal.1)).len() > 1))
}

impl Planner<'_> {
    /// Appends routes of which one is passed whenever the goal is met and the `common` stages are passed; false if there
    /// are none such.
    fn routes(&self, goal: Goal, common: &[Stage], out: &mut Vec<Guard>) -> bool {
        let mut goals = conjuncts_of(goal);
        let fork = match goals.as_slice() {
            [only] if alternatives(*only).is_some() => goals.pop(),
            _ => goals.iter().position(is_fork).map(|at| goals.remove(at)),
        };
        let mut stages = common.to_vec();
        self.stages_of_all(&goals, &mut stages);
        if let Some(fork) = fork {
            if stages.iter().map(Vec::len).sum::<usize>() <= MOST_REPEATED {
                let parts = alternatives(fork).expect("it is an OR");
                return parts.iter().all(|part| self.routes((part, fork.1), &stages, out));
            }
            self.stages(fork, &mut stages);
        }
        write_choices(&self.ordered(stages), out)
    }

    fn ordered_stages(&self, goal: Goal) -> Vec<Stage> {
        let mut stages = Vec::new();
        self.stages_of_all(&conjuncts_of(goal), &mut stages);
        self.ordered(stages)
    }

    /// Most selective first. Ties go by input, so that selectors of one form take one way down the tree.
    #[inline(never)]
    fn ordered(&self, stages: Vec<Stage>) -> Vec<Stage> {
        let mut stages = intersect_ranges(stages);
        sort_by_key(&mut stages, &|stage| stage.iter().map(Guard::weight).sum::<u64>() << 32 | self.tie_break(stage));
        stages
    }

    /// The same for an input in every selector, as its id is not. Headers come first, since they can spare the body.
    fn tie_break(&self, stage: &Stage) -> u64 {
        let input = self.inputs.get(first_column(stage) as usize).expect("a guard is on an input");
        let name = if let Some(Segment::Member(last)) = input.field.path.last() { last } else { input.field.name() };
        u64::from(input.field.source.is_in_body()) << 31 | u64::from(fold(text_key(name)) >> 1)
    }

    fn stages_of_all(&self, goals: &[Goal], out: &mut Vec<Stage>) {
        goals.iter().for_each(|&goal| self.stages(goal, out));
        text_ranges(goals, out);
    }

    /// Appends stages that are all passed whenever a goal is met which is no AND.
    fn stages(&self, goal @ (clause, wanted): Goal, out: &mut Vec<Stage>) {
        if let Some(parts) = alternatives(goal) {
            let mut union = Stage::new();
            for part in parts {
                let Some(best) = self.ordered_stages((part, wanted)).into_iter().next() else { return };
                union.extend_from_slice(&best);
            }
            return out.push(union);
        }
        let before = out.len();
        let needed = match &clause.kind {
            Kind::Test(_, Test::IsNull) if wanted => None,
            Kind::Test(input, test) => {
                let of_test = if wanted { stages::of_test } else { stages::of_failed_test };
                of_test(column_of(*input), test, out);
                Some(*input)
            }
            Kind::Some(input, inner) if wanted => {
                self.stages_of_one_value((inner, true), out);
                Some(*input)
            }
            // One item decides an ANY that is TRUE, or an EVERY that is FALSE.
            Kind::Quantified(quantifier) if quantifier.is_every != wanted => {
                self.stages_of_one_value((&quantifier.body, wanted), out);
                None
            }
            Kind::Compare(_, operands) => operands.iter().find_map(needed_input),
            _ => None,
        };
        if let Some(input) = needed.filter(|_| out.len() == before) {
            out.push(vec![Guard::present(column_of(input))]);
        }
    }

    fn stages_of_one_value(&self, goal: Goal, out: &mut Vec<Stage>) {
        let mut stages = self.ordered_stages(goal);
        // Another test on this input may be met by another of its values, so these must not be intersected.
        stages.iter_mut().flatten().for_each(|guard| guard.per_value = true);
        out.append(&mut stages);
    }
}

fn column_of(input: InputId) -> Column {
    Column::from_raw(input.raw())
}

/// An input without which an operand is NULL.
fn needed_input(operand: &Expr) -> Option<InputId> {
    match operand {
        Expr::Input(input) => Some(*input),
        Expr::Signed { operand, .. } => needed_input(operand),
        Expr::Chain(first, steps) => {
            needed_input(first).or_else(|| steps.iter().find_map(|(_, step)| needed_input(step)))
        }
        _ => None,
    }
}

/// For `d >= 'a' AND d < 'b'`. Only the first few bounds are paired, so that the work stays linear.
#[inline(never)]
fn text_ranges(goals: &[Goal], out: &mut Vec<Stage>) {
    let bounds = |relations: [Relation; 2]| {
        let bound = move |&(clause, wanted): &Goal<'_>| match &clause.kind {
            Kind::Test(input, Test::Compare(relation, Constant::Text(text)))
                if wanted && relations.contains(relation) =>
            {
                Some((*input, text.clone()))
            }
            _ => None,
        };
        goals.iter().filter_map(bound).take(MOST_STAGES)
    };
    for (input, low) in bounds([Relation::Greater, Relation::GreaterOrEqual]) {
        if let Some((_, high)) = bounds([Relation::Less, Relation::LessOrEqual]).find(|(other, _)| *other == input) {
            stages::of_text_range(column_of(input), &low, &high, out);
        }
    }
}

/// Makes one guard of `x > 1 AND x < 5`.
fn intersect_ranges(mut stages: Vec<Stage>) -> Vec<Stage> {
    let is_range = |stage: &Stage| matches!(stage.as_slice(), [only] if only.shape == Shape::Range && !only.per_value);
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

/// Writes a route, and another that starts with each stage that it had to leave out. Of two long lists only one can be
/// used, and only the tree knows which of them other selectors share.
#[inline(never)]
fn write_choices(stages: &[Stage], out: &mut Vec<Guard>) -> bool {
    if stages.is_empty() {
        return false;
    }
    for first in write_route(stages, 0, out).into_iter().take(MOST_CHOICES - 1) {
        end(out, Ends::Choice);
        write_route(stages, first, out);
    }
    end(out, Ends::Route);
    true
}

/// Gives the positions of the stages that do not fit.
fn write_route(stages: &[Stage], first: usize, out: &mut Vec<Guard>) -> Vec<usize> {
    // A selector is filed once for each way through its stages, which must not multiply past its own size.
    let budget = 8 + 2 * stages.iter().map(Vec::len).sum::<usize>();
    let (mut ways, mut left_out) = (1usize, Vec::new());
    for at in std::iter::once(first).chain((0..stages.len()).filter(|&at| at != first)).take(MOST_STAGES) {
        let stage = stages.get(at).expect("it is a position");
        if at == first {
            out.extend(stages::gate(stage));
        }
        if ways.saturating_mul(stage.len()) <= budget {
            ways *= stage.len();
            out.extend_from_slice(stage);
            end(out, Ends::Stage);
        } else {
            left_out.push(at);
        }
    }
    left_out
}

fn first_column(stage: &Stage) -> u64 {
    stage.first().map_or(0, |guard| guard.column.raw().into())
}

fn end(guards: &mut [Guard], ends: Ends) {
    if let Some(last) = guards.last_mut() {
        last.ends = ends;
    }
}
