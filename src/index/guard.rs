//! Guards: tests that a table or an interval tree can answer for many selectors at once.

use crate::bytecode::{halves, wide};
use crate::collections::Id;
use crate::collections::table::{EMPTY, hash_units, mix};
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
    /// It is a topic whose word at a position from the start hashes to `low`. `length` is the position and the separator.
    Word,
    /// Likewise, with the number of its words in the hash.
    CountedWord,
    /// As `Word`, from the end.
    LateWord,
    /// Likewise anywhere.
    AnyWord,
}

/// Guards look at this many words from each end of a topic.
pub const MOST_WORDS: usize = 16;

impl Shape {
    /// The inverse of `as u32`.
    #[inline(always)]
    pub fn from_number(number: u32) -> Self {
        use Shape::*;
        *[Equal, Range, Prefix, Suffix, Word, CountedWord, LateWord, AnyWord]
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

/// What ends with a guard, in a flat list of routes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd)]
pub enum Ends {
    /// More guards of its stage follow.
    #[default]
    Nothing,
    /// Its stage.
    Stage,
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

    /// The inverse of [`Self::to_words`], in the column that its input has been given.
    pub fn from_words(
        [input, packed, low0, low1, high0, high1]: [u32; Self::WORDS],
        column_of: &dyn Fn(u32) -> u32,
    ) -> Self {
        let [shape, ends, ..] = packed.to_le_bytes().map(usize::from);
        Self {
            column: Column::from_raw(column_of(input)),
            shape: Shape::from_number(shape as u32),
            ends: *[Ends::Nothing, Ends::Stage, Ends::Route].get(ends).expect("it is an ending"),
            per_value: false,
            length: (packed >> 16) as u16,
            low: wide([low0, low1]),
            high: wide([high0, high1]),
        }
    }

    /// The input equals `value`.
    pub fn equal(column: Column, value: Scalar) -> Option<Self> {
        Some(Self { column, low: equality_key(value)?, ..Self::default() })
    }

    /// The input is a number from `low` to `high`, both included.
    pub fn range(column: Column, low: f64, high: f64) -> Self {
        Self { column, shape: Shape::Range, low: ordered_bits(low), high: ordered_bits(high), ..Self::default() }
    }

    /// The input starts or ends with `units`, which are given from that end inward.
    pub fn affix(column: Column, shape: Shape, units: &[u16]) -> Self {
        let units = units.get(..LONGEST_TEXT).unwrap_or(units);
        let low = units.iter().copied().fold(EMPTY, mix_affix);
        Self { column, shape, length: units.len() as u16, low, ..Self::default() }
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
            Shape::Prefix | Shape::Suffix | Shape::AnyWord => 3,
            Shape::Range if open => 16,
            Shape::Range => 4,
        }
    }
}
