//! The strings, numbers, patterns and blocks that operators take.

use super::conditions::List;
use super::fixes;
use crate::cidr::Block;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Clause, Constant, Relation, Test};
use crate::json::{Data, Json};
use crate::number::Number;
use crate::pattern::{Pattern, RUN, steps};
use crate::text::{excerpt, is_word};

/// The most that SNS allows in one wildcard.
const MOST_STARS: usize = 3;

impl List<'_, '_> {
    pub fn string<'j>(&self, operator: &[u16], value: &'j Json) -> Result<&'j [u16]> {
        let problem = || format!("needs a string for `{}`", excerpt(operator));
        let help = match value.data {
            Data::Array(_) => "write one string; to take several, repeat the condition",
            _ => "write it in double quotes",
        };
        value
            .as_text()
            .ok_or_else(|| self.fault(value, &problem(), help).fixed_by(fixes::as_string(self.reader.source, value)))
    }

    pub fn number(&mut self, value: &Json) -> Result<Number> {
        let number = value.as_number().filter(|number| number.to_double().is_finite());
        let number = number.ok_or_else(|| self.not_a_number(value))?;
        let double = number.to_double();
        let scaled = (double * 1e5 + 0.5f64.copysign(double)) as i64;
        if self.dialect.is_sns() && double.abs() <= 1e9 && scaled as f64 / 1e5 != double {
            let help = "scale it, or send it as a string";
            self.reader.warnings.add("over-quota", value.span, "AWS promises numbers only to 5 decimals", help);
        }
        Ok(number)
    }

    fn not_a_number(&self, value: &Json) -> Box<Diagnostic> {
        let fix = fixes::unquoted(value, |data| matches!(data, Data::Number(number) if number.to_double().is_finite()));
        let help = match value.data {
            _ if fix.is_some() => "write it without quotes",
            Data::Text(_) => {
                "`numeric` compares only numbers: send a date as epoch milliseconds, or match text with `prefix`"
            }
            _ => "write one such as 100 or 2.5",
        };
        self.fault(value, "needs a finite number here", help).fixed_by(fix)
    }

    /// For `prefix`, `suffix`, `wildcard` or `equals-ignore-case`.
    pub fn pattern(&mut self, operator: &[u16], value: &Json) -> Result<Pattern> {
        let text = self.string(operator, value)?;
        if is_word(operator, "prefix") {
            return Ok(Pattern::around(text, &[]));
        } else if is_word(operator, "suffix") {
            return Ok(Pattern::around(&[], text));
        } else if !is_word(operator, "wildcard") {
            return Ok(Pattern::literal(text).in_either_case());
        }
        let help = "one `*` matches any run; in JSON, `\\\\*` is a star and `\\\\\\\\` a backslash";
        let pattern = Pattern::wildcard(text).map_err(|problem| {
            self.fault(value, &format!("has a `wildcard` that {problem}"), help)
                .fixed_by(fixes::single_stars(self.reader.source, value))
        })?;
        let stars = pattern.0.iter().filter(|&&piece| piece == RUN).count();
        if self.dialect.is_sns() && stars > MOST_STARS {
            self.reader.warnings.add("over-quota", value.span, "AWS allows 3 stars in a wildcard", "use fewer");
        }
        self.stars.push(stars);
        steps::bounded(pattern, value.span)
    }

    pub fn block(&mut self, operator: &[u16], value: &Json) -> Result<Block> {
        let help = "write an address and its bits: \"10.0.0.0/24\" or \"2001:db8::/32\"";
        let block = Block::parse(self.string(operator, value)?)
            .ok_or_else(|| self.fault(value, "has a `cidr` that is not a block", help))?;
        let Block([family, fixed, ..]) = block;
        if family == fixed {
            let help = "write the address as a plain string, without `cidr`";
            let mut fault = self.fault(value, "has a `cidr` of one address, which AWS refuses", help);
            if !self.dialect.is_sns() {
                return Err(fault);
            }
            fault.code = "over-quota";
            self.reader.warnings.push(*fault);
        }
        Ok(block)
    }

    pub fn numeric(&mut self, operand: &Json) -> Result<Clause> {
        use Relation::*;
        let relation =
            |symbol: &Json, allowed: &[Relation]| allowed.iter().copied().find(|relation| symbol.is(relation.symbol()));
        let bounds = match operand.items() {
            [symbol, bound] => {
                relation(symbol, &[Equal, Less, LessOrEqual, Greater, GreaterOrEqual]).map(|only| vec![(only, bound)])
            }
            [above, low, below, high] => (relation(above, &[Greater, GreaterOrEqual])
                .zip(relation(below, &[Less, LessOrEqual])))
            .map(|(above, below)| vec![(above, low), (below, high)]),
            _ => None,
        };
        let help = "write [\">\", 0] with one of = < <= > >=, or a range with its low end first: [\">\", 0, \"<=\", 9]";
        let (mut parts, mut low) = (Vec::new(), None::<Number>);
        let malformed = || {
            self.fault(operand, "has a malformed `numeric`", help).fixed_by(fixes::numeric(self.reader.source, operand))
        };
        for (relation, bound) in bounds.ok_or_else(malformed)? {
            let bound = self.number(bound)?;
            if low.replace(bound).is_some_and(|low| !Less.accepts(low.compare(bound))) {
                return Err(self.fault(operand, "has a range whose low end is not below its high end", help));
            }
            parts.push(self.test(Test::Compare(relation, Constant::Number(bound))));
        }
        Ok(Clause::all(parts, self.span))
    }
}
