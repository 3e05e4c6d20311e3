//! LIKE, and AWS's wildcards and affixes.

use super::dialect::sqlite_without_nul;
use super::operand::{Operand, Typed};
use super::spelling::{all, truth};
use super::{Dialect, Writer};
use crate::diagnostic::Result;
use crate::input::Cast;
use crate::pattern::{ONE, Pattern, RUN, cased};
use crate::text::from_code_points;
use crate::translate::too_large;

/// The databases fail on far longer patterns, and only once a row reaches them.
const MOST_PIECES: usize = 2000;

#[derive(PartialEq)]
enum Piece {
    Plain(char),
    /// A letter in lower case, or in upper.
    Either([String; 2]),
    One,
    Run,
}

fn plain_text(pieces: &[Piece]) -> Option<String> {
    pieces.iter().map(|piece| if let Piece::Plain(c) = piece { Some(*c) } else { None }).collect()
}

impl Writer<'_> {
    /// True just when the operand is a string that fits.
    pub fn like(&mut self, operand: &Operand, Pattern(pattern): &Pattern) -> Result<String> {
        if pattern.len() > MOST_PIECES {
            return Err(too_large(self.span));
        }
        let letters = || pattern.iter().copied().filter_map(cased::letter);
        let folds_ascii = letters().next().is_some() && letters().all(|letter| letter.is_ascii());
        let mut pieces = pattern.iter().map(|&piece| self.piece(piece, folds_ascii)).collect::<Result<Vec<_>>>()?;
        pieces.dedup_by(|a, b| *a == Piece::Run && *b == Piece::Run);
        let seen: String = pattern.iter().copied().filter_map(char::from_u32).collect();
        let Some(Typed { is, mut value }) = self.recased(operand, &seen, pattern.contains(&ONE))? else {
            return Ok(truth(false));
        };
        if folds_ascii {
            value = self.in_ascii_case(&value, Cast::Lower);
        }
        let fits = match self.dialect {
            _ if pieces == [Piece::Run] => truth(true),
            Dialect::Postgres => self.fits_in_postgres(&value, &pieces),
            Dialect::Sqlite => {
                self.fits_without_glob(&value, &pieces).map_or_else(|| self.glob(&value, &pieces), Ok)?
            }
        };
        Ok(all([is, fits]))
    }

    fn piece(&self, piece: u32, folds_ascii: bool) -> Result<Piece> {
        Ok(match (piece, cased::letter(piece)) {
            (ONE, _) => Piece::One,
            (RUN, _) => Piece::Run,
            (_, Some(letter)) if folds_ascii => Piece::Plain(letter.to_ascii_lowercase()),
            (_, Some(letter)) => Piece::Either(cased::forms(letter).map(|form| String::from_utf16_lossy(&form))),
            _ => Piece::Plain(self.storable(&from_code_points(&[piece]))?.chars().next().expect("it is one character")),
        })
    }

    fn fits_in_postgres(&mut self, text: &str, pieces: &[Piece]) -> String {
        let needs_regex = pieces.iter().any(|piece| matches!(piece, Piece::Either(_)));
        let spell = |piece: &Piece| match piece {
            Piece::Plain(c) if c.is_ascii_punctuation() && (needs_regex || "%_\\".contains(*c)) => format!("\\{c}"),
            Piece::Plain(c) => c.to_string(),
            Piece::Either([lower, upper]) => format!("(?:{lower}|{upper})"),
            Piece::One => if needs_regex { "." } else { "_" }.into(),
            Piece::Run => if needs_regex { ".*" } else { "%" }.into(),
        };
        let pattern: String = pieces.iter().map(spell).collect();
        if needs_regex {
            format!("{text} ~ {}", self.bind_text(format!("^{pattern}$")))
        } else {
            format!("{text} LIKE {}", self.bind_text(pattern))
        }
    }

    /// These are quicker, and Cloudflare allows a GLOB only 50 bytes.
    fn fits_without_glob(&mut self, text: &str, pieces: &[Piece]) -> Option<String> {
        Some(match pieces {
            [Piece::Run, part @ .., Piece::Run] => format!("instr({text}, {}) > 0", self.bind_text(plain_text(part)?)),
            [start @ .., Piece::Run] => format!("instr({text}, {}) = 1", self.bind_text(plain_text(start)?)),
            [Piece::Run, end @ ..] => {
                let end = plain_text(end)?;
                format!("substr(CAST({text} AS BLOB), -{}) = CAST({} AS BLOB)", end.len(), self.bind_text(end))
            }
            _ => format!("{text} = {}", self.bind_text(plain_text(pieces)?)),
        })
    }

    fn glob(&mut self, text: &str, pieces: &[Piece]) -> Result<String> {
        let spell = |piece: &Piece| match piece {
            Piece::Plain('\u{fffd}'..='\u{ffff}') => {
                Err(self.refuse("SQLite's patterns take U+FFFD to U+FFFF for one character"))
            }
            Piece::Plain(c @ ('*' | '?' | '[')) => Ok(format!("[{c}]")),
            Piece::Plain(c) => Ok(c.to_string()),
            Piece::Either(forms) if forms.iter().any(|form| form.chars().count() > 1) => {
                Err(self.refuse("SQLite's patterns cannot take a letter whose other case is several letters"))
            }
            Piece::Either([lower, upper]) => Ok(format!("[{lower}{upper}]")),
            Piece::One => Ok("?".into()),
            Piece::Run => Ok("*".into()),
        };
        let pattern = pieces.iter().map(spell).collect::<Result<String>>()?;
        let unused = ('\u{1}'..).find(|&c| !pattern.contains(c)).expect("a pattern is short");
        Ok(format!("{} GLOB {}", sqlite_without_nul(text, unused), self.bind_text(pattern)))
    }
}
