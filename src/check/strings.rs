//! One string for each class: for each way of matching the patterns, in each gap between the ordered constants,
//! a string that is no constant.
//!
//! It walks the product of the patterns' automata and a trie of the constants, breadth first, so each string is
//! as short as it can be. Only the code points that some part is waiting for are tried, and one that none is.

use super::budget::{Budget, Outcome, Spent};
use super::cuts::Cuts;
use super::pieces::{self, END, OPTIONAL, has_empty_word, separator_in, separator_of};
use crate::pattern::{ONE, RUN};
use crate::text::{Text, code_points, from_code_points, is_surrogate, split_first, utf16};
use std::collections::{BTreeSet, HashSet, VecDeque};

/// Appends the strings, the plainest first. On failure those found so far are good, but some class may have none.
pub fn between(cuts: &Cuts, budget: &mut Budget, found: &mut Vec<Text>) -> Outcome {
    let fresh = (0..).map(|number| utf16(&if number == 0 { "other".into() } else { format!("other{number}") }));
    found.extend(fresh.into_iter().find(|text| cuts.texts.binary_search(text).is_err()));
    if cuts.patterns.is_empty() {
        // The string right after a constant is that constant and a NUL; the other is only plainer.
        for text in cuts.ordered.iter().chain([&Text::new()]).filter(|_| !cuts.ordered.is_empty()) {
            found.extend([u16::from(b'a'), 0].map(|unit| [text.as_slice(), &[unit]].concat()));
            found.push(Text::new());
            // Past a run of constants that follow each other directly.
            let mut next = [text.as_slice(), &[0]].concat();
            while cuts.texts.binary_search(&next).is_ok() {
                next.push(0);
                budget.spend(next.len())?;
            }
            found.push(next);
        }
        return Ok(());
    }
    Walk::new(cuts).run(budget, found)?;
    // Patterns go by code point and order by unit, and half a pair can join what follows it. Neither is modelled.
    let has_half = |text: &Text| code_points(text).any(is_surrogate);
    let halves = cuts.patterns.iter().flat_map(|pattern| &pattern.0).any(|&piece| is_surrogate(piece))
        || cuts.texts.iter().any(has_half);
    if halves || cuts.ordered.iter().flatten().any(|&unit| is_surrogate(unit.into())) { Err(Spent) } else { Ok(()) }
}

/// A string that each of the first few patterns matches, for when [`between`] has given up before reaching one.
pub fn shortest_matches(cuts: &Cuts) -> impl Iterator<Item = Text> {
    const MOST_PATTERNS: usize = 16;
    cuts.patterns.iter().take(MOST_PATTERNS).map(|pattern| {
        let example = |&piece: &u32| match piece {
            RUN | OPTIONAL => None,
            _ if piece == ONE || separator_of(piece).is_some() => Some('x'.into()),
            _ => pieces::points(piece).next(),
        };
        from_code_points(&pattern.0.iter().filter_map(example).collect::<Vec<_>>())
    })
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// Where in the joined patterns the string could have got to.
    positions: Vec<u32>,
    /// The string itself, while it is the start of some constant.
    in_trie: Option<Text>,
    /// How many ordered constants it comes after.
    rank: usize,
    /// For topics: whether it has an empty word as it stands, and whether it would with one more letter.
    empty_words: [bool; 2],
}

struct Walk<'a> {
    cuts: &'a Cuts,
    /// All the patterns, each followed by [`END`].
    pieces: Vec<u32>,
    /// For each of those, where its pattern starts.
    starts: Vec<u32>,
    /// That of some topic pattern.
    separator: Option<u16>,
}

impl<'a> Walk<'a> {
    fn new(cuts: &'a Cuts) -> Self {
        let mut pieces = Vec::new();
        for pattern in &cuts.patterns {
            pieces.extend(&pattern.0);
            pieces.push(END);
        }
        pieces.dedup_by(|a, b| *a == RUN && *b == RUN);
        let mut starts = Vec::with_capacity(pieces.len());
        for pattern in pieces.split_inclusive(|&piece| piece == END) {
            starts.extend(std::iter::repeat_n(starts.len() as u32, pattern.len()));
        }
        Self { cuts, pieces, starts, separator: separator_in(&cuts.patterns) }
    }

    fn piece(&self, at: u32) -> u32 {
        self.pieces.get(at as usize).copied().unwrap_or(END)
    }

    fn run(&self, budget: &mut Budget, found: &mut Vec<Text>) -> Outcome {
        let starts = (0..self.pieces.len() as u32).filter(|&at| at == 0 || self.piece(at - 1) == END);
        let mut pending = VecDeque::from([(Text::new(), self.state(&[], starts))]);
        let (mut seen, mut classes) = (HashSet::new(), HashSet::new());
        while let Some((text, state)) = pending.pop_front() {
            let matched: Vec<u32> = state.positions.iter().copied().filter(|&at| self.piece(at) == END).collect();
            // The empty string is a poor example, as is an empty word, so they do not stop a better one from being found.
            let [is_poor, _] = state.empty_words;
            let is_better_known = is_poor && classes.contains(&(matched.clone(), state.rank, false));
            if !self.cuts.is_constant(&text)
                && (text.is_empty() || !is_better_known && classes.insert((matched, state.rank, is_poor)))
            {
                found.push(text.clone());
            }
            for point in self.letters(&text, &state) {
                budget.spend(8 + state.positions.len() + text.len() / 2)?;
                let longer = [text.as_slice(), &from_code_points(&[point])].concat();
                let moves = state.positions.iter().filter_map(|&at| match self.piece(at) {
                    RUN => Some(at),
                    piece if piece <= ONE => (piece == ONE || piece == point).then_some(at + 1),
                    piece => match separator_of(piece) {
                        Some(separator) => (point != u32::from(separator)).then_some(at),
                        None => pieces::points(piece).any(|form| form == point).then_some(at + 1),
                    },
                });
                let next = self.state(&longer, moves);
                if seen.insert(next.clone()) {
                    pending.push_back((longer, next));
                }
            }
        }
        Ok(())
    }

    /// The state of `text`, given the positions that its last code point led to.
    fn state(&self, text: &[u16], reached: impl Iterator<Item = u32>) -> State {
        let mut all = Vec::new();
        reached.for_each(|at| self.add_with_skips(at, &mut all));
        all.sort_unstable();
        all.dedup();
        let mut positions: Vec<u32> = Vec::new();
        for at in all {
            // Whatever an earlier position in this pattern could go on to match, a run can too.
            let start = self.starts.get(at as usize).filter(|_| self.piece(at) == RUN);
            while positions.pop_if(|last| start.is_some_and(|start| *last >= *start)).is_some() {}
            positions.push(at);
        }
        let empty_words = self.separator.map_or([false; 2], |separator| {
            [has_empty_word(text, separator), has_empty_word(&[text, &[0]].concat(), separator)]
        });
        let in_trie = self.constants_from(text).next().map(|_| text.to_vec());
        let rank = self.cuts.ordered.partition_point(|constant| constant.as_slice() <= text);
        State { positions, in_trie, rank, empty_words }
    }

    /// Adds a position, and those that follow it with no character.
    fn add_with_skips(&self, mut at: u32, positions: &mut Vec<u32>) {
        loop {
            match self.piece(at) {
                OPTIONAL => {
                    positions.extend((self.piece(at + 1) == RUN).then_some(at + 2));
                    positions.push(at + 1);
                    at += 3;
                }
                piece if piece == RUN || separator_of(piece).is_some() => {
                    positions.push(at);
                    at += 1;
                }
                _ => return positions.push(at),
            }
        }
    }

    /// What follows `text` in each constant that starts with it.
    fn constants_from(&self, text: &[u16]) -> impl Iterator<Item = &[u16]> {
        let first = self.cuts.texts.partition_point(|constant| constant.as_slice() < text);
        self.cuts.texts.iter().skip(first).map_while(move |constant| constant.strip_prefix(text))
    }

    /// A code point for each way that the state can go on, the plainest first.
    fn letters(&self, text: &[u16], state: &State) -> Vec<u32> {
        let in_constants: BTreeSet<u32> = match state.in_trie {
            Some(_) => self.constants_from(text).filter_map(split_first).map(|(point, _)| point).collect(),
            None => BTreeSet::new(),
        };
        let mut wanted: BTreeSet<u32> = state.positions.iter().flat_map(|&at| pieces::points(self.piece(at))).collect();
        wanted.extend(&in_constants);
        // One that nothing waits for, on each side of every constant that order depends on.
        let fences: Vec<u32> =
            in_constants.into_iter().filter(|&point| point <= 0xffff && !self.cuts.ordered.is_empty()).collect();
        let lows = [0].into_iter().chain(fences.iter().map(|fence| fence + 1));
        let mut letters = Vec::new();
        for (low, end) in lows.zip(fences.iter().copied().chain([0x1_0000])) {
            let plain = "xabcyzXAZ0".chars().map(u32::from).filter(|point| (low..end).contains(point));
            // A low surrogate could pair with a high one before it, and any gap that has one has the other.
            let mut tries = plain
                .chain(low.max(0x21)..end)
                .chain(low..end.min(0x21))
                .filter(|point| !(0xdc00..0xe000).contains(point));
            letters.extend(tries.find(|point| !wanted.contains(point)));
        }
        letters.extend((0x1_0000..ONE).find(|point| !wanted.contains(point)).filter(|_| wanted.len() > 0x7ff));
        wanted.into_iter().chain(letters).collect()
    }
}
