//! One place in a row's JSON, and the SQL that reads it.

use super::Dialect;
use super::dialect::postgres_literal;
use super::spelling::escaped_name;

#[derive(Clone, Copy)]
pub enum Type {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

#[derive(Clone)]
pub struct Node {
    dialect: Dialect,
    /// The database's name for its type; NULL if it is absent.
    pub kind: String,
    /// PostgreSQL's `jsonb`. In SQLite a plain value, or for an array or an object its JSON text.
    pub value: String,
    /// For SQLite: its JSON text, which alone shows the sign of a zero.
    pub spelling: String,
    /// For SQLite: JSON text that it lies in, and the path to it from there.
    holder: (String, String),
}

impl Node {
    pub fn root(dialect: Dialect, column: &str) -> Self {
        let json = dialect.pick(column.into(), format!("iif(json_valid({column}), {column}, NULL)"));
        let kind = format!("{}({json})", dialect.pick("jsonb_typeof", "json_type"));
        Self { dialect, kind, value: json.clone(), spelling: json.clone(), holder: (json, "$".into()) }
    }

    /// One that is kept in two columns.
    pub fn of(dialect: Dialect, kind: String, value: String) -> Self {
        let holder = format!("iif({kind} IN ('object', 'array'), {value}, NULL)");
        Self { dialect, kind, value, spelling: "NULL".into(), holder: (holder, "$".into()) }
    }

    /// The current row of a table of items or of children.
    pub fn row(dialect: Dialect, table: &str) -> Self {
        let kind = dialect.pick(format!("jsonb_typeof({table}.value)"), format!("{table}.type"));
        Self {
            spelling: format!("({table}.json -> {table}.fullkey)"),
            ..Self::of(dialect, kind, format!("{table}.value"))
        }
    }

    pub fn member(&self, name: &str) -> Self {
        let is_bare = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let step = if is_bare { format!(".{name}") } else { format!(".\"{}\"", escaped_name(name)) };
        self.step(format!("({} -> {})", self.value, postgres_literal(name)), &step)
    }

    pub fn index(&self, index: u32) -> Self {
        // To PostgreSQL's arrow, a scalar is its own first item.
        let in_postgres = match index.min(i32::MAX as u32) {
            0 => format!("jsonb_path_query_first({}, 'strict $[0]', '{{}}', TRUE)", self.value),
            index => format!("({} -> {index})", self.value),
        };
        self.step(in_postgres, &format!("[{index}]"))
    }

    fn step(&self, in_postgres: String, in_sqlite: &str) -> Self {
        if self.dialect == Dialect::Postgres {
            return Self::root(self.dialect, &in_postgres);
        }
        let (json, path) = (self.holder.0.clone(), self.holder.1.clone() + in_sqlite);
        Self {
            dialect: self.dialect,
            kind: format!("json_type({json}, '{path}')"),
            value: format!("json_extract({json}, '{path}')"),
            spelling: format!("({json} -> '{path}')"),
            holder: (json, path),
        }
    }

    pub fn is(&self, wanted: Type) -> String {
        let names = match wanted {
            Type::Null => "= 'null'",
            Type::Boolean => self.dialect.pick("= 'boolean'", "IN ('true', 'false')"),
            Type::Number => self.dialect.pick("= 'number'", "IN ('integer', 'real')"),
            Type::String => self.dialect.pick("= 'string'", "= 'text'"),
            Type::Array => "= 'array'",
            Type::Object => "= 'object'",
        };
        format!("{} {names}", self.kind)
    }

    pub fn is_scalar(&self) -> String {
        format!("{} NOT IN ('object', 'array')", self.kind)
    }

    /// Its value if it has this type, and otherwise NULL.
    pub fn only_if(&self, wanted: Type) -> String {
        format!("CASE WHEN {} THEN {} END", self.is(wanted), self.value)
    }

    /// A table of its items, which is empty unless it is an array.
    pub fn items(&self) -> String {
        self.dialect.items(&self.only_if(Type::Array))
    }

    /// A table of its items or members, each with an `id` that its siblings do not have.
    pub fn children(&self) -> String {
        let in_postgres = format!(
            "LATERAL (SELECT key, value, ordinality AS id FROM jsonb_each({}) WITH ORDINALITY \
             UNION ALL SELECT NULL, value, ordinality FROM {} WITH ORDINALITY)",
            self.only_if(Type::Object),
            self.items(),
        );
        self.dialect.pick(in_postgres, format!("json_each(iif({}, NULL, {}))", self.is_scalar(), self.value))
    }
}
