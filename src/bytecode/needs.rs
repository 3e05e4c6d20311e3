//! Works out the cheapest form in which the host can send each string.
//!
//! Copying characters into WebAssembly is the dearest part of a match. A string that is only tested for
//! equality needs none copied, and one tested by its start needs only that start.

use crate::cidr::LONGEST_ADDRESS;
use crate::collections::Id;
use crate::input::{Input, InputId};
use crate::ir::{Clause, Constant, Kind, Relation, Test};
use crate::message::WHOLE;
use crate::sort::sort_distinct;

/// What the tests on one input need to know of a string.
#[derive(Clone, Default)]
pub struct Need<'a> {
    /// The constants that it is tested to equal, sorted. A position here is a symbol.
    pub symbols: Vec<&'a [u16]>,
    /// Whether some test asks more than whether it is NULL, or an array.
    pub is_compared: bool,
    /// Whether some test looks at its characters, so that a symbol will not do.
    pub characters: bool,
    /// How many of its leading units decide every test.
    pub reach: u32,
    /// Whether a string that is none of the symbols ends the run before any later input is looked at.
    pub gate: bool,
    /// The level of the quantifier whose item it lies in, or 0.
    pub level: u32,
    /// Its source's bit, if that may be missing or not JSON.
    pub source: u32,
}

/// The needs of each of a condition's inputs.
pub fn needs<'a>(root: &'a Clause, inputs: &[Input]) -> Vec<Need<'a>> {
    let need = |Input { field, .. }: &Input| {
        let source = if field.source.is_in_body() { field.source.bit() } else { 0 };
        Need { level: field.level(), source, ..Need::default() }
    };
    let mut needs: Vec<Need> = inputs.iter().map(need).collect();
    root.for_each_use(&mut |input, test, _| input.of_mut(&mut needs).add(test));
    for need in &mut needs {
        sort_distinct(&mut need.symbols);
    }
    mark_gates(root, &mut needs, &mut InputId::from_raw(0));
    needs
}

/// Goes through the clauses that must all be TRUE, in the order that they run. `latest` is the highest input so far.
fn mark_gates(clause: &Clause, needs: &mut [Need], latest: &mut InputId) {
    if let Kind::All(parts) = &clause.kind {
        return parts.iter().for_each(|part| mark_gates(part, needs, latest));
    }
    clause.for_each_use(&mut |input, _, _| *latest = input.max(*latest));
    if let Some(need) = needs.get_mut(latest.index()) {
        need.gate |= wants_symbol(clause, *latest);
    }
}

/// Whether the clause is FALSE when `input` is a string that is none of its constants.
fn wants_symbol(clause: &Clause, input: InputId) -> bool {
    match &clause.kind {
        Kind::Any(parts) => parts.iter().all(|part| wants_symbol(part, input)),
        Kind::Test(tested, Test::Compare(Relation::Equal, Constant::Text(_)) | Test::InTexts(_)) => *tested == input,
        _ => false,
    }
}

impl<'a> Need<'a> {
    fn add(&mut self, test: Option<&'a Test>) {
        self.is_compared |= !matches!(test, Some(Test::IsNull));
        match test {
            Some(Test::Compare(relation, Constant::Text(text))) if relation.is_ordering() => self.read(text.len() + 1),
            Some(Test::Compare(_, Constant::Text(text))) => self.tell_apart(text),
            Some(Test::InTexts(texts)) => texts.iter().for_each(|text| self.tell_apart(text)),
            Some(Test::Like(pattern)) => self.read(pattern.reach().unwrap_or(WHOLE as usize)),
            Some(Test::SameArray(array)) => self.tell_apart(&array.key),
            Some(Test::IsNull | Test::Compare(..) | Test::InNumbers(_)) => {}
            Some(Test::Cidr(_)) => self.read(LONGEST_ADDRESS + 1),
            Some(Test::Topic(_)) | None => self.read(WHOLE as usize),
        }
    }

    fn tell_apart(&mut self, text: &'a [u16]) {
        self.symbols.push(text);
        self.reach = self.reach.max(text.len() as u32 + 1);
    }

    fn read(&mut self, reach: usize) {
        self.characters = true;
        self.reach = self.reach.max(reach as u32);
    }
}
