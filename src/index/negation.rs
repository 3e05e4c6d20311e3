//! Finds the conditions that are "all but these": TRUE of every string, or of every number, but for a few.
//!
//! A set need not run those. It keeps them in order, and looks up the few that a message is an exception to.

use super::guard::{Ends, Guard};
use super::stages::{self, Stage};
use crate::collections::Id;
use crate::ir::{Clause, Condition, Constant, Kind, Relation, Test};
use crate::message::Column;

/// The type of the values that a negation takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Usual {
    /// Any string.
    #[default]
    Text = 1,
    /// Any number.
    Number = 2,
}

/// If a condition reads one input, and is TRUE whenever that has one value of some type which passes none of some
/// guards: the type, and those guards as a route.
pub fn exceptions(condition: &Condition) -> Option<(Usual, Vec<Guard>)> {
    (condition.inputs.len() == 1).then_some(())?;
    [Usual::Text, Usual::Number].into_iter().find_map(|usual| {
        let mut guards = Vec::new();
        truth_otherwise(&condition.root, usual, &mut guards)?.then_some(())?;
        guards.last_mut()?.ends = Ends::Route;
        guards.splice(..0, stages::gate(&guards));
        Some((usual, guards))
    })
}

/// The truth of a clause for a value that passes none of the guards which this appends, if that settles it.
fn truth_otherwise(clause: &Clause, usual: Usual, guards: &mut Vec<Guard>) -> Option<bool> {
    match &clause.kind {
        Kind::Constant(truth) => Some(*truth),
        Kind::Not(inner) => Some(!truth_otherwise(inner, usual, guards)?),
        Kind::Some(_, inner) => truth_otherwise(inner, usual, guards),
        Kind::All(parts) => parts.iter().try_fold(true, |all, part| Some(truth_otherwise(part, usual, guards)? && all)),
        Kind::Any(parts) => {
            parts.iter().try_fold(false, |any, part| Some(truth_otherwise(part, usual, guards)? || any))
        }
        Kind::Test(_, test) => test_otherwise(test, usual, guards),
        _ => None,
    }
}

#[inline(never)]
fn test_otherwise(test: &Test, usual: Usual, guards: &mut Vec<Guard>) -> Option<bool> {
    let mut found: Vec<Stage> = Vec::new();
    let mut look_for = |test: &Test| stages::of_test(Column::from_raw(0), test, &mut found);
    let truth = match (test, usual) {
        (Test::IsNull, _) => return Some(false),
        (Test::Compare(relation, constant @ Constant::Text(_)), Usual::Text)
        | (Test::Compare(relation, constant @ Constant::Number(_)), Usual::Number)
            if !relation.is_ordering() =>
        {
            look_for(&Test::Compare(Relation::Equal, constant.clone()));
            *relation == Relation::NotEqual
        }
        (Test::InTexts(_) | Test::Like(_) | Test::Cidr(_), Usual::Text) | (Test::InNumbers(_), Usual::Number) => {
            look_for(test);
            false
        }
        _ => return None,
    };
    guards.extend_from_slice(found.first()?);
    Some(truth)
}
