//! Google Pub/Sub subscription filters, from text to the IR. `docs/pubsub.md` gives the rules.

mod cursor;
mod mistakes;

use super::{Quotes, Reader, Syntax};
use crate::definition::Options;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::input::{Field, InputId};
use crate::ir::{Clause, Kind, Test};
use crate::limits::check_depth;
use crate::pattern::Pattern;
use crate::text::{Text, utf8_length};
use cursor::Cursor;

const MOST_BYTES: usize = 256;

const WILDCARD_HELP: &str = "a filter knows no wildcards: for a start write `hasPrefix(attributes.name, \"abc\")`";

/// Its row in the table.
pub static SYNTAX: Syntax = Syntax {
    kind: "pubsub",
    takes_coerce: false,
    takes_scope: false,
    takes_topic: false,
    parse,
    label: |_| "PUBSUB ",
    quotes: Quotes::Json,
    wildcard_help: WILDCARD_HELP,
    why_never: None,
    why_absent_passes: Some("an absent attribute passes `!=`"),
};

struct Parser<'r, 'a> {
    reader: &'r mut Reader<'a>,
    cursor: Cursor<'a>,
}

fn parse(reader: &mut Reader, span: Span, _: &Options) -> Result<Clause> {
    let bytes = utf8_length(span.of(reader.source));
    if bytes > MOST_BYTES {
        let message = format!("the filter has {bytes} bytes, and Pub/Sub allows {MOST_BYTES}");
        reader.warnings.add("over-quota", span, &message, "shorten the names, or send one attribute that says it all");
    }
    let (cursor, depth) =
        (Cursor { source: reader.source.split_at(span.end as usize).0, at: span.start as usize }, reader.depth);
    let mut parser = Parser { reader, cursor };
    if parser.cursor.peek().is_none() {
        return Ok(Clause::all(Vec::new(), span));
    }
    let filter = parser.filter(depth)?;
    if parser.cursor.peek().is_some() { Err(parser.cursor.no_operator(false)) } else { Ok(filter) }
}

impl Parser<'_, '_> {
    /// Terms with only AND between them, or only OR.
    fn filter(&mut self, depth: u32) -> Result<Clause> {
        let start = self.cursor.next_token();
        let (mut terms, mut end) = (vec![self.term(depth)?], self.cursor.at);
        let mut is_and = None;
        loop {
            let operator = self.cursor.next_word();
            let this_is_and = self.cursor.eat_word("AND");
            if !this_is_and && !self.cursor.eat_word("OR") {
                break;
            } else if *is_and.get_or_insert(this_is_and) != this_is_and {
                let help = "put brackets around the tests that belong together";
                return Err(Diagnostic::syntax(operator, "AND and OR cannot meet without brackets", help));
            }
            terms.push(self.term(depth)?);
            end = self.cursor.at;
        }
        let span = Span { end: end as u32, ..start };
        Ok(match is_and {
            None => terms.pop().expect("there is one"),
            Some(true) => Clause::all(terms, span),
            Some(false) => Clause::any(terms, span),
        })
    }

    fn term(&mut self, depth: u32) -> Result<Clause> {
        let start = self.cursor.next_token();
        let is_not = self.cursor.eat_sign("-") || self.cursor.eat_word("NOT");
        if !is_not && !self.cursor.eat_sign("(") {
            return self.test(start);
        }
        check_depth(depth, start, self.reader.limits)?;
        if is_not {
            return Ok(self.term(depth + 1)?.negated(self.since(start)));
        }
        let inner = self.filter(depth + 1)?;
        if self.cursor.eat_sign(")") { Ok(inner) } else { Err(self.cursor.no_operator(true)) }
    }

    fn since(&self, start: Span) -> Span {
        Span { end: self.cursor.at as u32, ..start }
    }

    /// Each is a quantifier over the one value, which makes it FALSE where JMS would say UNKNOWN.
    #[inline(never)]
    fn test(&mut self, start: Span) -> Result<Clause> {
        let (input, test, is_negated) = if self.cursor.eat_word("hasPrefix") {
            let (input, prefix) = self.arguments()?;
            (input, (!prefix.is_empty()).then(|| Test::Like(Pattern::around(&prefix, &[]))), false)
        } else if !self.cursor.eat_word("attributes") {
            return Err(self.cursor.no_test());
        } else if self.cursor.eat_sign(":") {
            (self.key()?, None, false)
        } else {
            self.expect(".", "`.` or `:`")?;
            let (input, is_negated) = (self.key()?, self.comparison()?);
            (input, Some(Test::InTexts(vec![self.value()?])), is_negated)
        };
        let span = self.since(start);
        let holds =
            Clause { kind: test.map_or(Kind::Constant(true), |test| Kind::Test(input, test)), span }.for_some(input);
        Ok(if is_negated { holds.negated(span) } else { holds })
    }

    fn expect(&mut self, sign: &str, shown: &str) -> Result<()> {
        if self.cursor.eat_sign(sign) { Ok(()) } else { Err(self.cursor.no_sign(shown)) }
    }

    fn arguments(&mut self) -> Result<(InputId, Text)> {
        self.expect("(", "`(`")?;
        if !self.cursor.eat_word("attributes") {
            return Err(self.cursor.no_sign("`attributes`"));
        }
        self.expect(".", "`.`")?;
        let input = self.key()?;
        self.expect(",", "`,`")?;
        let prefix = self.value()?;
        self.expect(")", "`)`").map(|()| (input, prefix))
    }

    /// Gives whether it is `!=`.
    fn comparison(&mut self) -> Result<bool> {
        let start = self.cursor.at;
        let is_negated = self.cursor.eat_sign("!=");
        if (is_negated || self.cursor.eat_sign("=")) && self.cursor.source.get(self.cursor.at) != Some(&b'='.into()) {
            return Ok(is_negated);
        }
        self.cursor.at = start;
        Err(self.cursor.no_comparison())
    }

    fn key(&mut self) -> Result<InputId> {
        let word = self.cursor.next_word();
        let name = if self.cursor.peek() == Some('"') {
            self.cursor.string()?
        } else if word.start < word.end {
            self.cursor.at = word.end as usize;
            self.cursor.text(word).to_vec()
        } else {
            return Err(self.cursor.no_key());
        };
        Ok(self.reader.inputs.intern(Field::sent(name).cast(None)))
    }

    fn value(&mut self) -> Result<Text> {
        let start = self.cursor.next_token();
        if self.cursor.peek() != Some('"') {
            return Err(self.cursor.no_string());
        }
        let text = self.cursor.string()?;
        if text.contains(&b'*'.into()) {
            let span = self.since(start);
            self.reader.warnings.add("literal-wildcard", span, "`*` is an ordinary character here", WILDCARD_HELP);
        }
        Ok(text)
    }
}
