//! A value for every class that a place could have, valid or not.

use super::budget::{Budget, Outcome};
use super::cases::Capitals;
use super::classes::Tier;
use super::cuts::{Aspect, Cuts, Reading};
use super::line::Line;
use super::numbers::spell_double;
use super::pieces::{has_empty_word, separator_in};
use super::{addresses, strings};
use crate::ir::Constant;
use crate::json::{Data, Json};
use crate::number::Number;
use crate::schema::{Choice, Domain, Length, Type};
use crate::text::{Text, utf16};

pub struct Sample {
    pub value: Json,
    /// The plainest that it can be, whatever the schema says.
    pub tier: Tier,
    pub cost: u8,
}

impl Sample {
    pub fn new(data: Data, cost: u8) -> Self {
        Self { value: data.into(), tier: Tier::Plain, cost }
    }
}

pub struct Samples {
    pub list: Vec<Sample>,
    pub number_cuts: Vec<f64>,
    /// What may tell apart two values that one sample stands for.
    pub unfollowed: Vec<Aspect>,
}

impl Samples {
    /// `cuts` must be sorted. It gains the strings that need a class each.
    pub fn new(cuts: &mut Cuts, domain: &Domain, budget: &mut Budget) -> Outcome<Self> {
        let line = Line::new(cuts, domain, budget)?;
        let mut samples = Self { list: line.samples, number_cuts: line.cuts, unfollowed: Vec::new() };
        samples.require(Aspect::Arithmetic, line.follows_arithmetic);
        let open_texts: Vec<&Choice> =
            domain.choices.iter().filter(|choice| choice.kind == Type::Text && choice.values.is_none()).collect();
        if !open_texts.is_empty() {
            samples.add_strings(cuts, &open_texts, budget)?;
        }
        samples.list.extend(cuts.arrays.iter().map(|array| Sample::new(array.json.data.clone(), 1)));
        let others =
            [(Data::Boolean(true), 3), (Data::Boolean(false), 3), (Data::Null, 5), (Data::Object(Vec::new()), 8)];
        samples.list.extend(others.map(|(data, cost)| Sample::new(data, cost)));
        Ok(samples)
    }

    fn require(&mut self, aspect: Aspect, is_followed: bool) {
        self.unfollowed.extend((!is_followed).then_some(aspect));
    }

    fn add_texts(&mut self, texts: impl IntoIterator<Item = Text>, cost: u8) {
        for text in texts {
            let cost = if text.is_empty() { 6 } else { cost };
            self.list.push(Sample::new(Data::Text(text), cost));
        }
    }

    fn add_strings(&mut self, cuts: &mut Cuts, choices: &[&Choice], budget: &mut Budget) -> Outcome {
        if cuts.has(Reading::Coerced) {
            let spelt = |sample: &Sample| Some(Sample { value: spell(&sample.value)?.as_str().into(), ..*sample });
            let mut spelt: Vec<Sample> = self.list.iter().filter_map(spelt).collect();
            self.list.append(&mut spelt);
            self.add_texts(["true", "false"].map(utf16), 2);
            self.require(Aspect::Coercion, cuts.texts.is_empty() && cuts.patterns.is_empty());
        }
        self.add_texts(cuts.texts.iter().cloned(), 1);
        let as_text = |guess: &Constant| if let Constant::Text(text) = guess { Some(text.clone()) } else { None };
        self.add_texts(cuts.guesses.iter().filter_map(as_text), 5);
        if !cuts.lowered.is_empty() {
            let is_followed = budget.attempt(|share| self.add_spellings(cuts, share)).is_ok();
            self.require(Aspect::LetterCase, is_followed && !cuts.has(Reading::Coerced));
        }
        if !cuts.blocks.is_empty() {
            let mut found = Vec::new();
            let is_followed = budget.attempt(|share| addresses::between(cuts, share, &mut found)).is_ok();
            let is_alone = !cuts.reads_into_strings() && !cuts.has(Reading::Coerced) && cuts.lowered.is_empty();
            self.require(Aspect::Addresses, is_followed && is_alone);
            self.add_texts(found, 2);
        }

        let mut between = Vec::new();
        let is_followed = budget.attempt(|share| strings::between(cuts, share, &mut between)).is_ok();
        self.require(Aspect::Patterns, is_followed);
        if !is_followed {
            self.add_texts(strings::shortest_matches(cuts), 5);
        }
        for length in choices.iter().map(|choice| choice.length).filter(|&length| length != Length::ANY) {
            for text in &between {
                let adapted = length.adapt(text);
                budget.spend(4 + adapted.as_ref().map_or(0, Vec::len))?;
                self.add_texts(adapted, 4);
            }
        }
        let separator = separator_in(&cuts.patterns);
        for (at, text) in between.into_iter().enumerate() {
            let cost = if text.contains(&0) || separator.is_some_and(|separator| has_empty_word(&text, separator)) {
                6
            } else {
                2 + u8::from(at > 0)
            };
            self.add_texts([text], cost);
        }
        Ok(())
    }

    fn add_spellings(&mut self, cuts: &mut Cuts, budget: &mut Budget) -> Outcome {
        let capitals = Capitals::for_words(&cuts.lowered);
        self.add_texts(capitals.fresh_spellings(&cuts.lowered, &cuts.texts, budget)?, 2);
        // Patterns and order can tell any two spellings apart, so each becomes a constant.
        if cuts.reads_into_strings() {
            let spellings = capitals.all_spellings(&cuts.lowered, budget)?;
            budget.check_room(spellings.len().saturating_mul(8 * cuts.tests))?;
            self.add_texts(spellings.iter().cloned(), 3);
            cuts.texts.extend(spellings);
            cuts.sort();
        }
        Ok(())
    }
}

/// A number as the text that `coerce` reads as it.
fn spell(value: &Json) -> Option<String> {
    match value.as_number()? {
        Number::Long(long) => Some(long.to_string()),
        Number::Double(double) if double.is_nan() => None,
        Number::Double(double) if double.is_infinite() => Some(format!("{}e999", double.signum() as i32)),
        Number::Double(double) => Some(spell_double(double)),
    }
}
