//! What to say where a filter leaves the grammar.

use super::cursor::Cursor;
use crate::diagnostic::{Diagnostic, Fix, Span};
use crate::text::{excerpt, is_word, is_word_in_any_case, utf16};
use crate::typos::meant;

const QUOTE: u16 = b'"' as u16;

const FORMS: &str = "write `attributes.name = \"value\"`, `attributes:name` or `hasPrefix(attributes.name, \"start\")`";

impl Cursor<'_> {
    fn expected(&mut self, what: &str, help: &str) -> Box<Diagnostic> {
        let span = self.next_token();
        let found = if span.start == span.end { "the end".into() } else { format!("`{}`", excerpt(self.text(span))) };
        Diagnostic::syntax(span, &format!("expected {what}, and found {found}"), help)
    }

    /// If one of these signs is next: an error that replaces it.
    fn replaced_sign(&mut self, what: &str, signs: &[(&str, &str)]) -> Option<Box<Diagnostic>> {
        let start = self.next_token().start as usize;
        let &(wrong, right) = signs.iter().find(|(wrong, _)| self.eat_sign(wrong))?;
        let (span, message) = (Span::new(start, self.at), format!("expected {what}, and found `{wrong}`"));
        Some(Diagnostic::syntax(span, &message, &format!("write `{}`", right.trim())).with_fix(span, utf16(right)))
    }

    fn replaced_word(&mut self, what: &str, right: &str) -> Box<Diagnostic> {
        let span = self.next_word();
        self.expected(what, &format!("write `{right}`")).with_fix(span, utf16(right))
    }

    pub fn no_test(&mut self) -> Box<Diagnostic> {
        let (what, span) = ("a test", self.next_word());
        let word = self.text(span);
        if let Some(right) =
            meant(word, &["attributes", "hasPrefix"]).or(is_word_in_any_case(word, "not").then_some("NOT"))
        {
            return self.replaced_word(what, right);
        } else if let Some(error) = self.replaced_sign(what, &[("!", "NOT ")]) {
            return error;
        }
        let is_data = ["data", "message", "body"].iter().any(|name| is_word(word, name));
        let help = if is_data { "a filter reads only attributes, and never the data" } else { FORMS };
        let is_name = !is_data && matches!(Cursor { at: span.end as usize, ..*self }.peek(), Some('=' | '!'));
        let fix = (is_name && !word.is_empty())
            .then(|| Fix { span: Span { end: span.start, ..span }, text: utf16("attributes.") });
        self.expected(what, help).fixed_by(fix)
    }

    pub fn no_sign(&mut self, sign: &str) -> Box<Diagnostic> {
        self.expected(sign, FORMS)
    }

    pub fn no_key(&mut self) -> Box<Diagnostic> {
        self.expected("a key", "put it in double quotes if it is more than ASCII letters, digits, `_` and `-`")
    }

    pub fn no_comparison(&mut self) -> Box<Diagnostic> {
        let what = "`=` or `!=`";
        self.replaced_sign(what, &[("<>", "!="), ("===", "="), ("==", "="), ("!==", "!=")]).unwrap_or_else(|| {
            let help = match self.peek() {
                Some('<' | '>') => "a filter has no numbers and no order: send an attribute that names the range",
                Some(c) if c == '.' || c == '/' || !c.is_ascii() => "put a key with such a character in double quotes",
                None | Some(')') => "to test that it is there, write `attributes:name`",
                _ => FORMS,
            };
            self.expected(what, help)
        })
    }

    pub fn no_string(&mut self) -> Box<Diagnostic> {
        let (word, opening) = (self.next_word(), self.peek());
        let rest = self.source.split_at(self.at).1;
        let is_quote = |c: Option<char>| matches!(c, Some('\'' | '‘' | '’' | '“' | '”'));
        let (span, inside) = match rest.iter().skip(1).position(|&unit| is_quote(char::from_u32(unit.into()))) {
            Some(length) if is_quote(opening) => {
                (Span::new(self.at, self.at + length + 2), Span::new(self.at + 1, self.at + 1 + length))
            }
            _ => (word, word),
        };
        let inside = self.text(inside);
        let (help, can_fix) = match opening {
            _ if is_word(self.text(word), "attributes") => ("a key can be compared only with a string", false),
            Some('(') => ("write a whole test on each side of OR", false),
            _ => ("every value is a string, in plain double quotes", span.start < span.end),
        };
        let is_plain = !inside.iter().any(|&unit| unit == QUOTE || unit == 0x5c)
            && self.source.get(span.end as usize) != Some(&0x2e);
        let fix = (can_fix && is_plain).then(|| Fix { span, text: [&[QUOTE], inside, &[QUOTE]].concat() });
        self.expected("a string", help).fixed_by(fix)
    }

    /// After a whole test.
    pub fn no_operator(&mut self, is_in_brackets: bool) -> Box<Diagnostic> {
        let (what, span) = (if is_in_brackets { "AND, OR or `)`" } else { "AND, OR or the end" }, self.next_word());
        if let Some(right) =
            ["AND", "OR"].into_iter().find(|right| is_word_in_any_case(self.text(span), &right.to_lowercase()))
        {
            return self.replaced_word(what, right);
        }
        self.replaced_sign(what, &[("&&", " AND "), ("||", " OR ")]).unwrap_or_else(|| {
            let help = match self.peek() {
                None | Some(')') => "brackets must pair up",
                Some('=' | '!') => "to compare a key, write `attributes.name`, with a dot",
                Some(c) if c == '.' || c == '/' || !c.is_ascii() => "put a key with such a character in double quotes",
                _ => "put AND or OR between two tests",
            };
            self.expected(what, help)
        })
    }
}
