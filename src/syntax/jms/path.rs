//! The paths of `where`, such as `lines[0]."unit price"`. Each is one token, which is read here.

use super::cursor::Cursor;
use super::lexer::{self, Lexeme, Token};
use super::literal::{quoted, unquote};
use super::spell_name;
use crate::diagnostic::{Diagnostic, Fix, Result, Span};
use crate::input::{Field, Segment, Source};
use crate::number::Number;
use crate::text::{Text, is_word, push_str, utf16};

/// What starts a path at the headers, and not at the event.
pub const HEADERS: &str = "$headers";

const DOT: u16 = b'.' as u16;

/// The highest index that a JavaScript array can have.
const HIGHEST_INDEX: i64 = u32::MAX as i64 - 1;

fn is_symbol(cursor: &Cursor, offset: isize, symbol: &str) -> bool {
    is_word(cursor.text(cursor.look(offset).span), symbol)
}

/// A dot with a digit after it is a number to the lexer.
fn is_dotted_number(cursor: &Cursor) -> bool {
    cursor.peek() == Lexeme::Double && cursor.text(cursor.look(0).span).first() == Some(&DOT)
}

fn is_key(lexeme: Lexeme) -> bool {
    lexeme.is_name() || lexeme.is_keyword()
}

/// Makes one name of each path. It takes in what is wrong with one too, for [`read`] to report.
pub fn join_paths(source: &[u16], tokens: &[Token]) -> Vec<Token> {
    let (mut cursor, mut joined) = (Cursor::new(source, tokens), Vec::with_capacity(tokens.len()));
    while cursor.peek() != Lexeme::End {
        let mut token = cursor.advance();
        while token.lexeme.is_name() && cursor.touches(0) {
            let length = if is_symbol(&cursor, 0, ".") {
                1 + isize::from(cursor.touches(1) && is_key(cursor.look(1).lexeme))
            } else if is_symbol(&cursor, 0, "[") {
                (1..4).find(|&offset| is_symbol(&cursor, offset, "]")).map_or(1, |last| last + 1)
            } else if is_dotted_number(&cursor) {
                1
            } else {
                break;
            };
            (0..length)
                .for_each(|_| token = Token { lexeme: Lexeme::Name, span: token.span.to(cursor.advance().span) });
        }
        joined.push(token);
    }
    joined
}

/// The segments of a path, in which `[*]` is an item of this `level`.
pub fn read(source: &[u16], span: Span, level: u32) -> Result<Vec<Segment>> {
    let tokens = lexer::tokenize(source, span, false);
    let (mut cursor, mut path) = (Cursor::new(source, &tokens), Vec::new());
    take_keys(&mut cursor, &mut path);
    while cursor.peek() != Lexeme::End {
        if is_dotted_number(&cursor) {
            return Err(dotted_index(&cursor));
        } else if is_symbol(&cursor, 0, "[") {
            path.push(take_brackets(&mut cursor, span, level)?);
        } else if is_key(cursor.look(1).lexeme) {
            cursor.advance();
            take_keys(&mut cursor, &mut path);
        } else {
            let help = "write it with no space, and in double quotes if it is unusual: `a.\"any key\"`";
            return Err(Diagnostic::syntax(cursor.look(0).span, "a name must follow this dot", help));
        }
    }
    Ok(path)
}

fn take_keys(cursor: &mut Cursor, path: &mut Vec<Segment>) {
    let token = cursor.advance();
    let text = cursor.text(token.span);
    if token.lexeme == Lexeme::QuotedName {
        return path.push(Segment::Member(unquote(text)));
    }
    text.split(|&unit| unit == DOT).for_each(|key| path.push(Segment::Member(key.to_vec())));
}

fn dotted_index(cursor: &Cursor) -> Box<Diagnostic> {
    let span = cursor.look(0).span;
    let digits = Span { start: span.start + 1, ..span };
    let shown = cursor.show(digits);
    let help = format!("write `[{shown}]` for an item of an array, or `.\"{shown}\"` for a member");
    let fix = Fix { span, text: utf16(&format!("[{shown}]")) };
    Diagnostic::syntax(span, "a number cannot follow a dot", &help).fixed_by(Some(fix))
}

fn take_brackets(cursor: &mut Cursor, path: Span, level: u32) -> Result<Segment> {
    let (open, inside) = (cursor.advance().span, cursor.advance());
    let text = cursor.text(inside.span);
    let is_closed = is_symbol(cursor, 0, "]");
    let span = if is_closed { open.to(cursor.advance().span) } else { open.to(path) };
    let refuse = |message, help| Diagnostic::syntax(span, message, help);
    let index = Number::parse_long(text).filter(|&index| index <= HIGHEST_INDEX);
    match (inside.lexeme, index) {
        (Lexeme::Star, _) if is_closed => Ok(Segment::Item(level)),
        (Lexeme::Long, Some(index)) if is_closed => Ok(Segment::Index(index as u32)),
        (Lexeme::Minus, _) => {
            Err(refuse("an index cannot be negative", "items count from 0, at the start of the array"))
        }
        (Lexeme::String | Lexeme::QuotedName, _) if is_closed => {
            let member = [&[DOT], spell_name_in_path(&unquote(text)).as_slice()].concat();
            Err(refuse("brackets cannot hold a key", "write a dot and the key, in double quotes if it is unusual")
                .with_fix(span, member))
        }
        _ if is_word(text, "]") => {
            Err(refuse("these brackets are empty", "write `[0]` for the first item, or `[*]` for all")
                .with_fix(span, utf16("[*]")))
        }
        _ => Err(refuse("expected an index or `*`, and then `]`", "write `[0]` for the first item, or `[*]` for all")),
    }
}

/// A key as a path spells it.
pub fn spell_name_in_path(name: &[u16]) -> Text {
    if name.contains(&DOT) || is_word(name, HEADERS) { quoted(name, b'"') } else { spell_name(name) }
}

/// A field as `where` spells it, with `[*]` for each item that a quantifier goes through.
pub fn spell_path(field: &Field) -> Text {
    let mut text = utf16(if field.source == Source::Headers { HEADERS } else { "" });
    let push_key = |text: &mut Text, key: &[u16]| {
        push_str(text, if text.is_empty() { "" } else { "." });
        text.extend_from_slice(&spell_name_in_path(key));
    };
    for segment in &field.path {
        match segment {
            Segment::Member(key) | Segment::Sent(key) => push_key(&mut text, key),
            Segment::Dotted(path) => path.split(|&unit| unit == DOT).for_each(|key| push_key(&mut text, key)),
            Segment::Index(index) => push_str(&mut text, &format!("[{index}]")),
            Segment::Item(_) => push_str(&mut text, "[*]"),
            Segment::Scalars | Segment::Brackets => {}
        }
    }
    text
}
