//! The logic of a condition: junctions, NOT and quantifiers.

use super::MOST_JOINED;
use super::Writer;
use super::node::{Node, Type};
use super::spelling::{all, exists, junction, one_row, truth, unless};
use crate::diagnostic::Result;
use crate::input::{Field, InputId, Segment, Source};
use crate::ir::{Clause, Items, Kind, Quantifier};
use crate::translate::too_large;

/// A clause with no logic of its own.
pub struct Leaf {
    /// True just when it is TRUE.
    pub holds: String,
    /// True just when it is not UNKNOWN.
    pub is_known: String,
}

impl Leaf {
    pub fn never_unknown(holds: String) -> Self {
        Self { holds, is_known: truth(true) }
    }
}

impl Writer<'_> {
    /// True just when the clause has the wanted truth.
    pub fn clause(&mut self, mut clause: &Clause, mut wanted: bool) -> Result<String> {
        while let Kind::Not(inner) = &clause.kind {
            (clause, wanted) = (inner, !wanted);
        }
        let outer_span = std::mem::replace(&mut self.span, clause.span);
        self.depth += 1;
        self.check_size(0)?;
        let sql = match &clause.kind {
            Kind::All(parts) => self.junction(parts, wanted, !wanted),
            Kind::Any(parts) => self.junction(parts, wanted, wanted),
            _ if self.may_be_captured => self.uncaptured(clause, wanted),
            _ => self.leaf(clause, wanted),
        }?;
        self.check_size(sql.len())?;
        (self.depth, self.span) = (self.depth - 1, outer_span);
        Ok(sql)
    }

    fn junction(&mut self, clauses: &[Clause], wanted: bool, is_or: bool) -> Result<String> {
        let (mut parts, mut bytes) = (Vec::new(), 0);
        for clause in clauses {
            let part = self.clause(clause, wanted)?;
            bytes += part.len();
            self.check_size(bytes)?;
            parts.push(part);
        }
        Ok(junction(parts, is_or))
    }

    /// Gives the column another name where there are subqueries. Elsewhere it keeps its own, for the sake of indexes.
    #[inline(never)]
    fn uncaptured(&mut self, clause: &Clause, wanted: bool) -> Result<String> {
        self.may_be_captured = false;
        let mut sql = self.leaf(clause, wanted)?;
        if sql.contains("SELECT ") {
            let table = self.alias();
            let column = std::mem::replace(&mut self.column, format!("{table}._row"));
            sql = exists(&format!("{} AS {table}", one_row(&format!("{column} AS _row"))), &self.leaf(clause, wanted)?);
            self.column = column;
        }
        self.may_be_captured = true;
        Ok(sql)
    }

    #[inline(never)]
    fn leaf(&mut self, clause: &Clause, wanted: bool) -> Result<String> {
        let Leaf { holds, is_known } = match &clause.kind {
            Kind::Quantified(quantifier) => return self.quantified(quantifier, wanted),
            Kind::Constant(value) => Leaf::never_unknown(truth(*value)),
            Kind::Some(input, inner) => Leaf::never_unknown(self.some_value(*input, inner)?),
            Kind::Together(together) => Leaf::never_unknown(self.together(together)?),
            Kind::Test(input, test) => self.test_of_input(*input, test)?,
            Kind::TestOf(operand, test) => {
                let operand = self.operand(operand)?;
                self.test(&operand, test)?
            }
            Kind::Compare(relation, sides) => {
                let [left, right] = &**sides;
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                self.compare(&left, *relation, &right)?
            }
            Kind::Converting(..) => return Err(self.refuse("a database does not convert strings as ActiveMQ does")),
            Kind::All(_) | Kind::Any(_) | Kind::Not(_) => unreachable!("they are no leaves"),
        };
        Ok(match (wanted, &self.value) {
            (true, _) => holds,
            (false, Some(_)) => unless(&holds),
            (false, None) => all([is_known, unless(&holds)]),
        })
    }

    fn quantified(&mut self, Quantifier { over, is_every, body, .. }: &Quantifier, wanted: bool) -> Result<String> {
        let (is_array, outer_items) = (self.node(over.array)?.is(Type::Array), self.items.len());
        let tables = self.enter(*over)?;
        let of_item = self.clause(body, wanted)?;
        self.items.truncate(outer_items);
        if wanted == *is_every {
            Ok(all([is_array, format!("NOT {}", exists(&tables, &unless(&of_item)))]))
        } else {
            Ok(exists(&tables, &of_item))
        }
    }

    /// The tables that go through some items, which the paths through them now lead to.
    pub fn enter(&mut self, Items { array, items }: Items) -> Result<String> {
        let (start, path) = (array.of(self.inputs).field.path.len(), items.of(self.inputs).field.path.as_slice());
        let mut tables = Vec::new();
        for at in (start..path.len()).filter(|&at| matches!(path.get(at), Some(Segment::Item(_)))) {
            let table = self.alias();
            tables.push(format!("{} AS {table}", self.node_at(path.split_at(at).0)?.items()));
            if tables.len() > MOST_JOINED {
                return Err(too_large(self.span));
            }
            self.items.push((path.split_at(at + 1).0, Node::row(self.dialect, &table)));
        }
        Ok(tables.join(", "))
    }

    #[inline(never)]
    fn some_value(&mut self, input: InputId, inner: &Clause) -> Result<String> {
        let field: &Field = &input.of(self.inputs).field;
        if field.source == Source::AnyHeader {
            let root = self.root().value;
            return Ok(self.dialect.pick(format!("{root} <> '{{}}'"), format!("json({root}) <> '{{}}'")));
        } else if field.opens_arrays() {
            return self.some_scalar(field, inner);
        }
        let node = self.node(input)?;
        Ok(all([format!("{} IS NOT NULL", node.kind), self.of_value(node, inner)?]))
    }

    /// Whether one value passes the inside of a [`Kind::Some`].
    pub fn of_value(&mut self, value: Node, inner: &Clause) -> Result<String> {
        self.value = Some(value);
        let sql = self.clause(inner, true);
        self.value = None;
        sql
    }

    /// The place of an input, before its casts.
    pub fn node(&self, input: InputId) -> Result<Node> {
        self.value.clone().map_or_else(|| self.node_at(&input.of(self.inputs).field.path), Ok)
    }

    pub fn node_at(&self, path: &[Segment]) -> Result<Node> {
        let in_item =
            self.items.iter().rev().find_map(|(start, item)| Some((item.clone(), path.strip_prefix(*start)?)));
        let (start, rest) = in_item.unwrap_or_else(|| (self.root(), path));
        rest.iter().try_fold(start, |node, segment| match segment {
            Segment::Member(name) | Segment::Sent(name) => Ok(node.member(&self.storable(name)?)),
            Segment::Index(index) => Ok(node.index(*index)),
            _ => unreachable!("the other steps have several values, and a table of their own"),
        })
    }
}
