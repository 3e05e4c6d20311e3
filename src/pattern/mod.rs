//! Wildcard patterns over code points, as LIKE has them.
//!
//! Matching never backtracks. The runs (`%`) cut a pattern into segments; the first is held to the start of
//! the text, the last to its end, and each one between takes its leftmost place after the one before, which
//! leaves the most room for the rest. `steps` turns a pattern into those moves and `search` finds a segment.

pub mod cased;
mod search;
pub mod steps;

use crate::text::{Text, code_points, from_code_points, is_surrogate, lower_case};

/// In a pattern: any one code point.
pub const ONE: u32 = 0x11_0000;
/// In a pattern: any run of code points.
pub const RUN: u32 = 0x11_0001;

/// Code points, [`ONE`], [`RUN`] and [`cased`] letters, matched against a whole string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern(pub Vec<u32>);

impl Pattern {
    /// Reads a LIKE pattern. An escape that stands before anything but `%`, `_` or itself is not one.
    pub fn like(text: &[u16], escape: Option<u32>) -> Self {
        let meaning = |point| match char::from_u32(point) {
            Some('%') => RUN,
            Some('_') => ONE,
            _ => point,
        };
        let escapable = |&next: &u32| Some(next) == escape || meaning(next) != next;
        let mut points = code_points(text).peekable();
        let mut pieces = Vec::new();
        while let Some(point) = points.next() {
            let escaped = if Some(point) == escape { points.next_if(escapable) } else { None };
            pieces.push(escaped.unwrap_or(meaning(point)));
        }
        Self(pieces)
    }

    /// Reads an SNS wildcard, in which `*` is a run and a backslash escapes `*` or itself. Gives what is wrong if it is not one.
    pub fn wildcard(text: &[u16]) -> Result<Self, &'static str> {
        let mut points = code_points(text);
        let mut pieces = Vec::new();
        while let Some(point) = points.next() {
            pieces.push(match char::from_u32(point) {
                Some('*') if pieces.last() == Some(&RUN) => return Err("has two stars in a row"),
                Some('*') => RUN,
                Some('\\') => {
                    let escaped = points.next().filter(|&next| next == u32::from('*') || next == point);
                    escaped.ok_or("has a backslash that is not before a star or a backslash")?
                }
                _ => point,
            });
        }
        Ok(Self(pieces))
    }

    /// Matches the strings that start with `prefix`, and end with `suffix` after it.
    pub fn around(prefix: &[u16], suffix: &[u16]) -> Self {
        let mut pieces = Vec::new();
        code_points(prefix).for_each(|point| pieces.push(point));
        pieces.push(RUN);
        code_points(suffix).for_each(|point| pieces.push(point));
        Self(pieces)
    }

    /// Matches just this text.
    pub fn literal(text: &[u16]) -> Self {
        Self(code_points(text).collect())
    }

    /// The same, with each letter standing for its own lower-case and upper-case forms. It must have at most one run.
    pub fn in_either_case(self) -> Self {
        Self(self.0.into_iter().map(cased::either).collect())
    }

    /// The same, with the text between its wildcards in lower case.
    pub fn in_lower_case(self) -> Self {
        let mut pieces = Vec::with_capacity(self.0.len());
        for run in self.0.split_inclusive(|&piece| piece >= ONE) {
            let (text, wildcard) = run.split_at(run.len() - usize::from(run.last() >= Some(&ONE)));
            code_points(&lower_case(&from_code_points(text))).for_each(|point| pieces.push(point));
            pieces.extend_from_slice(wildcard);
        }
        Self(pieces)
    }

    /// The text that every match starts with, but for the case of ASCII letters.
    pub fn prefix(&self) -> Text {
        from_code_points(&self.0.iter().copied().map_while(cased::as_plain).collect::<Vec<_>>())
    }

    /// Likewise the text that every match ends with.
    pub fn suffix(&self) -> Text {
        let mut points: Vec<u32> = self.0.iter().rev().copied().map_while(cased::as_plain).collect();
        points.reverse();
        from_code_points(&points)
    }

    /// Likewise the texts that every match holds, other than at its ends.
    pub fn inner_texts(&self) -> Vec<Text> {
        let mut runs = self.0.split(|&piece| cased::as_plain(piece).is_none());
        runs.next();
        // Past its reach a pattern has only runs, so otherwise its last text is a suffix.
        if self.reach().is_none() {
            runs.next_back();
        }
        let text_of =
            |run: &[u32]| from_code_points(&run.iter().copied().filter_map(cased::as_plain).collect::<Vec<_>>());
        runs.filter(|run| !run.is_empty()).map(text_of).collect()
    }

    /// How many leading units of a string decide the match, unless all of them may.
    pub fn reach(&self) -> Option<usize> {
        let mut segments = self.0.split(|&piece| piece == RUN);
        let head = segments.next()?;
        let most_units =
            |piece| if cased::letter(piece).is_some() { cased::LONGEST } else { 1 + usize::from(piece > 0xffff) };
        let units: usize = head.iter().copied().map(most_units).sum();
        // One unit more shows whether the string, or a surrogate pair, goes on.
        let looks_on = head.len() == self.0.len() || head.last().is_some_and(|&piece| is_surrogate(piece));
        segments.all(<[u32]>::is_empty).then_some(units + usize::from(looks_on))
    }
}
