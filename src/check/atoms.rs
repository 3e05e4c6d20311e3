//! Atoms: the clauses under the ANDs, ORs and NOTs, each compiled alone so that the matcher can judge it on one value.

use super::arithmetic::Calculation;
use super::cuts::{Cuts, Reading};
use super::ids::{AtomId, ById, GuessId};
use super::matcher::{Matcher, Program};
use super::nested::Fact;
use super::place::PlaceName;
use super::runs::Junction;
use crate::input::{Cast, Field, Input, InputId, Inputs, Segment, Source};
use crate::ir::{Clause, Constant, Expr, Items, Kind, Test};
use crate::json::Json;
use crate::message::{Column, Solo};
use crate::row::Truth;
use crate::text::utf16;
use std::collections::HashMap;
use std::rc::Rc;

pub struct Atom {
    /// It reads each of its places as a header, named by its position.
    solo: Solo,
    /// The column of each of those.
    columns: Vec<Column>,
    /// The places that it reads, sorted.
    pub places: Vec<PlaceName>,
    pub cuts: Cuts,
    /// Whether a NULL in any place makes it UNKNOWN.
    pub is_strict: bool,
}

/// A condition over atoms.
#[derive(Clone)]
pub enum Shape {
    Atom(AtomId),
    Not(Rc<Shape>),
    Junction(Junction, Rc<[Shape]>),
    Fact(Rc<PlaceName>, Fact),
    Guess(GuessId),
}

/// Gives each distinct atom one id.
#[derive(Default)]
pub struct Atoms {
    pub list: ById<AtomId, Atom>,
    ids: HashMap<(Program, Vec<PlaceName>, bool), AtomId>,
}

/// A clause with inputs of its own, so that equal clauses of different selectors compile alike.
#[derive(Clone)]
pub struct Renumbered {
    pub clause: Clause,
    pub inputs: Vec<Input>,
    /// The constants among its operands, which are worth trying as values.
    pub operands: Cuts,
    /// Whether it goes through the items of an array.
    pub reads_items: bool,
    /// Whether it is asked only of the values that a view does not speak for.
    pub is_beside_view: bool,
    /// About how many steps it takes to copy.
    pub size: usize,
}

impl Atoms {
    /// `place_of_each` has the place of each of the clause's inputs.
    pub fn intern(&mut self, mut own: Renumbered, place_of_each: &[PlaceName]) -> AtomId {
        let mut places = place_of_each.to_vec();
        places.sort();
        places.dedup();
        for (Input { field, .. }, place) in own.inputs.iter_mut().zip(place_of_each) {
            let name = utf16(&places.binary_search(place).expect("it is among them").to_string());
            *field = if field.opens_arrays() { Field::scalars(Source::Headers, name) } else { Field::header(name) };
        }
        let key = (Program::new(&own.clause, &own.inputs), places, own.is_beside_view);
        *self
            .ids
            .entry(key)
            .or_insert_with_key(|(program, places, _)| self.list.push(Atom::new(own, program, places.clone())))
    }
}

impl Shape {
    /// Calls `visit` with each part that has none of its own.
    pub fn for_each_leaf(&self, visit: &mut dyn FnMut(&Shape)) {
        match self {
            Self::Not(inner) => inner.for_each_leaf(visit),
            Self::Junction(_, parts) => parts.iter().for_each(|part| part.for_each_leaf(visit)),
            _ => visit(self),
        }
    }
}

impl Atom {
    fn new(own: Renumbered, program: &Program, places: Vec<PlaceName>) -> Self {
        let is_strict = match &own.clause.kind {
            Kind::Compare(_, operands) | Kind::Converting(_, operands) => {
                !operands.iter().any(|operand| matches!(operand, Expr::Clause(_)))
            }
            _ => false,
        };
        let solo = program.to_solo();
        let column = |at: usize| solo.columns.member(solo.columns.root(Source::Headers), at.to_string().as_bytes());
        Self { columns: (0..places.len()).map(column).collect(), solo, places, cuts: own.into_cuts(), is_strict }
    }

    /// The steps of one run that goes through all of its code.
    pub fn steps(&self) -> usize {
        self.solo.program.len() / 16
    }

    /// Whether it asks only if the message has any header.
    pub fn is_any_header(&self) -> bool {
        self.places.iter().any(|place| place.source == Source::AnyHeader)
    }

    /// Its truth when its one place holds `value`.
    pub fn truth(&self, value: Option<&Json>, matcher: &mut Matcher) -> Truth {
        debug_assert!(self.places.len() <= 1);
        self.joint_truth(&[value], matcher)
    }

    /// Its truth when its places hold `values`, in order.
    pub fn joint_truth(&self, values: &[Option<&Json>], matcher: &mut Matcher) -> Truth {
        let present = self.columns.iter().zip(values).filter_map(|(&column, &value)| Some((column, value?)));
        matcher.evaluate(&self.solo, present, 0)
    }
}

impl Renumbered {
    fn into_cuts(self) -> Cuts {
        let Self { clause, inputs, operands, is_beside_view, .. } = self;
        let mut cuts = Cuts::default();
        let is_cast_away = |input: &Input| input.casts.len() > usize::from(input.is_coerced());
        match (&clause.kind, Calculation::of(&clause)) {
            (Kind::Test(input, test), _) if is_beside_view && input.of(&inputs).casts == [Cast::Instant] => {
                cuts.add_test(Some(test));
            }
            _ if is_beside_view => {}
            (_, Some(calculation)) if !inputs.iter().any(is_cast_away) => cuts.calculations.push(calculation),
            (kind, _) => {
                cuts = operands;
                // The classes of a place follow no test of what is computed from it.
                let is_computed = matches!(kind, Kind::TestOf(..));
                clause
                    .for_each_use(&mut |input, test, _| cuts.add_use(input.of(&inputs), test.filter(|_| !is_computed)));
            }
        }
        cuts.tests = 1;
        inputs.iter().for_each(|input| cuts.add_input(input));
        if is_beside_view {
            cuts.add_reading(Reading::Viewed);
        }
        cuts
    }
}

pub fn renumber(clause: &Clause, inputs: &[Input]) -> Renumbered {
    let mut clause = clause.clone();
    let mut renumbering =
        Renumbering { outer: inputs, own: Inputs::default(), operands: Cuts::default(), reads_items: false };
    renumbering.clause(&mut clause);
    let Renumbering { own, operands, reads_items, .. } = renumbering;
    let inputs = own.into_list();
    let path_size = |segment: &Segment| if let Segment::Member(key) = segment { 4 + key.len() / 8 } else { 4 };
    let paths: usize = inputs.iter().flat_map(|input| &input.field.path).map(path_size).sum();
    let size = paths + (clause.span.end - clause.span.start) as usize / 2;
    Renumbered { clause, inputs, operands, reads_items, is_beside_view: false, size }
}

struct Renumbering<'a> {
    outer: &'a [Input],
    own: Inputs,
    operands: Cuts,
    reads_items: bool,
}

impl Renumbering<'_> {
    fn input(&mut self, input: &mut InputId) {
        *input = self.own.intern(input.of(self.outer).clone());
    }

    fn items(&mut self, Items { array, items }: &mut Items) {
        self.reads_items = true;
        self.input(array);
        self.input(items);
    }

    fn clause(&mut self, clause: &mut Clause) {
        match &mut clause.kind {
            Kind::Constant(_) => {}
            Kind::All(parts) | Kind::Any(parts) => parts.iter_mut().for_each(|part| self.clause(part)),
            Kind::Not(inner) => self.clause(inner),
            Kind::Test(input, _) => self.input(input),
            Kind::TestOf(operand, test) => {
                if let Test::InNumbers(numbers) = test {
                    self.operands.numbers.extend_from_slice(numbers);
                }
                self.operand(operand);
            }
            Kind::Some(input, inner) => {
                self.input(input);
                self.clause(inner);
            }
            Kind::Quantified(quantifier) => {
                self.items(&mut quantifier.over);
                self.clause(&mut quantifier.body);
            }
            Kind::Together(together) => {
                self.clause(&mut together.body);
                self.input(&mut together.brackets);
                together.keys.iter_mut().for_each(|key| self.input(&mut key.input));
            }
            Kind::Compare(_, operands) | Kind::Converting(_, operands) => {
                operands.iter_mut().for_each(|operand| self.operand(operand));
            }
        }
    }

    fn operand(&mut self, operand: &mut Expr) {
        match operand {
            Expr::Input(input) => self.input(input),
            Expr::Constant(Constant::Number(number)) => self.operands.numbers.push(*number),
            Expr::Constant(Constant::Text(text)) => self.operands.texts.push(text.clone()),
            Expr::Constant(Constant::Boolean(_)) | Expr::Null => {}
            Expr::Signed { operand, .. } => self.operand(operand),
            Expr::Chain(first, steps) => {
                self.operand(first);
                steps.iter_mut().for_each(|(_, operand)| self.operand(operand));
            }
            Expr::Clause(clause) => self.clause(clause),
            Expr::Count(items) => self.items(items),
        }
    }
}
