//! Numbers by the rules of [`Number`], in databases that have other rules.
//!
//! PostgreSQL fails on overflow, underflow and division by zero, and takes NaN for the largest number. SQLite makes a
//! double of an integer that overflows, and NULL of NaN and of division by zero. So here NaN is NULL, and each operation
//! is a table of one row: `_long`, `_double`, and `_minus` for the sign of a zero.

use super::node::{Node, Type};
use super::spelling::{all, one_row, truth, unless};
use super::{Dialect, Writer};
use crate::ir::Relation;
use crate::number::{Arithmetic, Number};
use crate::translate::Parameter;

const SAFE_INTEGERS: &str = "BETWEEN -9007199254740991 AND 9007199254740991";

#[derive(Clone)]
pub struct Numeric {
    /// True just when it is a number.
    pub is: String,
    pub double: String,
    /// NULL unless it is a long.
    long: Option<String>,
    /// If it is zero, whether that is -0.
    minus: String,
    /// Whether it is a constant that every number near enough to equal is a double.
    is_small: bool,
    /// What may be compared with such a constant in place of `double`, and can be indexed.
    bare: Option<String>,
    /// The table that it was computed in.
    table: Option<String>,
}

impl Writer<'_> {
    pub fn number(&mut self, number: Number) -> Numeric {
        let (dialect, value) = (self.dialect, number.to_double());
        let double = match value {
            f64::INFINITY => dialect.infinity().into(),
            f64::NEG_INFINITY => format!("(-{})", dialect.infinity()),
            _ if value.is_nan() => dialect.to_double("NULL"),
            _ => self.bind(Parameter::Number(value), "float8"),
        };
        let long = matches!(number, Number::Long(_)).then(|| dialect.to_long(&self.bind_text(number.to_string())));
        let (minus, is_small) = (truth(value.is_sign_negative()), value.abs() < 2f64.powi(53));
        Numeric { is: truth(true), double, long, minus, is_small, bare: None, table: None }
    }
}

impl Numeric {
    pub fn of_node(dialect: Dialect, node: &Node) -> Self {
        let (is, Node { kind, value, spelling, .. }) = (node.is(Type::Number), node);
        let (double, long, minus) = if dialect == Dialect::Postgres {
            let (exact, other) = (format!("{value}::numeric"), format!("CASE WHEN {kind} <> 'number' THEN NULL"));
            let double = format!(
                "{other} WHEN abs({exact}) >= 2.0 ^ 1024 - 2.0 ^ 970 THEN sign({exact}) * 'Infinity'::float8 \
                 WHEN abs({exact}) * 2.0 ^ 1075 <= 1 THEN 0 ELSE {exact}::float8 END"
            );
            let long = format!(
                "{other} WHEN scale({exact}) = 0 AND {exact} NOT {SAFE_INTEGERS} \
                 AND {exact} BETWEEN -9223372036854775808 AND 9223372036854775807 THEN {exact} END"
            );
            (double, long, format!("({value} < '0')"))
        } else {
            let long = format!("iif(typeof({value}) = 'integer' AND {value} NOT {SAFE_INTEGERS}, {value}, NULL)");
            (dialect.to_double(value), long, format!("iif({value} = 0, substr({spelling}, 1, 1) = '-', FALSE)"))
        };
        Self {
            is,
            double,
            long: Some(long),
            minus,
            is_small: false,
            bare: dialect.pick(None, Some(value.clone())),
            table: None,
        }
    }

    pub fn of_count(dialect: Dialect, is: String, count: &str) -> Self {
        Self {
            is,
            double: dialect.to_double(count),
            long: None,
            minus: truth(false),
            is_small: false,
            bare: None,
            table: None,
        }
    }

    /// What to compare with a constant, or with a list of them, under 2^53.
    pub fn beside_small(&self) -> &str {
        self.bare.as_ref().unwrap_or(&self.double)
    }

    pub fn compare(&self, relation: Relation, other: &Self) -> String {
        let symbol = if relation == Relation::NotEqual { "=" } else { relation.symbol() };
        let of_doubles = format!("{} {symbol} {}", self.double, other.double);
        let holds = match (&self.long, &other.long) {
            _ if other.is_small => format!("{} {symbol} {}", self.beside_small(), other.double),
            (Some(a), Some(b)) if !self.is_small => format!("coalesce({a} {symbol} {b}, {of_doubles})"),
            _ => of_doubles,
        };
        all([self.is.clone(), other.is.clone(), if relation == Relation::NotEqual { unless(&holds) } else { holds }])
    }

    fn table(&self, dialect: Dialect) -> String {
        self.table.clone().unwrap_or_else(|| {
            let long = self.long.clone().unwrap_or(dialect.to_long("NULL"));
            one_row(&format!(
                "{long} AS _long, {} AS _double, {} AS _minus",
                dialect.to_double(&self.double),
                self.minus
            ))
        })
    }

    pub fn apply(&self, operator: Arithmetic, other: &Self, dialect: Dialect) -> Self {
        let [a, b] = ["_a", "_b"].map(|side| format!("({side}._double < 0 OR {side}._double = 0 AND {side}._minus)"));
        let minus = match operator {
            Arithmetic::Add => format!("{a} AND {b}"),
            Arithmetic::Subtract => format!("{a} AND NOT {b}"),
            Arithmetic::Multiply | Arithmetic::Divide => format!("{a} <> {b}"),
            Arithmetic::Remainder => a,
        };
        let double = on_doubles(operator, dialect);
        let may_be_long = self.long.is_some() && other.long.is_some() && operator != Arithmetic::Divide;
        let columns = if may_be_long {
            let long = dialect.pick(on_numerics(operator), on_integers(operator));
            let double = format!("coalesce({}, {double})", dialect.to_double(&long));
            format!(
                "{long} AS _long, {double} AS _double, (_a._long IS NULL OR _b._long IS NULL) AND {minus} AS _minus"
            )
        } else {
            format!("{} AS _long, {double} AS _double, {minus} AS _minus", dialect.to_long("NULL"))
        };
        let table = one_row(&format!("{columns} FROM {} AS _a, {} AS _b", self.table(dialect), other.table(dialect)));
        let column = |name| format!("(SELECT _a.{name} FROM {table} AS _a)");
        let (double, long) = (column("_double"), may_be_long.then(|| column("_long")));
        let is = all([self.is.clone(), other.is.clone()]);
        Self { is, double, long, minus: truth(false), is_small: false, bare: None, table: Some(table) }
    }
}

/// PostgreSQL's are exact at any size, and are wrapped afterwards.
fn on_numerics(operator: Arithmetic) -> String {
    if operator == Arithmetic::Remainder {
        return "mod(_a._long, nullif(_b._long, 0))".into();
    }
    let (symbol, half, whole) = (operator.symbol(), 1u128 << 63, 1u128 << 64);
    format!("(mod(mod(_a._long {symbol} _b._long + {half}, {whole}) + {whole}, {whole}) - {half})")
}

/// SQLite's shifts wrap, so these work on parts that cannot overflow.
fn on_integers(operator: Arithmetic) -> String {
    let (a, b) = ("_a._long", "_b._long");
    let lowest_bit = format!("((({a} & 1) + ({b} & 1)) & 1)");
    match operator {
        Arithmetic::Add => format!("(((({a} >> 1) + ({b} >> 1) + ({a} & {b} & 1)) << 1) | {lowest_bit})"),
        Arithmetic::Subtract => format!("(((({a} >> 1) - ({b} >> 1) - (~{a} & {b} & 1)) << 1) | {lowest_bit})"),
        Arithmetic::Multiply => {
            let mask = (1 << 22) - 1;
            let [[a0, a1, a2], [b0, b1, b2]] =
                [a, b].map(|side| [0, 22, 44].map(|shift| format!("({side} >> {shift} & {mask})")));
            let low = format!("({a0} * {b0})");
            let middle = format!("({a0} * {b1} + {a1} * {b0} + ({low} >> 22))");
            let high = format!("({a0} * {b2} + {a1} * {b1} + {a2} * {b0} + ({middle} >> 22))");
            format!("(({low} & {mask}) | (({middle} & {mask}) << 22) | ({high} << 44))")
        }
        _ => format!("({a} % {b})"),
    }
}

fn on_doubles(operator: Arithmetic, dialect: Dialect) -> String {
    let (a, b, infinity) = ("_a._double", "_b._double", dialect.infinity());
    let plain = format!("{a} {} {b}", operator.symbol());
    let by_zero = format!("WHEN {b} = 0 THEN {a} * CASE WHEN _b._minus THEN -{infinity} ELSE {infinity} END");
    let guards = match (operator, dialect) {
        (Arithmetic::Remainder, _) => return remainder(a, b, infinity),
        (Arithmetic::Divide, Dialect::Sqlite) => return format!("CASE {by_zero} ELSE {plain} END"),
        (_, Dialect::Sqlite) => return plain,
        (Arithmetic::Divide, _) => format!("{by_zero} {}", range_guards(operator, a, b)),
        _ => range_guards(operator, a, b),
    };
    format!("nullif(CASE {guards} ELSE {plain} END, 'NaN')")
}

/// The branches of a CASE for the results that are too large or too small for PostgreSQL. They scale by powers of two,
/// which is exact.
fn range_guards(operator: Arithmetic, a: &str, b: &str) -> String {
    let power = |exponent| format!("{:e}::float8", 2f64.powi(exponent));
    let overflow = format!("sign({a}) * sign({b}) * 'Infinity'::float8");
    let when = |is_near: &str, is_past: &str, result: &str| {
        format!("WHEN CASE WHEN {is_near} THEN {is_past} END THEN {result}")
    };
    let [x, y] = [a, b].map(|side| format!("abs({side})"));
    match operator {
        Arithmetic::Multiply => [
            when(&format!("{x} > 1 AND {y} > 1"), &format!("({x} / {0}) * ({y} / {0}) >= 1", power(512)), &overflow),
            when(
                &format!("{x} < 1 AND {y} < 1 AND ({x} < {0} OR {y} < {0})", power(-500)),
                &format!("({x} * {}) * ({y} * {}) <= 1", power(537), power(538)),
                "0",
            ),
        ]
        .join(" "),
        Arithmetic::Divide => [
            when(&format!("{y} < 1"), &format!("{x} >= {y} * {0} * {0}", power(512)), &overflow),
            when(&format!("{x} < {}", power(-51)), &format!("{x} * {} * {} <= {y}", power(537), power(538)), "0"),
        ]
        .join(" "),
        _ => {
            let half = format!("({a} / 2 {} {b} / 2)", operator.symbol());
            when(
                &format!("{x} > 1 AND {y} > 1"),
                &format!("abs{half} >= {}", power(1023)),
                &format!("{half} * 'Infinity'::float8"),
            )
        }
    }
}

/// Neither database always has C's `fmod`. This is long division: each subtraction is of at least half, so it is exact.
fn remainder(a: &str, b: &str, infinity: &str) -> String {
    format!(
        "(WITH RECURSIVE _division(_rest, _step) AS (SELECT abs({a}), abs({b}) WHERE {b} <> 0 AND abs({a}) < {infinity} \
         UNION ALL SELECT CASE WHEN _step <= _rest AND _rest - _step < _step THEN _rest - _step ELSE _rest END, \
         CASE WHEN _rest < _step THEN _step / 2 WHEN _rest - _step >= _step THEN _step * 2 ELSE _step END \
         FROM _division WHERE _rest >= abs({b})) SELECT min(_rest) FROM _division) * CASE WHEN {a} < 0 THEN -1 ELSE 1 END"
    )
}
