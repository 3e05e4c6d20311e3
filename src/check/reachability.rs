//! Finds the selectors that take no valid message, and those of which that is not known.
//!
//! A selector counts as reachable if it takes a message that the schema is not known to forbid. Asking for more would
//! fail every selector on a header with a `pattern`.

use super::analysis::Settings;
use super::assignment::find_within;
use super::atoms::Shape;
use super::budget::{Budget, OUT_OF_STEPS, Outcome, Spent};
use super::classes::Tier;
use super::ids::{AtomId, SelectorId};
use super::inquiry::NOT_BORNE_OUT;
use super::model::{Failure, Model};
use super::replay::Replay;
use super::report::Undecided;
use super::tables;
use crate::collections::Id;
use crate::ir::Condition;
use crate::text::excerpt;

#[derive(Default)]
pub struct Reachability {
    pub unreachable: Vec<SelectorId>,
    pub undecided: Option<Undecided<SelectorId>>,
}

enum Reach {
    Reachable,
    Unreachable,
    Undecided(String),
}

pub fn find(model: Option<&mut Model>, conditions: &[&Condition], settings: &Settings) -> Reachability {
    let reaches = match model {
        Some(model) => reach_of_each(model, conditions, settings),
        None => conditions.iter().map(|_| Err(Spent)).collect(),
    };
    let mut found = Reachability::default();
    for (selector, reach) in (0..).map(SelectorId::from_raw).zip(reaches) {
        match reach.unwrap_or_else(|Spent| Reach::Undecided(OUT_OF_STEPS.into())) {
            Reach::Reachable => {}
            Reach::Unreachable => found.unreachable.push(selector),
            Reach::Undecided(reason) => {
                found.undecided.get_or_insert(Undecided { names: Vec::new(), reason }).names.push(selector);
            }
        }
    }
    found
}

fn reach_of_each(model: &mut Model, conditions: &[&Condition], settings: &Settings) -> Vec<Outcome<Reach>> {
    model.formulas.budget = Budget::new(settings.max_steps);
    // With many tests of one array, each is a guess, and the hints for all of them would be in every search.
    if model.has_guesses {
        return conditions.iter().map(|one| reach_alone(one, settings, &mut model.formulas.budget)).collect();
    }
    // All the proofs come first, so that the search for messages cannot starve them.
    let can_hold: Vec<_> = model.selectors.ids().map(|selector| can_hold(model, selector)).collect();
    let selectors = model.selectors.ids().zip(conditions).zip(can_hold);
    let reach = |((selector, condition), can_hold): ((_, &&Condition), Outcome<bool>)| {
        if !can_hold? {
            Ok(Reach::Unreachable)
        } else if really_holds(model, selector, condition, tables::SMALL)? {
            Ok(Reach::Reachable)
        } else {
            reach_alone(condition, settings, &mut model.formulas.budget)
        }
    };
    selectors.map(reach).collect()
}

/// In a model of its own, the values that are tried come from its own constants, and fewer tests are in the way.
fn reach_alone(condition: &Condition, settings: &Settings, budget: &mut Budget) -> Outcome<Reach> {
    let mut model = match Model::build(&[condition], settings, std::mem::replace(budget, Budget::new(0))) {
        Ok(model) => model,
        Err(Failure::Spent) => return Err(Spent),
        Err(Failure::NoValue(name)) => {
            return Ok(Reach::Undecided(format!("no value of `{}` is known to be valid", excerpt(&name))));
        }
    };
    let only = SelectorId::from_raw(0);
    let reach = if !can_hold(&mut model, only)? {
        Reach::Unreachable
    } else if really_holds(&mut model, only, condition, tables::SMALL)?
        || really_holds(&mut model, only, condition, tables::LARGE)?
    {
        Reach::Reachable
    } else {
        Reach::Undecided(model.limitation().unwrap_or(NOT_BORNE_OUT.into()))
    };
    *budget = model.formulas.budget;
    Ok(reach)
}

fn can_hold(model: &mut Model, selector: SelectorId) -> Outcome<bool> {
    let holds = model.formulas.all(vec![model.selectors[selector], model.facts])?;
    Ok(model.formulas.solve(holds)?.is_some())
}

/// For a selector that can hold: whether it does with its free atoms as the matcher has them.
fn really_holds(model: &mut Model, selector: SelectorId, condition: &Condition, rows: usize) -> Outcome<bool> {
    let (mut free, mut needs_replay): (Vec<AtomId>, _) = (Vec::new(), false);
    model.shapes[selector].for_each_leaf(&mut |leaf| match leaf {
        Shape::Atom(atom) => free.extend(model.free.contains_key(atom).then_some(atom)),
        Shape::Guess(_) => {
            free.extend(model.free.keys());
            needs_replay = true;
        }
        _ => needs_replay = true,
    });
    if free.is_empty() && !needs_replay {
        return Ok(true);
    }
    free.sort_unstable();
    free.dedup();
    let hints = tables::exact_hints(model, &free, rows)?;
    let with_hints = model.formulas.all(vec![model.selectors[selector], hints, model.facts, model.guess_hints])?;
    if !needs_replay {
        return Ok(model.formulas.solve(with_hints)?.is_some());
    }
    let Some(found) = find_within(model, with_hints, Tier::Doubtful)? else { return Ok(false) };
    let mut replay = Replay::new(&[condition], None);
    Ok(found.to_examples(model, false)?.iter().any(|example| replay.of(example).is_taken_by(SelectorId::from_raw(0))))
}
