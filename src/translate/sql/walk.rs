//! The values under an AWS key, which may lie in arrays at any depth and under names with dots.

use super::Writer;
use super::node::{Node, Type};
use super::spelling::all;
use crate::diagnostic::Result;
use crate::input::Field;
use crate::ir::Clause;

/// The path of `_child`, with a dot after each name.
pub const CHILD_PATH: &str =
    "CASE WHEN _walk._type = 'object' THEN _walk._path || _child.key || '.' ELSE _walk._path END";

/// One more column of a walk.
pub struct Column {
    pub name: &'static str,
    pub at_start: String,
    pub of_child: String,
}

impl Writer<'_> {
    /// The row of `_walk` that a query has come to.
    pub fn walked(&self) -> Node {
        Node::of(self.dialect, "_walk._type".into(), "_walk._value".into())
    }

    /// Defines the table `_walk`, of `start` and of each `_child` below it that is `wanted`.
    pub fn walk(&self, start: &Node, columns: &[Column], wanted: &str) -> String {
        let child = Node::row(self.dialect, "_child");
        let list =
            |part: fn(&Column) -> &str| columns.iter().map(|column| format!(", {}", part(column))).collect::<String>();
        format!(
            "WITH RECURSIVE _walk(_type, _value{}) AS (SELECT {}, {}{} \
             UNION ALL SELECT {}, {}{} FROM _walk, {} AS _child WHERE {wanted})",
            list(|column| column.name),
            start.kind,
            start.value,
            list(|column| &column.at_start),
            child.kind,
            child.value,
            list(|column| &column.of_child),
            self.walked().children(),
        )
    }

    pub fn path_column() -> Column {
        Column { name: "_path", at_start: "CAST('' AS TEXT)".into(), of_child: CHILD_PATH.into() }
    }

    /// Whether some scalar of a field passes.
    pub fn some_scalar(&mut self, field: &Field, inner: &Clause) -> Result<String> {
        let (name, value) = (self.storable(field.name())?, self.walked());
        let (walk, is_own) = if field.source.is_loose() {
            let path = self.bind_text(name + ".");
            let leads_there = format!("{} = 1", self.dialect.position(&path, CHILD_PATH));
            (self.walk(&self.root(), &[Self::path_column()], &leads_there), format!("_walk._path = {path}"))
        } else {
            (self.walk(&self.root().member(&name), &[], &value.is(Type::Array)), all([]))
        };
        let passes = all([is_own, value.is_scalar(), self.of_value(value, inner)?]);
        Ok(format!("EXISTS ({walk} SELECT 1 FROM _walk WHERE {passes})"))
    }
}
