//! Single tokens that brokers refuse, or read otherwise.

use super::misreadings::looks_like_string;
use super::{not_portable, refused};
use crate::diagnostic::{Fix, Span, Warnings};
use crate::syntax::jms::cursor::Cursor;
use crate::syntax::jms::is_bare_name;
use crate::syntax::jms::lexer::Lexeme;
use crate::syntax::jms::literal::unquote;
use crate::text::{code_points, is_word, is_word_in_any_case};

const RENAME: &str = "rename the header, using only ASCII letters, digits and `_`";

fn is_ascii(text: &[u16]) -> bool {
    text.iter().all(|&unit| unit < 0x80)
}

fn ends_in(text: &[u16], suffixes: &[u8]) -> bool {
    text.last().is_some_and(|&last| suffixes.contains(&(last as u8)))
}

/// Looks at the space before the next token.
pub fn check_space(cursor: &Cursor, warnings: &mut Warnings) {
    let before = cursor.look(-1);
    let gap = Span { start: before.span.end, end: cursor.look(0).span.start };
    if before.lexeme != Lexeme::End && !is_ascii(cursor.text(gap)) {
        let text = cursor.text(gap).iter().map(|&unit| if unit < 0x80 { unit } else { u16::from(b' ') }).collect();
        refused(warnings, gap, "this unusual space", "type a plain space in its place", Some(Fix { span: gap, text }));
    }
}

pub fn check_token(cursor: &Cursor, warnings: &mut Warnings) {
    let token = cursor.look(0);
    let (span, text) = (token.span, cursor.text(token.span));
    let (what, help, fix) = match token.lexeme {
        Lexeme::Equal if is_word(text, "==") => ("`==`", "write `=`", cursor.write(span, "=")),
        Lexeme::NotEqual if is_word(text, "!=") => ("`!=`", "write `<>`", cursor.write(span, "<>")),
        Lexeme::Percent => ("the `%` operator", "have the sender put the remainder in a header", None),
        Lexeme::Name if text.contains(&u16::from(b'.')) => {
            ("a name with dots", "rename the header, using `_`; only `where` reads it as a path", None)
        }
        Lexeme::QuotedName if text.first() < Some(&0x80) && !looks_like_string(cursor) => {
            let fix = bare_name(cursor);
            ("a name in double quotes", if fix.is_some() { "drop the quotes" } else { RENAME }, fix)
        }
        Lexeme::In if cursor.look(2).lexeme != Lexeme::String => {
            ("IN with numbers", "write `name = 1 OR name = 2`", None)
        }
        _ => return check_standard_token(cursor, warnings),
    };
    refused(warnings, span, what, help, fix);
}

/// What the specification allows, and some broker does not.
fn check_standard_token(cursor: &Cursor, warnings: &mut Warnings) {
    const SUFFIX: &str = "ActiveMQ refuses a suffix on this number";
    let token = cursor.look(0);
    let (span, text) = (token.span, cursor.text(token.span));
    let digits = Span { end: span.end.saturating_sub(1), ..span };
    let (message, help, fix) = match token.lexeme {
        Lexeme::Name if !is_ascii(text) => ("ActiveMQ refuses a name that is not ASCII", RENAME, None),
        Lexeme::Name if is_reserved_by_brokers(text) => ("ActiveMQ reserves this word", "rename the header", None),
        Lexeme::Double if ends_in(text, b"fFdD") => {
            let is_whole = cursor.text(digits).iter().all(|unit| (0x30..0x3a).contains(unit));
            (
                SUFFIX,
                "drop it, and keep a decimal point",
                cursor.rewrite(span, "", digits, if is_whole { ".0" } else { "" }),
            )
        }
        Lexeme::Long if text.first() == Some(&u16::from(b'0')) && ends_in(text, b"lL") => {
            (SUFFIX, "drop it: every integer is a long", cursor.rewrite(span, "", digits, ""))
        }
        Lexeme::String if cursor.look(-1).lexeme == Lexeme::Escape && unquote(text).len() > 1 => {
            ("ActiveMQ refuses this escape character", "choose one from ASCII, such as `!`", None)
        }
        Lexeme::String if cursor.look(1).lexeme == Lexeme::Escape && escapes_nothing(cursor) => (
            "an escape character before an ordinary one is itself here, and Qpid and RabbitMQ drop it",
            "write it twice to match it, or remove it",
            None,
        ),
        _ => return,
    };
    not_portable(warnings, span, message, help, fix);
}

fn is_reserved_by_brokers(name: &[u16]) -> bool {
    is_word_in_any_case(name, "XPATH") || is_word_in_any_case(name, "XQUERY")
}

/// Drops the quotes of a name that needs none, where it cannot be a string in the wrong quotes.
fn bare_name(cursor: &Cursor) -> Option<Fix> {
    let span = cursor.look(0).span;
    let inside = Span { start: span.start + 1, end: span.end - 1 };
    let name = cursor.text(inside);
    let next = cursor.look(1).lexeme;
    let is_subject = if next.is_comparison() { cursor.look(2).lexeme.is_literal() } else { next.starts_predicate() };
    let is_portable = is_ascii(name) && !name.contains(&u16::from(b'.')) && !is_reserved_by_brokers(name);
    cursor.rewrite(span, "", inside, "").filter(|_| is_subject && is_portable && is_bare_name(name))
}

/// Whether the pattern at the cursor has its escape character before anything but `%`, `_` or itself.
fn escapes_nothing(cursor: &Cursor) -> bool {
    let pattern = unquote(cursor.text(cursor.look(0).span));
    let escape = code_points(&unquote(cursor.text(cursor.look(2).span))).next();
    let is_special = |point: u32| Some(point) == escape || point == u32::from('%') || point == u32::from('_');
    let mut points = code_points(&pattern);
    while let Some(point) = points.next() {
        if Some(point) == escape && !points.next().is_some_and(is_special) {
            return true;
        }
    }
    false
}
