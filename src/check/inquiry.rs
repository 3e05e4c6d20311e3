//! One question put to a model: finds witnesses, keeps those that the matcher bears out, and gives the verdict.

use super::analysis::{Findings, Settings, Strings};
use super::assignment::{self, Answer, Assignment};
use super::budget::{Budget, OUT_OF_STEPS, Outcome, Spent};
use super::example::Example;
use super::ids::{AtomId, FormulaId};
use super::model::Model;
use super::replay::{Replay, Trial};
use super::report::Verdict;
use super::tables;

pub const NOT_BORNE_OUT: &str = "a message was found, but it did not show the finding when replayed: how LENGTH, letter \
                                 case and instants bear on other tests of one value, and which items of nested \
                                 arrays meet a pattern, is not decided exactly";
const EMPTY_SCOPE: &str = "`within` takes no valid message, so there is nothing to decide";
const NOT_A_STRING: &str = "a message was found, but it holds half of a surrogate pair, which a Rust string cannot";

pub struct Inquiry<'i, 'a> {
    pub model: &'i mut Model<'a>,
    pub hints: FormulaId,
    replay: &'i mut Replay<'a>,
    settings: &'i Settings<'i>,
    /// How many more witnesses may be tried.
    tries_left: usize,
    /// Why a witness was not kept.
    rejection: Option<String>,
    /// Why there may be a witness where none was found.
    doubt: Option<String>,
}

/// Appends what it finds. That stands even if the budget then runs out.
pub type Search<'s, Found> = &'s dyn Fn(&mut Inquiry, &mut Vec<Found>) -> Outcome;

/// Runs one search on a budget of its own, so that a hard question does not starve the others.
pub fn ask<'a, Found>(
    model: Option<&mut Model<'a>>,
    replay: &mut Replay<'a>,
    settings: &Settings,
    search: Search<Found>,
) -> Findings<Found> {
    let mut found = Vec::new();
    let Some(model) = model else { return Findings { verdict: Verdict::Undecided(OUT_OF_STEPS.into()), found } };
    model.formulas.budget = Budget::new(settings.max_steps);
    let Ok(hints) = model.formulas.all(vec![model.hints, model.within]) else {
        return Findings { verdict: Verdict::Undecided(OUT_OF_STEPS.into()), found };
    };
    // Everything holds of no messages, and a slip in `within` must not pass for a proof.
    if settings.scope().is_some() {
        let scope = model.formulas.all(vec![model.facts, model.within]);
        if matches!(scope.and_then(|scope| model.formulas.solve(scope)), Ok(None)) {
            return Findings { verdict: Verdict::Undecided(EMPTY_SCOPE.into()), found };
        }
    }
    let tries_left = settings.max_findings;
    let mut inquiry = Inquiry { model, hints, replay, settings, tries_left, rejection: None, doubt: None };
    let ran_out = search(&mut inquiry, &mut found).err().map(|Spent| OUT_OF_STEPS.into());
    let was_misled = inquiry.rejection.is_some();
    let reason = inquiry.rejection.take().or(ran_out).or(inquiry.doubt.take());
    // Only that first search can prove. These look harder for a witness, and running out of steps changes nothing.
    for rows in [tables::SMALL, tables::LARGE] {
        if !found.is_empty() || !was_misled || !inquiry.model.has_joint_atom() {
            break;
        }
        if inquiry.use_tables(rows).and_then(|()| search(&mut inquiry, &mut found)).is_err() {
            break;
        }
    }
    let verdict = if found.is_empty() { reason.map_or(Verdict::Proved, Verdict::Undecided) } else { Verdict::Refuted };
    Findings { verdict, found }
}

impl Inquiry<'_, '_> {
    /// An assignment that makes `formula` hold. With none, it has been proved not to, or else a doubt is noted.
    pub fn find(&mut self, formula: FormulaId) -> Outcome<Option<Assignment>> {
        let formula = self.model.formulas.all(vec![formula, self.model.within])?;
        Ok(match assignment::find(self.model, formula, self.hints)? {
            Answer::Never => None,
            Answer::Found(found) => Some(found),
            Answer::Doubt(reason) => {
                self.doubt = Some(reason);
                None
            }
        })
    }

    /// The assignment's message, if the real selectors show the finding on it.
    pub fn confirm(&mut self, found: &Assignment, shows: &dyn Fn(&mut Trial) -> bool) -> Outcome<Option<Example>> {
        self.tries_left -= 1;
        let examples = found.to_examples(self.model, true)?;
        let is_valid = !examples.is_empty();
        let shown = examples.into_iter().find(|example| {
            let trial = &mut self.replay.of(example);
            shows(trial) && trial.is_within()
        });
        debug_assert!(
            shown.is_some() || !self.model.free.is_empty() || self.model.is_nested(),
            "an exact model is wrong"
        );
        self.rejection = Some(match shown {
            Some(example) if self.settings.strings == Strings::Unicode && example.has_lone_surrogate() => {
                NOT_A_STRING.into()
            }
            Some(example) => return Ok(Some(example)),
            None if is_valid => self.model.limitation().unwrap_or(NOT_BORNE_OUT.into()),
            None => assignment::doubt("it"),
        });
        Ok(None)
    }

    /// Whether as many witnesses have been tried as may be listed.
    pub fn has_enough(&self) -> bool {
        self.tries_left == 0
    }

    /// Starts afresh, with hints that no replay can contradict.
    fn use_tables(&mut self, rows: usize) -> Outcome {
        let free: Vec<AtomId> = self.model.free.keys().copied().collect();

        let of_free = tables::exact_hints(self.model, &free, rows)?;
        let Model { facts, validity_hint, guess_hints, within, .. } = *self.model;
        self.hints = self.model.formulas.all(vec![of_free, facts, validity_hint, guess_hints, within])?;
        self.tries_left = self.settings.max_findings;
        Ok(())
    }
}
