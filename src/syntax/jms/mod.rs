//! The JMS selector language, and `where`, which adds to it: from text to the IR. `docs/jms.md` and `docs/where.md`
//! give their rules.

mod cursor;
mod edits;
mod fixes;
mod keywords;
mod lexer;
mod lint;
mod literal;
mod mistakes;
mod parser;
mod path;
mod prefixes;
mod quotes;
mod strays;
mod term;

pub use literal::quoted;
pub use path::{spell_name_in_path, spell_path};

use super::{Quotes, Reader, Syntax};
use crate::collections::TextMap;
use crate::definition::{Coercion, Leaf, Options};
use crate::diagnostic::{Diagnostic, Result, Span, Warnings};
use crate::input::{Field, Input, Inputs};
use crate::ir::{Clause, Kind};
use crate::pattern::{ONE, Pattern, RUN};
use crate::text::{Text, code_points, from_code_points, is_blank, push_str};
use crate::trial::Trial;
use cursor::Cursor;
use lexer::Token;
use prefixes::Prefixes;

/// Its row in the table.
pub static SYNTAX: Syntax = Syntax {
    kind: "jms",
    takes_coerce: true,
    takes_scope: false,
    takes_topic: false,
    parse: |reader, span, options| parse(reader, span, options, false),
    label: |leaf| if is_empty(leaf) { "TRUE" } else { "" },
    quotes: Quotes::Sql,
    wildcard_help: "`=` and IN know no wildcards: for a pattern write `LIKE 'abc%'`",
    why_never: None,
    why_absent_passes: None,
};

/// The row of `where`.
pub static NESTED_SYNTAX: Syntax = Syntax {
    kind: "where",
    parse: |reader, span, options| parse(reader, span, options, true),
    label: |leaf| if is_empty(leaf) { "TRUE" } else { "WHERE " },
    quotes: Quotes::Path,
    ..SYNTAX
};

/// In a join, empty brackets would not read as what they mean.
fn is_empty(leaf: &Leaf) -> bool {
    code_points(&leaf.source).all(|point| char::from_u32(point).is_some_and(is_blank))
}

/// How to read one selector text.
struct Settings<'a> {
    /// Whether it is `where`.
    is_nested: bool,
    coerce: &'a TextMap<Coercion>,
    /// The levels that the joins around this text have used.
    depth: u32,
    /// The most levels allowed in all.
    max_depth: u32,
}

impl Settings<'_> {
    fn input(&self, name: Text) -> Input {
        let cast = self.coerce.get(&name).copied().map(Coercion::cast);
        Field::header(name).cast(cast)
    }
}

fn parse(reader: &mut Reader, span: Span, options: &Options, is_nested: bool) -> Result<Clause> {
    let settings = Settings { is_nested, coerce: &options.coerce, depth: reader.depth, max_depth: reader.max_depth() };
    let clause = read_or_advise(reader.source, span, reader.aids.literals, &settings, &mut reader.inputs)?;
    if reader.aids.lint {
        lint(reader.source, span, is_nested, &mut reader.warnings);
    }
    Ok(clause)
}

/// Parses one span of `source`, adding what it reads to `inputs`.
fn read_or_advise(
    source: &[u16],
    span: Span,
    values: &[u32],
    options: &Settings,
    inputs: &mut Inputs,
) -> Result<Clause> {
    read(source, span, values, options, inputs).map_err(|error| {
        // After an error nobody reads `inputs`, so the trials may add to it.
        let first_error =
            &mut |text: &[u16]| Some(read(text, Span::new(0, text.len()), &[], options, inputs).err()?.span);
        let mut trial = Trial { source, span, first_error };
        let error = trial.vet(error);
        if error.fix.is_some() || error.code != "syntax" {
            return error;
        }
        let (_, tokens) = tokenize(source, span, options.is_nested);
        keywords::misspelt(&error, &tokens, options.is_nested, &mut trial).unwrap_or(error)
    })
}

fn tokenize(source: &[u16], span: Span, is_nested: bool) -> (Prefixes, Vec<Token>) {
    let prefixes = Prefixes::read(source, span);
    let tokens = lexer::tokenize(source, prefixes.rest, prefixes.hyphenated);
    (prefixes, if is_nested { path::join_paths(source, &tokens) } else { tokens })
}

/// As [`read_or_advise`], but an error's fix has not been tried. `values` is where a template put its values.
fn read(source: &[u16], span: Span, values: &[u32], options: &Settings, inputs: &mut Inputs) -> Result<Clause> {
    let (prefixes, tokens) = tokenize(source, span, options.is_nested);
    if options.is_nested && prefixes.rest != span {
        let (span, help) =
            (Span { end: prefixes.rest.start, ..span }, "remove it, and put a key with a hyphen in double quotes");
        return Err(Diagnostic::syntax(span, "ActiveMQ's prefixes are not part of `where`", help));
    }
    check_template(source, &tokens, values)?;
    if tokens.is_empty() {
        return Ok(Clause { kind: Kind::Constant(true), span });
    }
    parser::Parser::new(
        Cursor::new(source, &tokens).in_dialect(options.is_nested),
        options,
        prefixes.converting,
        inputs,
    )
    .selector()
}

/// Adds warnings about a span that [`parse`] has accepted.
fn lint(source: &[u16], span: Span, is_nested: bool, warnings: &mut Warnings) {
    let (prefixes, tokens) = tokenize(source, span, is_nested);
    if prefixes.rest != span {
        let help = "only ActiveMQ and Artemis know these prefixes";
        warnings.add("not-portable", Span { end: prefixes.rest.start, ..span }, "other JMS brokers refuse this", help);
    }
    lint::lint(Cursor::new(source, &tokens).in_dialect(is_nested), prefixes.converting, warnings);
}

/// A value inside the template's own quotes would be read as selector text, since its quotes would end those.
fn check_template(source: &[u16], tokens: &[Token], values: &[u32]) -> Result<()> {
    for &start in values {
        let token = tokens.get(tokens.partition_point(|token| token.span.end <= start));
        if let Some(token) =
            token.filter(|token| token.span.start < start && !is_in_brackets(source, token.span, start))
        {
            return Err(Diagnostic::syntax(
                token.span,
                "a template value cannot stand inside quotes",
                "drop the quotes, and build the whole string in the value: name LIKE ${prefix + '%'}",
            ));
        }
    }
    Ok(())
}

/// Whether a value starts a token of its own within a path, as an index does.
fn is_in_brackets(source: &[u16], path: Span, start: u32) -> bool {
    lexer::tokenize(source, path, false).iter().any(|token| token.span.start == start)
}

/// A header's name as a selector must spell it.
pub fn spell_name(name: &[u16]) -> Text {
    if is_bare_name(name) { name.to_vec() } else { quoted(name, b'"') }
}

/// A pattern as it stands after LIKE, with an ESCAPE if it needs one.
pub fn spell_like(pattern: &Pattern) -> Text {
    let is_special = |piece: u32| char::from_u32(piece).is_some_and(|c| "%_".contains(c));
    let escapes = pattern.0.iter().copied().any(is_special);
    let mut points = Vec::new();
    for &piece in &pattern.0 {
        points.extend((escapes && (is_special(piece) || piece == u32::from('!'))).then_some(u32::from('!')));
        points.push(match piece {
            RUN => '%'.into(),
            ONE => '_'.into(),
            _ => piece,
        });
    }
    let mut text = quoted(&from_code_points(&points), b'\'');
    push_str(&mut text, if escapes { " ESCAPE '!'" } else { "" });
    text
}

/// Whether `name` can stand in a selector without quotes.
fn is_bare_name(name: &[u16]) -> bool {
    let whole = Span::new(0, name.len());
    lexer::tokenize(name, whole, false) == [Token { lexeme: lexer::Lexeme::Name, span: whole }]
}
