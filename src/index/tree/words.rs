//! The hashes of a topic's words, kept for all the buckets that one walk visits.

use crate::collections::table::mix;
use crate::index::guard::{MOST_WORDS, Shape, text_key};
use crate::topic;

#[derive(Default)]
pub struct Words {
    /// The address and the length of the text that these are of, and its separator.
    of: (usize, usize, u16),
    count: usize,
    first: [u64; MOST_WORDS],
    /// A ring of the last few.
    last: [u64; MOST_WORDS],
}

impl Words {
    /// Before each walk, since another message's text may lie at the same address.
    #[inline(always)]
    pub fn forget(&mut self) {
        self.of.2 = 0;
    }

    /// Gives `look_up` each key under which a guard of this shape and length may be that the text passes.
    #[inline(always)]
    pub fn keys(&mut self, text: &[u16], shape: Shape, length: u16, look_up: &mut impl FnMut(u64)) {
        let (separator, position) = (length >> 8, usize::from(length as u8));
        if self.of != (text.as_ptr().addr(), text.len(), separator) {
            self.hash(text, separator);
        }
        let at = |hashes: &[u64; MOST_WORDS], at: usize| *hashes.get(at % MOST_WORDS).expect("it is in range");
        match shape {
            Shape::AnyWord if self.count > MOST_WORDS => {
                topic::Words::new(text, separator).map(text_key).for_each(look_up)
            }
            Shape::AnyWord => (0..self.count).for_each(|word| look_up(at(&self.first, word))),
            _ if position >= self.count => {}
            Shape::Word => look_up(at(&self.first, position)),
            Shape::CountedWord => look_up(mix(at(&self.first, position), self.count as u64)),
            _ => look_up(at(&self.last, self.count - 1 - position)),
        }
    }

    #[inline(never)]
    fn hash(&mut self, text: &[u16], separator: u16) {
        (self.of, self.count) = ((text.as_ptr().addr(), text.len(), separator), 0);
        for word in topic::Words::new(text, separator) {
            let hash = text_key(word);
            if let Some(first) = self.first.get_mut(self.count) {
                *first = hash;
            }
            *self.last.get_mut(self.count % MOST_WORDS).expect("it is in range") = hash;
            self.count += 1;
        }
    }
}
