//! `anything-but`.

use super::conditions::List;
use super::fixes;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Clause, Test};
use crate::json::{Data, Json, Member};
use crate::pattern::Pattern;
use crate::text::{is_word, lower_case};

const INNER_OPERATORS: [&str; 4] = ["prefix", "suffix", "wildcard", "equals-ignore-case"];

/// The items of a list, or the one value.
pub fn one_or_more(operand: &Json) -> &[Json] {
    if let Data::Array(items) = &operand.data { items } else { std::slice::from_ref(operand) }
}

impl List<'_, '_> {
    pub fn exclusion(&mut self, operand: &Json) -> Result<()> {
        match operand.members() {
            [inner] if INNER_OPERATORS.iter().any(|name| is_word(&inner.key, name)) => self.exclude_by_operator(inner),
            [inner] if fixes::meant_operator(inner).is_some_and(|meant| INNER_OPERATORS.contains(&meant)) => {
                Err(self.unknown_operator(inner))
            }
            _ => self.exclude_values(operand),
        }
    }

    fn malformed(&self, operand: &Json) -> Box<Diagnostic> {
        let help = "it takes a string, a number or a list of one of those, or a prefix, suffix, wildcard or \
                    equals-ignore-case with a string or a list of them";
        self.fault(operand, "has a malformed `anything-but`", help)
    }

    fn exclude_values(&mut self, operand: &Json) -> Result<()> {
        let (items, mut texts, mut numbers) = (one_or_more(operand), Vec::new(), Vec::new());
        for item in items {
            match &item.data {
                Data::Text(text) => texts.push(text.clone()),
                Data::Number(_) => numbers.push(self.number(item)?),
                _ => {}
            }
        }
        if items.is_empty() || texts.len().max(numbers.len()) < items.len() {
            return Err(self.malformed(operand));
        }
        let is_listed = self.test(if texts.is_empty() { Test::InNumbers(numbers) } else { Test::InTexts(texts) });
        self.others.push(is_listed.negated(self.span));
        Ok(())
    }

    fn exclude_by_operator(&mut self, Member { key, value, .. }: &Member) -> Result<()> {
        let (items, span) = (one_or_more(value), self.span);
        let is_string = Test::Like(Pattern::around(&[], &[]));
        if items.is_empty() || items.iter().any(|item| matches!(item.data, Data::Array(_) | Data::Object(_))) {
            return Err(self.malformed(value));
        } else if self.dialect.is_sns() && is_word(key, "equals-ignore-case") {
            let lowered = items.iter().map(|item| self.string(key, item).map(lower_case)).collect::<Result<_>>()?;
            let parts =
                vec![self.test_in_lower_case(is_string), self.test_in_lower_case(Test::InTexts(lowered)).negated(span)];
            self.on_lowered.push(Clause::all(parts, span));
            return Ok(());
        }
        let mut parts = Vec::from_iter(self.dialect.is_sns().then(|| self.test(is_string)));
        for item in items {
            if !self.dialect.is_sns() && item.is("") && (is_word(key, "prefix") || is_word(key, "suffix")) {
                return Err(self.fault(
                    item,
                    "excludes every string, which AWS refuses",
                    "give it a character or more",
                ));
            }
            let pattern = self.pattern(key, item)?;
            parts.push(self.test(Test::Like(pattern)).negated(span));
        }
        self.others.push(Clause::all(parts, span));
        Ok(())
    }

    /// A list is an OR, so what one `anything-but` excludes, another lets in.
    pub fn warn_of_exclusions(&mut self, conditions: &[Json]) {
        let mut exclusions = conditions.iter().filter(|condition| condition.get("anything-but").is_some());
        if let Some((first, second)) = exclusions.next().zip(exclusions.next()) {
            let message = format!("`{}` has two `anything-but`s, and takes whatever passes either", self.name());
            let help = "to exclude both, list their values in one: `{\"anything-but\": [\"a\", \"b\"]}`";
            let fix = fixes::merged_exclusions(self.reader.source, first, second).filter(|_| conditions.len() == 2);
            self.reader
                .warnings
                .push(*Diagnostic::new("split-exclusion", first.span.to(second.span), &message, help).fixed_by(fix));
        }
    }
}
