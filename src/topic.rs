//! Topics, and the wildcard patterns of AMQP, MQTT and NATS. `docs/topics.md` gives the rules.

use crate::text::{Text, is_same};
use serde::{Deserialize, Serialize};

/// Whose rules a topic pattern follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Protocol {
    /// A binding on a topic exchange: `orders.*.#`.
    Amqp,
    /// A topic filter: `orders/+/#`.
    Mqtt,
    /// A subject with wildcards: `orders.*.>`.
    Nats,
}

/// A pattern that has been checked, and has a wildcard.
#[derive(Clone, Debug)]
pub struct TopicPattern {
    /// Whose it is.
    pub protocol: Protocol,
    /// As it was written, without the name of a shared subscription.
    pub text: Text,
}

/// One word of a pattern.
#[derive(Clone, Copy, PartialEq)]
pub enum Word<'a> {
    /// Just this word.
    Literal(&'a [u16]),
    /// Any one word.
    One,
    /// Any number of words; in NATS, at least one.
    Many,
}

/// The words that are left of a topic or a pattern.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    rest: Option<&'a [u16]>,
    separator: u16,
}

impl<'a> Words<'a> {
    /// The empty string has none.
    #[inline(always)]
    pub fn new(text: &'a [u16], separator: u16) -> Self {
        Self { rest: (!text.is_empty()).then_some(text), separator }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u16];

    #[inline(always)]
    fn next(&mut self) -> Option<&'a [u16]> {
        let (text, mut length) = (self.rest?, 0);
        while let Some(&unit) = text.get(length)
            && unit != self.separator
        {
            length += 1;
        }
        self.rest = text.get(length + 1..);
        text.get(..length)
    }
}

impl TopicPattern {
    /// What each of its words means.
    pub fn words(&self) -> impl Iterator<Item = Word<'_>> {
        self.protocol.words(&self.text).map(|word| self.protocol.read(word))
    }
}

impl Protocol {
    /// The inverse of `as u32`.
    #[inline(always)]
    pub(crate) fn from_number(number: u32) -> Self {
        *[Self::Amqp, Self::Mqtt, Self::Nats].get(number as usize).expect("it is a protocol")
    }

    /// Its separator, its wildcard for one word, and that for many.
    #[inline(always)]
    pub(crate) fn signs(self) -> [u8; 3] {
        match self {
            Self::Amqp => *b".*#",
            Self::Mqtt => *b"/+#",
            Self::Nats => *b".*>",
        }
    }

    #[inline(always)]
    pub(crate) fn separator(self) -> u16 {
        self.signs()[0].into()
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Amqp => "AMQP",
            Self::Mqtt => "MQTT",
            Self::Nats => "NATS",
        }
    }

    #[inline(always)]
    pub(crate) fn words(self, text: &[u16]) -> Words<'_> {
        Words::new(text, self.separator())
    }

    /// What a word means in a pattern.
    #[inline(always)]
    pub(crate) fn read(self, word: &[u16]) -> Word<'_> {
        let [_, one, many] = self.signs();
        match *word {
            [only] if only == u16::from(one) => Word::One,
            [only] if only == u16::from(many) => Word::Many,
            _ => Word::Literal(word),
        }
    }

    /// Whether nobody can publish to this topic, so that no pattern takes it.
    #[inline(always)]
    pub(crate) fn refuses(self, topic: &[u16]) -> bool {
        match self {
            Self::Amqp => false,
            Self::Mqtt => topic.is_empty(),
            Self::Nats => topic.is_empty() || self.words(topic).any(<[u16]>::is_empty),
        }
    }

    /// Whether MQTT keeps this topic from a pattern, as its first word is a wildcard.
    #[inline(always)]
    pub(crate) fn hides(self, pattern: &[u16], topic: &[u16]) -> bool {
        self == Self::Mqtt && matches!((pattern, topic), ([0x23 | 0x2b, ..], [0x24, ..]))
    }

    /// Whether a topic fits a pattern. The words after each `#` take their leftmost place, which leaves the most room
    /// for the rest, so only the latest `#` ever has to take more.
    #[inline(never)]
    pub(crate) fn matches(self, pattern: &[u16], topic: &[u16]) -> bool {
        if self.hides(pattern, topic) || self.refuses(topic) {
            return false;
        }
        let (mut wanted, mut given) = (self.words(pattern), self.words(topic));
        let mut after_run = None;
        loop {
            let fits = match wanted.next().map(|word| self.read(word)) {
                Some(Word::Many) if wanted.rest.is_none() => return self != Self::Nats || given.rest.is_some(),
                Some(Word::Many) => {
                    after_run = Some((wanted, given));
                    true
                }
                Some(_) if given.rest.is_none() => return false,
                Some(Word::One) => given.next().is_some(),
                Some(Word::Literal(word)) => given.next().is_some_and(|other| is_same(word, other)),
                None if given.rest.is_none() => return true,
                None => false,
            };
            if !fits {
                let Some((rest_of_pattern, untaken)) = &mut after_run else { return false };
                untaken.next();
                (wanted, given) = (*rest_of_pattern, *untaken);
            }
        }
    }
}
