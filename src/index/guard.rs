//! Guards: tests that a table or an interval tree can answer for many selectors at once.

use crate::bytecode::{halves, wide};
use crate::cidr::Block;
use crate::collections::Id;
use crate::collections::table::{EMPTY, fold, hash_units, mix};
use crate::message::Column;
use crate::number::ordered_bits;
use crate::row::Scalar;

/// Guards look at no more of a string than this, so a huge header costs no more to look up.
pub const LONGEST_TEXT: usize = 256;

/// What a guard asks of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// Its [`equality_key`] is `low`.
    #[default]
    Equal,
    /// It is a number whose ordered bits lie from `low` to `high`.
    Range,
    /// Its first `length` units hash to `low`.
    Prefix,
    /// Its last `length` units, read backwards, hash to `low`.
    Suffix,
    /// It is anything at all.
    Present,
    /// It is a string of over [`LONGEST_TEXT`] units, which all together hash to `low`.
    LongText,
    /// Some `length` of its units in a row have the hash `low` among [`window_hashes`].
    Infix,
    /// It is an IP address whose [`block_key`] is `low`. `length` is its family and how many bits count.
    Block,
    /// It is a topic whose word at a position from the start hashes to `low`. `length` is the position and the separator.
    Word,
    /// Likewise, with the number of its words in the hash.
    CountedWord,
    /// As `Word`, from the end.
    LateWord,
    /// Likewise anywhere.
    AnyWord,
}

/// The lengths of an [`Shape::Infix`]. Each one in use costs a pass through the string, and two cover any text to 64 units.
pub const WINDOWS: [usize; 7] = [1, 2, 3, 5, 8, 16, 32];

const WINDOW_BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// Guards look at this many words from each end of a topic.
pub const MOST_WORDS: usize = 16;

impl Shape {
    /// The inverse of `as u32`.
    #[inline(always)]
    pub fn from_number(number: u32) -> Self {
        use Shape::*;
        *[Equal, Range, Prefix, Suffix, Present, LongText, Infix, Block, Word, CountedWord, LateWord, AnyWord]
            .get(number as usize)
            .expect("it is a shape")
    }
}

/// Extends the hash of a prefix or a suffix. It ignores the case of ASCII letters, since a pattern may.
#[inline(always)]
pub fn mix_affix(hash: u64, unit: u16) -> u64 {
    mix(hash, (unit | 0x20).into())
}

/// The hash of a string or a word.
#[inline(always)]
pub fn text_key(text: &[u16]) -> u64 {
    hash_units(text.get(..LONGEST_TEXT).unwrap_or(text))
}

/// Gives `found` the hash of each run of `length` units, from the one before it. It ignores case as [`mix_affix`] does.
#[inline(always)]
pub fn window_hashes(text: &[u16], length: usize, mut found: impl FnMut(u64)) {
    let Some((first, later)) = text.split_at_checked(length) else { return };
    let grow = |hash: u64, unit: u16| hash.wrapping_mul(WINDOW_BASE).wrapping_add((unit | 0x20).into());
    let weight_of_oldest = WINDOW_BASE.wrapping_pow(length as u32);
    let mut hash = first.iter().copied().fold(0, grow);
    found(hash);
    for (&oldest, &unit) in text.iter().zip(later) {
        hash = grow(hash, unit).wrapping_sub(weight_of_oldest.wrapping_mul((oldest | 0x20).into()));
        found(hash);
    }
}

/// The hash of the first `fixed` bits of an address.
pub fn block_key(address: u128, fixed: u32) -> u64 {
    let kept = address & !u128::MAX.checked_shr(fixed).unwrap_or(0);
    mix(mix(EMPTY, (kept >> 64) as u64), kept as u64)
}

/// What ends with a guard, in a flat list of routes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
pub enum Ends {
    /// More guards of its stage follow.
    #[default]
    Nothing,
    /// Its stage.
    Stage,
    /// Its stage and a route that need not be taken if the next is. Filing keeps one of them.
    Choice,
    /// Its stage and its route.
    Route,
}

/// One test on one input.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs, reason = "`Shape` describes the operands")]
pub struct Guard {
    pub column: Column,
    pub shape: Shape,
    pub ends: Ends,
    /// Whether it comes from a test on one of several values. Only planning needs to know.
    pub per_value: bool,
    pub length: u16,
    pub low: u64,
    pub high: u64,
}

/// Where a range has whatever is no number: past infinity.
pub const NO_NUMBER: u64 = u64::MAX;

const TRUE_KEY: u64 = 1;
const FALSE_KEY: u64 = 2;

/// A number that equal values share. Numbers go by their double, so longs that round alike share one too.
#[inline(always)]
pub fn equality_key(value: Scalar) -> Option<u64> {
    match value {
        Scalar::Boolean(value) => Some(if value { TRUE_KEY } else { FALSE_KEY }),
        Scalar::Number(number) => Some(ordered_bits(number.to_double())),
        Scalar::Text(text) => Some(text_key(text)),
        _ => None,
    }
}

impl Guard {
    /// Its size in a filing.
    pub const WORDS: usize = 6;

    /// As it is written in a filing.
    pub fn to_words(self) -> [u32; Self::WORDS] {
        let ([low0, low1], [high0, high1]) = (halves(self.low), halves(self.high));
        [
            self.column.raw(),
            u32::from(self.length) << 16 | (self.ends as u32) << 8 | self.shape as u32,
            low0,
            low1,
            high0,
            high1,
        ]
    }

    /// The inverse of [`Self::to_words`].
    pub fn from_words([column, packed, low0, low1, high0, high1]: [u32; Self::WORDS]) -> Self {
        let [shape, ends, ..] = packed.to_le_bytes().map(usize::from);
        Self {
            column: Column::from_raw(column),
            shape: Shape::from_number(shape as u32),
            ends: *[Ends::Nothing, Ends::Stage, Ends::Choice, Ends::Route].get(ends).expect("it is an ending"),
            per_value: false,
            length: (packed >> 16) as u16,
            low: wide([low0, low1]),
            high: wide([high0, high1]),
        }
    }

    /// As an index holds it: in the column that its input has been given, and with its hash [folded](fold).
    pub fn filed(self, columns: &[u32]) -> Self {
        let column = Column::from_raw(*columns.get(self.column.index()).expect("each input has a column"));
        Self { column, low: if self.shape == Shape::Range { self.low } else { fold(self.low).into() }, ..self }
    }

    /// The input equals `value`.
    pub fn equal(column: Column, value: Scalar) -> Option<Self> {
        Some(Self { column, low: equality_key(value)?, ..Self::default() })
    }

    /// The input is a number from `low` to `high`, both included.
    pub fn range(column: Column, low: f64, high: f64) -> Self {
        Self { column, shape: Shape::Range, low: ordered_bits(low), high: ordered_bits(high), ..Self::default() }
    }

    /// The input is anything but one number: NaN, another type, or a list.
    pub fn no_number(column: Column) -> Self {
        Self { column, shape: Shape::Range, low: NO_NUMBER, high: NO_NUMBER, ..Self::default() }
    }

    /// The input starts or ends with `units`, which are given from that end inward.
    pub fn affix(column: Column, shape: Shape, units: &[u16]) -> Self {
        let units = units.get(..LONGEST_TEXT).unwrap_or(units);
        let low = units.iter().copied().fold(EMPTY, mix_affix);
        Self { column, shape, length: units.len() as u16, low, ..Self::default() }
    }

    /// The input has a value.
    pub fn present(column: Column) -> Self {
        Self { column, shape: Shape::Present, ..Self::default() }
    }

    /// The input is this string, of over [`LONGEST_TEXT`] units.
    pub fn long_text(column: Column, text: &[u16]) -> Self {
        Self { column, shape: Shape::LongText, low: hash_units(text), ..Self::default() }
    }

    /// The input holds `window`, whose length is one of the [`WINDOWS`].
    pub fn infix(column: Column, window: &[u16]) -> Self {
        let mut guard = Self { column, shape: Shape::Infix, length: window.len() as u16, ..Self::default() };
        window_hashes(window, window.len(), |hash| guard.low = hash);
        guard
    }

    /// The input is an address in the block.
    pub fn block(column: Column, block: &Block) -> Self {
        let (family, fixed, address) = block.parts();
        let length = (family << 8 | fixed) as u16;
        Self { column, shape: Shape::Block, length, low: block_key(address, fixed), ..Self::default() }
    }

    /// The input is a topic with this separator, and has a word with this hash at a position.
    pub fn word(column: Column, shape: Shape, separator: u16, position: usize, low: u64) -> Self {
        Self { column, shape, length: separator << 8 | position as u16, low, ..Self::default() }
    }

    /// Its shape and length as one number, which sorts prefixes by length and then suffixes by length.
    pub fn kind(&self) -> u32 {
        (self.shape as u32) << 16 | u32::from(self.length)
    }

    /// A guess at how many messages pass it, by which stages are ordered.
    pub fn weight(&self) -> u64 {
        let open = self.low == ordered_bits(f64::NEG_INFINITY) || self.high == ordered_bits(f64::INFINITY);
        match self.shape {
            Shape::Equal if self.low == TRUE_KEY || self.low == FALSE_KEY => 12,
            Shape::Equal => 1,
            Shape::Word | Shape::CountedWord | Shape::LateWord => 2,
            Shape::Prefix | Shape::Suffix | Shape::AnyWord | Shape::LongText | Shape::Block => 3,
            Shape::Infix => 8,
            Shape::Present => 64,
            Shape::Range if open => 16,
            Shape::Range => 4,
        }
    }
}
