//! A condition as SQL over one JSON column. `docs/sql.md` gives the promises.
//!
//! SQL's NULL is never used for UNKNOWN. Each clause is written for one wanted truth, as an expression that is true just
//! when the clause has it, and otherwise false or NULL. No expression may fail, whatever the order of evaluation.

mod addresses;
mod arithmetic;
mod case;
mod clauses;
mod constants;
mod dialect;
mod node;
mod operand;
mod patterns;
mod spelling;
mod together;
mod topics;
mod walk;

pub use dialect::Dialect;

use super::{Parameter, Sql, refusal, too_large};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::input::{Input, Segment};
use crate::ir::Condition;
use crate::text::utf8;
use node::{Node, Type};
use std::collections::BTreeMap;

const MOST_BYTES: usize = 1 << 21;

/// Both databases parse and plan by recursion.
const DEEPEST: usize = 128;

/// SQLite allows 1,000, of which some is left for the query around the condition.
const TALLEST_IN_SQLITE: usize = 960;

/// SQLite joins at most 64 tables.
const MOST_JOINED: usize = 32;

/// It stands on both sides of a parameter's position, until the text is whole. Nothing else in the text can hold it.
const MARK: char = '\u{1}';

/// The columns of the databases' JSON functions. Those that are made here start with `_`.
const INNER_COLUMNS: [&str; 13] =
    ["key", "value", "type", "atom", "id", "parent", "fullkey", "path", "json", "root", "rowid", "oid", "ordinality"];

/// The options of [`to_sql`](super::to_sql).
#[derive(Clone, Debug)]
pub struct SqlOptions {
    dialect: Dialect,
    column: String,
    first_parameter: u32,
}

impl SqlOptions {
    /// For a `jsonb` column, or in SQLite one of JSON text. Its name is quoted as one identifier.
    pub fn new(dialect: Dialect, column: &str) -> Self {
        Self { dialect, column: column.into(), first_parameter: 1 }
    }

    /// The number of PostgreSQL's first parameter, where the query has others before it.
    #[must_use]
    pub fn with_first_parameter(self, number: u32) -> Self {
        Self { first_parameter: number.max(1), ..self }
    }
}

struct Writer<'a> {
    dialect: Dialect,
    inputs: &'a [Input],
    /// What names the row's JSON here.
    column: String,
    /// Whether a subquery would take that name for one of its own.
    may_be_captured: bool,
    /// The items that the quantifiers around this point have come to, by their paths.
    items: Vec<(&'a [Segment], Node)>,
    /// The one value that every input stands for, inside a [`Kind::Some`](crate::ir::Kind::Some).
    value: Option<Node>,
    parameters: Vec<Parameter>,
    recasings: case::Tables,
    aliases: u32,
    depth: usize,
    /// Of the clause being written.
    span: Span,
}

/// A condition that is true for just the rows that `condition` takes.
pub fn write(condition: &Condition, options: &SqlOptions) -> Result<Sql> {
    let SqlOptions { dialect, column, .. } = options;
    if column.is_empty() || column.contains(char::is_control) {
        return Err(refusal(Span::NOWHERE, "the column's name is empty, or has a control character", "name a column"));
    }
    let mut writer = Writer {
        dialect: *dialect,
        inputs: &condition.inputs,
        column: format!("\"{}\"", column.replace('"', "\"\"")),
        may_be_captured: column.starts_with('_') || INNER_COLUMNS.iter().any(|name| name.eq_ignore_ascii_case(column)),
        items: Vec::new(),
        value: None,
        parameters: Vec::new(),
        recasings: case::Tables::default(),
        aliases: 0,
        depth: 0,
        span: condition.root.span,
    };
    let text = spelling::all([writer.root().is(Type::Object), writer.clause(&condition.root, true)?]);
    let sql = number_parameters(&text, &writer.parameters, options);
    let last_parameter = sql.values.len() as u64 + dialect.pick(u64::from(options.first_parameter) - 1, 0);
    // The column's name may hold brackets of its own.
    let shape = text.replace(&writer.column, "_");
    let is_too_tall = *dialect == Dialect::Sqlite && spelling::sqlite_height(&shape) > TALLEST_IN_SQLITE;
    if is_too_tall || spelling::depth(&shape) > DEEPEST || last_parameter > dialect.pick(65_535, 32_766) {
        return Err(too_large(condition.root.span));
    }
    Ok(sql)
}

/// Text is copied and dropped while it is put together, so only now is it known which parameters there are.
fn number_parameters(text: &str, parameters: &[Parameter], options: &SqlOptions) -> Sql {
    let (mut sql, mut numbers) = (Sql { text: String::new(), values: Vec::new() }, BTreeMap::new());
    let mut pieces = text.split(MARK);
    while let Some(piece) = pieces.next() {
        sql.text += piece;
        let Some(position) = pieces.next() else { break };
        let parameter = position.parse().ok().and_then(|at: usize| parameters.get(at)).expect("it was marked");
        let mut bind = || {
            sql.values.push(parameter.clone());
            sql.values.len() as u64 + u64::from(options.first_parameter) - 1
        };
        if options.dialect == Dialect::Postgres {
            sql.text += &format!("${}", numbers.entry(position).or_insert_with(bind));
        } else {
            bind();
            sql.text.push('?');
        }
    }
    sql
}

impl Writer<'_> {
    fn root(&self) -> Node {
        Node::root(self.dialect, &self.column)
    }

    /// A name for a table that no other has.
    fn alias(&mut self) -> String {
        self.aliases += 1;
        format!("_{}", self.aliases)
    }

    fn bind(&mut self, parameter: Parameter, postgres_type: &str) -> String {
        self.parameters.push(parameter);
        let mark = format!("{MARK}{}{MARK}", self.parameters.len() - 1);
        self.dialect.pick(format!("{mark}::{postgres_type}"), mark)
    }

    fn bind_text(&mut self, text: String) -> String {
        self.bind(Parameter::Text(text), "text")
    }

    /// Some drivers would encode a string again if its type were `jsonb`.
    fn bind_json(&mut self, json: String) -> String {
        self.bind(Parameter::Text(json), "text::jsonb")
    }

    /// A constant or a name, unless drivers would change it.
    fn storable(&self, text: &[u16]) -> Result<String> {
        let problem = "it holds U+0000 or half of a surrogate pair, which a database cannot be sent";
        utf8(text).filter(|text| !text.contains('\0')).ok_or_else(|| self.refuse(problem))
    }

    fn refuse(&self, problem: &str) -> Box<Diagnostic> {
        refusal(self.span, problem, "leave this test out of the query, and run the selector on the rows that come back")
    }

    fn check_size(&self, bytes: usize) -> Result<()> {
        if bytes > MOST_BYTES || self.depth > DEEPEST { Err(too_large(self.span)) } else { Ok(()) }
    }
}
