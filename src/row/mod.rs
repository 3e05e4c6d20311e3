//! A message's values as they are laid out in memory, and the rules for comparing them.

mod scope;

pub use scope::{Items, Scope, Steps, rank_of};

use crate::ir::{Constant, Relation};
use crate::number::Number;

/// The kinds of [`Cell`].
pub mod tag {
    /// Missing or undefined.
    pub const ABSENT: u32 = 0;
    /// Present and null.
    pub const NULL: u32 = 1;
    /// A boolean.
    pub const FALSE: u32 = 2;
    /// The other boolean.
    pub const TRUE: u32 = 3;
    /// The bits of a double.
    pub const DOUBLE: u32 = 4;
    /// A 64-bit integer.
    pub const LONG: u32 = 5;
    /// A range of the text.
    pub const TEXT: u32 = 6;
    /// A string, as its position among an input's constants.
    pub const SYMBOL: u32 = 7;
    /// Anything that no test can use. For `explain`, its range of the text says in words what it is.
    pub const OTHER: u32 = 8;
    /// A range of the items: the values of a column that may have several, or an array that was surveyed.
    pub const LIST: u32 = 9;
    /// What lies under a value that threw when it was read.
    pub const NO_BODY: u32 = 10;
    /// An array, with its length in place of a start.
    pub const ARRAY: u32 = 11;
    /// An integer beyond 64 bits, as a range of the text that holds its digits.
    pub const WIDE: u32 = 12;

    // The VM never meets the rest.

    /// A range of the items, which are keys and values in turn, in a survey.
    pub const OBJECT: u32 = 13;
    /// Binary data in a survey. Otherwise as [`OTHER`].
    pub const BYTES: u32 = 14;
    /// A value that threw when it was read.
    pub const UNREADABLE: u32 = 15;
}

/// The tags of the cells that show which values of a loose source lie in one item. They are listed for the objects
/// in an array that is a member. Arrays directly in that array count as part of it, and its scalars are in no item.
///
/// ```text
/// {"d": [{"a": 1}, 2, [{"a": 3}]]}      ARRAY  ITEM 1 END  2  ITEM 3 END
/// ```
pub mod bracket {
    /// An array starts.
    pub const ARRAY: u32 = super::tag::TRUE;
    /// An item starts, of the array that started last at its depth.
    pub const ITEM: u32 = super::tag::FALSE;
    /// That item ends.
    pub const END: u32 = super::tag::NULL;
}

/// One value in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Cell {
    /// One of [`tag`].
    pub tag: u32,
    /// In a listing, the column that it is for. Among a column's several values, its position: see [`Scope`].
    pub column: u32,
    /// A number's bits; a symbol; or the start of a range, with its length in the high half.
    pub bits: u64,
}

impl Cell {
    /// A cell that is all in its tag.
    pub const fn of(tag: u32) -> Self {
        Self { tag, column: 0, bits: 0 }
    }

    /// A cell for some text or items.
    pub fn range(tag: u32, range: std::ops::Range<usize>) -> Self {
        Self { bits: (range.len() as u64) << 32 | range.start as u64, ..Self::of(tag) }
    }

    /// An array of this length.
    #[inline(always)]
    pub fn array(length: usize) -> Self {
        Self { bits: length as u64, ..Self::of(tag::ARRAY) }
    }

    /// Where its range starts.
    #[inline(always)]
    pub fn start(self) -> usize {
        self.bits as u32 as usize
    }

    /// How long its range is.
    #[inline(always)]
    pub fn length(self) -> usize {
        (self.bits >> 32) as usize
    }

    /// TRUE or FALSE.
    pub fn boolean(value: bool) -> Self {
        Self::of(if value { tag::TRUE } else { tag::FALSE })
    }

    /// A long or a double.
    pub fn number(number: Number) -> Self {
        match number {
            Number::Long(long) => Self { bits: long as u64, ..Self::of(tag::LONG) },
            Number::Double(double) => Self { bits: double.to_bits(), ..Self::of(tag::DOUBLE) },
        }
    }

    /// Whether it is a string, a number, a boolean or null.
    pub fn is_scalar(self) -> bool {
        matches!(self.tag, tag::NULL..=tag::SYMBOL | tag::WIDE)
    }

    #[inline(always)]
    fn part_of<T>(self, area: &[T]) -> &[T] {
        area.get(self.start()..self.start().wrapping_add(self.length())).expect("a cell's range lies in its row")
    }
}

/// The values of one message.
#[derive(Clone, Copy, Default)]
pub struct Row<'a> {
    /// A cell for each input, or each column. One past the end is absent.
    pub cells: &'a [Cell],
    /// The characters of its strings.
    pub text: &'a [u16],
    /// What its lists and objects hold.
    pub items: &'a [Cell],
    /// The bits of the sources that are missing, or are not JSON.
    pub unreadable: u32,
    /// The item that the innermost quantifier has come to.
    pub scope: Option<&'a Scope<'a>>,
}

/// A decoded [`Cell`], or a result on the VM's stack.
#[derive(Clone, Copy, Debug)]
pub enum Scalar<'a> {
    /// Missing or undefined.
    Absent,
    /// Present and null, or the result of something that has no value.
    Null,
    /// A boolean.
    Boolean(bool),
    /// A number, bigint or Date.
    Number(Number),
    /// A string, or as much of its start as any test can tell apart.
    Text(&'a [u16]),
    /// A string that is only ever tested for equality, sent as the position of the constant that it equals.
    Symbol(u32),
    /// Not NULL, and unlike every type.
    Other,
}

/// TRUE, FALSE, or `None` for UNKNOWN.
pub type Truth = Option<bool>;

/// The OR of two truths if `decisive` is true, and their AND if it is false.
pub fn junction(decisive: bool, left: Truth, right: Truth) -> Truth {
    if left == Some(decisive) || right == Some(decisive) { Some(decisive) } else { left.and(right) }
}

impl<'a> Row<'a> {
    /// The cell at a position.
    #[inline]
    pub fn cell(&self, at: u32) -> Cell {
        self.cells.get(at as usize).copied().unwrap_or_default()
    }

    /// The value at a position.
    pub fn get(&self, at: u32) -> Scalar<'a> {
        self.decode(self.cell(at))
    }

    /// The value in a cell.
    #[inline(never)]
    pub fn decode(&self, cell: Cell) -> Scalar<'a> {
        match cell.tag {
            tag::ABSENT | tag::NO_BODY => Scalar::Absent,
            tag::NULL => Scalar::Null,
            tag::FALSE | tag::TRUE => Scalar::Boolean(cell.tag == tag::TRUE),
            tag::DOUBLE => Scalar::Number(Number::Double(f64::from_bits(cell.bits))),
            tag::LONG => Scalar::Number(Number::Long(cell.bits as i64)),
            tag::WIDE => Scalar::Number(Number::parse(self.text_of(cell)).expect("a wide integer is digits")),
            tag::TEXT => Scalar::Text(self.text_of(cell)),
            tag::SYMBOL => Scalar::Symbol(cell.bits as u32),
            _ => Scalar::Other,
        }
    }

    /// The characters of a cell that has some.
    #[inline(always)]
    pub fn text_of(&self, cell: Cell) -> &'a [u16] {
        cell.part_of(self.text)
    }

    /// The items of a list; none for anything else.
    pub fn items_of(&self, cell: Cell) -> &'a [Cell] {
        if cell.tag == tag::LIST { cell.part_of(self.items) } else { &[] }
    }

    /// The keys and values of an object; none for anything else.
    pub fn members_of(&self, cell: Cell) -> impl Iterator<Item = (&'a [u16], Cell)> + use<'a> {
        let (row, cells) = (*self, if cell.tag == tag::OBJECT { cell.part_of(self.items) } else { &[] });
        cells.as_chunks().0.iter().map(move |&[key, value]| (row.text_of(key), value))
    }

    /// One member of an object, which is absent if there is none.
    pub fn member(&self, cell: Cell, key: &[u16]) -> Cell {
        self.members_of(cell).filter(|(other, _)| *other == key).last().map(|(_, value)| value).unwrap_or_default()
    }

    /// The values at a position: the items of a list, none if it is absent, and otherwise just itself.
    #[inline(always)]
    pub fn values(&self, at: u32) -> &'a [Cell] {
        match self.cells.get(at as usize) {
            Some(cell) if cell.tag == tag::LIST => cell.part_of(self.items),
            Some(cell) if cell.tag != tag::ABSENT => std::slice::from_ref(cell),
            _ => &[],
        }
    }
}

impl Scalar<'_> {
    /// To JMS, absent and null are both NULL.
    pub fn is_null(self) -> bool {
        matches!(self, Self::Absent | Self::Null)
    }

    /// UNKNOWN with NULL on a side; FALSE for unlike types, even under `<>`.
    pub fn compare(self, relation: Relation, other: Scalar) -> Truth {
        if self.is_null() || other.is_null() {
            return None;
        }
        Some(match (self, other) {
            (Scalar::Number(a), Scalar::Number(b)) => relation.accepts(a.compare(b)),
            (Scalar::Text(a), Scalar::Text(b)) => relation.accepts(Some(a.cmp(b))),
            (Scalar::Boolean(a), Scalar::Boolean(b)) => !relation.is_ordering() && relation.accepts(Some(a.cmp(&b))),
            _ => false,
        })
    }
}

impl<'a> From<&'a Constant> for Scalar<'a> {
    fn from(constant: &'a Constant) -> Self {
        match constant {
            Constant::Boolean(value) => Self::Boolean(*value),
            Constant::Number(number) => Self::Number(*number),
            Constant::Text(text) => Self::Text(text),
        }
    }
}

impl From<Truth> for Scalar<'_> {
    fn from(truth: Truth) -> Self {
        truth.map_or(Self::Null, Self::Boolean)
    }
}
