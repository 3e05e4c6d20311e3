//! The two databases, and the small things that they spell differently.

use super::spelling::escaped_name;
use serde::{Deserialize, Serialize};

/// A database. Its serde form is the name that JavaScript gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    /// PostgreSQL 12 or later, in UTF-8.
    Postgres,
    /// SQLite 3.46 or later, which is also D1 and Durable Objects.
    Sqlite,
}

impl Dialect {
    pub(super) fn pick<T>(self, postgres: T, sqlite: T) -> T {
        if self == Self::Postgres { postgres } else { sqlite }
    }

    pub(super) fn to_double(self, number: &str) -> String {
        format!("CAST({number} AS {})", self.pick("float8", "REAL"))
    }

    pub(super) fn to_long(self, number: &str) -> String {
        format!("CAST({number} AS {})", self.pick("numeric", "INTEGER"))
    }

    pub(super) fn infinity(self) -> &'static str {
        self.pick("'Infinity'::float8", "9e999")
    }

    /// Where `part` first stands in `text`, from 1; 0 if nowhere.
    pub(super) fn position(self, text: &str, part: &str) -> String {
        format!("{}({text}, {part})", self.pick("strpos", "instr"))
    }

    pub(super) fn array_length(self, array: &str) -> String {
        format!("{}({array})", self.pick("jsonb_array_length", "json_array_length"))
    }

    /// A table with the `value` of each item of an array; empty for NULL.
    pub(super) fn items(self, array: &str) -> String {
        format!("{}({array})", self.pick("jsonb_array_elements", "json_each"))
    }

    /// Likewise with the `key` and `value` of each member of an object.
    pub(super) fn members(self, object: &str) -> String {
        format!("{}({object})", self.pick("jsonb_each", "json_each"))
    }
}

/// It reads the same whatever `standard_conforming_strings` is.
pub fn postgres_literal(text: &str) -> String {
    let escaped = escaped_name(text);
    format!("{}'{escaped}'", if escaped == text { "" } else { "E" })
}

/// SQLite's `length` and GLOB stop at U+0000, and its `replace` cannot find one, so this goes by way of JSON.
pub fn sqlite_without_nul(text: &str, stand_in: char) -> String {
    let stand_in = stand_in as u32;
    format!(r"(replace(replace(json_quote({text}), '\\', '\u005c'), '\u0000', '\u{stand_in:04x}') ->> '$')")
}
