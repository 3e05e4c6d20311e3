//! Runs whole selectors on a witness before it is reported, whatever the model says of it.

use super::example::Example;
use super::ids::{ById, SelectorId};
use super::matcher::{Matcher, Program};
use crate::input::Source;
use crate::ir::Condition;
use crate::json::{Data, Json};
use crate::message::Solo;

pub struct Replay<'a> {
    /// Each is compiled when it is first run.
    selectors: ById<SelectorId, (&'a Condition, Option<Solo>)>,
    /// What a witness must pass as well.
    within: Option<Solo>,
    matcher: Matcher,
}

/// One message, for any number of selectors.
pub struct Trial<'r, 'a> {
    replay: &'r mut Replay<'a>,
    example: &'r Example,
}

impl<'a> Replay<'a> {
    pub fn new(conditions: &[&'a Condition], within: Option<&Condition>) -> Self {
        let selectors = conditions.iter().map(|&condition| (condition, None)).collect();
        Self { selectors, within: within.map(compile), matcher: Matcher::default() }
    }

    pub fn of<'r>(&'r mut self, example: &'r Example) -> Trial<'r, 'a> {
        Trial { replay: self, example }
    }
}

fn compile(Condition { root, inputs, .. }: &Condition) -> Solo {
    Program::new(root, inputs).to_solo()
}

impl Trial<'_, '_> {
    pub fn is_taken_by(&mut self, selector: SelectorId) -> bool {
        let (condition, solo) = &mut self.replay.selectors[selector];
        self.example.passes(solo.get_or_insert_with(|| compile(condition)), &mut self.replay.matcher)
    }

    pub fn is_taken(&mut self) -> bool {
        self.replay.selectors.ids().any(|selector| self.is_taken_by(selector))
    }

    pub fn is_within(&mut self) -> bool {
        self.replay.within.as_ref().is_none_or(|solo| self.example.passes(solo, &mut self.replay.matcher))
    }
}

impl Example {
    fn passes(&self, solo: &Solo, matcher: &mut Matcher) -> bool {
        let (Self { headers, body, .. }, yes) = (self, Json::from(Data::Boolean(true)));
        let value_of = |source| match source {
            Source::Headers => Some(headers),
            Source::AnyHeader => Some(&yes).filter(|_| !headers.members().is_empty()),
            Source::Body => body.as_ref(),
            Source::Event | Source::LooseEvent => body.as_ref().or(Some(headers)),
        };
        let values = Source::ALL.into_iter().filter_map(|source| Some((solo.columns.root(source), value_of(source)?)));
        matcher.evaluate(solo, values, if body.is_some() { 0 } else { Source::Body.bit() }) == Some(true)
    }
}
