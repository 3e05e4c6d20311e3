//! Topic patterns and letters in either case, as patterns whose automata [`super::strings`] can walk.
//!
//! ```text
//! a.*.b      a . WORD . b
//! a.#.b      a OPTIONAL . RUN . b          an optional run always has a separator, or the end, after it
//! #.b        OPTIONAL RUN . b
//! ```

use crate::pattern::{ONE, Pattern, RUN, cased};
use crate::text::code_points;
use crate::topic::{Protocol, TopicPattern, Word, Words};

/// In joined patterns: one has ended.
pub const END: u32 = RUN + 1;
/// The next two pieces may be left out together.
pub const OPTIONAL: u32 = RUN + 2;
/// With a separator in its low byte: any run that does not hold that.
const WORD: u32 = 0x12_0000;

/// A pattern may stand for this many, by its letters with a form that is several characters.
const MOST_SPELLINGS: usize = 64;

/// The separator of a piece that takes one word.
pub fn separator_of(piece: u32) -> Option<u16> {
    (piece & !0xff == WORD).then_some(piece as u16)
}

/// The separator of some topic pattern among these.
pub fn separator_in(patterns: &[Pattern]) -> Option<u16> {
    patterns.iter().flat_map(|pattern| &pattern.0).find_map(|&piece| separator_of(piece))
}

pub fn has_empty_word(topic: &[u16], separator: u16) -> bool {
    Words::new(topic, separator).any(<[u16]>::is_empty)
}

/// The code points that a piece treats unlike all others.
pub fn points(piece: u32) -> impl Iterator<Item = u32> {
    let points = match (cased::letter(piece), separator_of(piece)) {
        (Some(letter), _) => cased::forms(letter).map(|form| code_points(&form).next()),
        (_, Some(separator)) => [Some(separator.into()), None],
        _ => [(piece < ONE).then_some(piece), None],
    };
    points.into_iter().flatten()
}

/// Patterns that take what this does among them, and in which each piece is one character. None if they are too many.
pub fn with_short_forms(pattern: &Pattern) -> Option<Vec<Pattern>> {
    let mut spellings = vec![Pattern(Vec::new())];
    for &piece in &pattern.0 {
        let forms = cased::letter(piece).filter(|letter| !letter.is_ascii()).map(cased::forms);
        match forms.filter(|forms| forms.iter().any(|form| code_points(form).count() > 1)) {
            None => spellings.iter_mut().for_each(|spelling| spelling.0.push(piece)),
            Some(_) if 2 * spellings.len() > MOST_SPELLINGS => return None,
            Some(forms) => {
                let with = |start: &Pattern, form| Pattern([start.0.clone(), Pattern::literal(form).0].concat());
                spellings = spellings.iter().flat_map(|start| forms.iter().map(|form| with(start, form))).collect();
            }
        }
    }
    Some(spellings)
}

/// Patterns whose results on a string that is not empty decide that of a topic pattern.
pub fn of_topic(pattern: &TopicPattern) -> Vec<Pattern> {
    let separator = u32::from(pattern.protocol.separator());
    let mut words: Vec<Word> = pattern.words().collect();
    words.dedup_by(|a, b| *a == Word::Many && *b == Word::Many);
    let (mut pieces, mut follows_a_word) = (Vec::new(), false);
    for word in &words {
        match word {
            Word::Many if words.len() == 1 => pieces.push(RUN),
            Word::Many if !follows_a_word => pieces.extend([OPTIONAL, RUN, separator]),
            Word::Many if pattern.protocol == Protocol::Nats => pieces.extend([separator, RUN]),
            Word::Many => pieces.extend([OPTIONAL, separator, RUN]),
            Word::One | Word::Literal(_) => {
                pieces.extend(std::mem::replace(&mut follows_a_word, true).then_some(separator));
                pieces.extend(if let Word::Literal(text) = word {
                    Pattern::literal(text).0
                } else {
                    vec![WORD | separator]
                });
            }
        }
    }
    // The lone word also shows that there are topics, and with which separator.
    let mut patterns = vec![pieces, vec![WORD | separator]];
    match pattern.protocol {
        Protocol::Amqp => {}
        Protocol::Mqtt => patterns.push(vec!['$'.into(), RUN]),
        Protocol::Nats => {
            patterns.extend([vec![separator, RUN], vec![RUN, separator], vec![RUN, separator, separator, RUN]])
        }
    }
    patterns.into_iter().map(Pattern).collect()
}
