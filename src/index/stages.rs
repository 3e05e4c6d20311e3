//! The stages that one test gives: sets of guards of which one holds whenever the test is TRUE.

use super::guard::{Ends, Guard, LONGEST_TEXT, MOST_WORDS, Shape, WINDOWS, text_key};
use crate::collections::table::mix;
use crate::ir::{Constant, Relation, Test};
use crate::message::Column;
use crate::pattern::Pattern;
use crate::row::Scalar;
use crate::text::Text;
use crate::topic::{TopicPattern, Word};

/// The most stages in a route, and so the depth of the tree.
pub const MOST_STAGES: usize = 8;

/// The most pieces that are looked for of the text inside a pattern.
const MOST_WINDOWS: usize = 3;

pub type Stage = Vec<Guard>;

pub fn of_test(column: Column, test: &Test, out: &mut Vec<Stage>) {
    match test {
        Test::Compare(Relation::Equal, Constant::Text(text)) => of_texts(column, std::slice::from_ref(text), out),
        Test::InTexts(texts) => of_texts(column, texts, out),
        Test::SameArray(array) => of_texts(column, std::slice::from_ref(&array.key), out),
        Test::Compare(Relation::Equal, constant) => {
            out.push(Guard::equal(column, constant.into()).into_iter().collect())
        }
        Test::InNumbers(numbers) => {
            out.push(numbers.iter().filter_map(|&number| Guard::equal(column, Scalar::Number(number))).collect())
        }
        Test::Compare(relation, Constant::Number(bound)) if relation.is_ordering() => {
            out.push(vec![match relation {
                Relation::Less | Relation::LessOrEqual => Guard::range(column, f64::NEG_INFINITY, bound.to_double()),
                _ => Guard::range(column, bound.to_double(), f64::INFINITY),
            }]);
        }
        Test::Like(pattern) => of_pattern(column, pattern, out),
        Test::Topic(pattern) => of_topic(column, pattern, out),
        Test::Cidr(block) => out.push(vec![Guard::block(column, block)]),
        Test::Compare(..) | Test::IsNull => {}
    }
}

/// For a test that is to be FALSE. `NOT x < 5` also holds for NaN and for strings.
pub fn of_failed_test(column: Column, test: &Test, out: &mut Vec<Stage>) {
    if let Test::Compare(relation, Constant::Number(bound)) = test
        && relation.is_ordering()
    {
        let others = match relation {
            Relation::Less | Relation::LessOrEqual => Guard::range(column, bound.to_double(), f64::INFINITY),
            _ => Guard::range(column, f64::NEG_INFINITY, bound.to_double()),
        };
        out.push(vec![others, Guard::no_number(column)]);
    }
}

/// Long strings that start alike are told apart by a second stage, so that the whole is hashed only where they crowd.
fn of_texts(column: Column, texts: &[Text], out: &mut Vec<Stage>) {
    let by_start = |text: &Text| Guard::equal(column, Scalar::Text(text)).expect("a string has a key");
    out.push(texts.iter().map(by_start).collect());
    if texts.iter().any(|text| text.len() > LONGEST_TEXT) {
        let exactly =
            |text: &Text| if text.len() > LONGEST_TEXT { Guard::long_text(column, text) } else { by_start(text) };
        out.push(texts.iter().map(exactly).collect());
    }
}

/// A stage to go before a first one that searches a string. Looking up its every piece pays only for many patterns, and
/// behind another stage a few are simply run.
pub fn gate(stage: &[Guard]) -> Option<Guard> {
    let Guard { column, .. } = *stage.iter().find(|guard| guard.shape == Shape::Infix)?;
    stage.iter().all(|guard| guard.column == column).then(|| Guard { ends: Ends::Stage, ..Guard::present(column) })
}

/// A string between two others starts as both do.
pub fn of_text_range(column: Column, low: &[u16], high: &[u16], out: &mut Vec<Stage>) {
    let shared = low.iter().zip(high).take_while(|(a, b)| a == b).count();
    if shared > 0 {
        out.push(vec![Guard::affix(column, Shape::Prefix, low.split_at(shared).0)]);
    }
}

/// A stage for each literal word, by its distance from an end where no run of words stands between.
fn of_topic(column: Column, pattern: &TopicPattern, out: &mut Vec<Stage>) {
    let words: Vec<Word> = pattern.words().collect();
    let is_many = |word: &Word| matches!(word, Word::Many);
    let (first_run, last_run) = (words.iter().position(is_many), words.iter().rposition(is_many));
    let first_stage = out.len();
    for (at, word) in words.iter().enumerate() {
        let Word::Literal(text) = word else { continue };
        let (hash, from_end) = (text_key(text), words.len() - 1 - at);
        let (shape, position, low) = match (first_run, last_run) {
            (None, _) if out.len() == first_stage && at < MOST_WORDS => {
                (Shape::CountedWord, at, mix(hash, words.len() as u64))
            }
            _ if at < first_run.unwrap_or(usize::MAX).min(MOST_WORDS) => (Shape::Word, at, hash),
            (_, last) if last.is_none_or(|last| last < at) && from_end < MOST_WORDS => {
                (Shape::LateWord, from_end, hash)
            }
            _ => (Shape::AnyWord, 0, hash),
        };
        if out.len() - first_stage < MOST_STAGES {
            out.push(vec![Guard::word(column, shape, pattern.protocol.separator(), position, low)]);
        }
    }
}

fn of_pattern(column: Column, pattern: &Pattern, out: &mut Vec<Stage>) {
    let prefix = pattern.prefix();
    if !prefix.is_empty() {
        out.push(vec![Guard::affix(column, Shape::Prefix, &prefix)]);
    }
    // The end of a string is sent only if the pattern reaches that far.
    let mut suffix = if pattern.reach().is_none() { pattern.suffix() } else { Vec::new() };
    suffix.reverse();
    if !suffix.is_empty() {
        out.push(vec![Guard::affix(column, Shape::Suffix, &suffix)]);
    }
    suffix.reverse();

    // What an affix's guard does not look at is searched for.
    let unseen_of_prefix = prefix.get(LONGEST_TEXT..).unwrap_or_default();
    let unseen_of_suffix = suffix.split_at(suffix.len().saturating_sub(LONGEST_TEXT)).0;
    let inner = pattern.inner_texts();
    let mut texts: Vec<&[u16]> = inner.iter().map(Vec::as_slice).chain([unseen_of_prefix, unseen_of_suffix]).collect();
    crate::sort::sort_by_key(&mut texts, &|text| !(text.len() as u64));
    let windows = texts.into_iter().flat_map(windows_of).take(MOST_WINDOWS);
    out.extend(windows.map(|window| vec![Guard::infix(column, window)]));
}

/// Pieces of one of the few lengths that are searched for: the last, which most often differs, and then from the start.
fn windows_of(text: &[u16]) -> impl Iterator<Item = &[u16]> {
    let length = WINDOWS.into_iter().rfind(|&length| length <= text.len());
    length.into_iter().flat_map(move |length| {
        let last = text.len() - length;
        let starts = std::iter::once(last).chain((0..last).step_by(length));
        starts.map(move |start| text.split_at(start).1.split_at(length).0)
    })
}
