//! The words, strings and signs of a filter.

use crate::diagnostic::{Diagnostic, Result, Span};
use crate::text::{Text, from_code_points, is_blank, is_word};

pub struct Cursor<'a> {
    /// It ends where the filter does.
    pub source: &'a [u16],
    pub at: usize,
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

impl<'a> Cursor<'a> {
    fn here(&self) -> Option<char> {
        self.source.get(self.at).map(|&unit| char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    /// Skips white space, and gives the character after it.
    pub fn peek(&mut self) -> Option<char> {
        while self.here().is_some_and(is_blank) {
            self.at += 1;
        }
        self.here()
    }

    /// The next word, which may be empty.
    pub fn next_word(&mut self) -> Span {
        self.peek();
        let rest = self.source.split_at(self.at).1;
        let length = rest.iter().take_while(|&&unit| char::from_u32(unit.into()).is_some_and(is_in_word)).count();
        Span::new(self.at, self.at + length)
    }

    /// The next word or character, for an error to point at.
    pub fn next_token(&mut self) -> Span {
        let word = self.next_word();
        Span { end: word.end.max(self.source.len().min(self.at + 1) as u32), ..word }
    }

    pub fn text(&self, span: Span) -> &'a [u16] {
        span.of(self.source)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let span = self.next_word();
        let is_next = is_word(self.text(span), word);
        self.at = if is_next { span.end as usize } else { self.at };
        is_next
    }

    pub fn eat_sign(&mut self, sign: &str) -> bool {
        self.peek();
        let is_next = is_word(self.text(Span::new(self.at, self.at + sign.len())), sign);
        self.at += if is_next { sign.len() } else { 0 };
        is_next
    }

    /// Reads the string whose opening quote is next.
    pub fn string(&mut self) -> Result<Text> {
        let (start, mut text) = (self.at, Text::new());
        self.at += 1;
        while let Some(&unit) = self.source.get(self.at) {
            self.at += 1;
            match unit {
                0x22 => return Ok(text),
                0x5c => text.extend(from_code_points(&[self.escape()?])),
                _ => text.push(unit),
            }
        }
        Err(Diagnostic::syntax(Span::new(start, self.at), "this string is never closed", "end it with `\"`"))
    }

    /// After a backslash.
    fn escape(&mut self) -> Result<u32> {
        let (start, letter) = (self.at - 1, self.here());
        self.at += usize::from(letter.is_some_and(|letter| !letter.is_ascii_digit()));
        let point = match letter {
            Some(same @ ('\\' | '"')) => Some(same),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('x') => self.digits(2, 16),
            Some('u') => self.digits(4, 16),
            Some('U') => self.digits(8, 16),
            Some('0'..='9') => self.digits(3, 8),
            _ => None,
        };
        let help = r#"the escapes are \\ \" \n \r \t \xHH \ooo \uHHHH and \UHHHHHHHH, each for a whole character"#;
        point.map(u32::from).ok_or_else(|| Diagnostic::syntax(Span::new(start, self.at), "this is no escape", help))
    }

    fn digits(&mut self, count: usize, radix: u32) -> Option<char> {
        let mut point = 0;
        for _ in 0..count {
            point = point * radix + self.here()?.to_digit(radix)?;
            self.at += 1;
        }
        char::from_u32(point)
    }
}
