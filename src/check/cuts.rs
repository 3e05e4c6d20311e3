//! What the tests of one place compare it with: all that is needed to cut its values into classes.

use super::arithmetic::Calculation;
use super::pieces;
use crate::cidr::Block;
use crate::input::{Cast, Input};
use crate::ir::{Array, Constant, Test};
use crate::number::Number;
use crate::pattern::{Pattern, RUN};
use crate::text::Text;

#[derive(Clone, Default)]
pub struct Cuts {
    pub numbers: Vec<Number>,
    pub texts: Vec<Text>,
    /// Those of `texts` that strings are put in order against.
    pub ordered: Vec<Text>,
    /// They may have the analyser's own [`pieces`].
    pub patterns: Vec<Pattern>,
    /// Those of `texts` that strings are compared with in lower case.
    pub lowered: Vec<Text>,
    pub blocks: Vec<Block>,
    pub calculations: Vec<Calculation>,
    pub arrays: Vec<Array>,
    /// Values that cut nothing, but are worth trying on what cuts cannot describe.
    pub guesses: Vec<Constant>,
    /// How many atoms these come from.
    pub tests: usize,
    /// A bit for each [`Reading`].
    readings: u8,
}

/// A way in which some test reads a place, that no list of constants shows.
#[derive(Clone, Copy)]
pub enum Reading {
    /// It is compared with TRUE or FALSE.
    Boolean = 1,
    /// Its strings are read as numbers or booleans.
    Coerced = 2,
    /// Its arrays are opened, and each value in them is tested.
    PerValue = 4,
    /// It is an operand of something that cuts cannot describe.
    Computed = 8,
    /// It has a view, and each of its strings that is a constant is cast and tested.
    Viewed = 16,
    /// The strings in its arrays are coerced too.
    CoercedPerValue = 32,
}

/// A way in which a test can tell values apart, which the classes of its place may fail to follow.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    /// Patterns, and the order of strings.
    Patterns,
    LetterCase,
    Addresses,
    Coercion,
    /// A [`Calculation`].
    Arithmetic,
    /// Any other arithmetic or conversion.
    Computation,
    LongsInArrays,
}

impl Cuts {
    pub fn has(&self, reading: Reading) -> bool {
        self.readings & reading as u8 != 0
    }

    pub fn add_reading(&mut self, reading: Reading) {
        self.readings |= reading as u8;
    }

    /// The cuts for the items of its arrays, which are never calculated with, and which only a policy coerces.
    pub fn for_items(&self) -> Self {
        let unread = if self.has(Reading::CoercedPerValue) { 0 } else { Reading::Coerced as u8 };
        Self { calculations: Vec::new(), readings: self.readings & !unread, ..self.clone() }
    }

    pub fn names_empty_array(&self) -> bool {
        self.arrays.iter().any(|array| array.json.items().is_empty())
    }

    pub fn has_arithmetic(&self) -> bool {
        self.has(Reading::Computed) || !self.calculations.is_empty()
    }

    /// Whether some test asks more of a string than whether it equals another.
    pub fn reads_into_strings(&self) -> bool {
        !self.patterns.is_empty() || !self.ordered.is_empty()
    }

    /// Whether some constant is a long that no double can stand for.
    pub fn has_large_long(&self) -> bool {
        self.numbers.iter().any(|number| number.as_plain_double().is_none())
    }

    /// Needs [`Self::sort`] first.
    pub fn is_constant(&self, text: &[u16]) -> bool {
        self.texts.binary_search_by(|constant| constant.as_slice().cmp(text)).is_ok()
    }

    /// The numbers, and then the strings.
    pub fn constants(&self) -> impl Iterator<Item = Constant> {
        let numbers = self.numbers.iter().copied().map(Constant::Number);
        numbers.chain(self.texts.iter().cloned().map(Constant::Text))
    }

    pub fn aspects(&self) -> impl Iterator<Item = Aspect> {
        let aspects = [
            (Aspect::Computation, self.has(Reading::Computed)),
            (Aspect::Arithmetic, !self.calculations.is_empty()),
            (Aspect::Coercion, self.has(Reading::Coerced)),
            (Aspect::Patterns, self.reads_into_strings()),
            (Aspect::LetterCase, !self.lowered.is_empty()),
            (Aspect::Addresses, !self.blocks.is_empty()),
            (Aspect::LongsInArrays, self.has(Reading::PerValue) && self.has_large_long()),
        ];
        aspects.into_iter().filter_map(|(aspect, is_tested)| is_tested.then_some(aspect))
    }

    /// Sorts the strings and the patterns, and drops repeats.
    pub fn sort(&mut self) {
        for texts in [&mut self.texts, &mut self.ordered, &mut self.lowered] {
            texts.sort_unstable();
            texts.dedup();
        }
        self.patterns.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.patterns.dedup();
    }

    pub fn merge(&mut self, other: &Cuts) {
        self.numbers.extend_from_slice(&other.numbers);
        self.texts.extend_from_slice(&other.texts);
        self.ordered.extend_from_slice(&other.ordered);
        self.patterns.extend_from_slice(&other.patterns);
        self.arrays.extend_from_slice(&other.arrays);
        self.lowered.extend_from_slice(&other.lowered);
        self.blocks.extend_from_slice(&other.blocks);
        self.calculations.extend_from_slice(&other.calculations);
        self.tests += other.tests;
        self.readings |= other.readings;
    }

    /// Keeps the first few, since every test of the place will be run on each.
    pub fn add_guesses(&mut self, guesses: impl Iterator<Item = Constant>) {
        const MOST_AT_ONCE: usize = 8;
        const MOST_IN_ALL: usize = 32;
        for guess in guesses.take(MOST_AT_ONCE.min(MOST_IN_ALL - self.guesses.len())) {
            if !self.guesses.contains(&guess) {
                self.guesses.push(guess);
            }
        }
    }

    /// Notes how an input gets its values from the place.
    pub fn add_input(&mut self, input: &Input) {
        if input.is_coerced() {
            self.add_reading(Reading::Coerced);
        }
        if input.field.opens_arrays() {
            self.add_reading(Reading::PerValue);
        }
        if input.is_coerced() && input.field.opens_arrays() {
            self.add_reading(Reading::CoercedPerValue);
        }
    }

    /// Notes one use of an input: a test, or `None` as an operand.
    pub fn add_use(&mut self, input: &Input, test: Option<&Test>) {
        match (input.casts.as_slice(), test) {
            ([Cast::Folded], Some(Test::InTexts(texts))) => {
                self.texts.extend_from_slice(texts);
                self.lowered.extend_from_slice(texts);
            }
            // It asks only whether the value is a string.
            ([Cast::Folded], Some(Test::Like(pattern))) if pattern.0 == [RUN] => {}
            ([] | [Cast::Number | Cast::Boolean | Cast::ArrayKey], _) => self.add_test(test),
            _ => self.add_reading(Reading::Computed),
        }
    }

    /// As [`Self::add_use`], for the value as it is.
    pub fn add_test(&mut self, test: Option<&Test>) {
        match test {
            Some(Test::SameArray(array)) => self.arrays.push(Array::clone(array)),
            Some(Test::Compare(relation, Constant::Text(text))) => {
                self.texts.push(text.clone());
                self.ordered.extend(relation.is_ordering().then(|| text.clone()));
            }
            Some(Test::Compare(_, Constant::Number(number))) => self.numbers.push(*number),
            Some(Test::Compare(_, Constant::Boolean(_))) => self.add_reading(Reading::Boolean),
            Some(Test::InTexts(texts)) => self.texts.extend_from_slice(texts),
            Some(Test::InNumbers(numbers)) => self.numbers.extend_from_slice(numbers),
            Some(Test::Like(pattern)) => match pieces::with_short_forms(pattern) {
                Some(patterns) => self.patterns.extend(patterns),
                None => {
                    self.patterns.push(pattern.clone());
                    self.add_reading(Reading::Computed);
                }
            },
            Some(Test::Topic(pattern)) => {
                self.patterns.extend(pieces::of_topic(pattern));
                self.texts.push(Text::new());
            }
            Some(Test::Cidr(block)) => self.blocks.push(block.clone()),
            Some(Test::IsNull) => {}
            None => self.add_reading(Reading::Computed),
        }
    }
}
