//! A clause of JMS or `where` in either of them, with its exact meaning.

use super::sql_like::{Phrase, join};
use super::{Writer, number_text, text};
use crate::diagnostic::{Result, Span};
use crate::input::InputId;
use crate::ir::{Clause, Constant, Expr, Kind, Relation, Test};
use crate::number::{Arithmetic, Number};
use crate::syntax::Quotes;
use crate::syntax::jms::{quoted, spell_like};
use crate::text::{Text, utf16};
use crate::translate::places::plain;
use crate::translate::values::{ABSENT, BOOLEAN, NULL, NUMBER, TEXT};
use crate::translate::{Target, refusal};

fn negated(phrase: Phrase, truth: bool) -> Phrase {
    if truth { phrase } else { text!("NOT (", phrase.text, ")").into() }
}

/// In arithmetic a double must stay one, since longs wrap and divide otherwise.
fn constant(constant: &Constant, is_operand: bool) -> Text {
    utf16(&match *constant {
        Constant::Text(ref text) => return quoted(text, b'\''),
        Constant::Boolean(value) => value.to_string().to_uppercase(),
        Constant::Number(Number::Double(double)) if !double.is_finite() => {
            format!("({} / 0)", if double.is_nan() { 0.0 } else { double.signum() })
        }
        Constant::Number(Number::Double(double)) if is_operand => format!("{double:?}"),
        Constant::Number(number) => number_text(number),
    })
}

fn binds_tightly(operator: Arithmetic) -> bool {
    !matches!(operator, Arithmetic::Add | Arithmetic::Subtract)
}

impl Writer<'_, '_> {
    /// What only `where` can say is copied from its source.
    #[inline(never)]
    pub(super) fn whole(&mut self, clause: &Clause, truth: bool) -> Result<Phrase> {
        let is_where = self.target == Target::Where
            && self.source.syntax_at(clause.span).is_some_and(|syntax| syntax.quotes == Quotes::Path);
        self.clause(clause, truth).or_else(|refusal| match is_where && self.under.is_none() {
            // Its span may be that of a NOT IN or a NOT LIKE around it.
            true => Ok(negated(
                clause.span.of(&self.source.source).to_vec().into(),
                truth != self.is_negated_as_written(clause),
            )),
            false => Err(refusal),
        })
    }

    fn is_negated_as_written(&self, clause: &Clause) -> bool {
        let mut around = &self.source.condition.root;
        while around.span != clause.span {
            let parts = crate::outline::parts(around);
            let at = parts.partition_point(|part| part.span.start <= clause.span.start);
            let Some(inner) = at.checked_sub(1).and_then(|at| parts.get(at)) else { return false };
            around = inner;
        }
        matches!(around.kind, Kind::Not(_))
    }

    fn clause(&mut self, clause: &Clause, truth: bool) -> Result<Phrase> {
        let span = clause.span;
        match &clause.kind {
            Kind::Constant(value) => Ok(join(*value == truth, Vec::new())),
            Kind::Not(inner) => self.clause(inner, !truth),
            Kind::All(parts) | Kind::Any(parts) => {
                let is_and = matches!(clause.kind, Kind::All(_));
                if let Some(range) = self.between(parts, is_and, span)? {
                    return Ok(negated(range.into(), truth));
                }
                let phrases = parts.iter().map(|part| self.clause(part, truth)).collect::<Result<_>>()?;
                Ok(join(is_and == truth, phrases))
            }
            Kind::Test(input, test) => self.test(*input, test, truth, span),
            Kind::Compare(relation, sides) => {
                let [left, right] = &**sides;
                let (left, right) = (self.operand(left, span)?, self.operand(right, span)?);
                Ok(negated(text!(left, " ", relation.symbol(), " ", right).into(), truth))
            }
            Kind::Converting(..) => {
                Err(refusal(span, "only ActiveMQ converts strings in a comparison", "use the option `coerce`"))
            }
            _ => Err(refusal(
                span,
                "JMS has no arrays and no functions",
                "compute it before sending, and send it as a header",
            )),
        }
    }

    #[inline(never)]
    fn between(&mut self, parts: &[Clause], is_and: bool, span: Span) -> Result<Option<Text>> {
        use Relation::*;
        let [
            Clause { kind: Kind::Test(input, Test::Compare(above, low)), .. },
            Clause { kind: Kind::Test(other, Test::Compare(below, high)), .. },
        ] = parts
        else {
            return Ok(None);
        };
        let operator = match (above, below, is_and) {
            (GreaterOrEqual, LessOrEqual, true) if input == other => " BETWEEN ",
            (Less, Greater, false) if input == other => " NOT BETWEEN ",
            _ => return Ok(None),
        };
        Ok(Some(text!(self.input(*input, span)?, operator, constant(low, false), " AND ", constant(high, false))))
    }

    fn input(&self, input: InputId, span: Span) -> Result<Text> {
        let input = input.of(&self.source.condition.inputs);
        if input.casts.len() > usize::from(input.is_coerced()) {
            return Err(refusal(
                span,
                "JMS has no functions, and cannot ignore case or read a time",
                "compute it before sending",
            ));
        }
        self.name(&plain(&input.field), span)
    }

    #[inline(never)]
    fn test(&mut self, input: InputId, test: &Test, truth: bool, span: Span) -> Result<Phrase> {
        let (name, not) = (self.input(input, span)?, if truth { "" } else { "NOT " });
        let list = |items: Vec<Text>| text!(name, " ", not, "IN (", items.join(utf16(", ").as_slice()), ")").into();
        Ok(match test {
            Test::IsNull => text!(name, " IS ", not, "NULL").into(),
            Test::Like(pattern) => text!(name, " ", not, "LIKE ", spell_like(pattern)).into(),
            Test::InTexts(texts) => list(texts.iter().map(|text| quoted(text, b'\'')).collect()),
            Test::InNumbers(numbers) => list(numbers.iter().map(|&number| utf16(&number_text(number))).collect()),
            Test::Compare(relation, value) => {
                // Every comparison of unlike types is FALSE, so NOT is the opposite only if the schema rules those out.
                let kind = match value {
                    Constant::Boolean(_) => BOOLEAN,
                    Constant::Number(number) => NUMBER * u8::from(!number.to_double().is_nan()),
                    Constant::Text(_) => TEXT,
                };
                let place = self.work.places.id_of(&input.of(&self.source.condition.inputs).field);
                let can_flip = !truth && self.work.places.get(place).allowed & !(kind | ABSENT | NULL) == 0;
                let relation = if can_flip { relation.opposite() } else { *relation };
                negated(text!(name, " ", relation.symbol(), " ", constant(value, false)).into(), truth || can_flip)
            }
            Test::Cidr(_) | Test::SameArray(_) | Test::Topic(_) => unreachable!("neither syntax has these"),
        })
    }

    fn operand(&mut self, expr: &Expr, span: Span) -> Result<Text> {
        let bracketed = |writer: &mut Self, inner: &Expr| match inner {
            Expr::Chain(..) | Expr::Signed { .. } => Ok(text!("(", writer.operand(inner, span)?, ")")),
            _ => writer.operand(inner, span),
        };
        match expr {
            Expr::Input(input) => self.input(*input, span),
            Expr::Constant(value) => Ok(constant(value, true)),
            Expr::Signed { negative, operand } => {
                Ok(text!(if *negative { "-" } else { "+" }, bracketed(self, operand)?))
            }
            Expr::Chain(first, steps) => {
                let (mut text, mut is_sum, mut brackets) = (bracketed(self, first)?, false, 0);
                for (operator, operand) in steps {
                    let closes = std::mem::replace(&mut is_sum, !binds_tightly(*operator)) && binds_tightly(*operator);
                    brackets += usize::from(closes);
                    text.extend(text!(
                        if closes { ") " } else { " " },
                        operator.symbol(),
                        " ",
                        bracketed(self, operand)?
                    ));
                }
                Ok(text!("(".repeat(brackets), text))
            }
            Expr::Clause(clause) => Ok(text!("(", self.clause(clause, true)?.text, ")")),
            Expr::Count(_) | Expr::Null => Err(refusal(span, "JMS has no functions", "compute it before sending")),
        }
    }
}
