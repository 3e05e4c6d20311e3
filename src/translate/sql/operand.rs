//! The values that tests and comparisons read, by each type that they may turn out to have.

use super::arithmetic::Numeric;
use super::clauses::Leaf;
use super::dialect::sqlite_without_nul;
use super::node::{Node, Type};
use super::spelling::{all, any, truth};
use super::{DEEPEST, Dialect, Writer};
use crate::diagnostic::Result;
use crate::input::{Cast, InputId};
use crate::ir::{Constant, Expr, Items, Relation};
use crate::number::{Arithmetic, Number};
use crate::translate::too_large;

/// A value of one type.
#[derive(Clone)]
pub struct Typed {
    /// True just when the operand has the type.
    pub is: String,
    /// It means nothing otherwise.
    pub value: String,
}

#[derive(Clone, Default)]
pub struct Operand {
    /// True just when it is not NULL.
    pub is_present: String,
    pub text: Option<Typed>,
    pub number: Option<Numeric>,
    boolean: Option<Typed>,
    /// A change of case that `text` has yet to go through.
    pub case: Option<Cast>,
    /// The string that it always is.
    literal: Option<String>,
}

impl Operand {
    pub fn of_node(dialect: Dialect, node: &Node) -> Self {
        let Node { kind, value, .. } = node;
        Self {
            is_present: format!("{kind} <> 'null'"),
            text: Some(Typed {
                is: node.is(Type::String),
                value: dialect.pick(format!("({value} #>> '{{}}')"), value.clone()),
            }),
            number: Some(Numeric::of_node(dialect, node)),
            boolean: Some(Typed {
                is: node.is(Type::Boolean),
                value: format!("({} = 'true')", dialect.pick(value, kind)),
            }),
            ..Self::default()
        }
    }

    fn of_number(number: Option<Numeric>) -> Self {
        Self { is_present: number.as_ref().map_or(truth(false), |number| number.is.clone()), number, ..Self::default() }
    }

    /// Of an SQL boolean, which may be NULL.
    fn of_boolean(value: String) -> Self {
        let is = format!("{value} IS NOT NULL");
        Self { is_present: is.clone(), boolean: Some(Typed { is, value }), ..Self::default() }
    }
}

impl Writer<'_> {
    pub fn operand(&mut self, expr: &Expr) -> Result<Operand> {
        self.depth += 1;
        self.check_size(0)?;
        let operand = match expr {
            Expr::Input(input) => self.input(*input)?,
            Expr::Constant(constant) => self.constant(constant)?,
            Expr::Null => Operand::of_number(None),
            Expr::Count(items) => Operand::of_number(Some(self.count(*items)?)),
            Expr::Signed { negative: false, operand } => Operand::of_number(self.operand(operand)?.number),
            Expr::Signed { operand, .. } => {
                self.chain(operand, &[(Arithmetic::Multiply, Expr::Constant(Constant::Number(Number::Long(-1))))])?
            }
            Expr::Chain(first, steps) => self.chain(first, steps)?,
            Expr::Clause(clause) => {
                let (holds, fails) = (self.clause(clause, true)?, self.clause(clause, false)?);
                Operand::of_boolean(format!("CASE WHEN {holds} THEN TRUE WHEN {fails} THEN FALSE END"))
            }
        };
        self.depth -= 1;
        Ok(operand)
    }

    #[inline(never)]
    fn chain(&mut self, first: &Expr, steps: &[(Arithmetic, Expr)]) -> Result<Operand> {
        if steps.len() > DEEPEST {
            return Err(too_large(self.span));
        }
        let mut result = self.operand(first)?.number;
        for (operator, operand) in steps {
            let sides = result.zip(self.operand(operand)?.number);
            result = sides.map(|(left, right)| left.apply(*operator, &right, self.dialect));
            self.check_size(result.as_ref().map_or(0, |result| result.double.len()))?;
        }
        Ok(Operand::of_number(result))
    }

    #[inline(never)]
    fn count(&mut self, items: Items) -> Result<Numeric> {
        let (is_array, outer_items) = (self.node(items.array)?.is(Type::Array), self.items.len());
        let count = format!("(SELECT count(*) FROM {})", self.enter(items)?);
        self.items.truncate(outer_items);
        Ok(Numeric::of_count(self.dialect, is_array, &count))
    }

    #[inline(never)]
    pub fn constant(&mut self, constant: &Constant) -> Result<Operand> {
        let (present, always) =
            (Operand { is_present: truth(true), ..Operand::default() }, |value| Some(Typed { is: truth(true), value }));
        Ok(match constant {
            Constant::Boolean(value) => Operand { boolean: always(truth(*value)), ..present },
            Constant::Number(number) => Operand::of_number(Some(self.number(*number))),
            Constant::Text(text) => {
                let literal = self.storable(text)?;
                Operand { text: always(self.bind_text(literal.clone())), literal: Some(literal), ..present }
            }
        })
    }

    #[inline(never)]
    pub fn input(&mut self, input: InputId) -> Result<Operand> {
        let (dialect, node) = (self.dialect, self.node(input)?);
        let plain = Operand::of_node(dialect, &node);
        let text = plain.text.clone().expect("a node may be a string");
        match *input.of(self.inputs).casts.as_slice() {
            [] => Ok(plain),
            [Cast::Folded] => Ok(Operand { case: Some(Cast::Lower), ..plain }),
            [case @ (Cast::Lower | Cast::Upper)] => {
                Ok(Operand { is_present: text.is.clone(), text: Some(text), case: Some(case), ..Operand::default() })
            }
            [Cast::Length] => {
                let characters = dialect.pick(text.value.clone(), sqlite_without_nul(&text.value, ' '));
                let (is_array, items) = (node.is(Type::Array), dialect.array_length(&node.value));
                let length = format!("CASE WHEN {is_array} THEN {items} ELSE length({characters}) END");
                Ok(Operand::of_number(Some(Numeric::of_count(dialect, any([is_array, text.is]), &length))))
            }
            [Cast::Boolean] => {
                let word = dialect.pick(
                    self.in_ascii_case(&text.value, Cast::Lower),
                    format!("iif({}, lower({}), {})", text.is, text.value, node.kind),
                );
                let value = format!("CASE {word} WHEN 'true' THEN TRUE WHEN 'false' THEN FALSE END");
                let spelt = Operand::of_boolean(value);
                let is_other = format!("{} NOT IN ('null', {})", node.kind, dialect.pick("'string'", "'text'"));
                Ok(Operand { is_present: any([is_other, spelt.is_present.clone()]), number: plain.number, ..spelt })
            }
            [Cast::Number, ..] => Err(self.refuse("a database does not read numbers from strings as `coerce` does")),
            [.., Cast::Instant] => Err(self.refuse("a database does not read times by RFC 3339")),
            _ => {
                Err(self
                    .refuse("a database cannot change the case of every letter, as one function inside another needs"))
            }
        }
    }

    #[inline(never)]
    pub fn compare(&mut self, left: &Operand, relation: Relation, right: &Operand) -> Result<Leaf> {
        let mut ways = Vec::new();
        if left.text.is_some() && right.text.is_some() {
            let (a, b) = (self.comparable(left, relation, right)?, self.comparable(right, relation, left)?);
            ways.push(all([a.is, b.is, format!("{} {} {}", a.value, relation.symbol(), b.value)]));
        }
        if let (Some(a), Some(b)) = (&left.number, &right.number) {
            ways.push(a.compare(relation, b));
        }
        if let (Some(a), Some(b), false) = (&left.boolean, &right.boolean, relation.is_ordering()) {
            ways.push(all([a.is.clone(), b.is.clone(), format!("{} {} {}", a.value, relation.symbol(), b.value)]));
        }
        Ok(Leaf { holds: any(ways), is_known: all([left.is_present.clone(), right.is_present.clone()]) })
    }

    /// An operand's string, such that the database's own comparison with the other's gives the right answer.
    fn comparable(&mut self, operand: &Operand, relation: Relation, other: &Operand) -> Result<Typed> {
        if operand.case.is_some() && (relation.is_ordering() || other.literal.is_none()) {
            return Err(self.refuse("a database cannot change the case of every letter, as this comparison needs"));
        }
        let Typed { is, value } =
            self.recased(operand, other.literal.as_deref().unwrap_or(""), false)?.expect("it may be a string");
        let is_low =
            |operand: &Operand| operand.literal.as_ref().is_some_and(|text| text.chars().all(|c| c < '\u{e000}'));
        // UTF-16 puts the other planes before U+E000, and UTF-8 puts them last.
        let value = match self.dialect {
            _ if !relation.is_ordering() => value,
            Dialect::Postgres if is_low(operand) || is_low(other) => format!("{value} COLLATE \"C\""),
            Dialect::Postgres => {
                format!(r#"regexp_replace({value} COLLATE "C", E'[\uD7FF\U00010000-\U0010FFFF]', E'\uD7FF\\&', 'g')"#)
            }
            Dialect::Sqlite if is_low(operand) || is_low(other) => value,
            Dialect::Sqlite => format!("replace(replace({value}, x'EE', x'F5'), x'EF', x'F6')"),
        };
        Ok(Typed { is, value })
    }
}
