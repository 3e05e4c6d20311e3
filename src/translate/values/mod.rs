//! The values of one place for which a condition holds. Tests of one key merge by joining these.

pub mod globs;
pub mod numbers;
pub mod texts;

use crate::json::{Data, Json};
use crate::meter::Meter;
use numbers::Numbers;
use texts::Texts;

/// A set of the bits below.
pub type Kinds = u8;

pub const ABSENT: Kinds = 1;
pub const NULL: Kinds = 2;
pub const TRUE: Kinds = 4;
pub const FALSE: Kinds = 8;
pub const NUMBER: Kinds = 16;
pub const TEXT: Kinds = 32;
/// An object or an array.
pub const OTHER: Kinds = 64;
pub const BOOLEAN: Kinds = TRUE | FALSE;
pub const SCALAR: Kinds = BOOLEAN | NUMBER | TEXT;
pub const ANY: Kinds = ABSENT | NULL | SCALAR | OTHER;

#[derive(Clone, PartialEq)]
pub struct Values {
    /// The kinds beside numbers and strings.
    pub others: Kinds,
    pub numbers: Numbers,
    pub texts: Texts,
}

impl Values {
    /// Every value of these kinds.
    pub fn of_kinds(kinds: Kinds) -> Self {
        Self {
            others: kinds & !(NUMBER | TEXT),
            numbers: if kinds & NUMBER == 0 { Numbers::default() } else { Numbers::all() },
            texts: if kinds & TEXT == 0 { Texts::default() } else { Texts::all() },
        }
    }

    /// The kinds of which it has every value.
    pub fn whole(&self) -> Kinds {
        self.others | (NUMBER * u8::from(self.numbers == Numbers::all())) | (TEXT * u8::from(self.texts.is_all()))
    }

    /// The kinds of which it has some.
    pub fn touched(&self) -> Kinds {
        self.others | (NUMBER * u8::from(!self.numbers.0.is_empty())) | (TEXT * u8::from(!self.texts.is_empty()))
    }

    pub fn size(&self) -> usize {
        8 + self.numbers.0.len() * 4 + self.texts.size()
    }

    /// Their intersection, or else their union. None if that is too much work.
    pub fn join(sets: Vec<Self>, is_and: bool, meter: &mut Meter) -> Option<Self> {
        meter.spend(sets.iter().map(Self::size).sum()).then_some(())?;
        let others = sets.iter().map(|set| set.others).reduce(|a, b| if is_and { a & b } else { a | b })?;
        let (numbers, texts): (Vec<_>, Vec<_>) = sets.into_iter().map(|set| (set.numbers, set.texts)).unzip();
        Some(match is_and {
            true => Self {
                others,
                numbers: Numbers::intersection(numbers.into_iter()),
                texts: Texts::intersection(texts, meter)?,
            },
            false => Self { others, numbers: Numbers::union(numbers.into_iter()), texts: Texts::union(texts, meter)? },
        })
    }

    pub fn contains(&self, value: Option<&Json>, meter: &mut Meter) -> bool {
        let kind = match value.map(|value| &value.data) {
            Some(Data::Number(number)) => return self.numbers.contains(*number),
            Some(Data::Text(text)) => {
                return self.texts.filter(vec![text.clone()], meter).is_some_and(|kept| !kept.is_empty());
            }
            None => ABSENT,
            Some(Data::Null) => NULL,
            Some(Data::Boolean(true)) => TRUE,
            Some(Data::Boolean(false)) => FALSE,
            Some(_) => OTHER,
        };
        self.others & kind != 0
    }
}
