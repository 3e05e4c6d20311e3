//! The pieces of SQL and JSON text that both databases spell alike.

pub const TRUE: &str = "TRUE";
pub const FALSE: &str = "FALSE";

/// SQLite counts each operand of a flat AND as a level of nesting.
const WIDEST: usize = 8;

const OPERATORS: [&str; 22] = [
    "AND", "OR", "NOT", "IS", "IN", "GLOB", "BETWEEN", "CASE", "=", "<>", "<", "<=", ">", ">=", "+", "-", "*", "/",
    "%", "||", "->", "->>",
];

pub fn truth(value: bool) -> String {
    if value { TRUE } else { FALSE }.into()
}

pub fn all(parts: impl IntoIterator<Item = String>) -> String {
    junction(parts.into_iter().collect(), false)
}

pub fn any(parts: impl IntoIterator<Item = String>) -> String {
    junction(parts.into_iter().collect(), true)
}

/// No part may have an OR outside brackets.
pub fn junction(mut parts: Vec<String>, is_or: bool) -> String {
    let (decisive, neutral) = (truth(is_or), truth(!is_or));
    parts.retain(|part| *part != neutral);
    if parts.contains(&decisive) {
        return decisive;
    }
    let join = |group: &[String]| match group {
        [only] => only.clone(),
        _ => format!("({})", group.join(if is_or { " OR " } else { " AND " })),
    };
    while parts.len() > 1 {
        parts = parts.chunks(WIDEST).map(join).collect();
    }
    parts.pop().unwrap_or(neutral)
}

/// The NOT that is true of NULL.
pub fn unless(condition: &str) -> String {
    match condition {
        TRUE => FALSE.into(),
        FALSE => TRUE.into(),
        _ => format!("({condition}) IS NOT TRUE"),
    }
}

pub fn exists(tables: &str, condition: &str) -> String {
    format!("EXISTS (SELECT 1 FROM {tables} WHERE {condition})")
}

/// A table of one row. The offset keeps a planner from copying each expression to all its uses.
pub fn one_row(columns: &str) -> String {
    format!("(SELECT {columns} LIMIT 1 OFFSET 0)")
}

fn escaped(text: &str, is_special: fn(char) -> bool) -> String {
    text.chars().map(|c| if is_special(c) { format!("\\u{:04x}", c as u32) } else { c.into() }).collect()
}

/// With no character left that a database, a driver or a query builder could take for anything but text.
pub fn escaped_name(name: &str) -> String {
    escaped(name, |c| c.is_ascii() && !c.is_ascii_alphanumeric() && !" _-./".contains(c))
}

pub fn json_string(text: &str) -> String {
    format!("\"{}\"", escaped(text, |c| c < ' ' || c == '"' || c == '\\'))
}

pub fn json_array(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(","))
}

/// At least what SQLite counts against its limit on depth. On entering a subquery it adds that one's height again.
pub fn sqlite_height(sql: &str) -> usize {
    #[derive(Default)]
    struct Bracket {
        is_query: bool,
        /// In the expression since the last comma or keyword, and the most in any before it.
        operators: usize,
        most_operators: usize,
        tallest_inner: usize,
        added_inside: usize,
    }
    let mut open = vec![Bracket::default()];
    let mut total = 0;
    for piece in sql.split_inclusive([' ', '(', ')', ',']).chain([")"]) {
        let Some(current) = open.last_mut() else { break };
        let word = piece.trim_end_matches([' ', '(', ')', ',']);
        current.is_query |= word == "SELECT";
        current.operators += usize::from(OPERATORS.contains(&word));
        current.most_operators = current.most_operators.max(current.operators);
        if piece.ends_with(',') || matches!(word, "WHEN" | "THEN" | "ELSE" | "FROM" | "WHERE") {
            current.operators = 0;
        }
        if piece.ends_with('(') {
            open.push(Bracket::default());
        } else if let Some(closed) = piece.ends_with(')').then(|| open.pop()).flatten() {
            let height = closed.most_operators + closed.tallest_inner + 1;
            let added = closed.added_inside + if closed.is_query { height } else { 0 };
            total = height + added;
            if let Some(outer) = open.last_mut() {
                outer.tallest_inner = outer.tallest_inner.max(height);
                outer.added_inside = outer.added_inside.max(added);
            }
        }
    }
    total
}

/// How deep its brackets nest.
pub fn depth(sql: &str) -> usize {
    let step = |depth: &mut usize, byte| {
        *depth = (*depth + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
        Some(*depth)
    };
    sql.bytes().scan(0, step).max().unwrap_or(0)
}
