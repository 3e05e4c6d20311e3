//! Letter case. The databases can be trusted only with ASCII, so the other letters that a test can see are replaced one
//! by one.

use super::dialect::postgres_literal;
use super::operand::{Operand, Typed};
use super::{DEEPEST, Writer};
use crate::diagnostic::Result;
use crate::input::Cast;
use crate::translate::too_large;
use std::cell::OnceCell;
use std::collections::BTreeSet;

/// No letter after this has another case.
const LAST_CASED: char = '\u{1ffff}';

/// For each case, the letters beyond ASCII that it changes, and what they become.
#[derive(Default)]
pub struct Tables {
    lower: OnceCell<Vec<(char, String)>>,
    upper: OnceCell<Vec<(char, String)>>,
}

impl Tables {
    fn of(&self, case: Cast) -> &[(char, String)] {
        let is_upper = case == Cast::Upper;
        let change = |letter: char| {
            let changed: String =
                if is_upper { letter.to_uppercase().collect() } else { letter.to_lowercase().collect() };
            (!changed.chars().eq([letter])).then_some((letter, changed))
        };
        if is_upper { &self.upper } else { &self.lower }
            .get_or_init(|| ('\u{80}'..=LAST_CASED).filter_map(change).collect())
    }
}

impl Writer<'_> {
    pub fn in_ascii_case(&self, text: &str, case: Cast) -> String {
        let function = if case == Cast::Upper { "upper" } else { "lower" };
        format!("{function}({text}{})", self.dialect.pick(" COLLATE \"C\"", ""))
    }

    /// An operand's string in its case, as far as a test can tell that knows only the characters `seen`, and perhaps
    /// counts the others.
    pub fn recased(&self, operand: &Operand, seen: &str, counts: bool) -> Result<Option<Typed>> {
        let (Some(Typed { is, value }), Some(case)) = (operand.text.clone(), operand.case) else {
            return Ok(operand.text.clone());
        };
        if case == Cast::Lower && seen.contains(['σ', 'ς']) {
            return Err(self.refuse("a database cannot put `Σ` in lower case, which depends on its place in a word"));
        }
        let seen: BTreeSet<char> = seen.chars().collect();
        let matters = |(letter, changed): &&(char, String)| {
            seen.contains(letter) || changed.chars().any(|c| seen.contains(&c)) || counts && changed.chars().count() > 1
        };
        let changes: Vec<_> = self.recasings.of(case).iter().filter(matters).collect();
        if changes.len() > DEEPEST {
            return Err(too_large(self.span));
        }
        // Only letters and marks come here, and SQLite needs no escape for those.
        let replace = |text, (letter, changed): &(char, String)| {
            format!("replace({text}, {}, {})", postgres_literal(&letter.to_string()), postgres_literal(changed))
        };
        Ok(Some(Typed { is, value: changes.into_iter().fold(self.in_ascii_case(&value, case), replace) }))
    }
}
