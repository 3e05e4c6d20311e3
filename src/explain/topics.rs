//! Why a topic does not fit a pattern.

use crate::row::Scalar;
use crate::topic::{Protocol, TopicPattern, Word};
use crate::words::show;

/// The words to put after the topic.
pub fn contrast(pattern: &TopicPattern, topic: &[u16]) -> String {
    let protocol = pattern.protocol;
    if protocol.refuses(topic) {
        return format!(", which {} does not allow, as it has an empty word", protocol.name());
    } else if protocol.hides(&pattern.text, topic) {
        return ", and in MQTT a first word with `$` is never taken by a wildcard".into();
    }
    let (wanted, given): (Vec<Word>, Vec<&[u16]>) = (pattern.words().collect(), protocol.words(topic).collect());
    let is_fixed = |(word, _): &(&Word, _)| **word != Word::Many;
    let differs = |(word, (at, own)): (&Word, (usize, &&[u16]))| match *word {
        Word::Literal(word) if word != *own => {
            Some(format!(", whose word {} is {}, not {}", at + 1, show(Scalar::Text(own)), show(Scalar::Text(word))))
        }
        _ => None,
    };
    let runs = wanted.iter().filter(|&&word| word == Word::Many).count();
    let least = wanted.len() - if protocol == Protocol::Nats { 0 } else { runs };
    let miscount = || {
        let (count, needs) = (given.len(), if runs > 0 { "at least " } else { "" });
        let text = format!(
            ", which has {count} word{}, and the pattern needs {needs}{least}",
            if count == 1 { "" } else { "s" }
        );
        (count < least || runs == 0).then_some(text)
    };
    (wanted.iter().zip(given.iter().enumerate()).take_while(is_fixed).find_map(differs))
        .or_else(miscount)
        .or_else(|| wanted.iter().rev().zip(given.iter().enumerate().rev()).take_while(is_fixed).find_map(differs))
        .unwrap_or(", which lacks the words that stand between the pattern's `#`s".into())
}
