//! Topic patterns, on a JSON array of a topic's words.

use super::Writer;
use super::spelling::{all, exists, one_row};
use crate::diagnostic::Result;
use crate::topic::{Protocol, TopicPattern, Word};

impl Writer<'_> {
    /// Whether a string fits.
    pub fn fits_topic(&mut self, topic: &str, pattern: &TopicPattern) -> Result<String> {
        let (dialect, protocol) = (self.dialect, pattern.protocol);
        let separator = char::from(protocol.signs()[0]);
        let split = dialect.pick(
            format!("to_jsonb(string_to_array({topic}, '{separator}'))"),
            format!("iif(typeof({topic}) = 'text' AND {topic} <> '', '[' || replace(json_quote({topic} || ''), '{separator}', '\",\"') || ']', '[]')"),
        );
        let is_valid = match (protocol, pattern.words().next()) {
            (Protocol::Mqtt, Some(Word::Literal(_))) => format!("{topic} <> ''"),
            (Protocol::Mqtt, _) => format!("{topic} <> '' AND {} <> 1", dialect.position(topic, "'$'")),
            (Protocol::Nats, _) => format!("{} = 0", dialect.position(&format!("'.' || {topic} || '.'"), "'..'")),
            (Protocol::Amqp, _) => all([]),
        };

        let words: Vec<Word> = pattern.words().collect();
        let mut runs = words.split(|&word| word == Word::Many);
        let (head, count) = (runs.next().unwrap_or_default(), dialect.array_length("_words"));
        let mut parts = vec![self.stands_at("0", head)?];
        if let Some(tail) = runs.next_back() {
            // As in the matcher, the words between two `#` take their leftmost place.
            let mut taken = head.len().to_string();
            for run in runs.filter(|run| !run.is_empty()) {
                let places = dialect.pick(format!("generate_series(0, {count}) AS key"), dialect.items("_words"));
                let fits = self.stands_at("key", run)?;
                taken = format!("(SELECT min(key) + {} FROM {places} WHERE key >= {taken} AND {fits})", run.len());
                self.check_size(taken.len())?;
            }
            parts.push(format!("{count} >= {taken} + {}", tail.len() + usize::from(protocol == Protocol::Nats)));
            // An older SQLite fails on a negative index.
            parts.push(self.stands_at(&format!("abs({count} - {})", tail.len()), tail)?);
        } else {
            parts.push(format!("{count} = {}", head.len()));
        }
        let table = format!("{} AS {}", one_row(&format!("{split} AS _words")), self.alias());
        Ok(all([is_valid, exists(&table, &all(parts))]))
    }

    fn stands_at(&mut self, start: &str, words: &[Word]) -> Result<String> {
        let mut parts = Vec::new();
        for (offset, word) in words.iter().enumerate() {
            if let Word::Literal(text) = word {
                let word = self.bind_text(self.storable(text)?);
                parts.push(format!("_words ->> ({start} + {offset}) = {word}"));
            }
        }
        Ok(all(parts))
    }
}
