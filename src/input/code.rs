//! An input as a string of units: the steps that lead to its column, and the key by which equal inputs are found.
//!
//! ```text
//! [ for each step: its kind, its number in two units, and for a member that many units of name ]
//! ```

use super::{Cast, Input, Segment, Source};
use crate::text::Text;

/// One edge in a tree of [`Columns`](crate::message::Columns).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Step {
    /// To a part of the message.
    Root(Source),
    /// To an object's member, whose name comes beside the step.
    #[default]
    Member,
    /// To one item of an array.
    Index(u32),
    /// To every item of an array.
    Each,
    /// To the same value, with its arrays opened at any depth.
    Open,
    /// To the same value, with all that its arrays hold, for a key to be made of.
    Whole,
    /// To what a cast makes of the value.
    Cast(Cast),
    /// To the same value, if it is a header that was sent.
    Sent,
    /// From a loose root, to the starts and ends of its arrays' items.
    Brackets,
}

impl Cast {
    /// The inverse of `as u32`.
    #[inline(always)]
    pub fn from_number(number: u32) -> Self {
        use Cast::*;
        *[Number, Boolean, Folded, ArrayKey, LaneKey, Lower, Upper, Length, Instant]
            .get(number as usize)
            .expect("it is a cast")
    }
}

impl Step {
    /// Its kind and its number.
    pub const fn to_numbers(self) -> [u32; 2] {
        match self {
            Self::Root(source) => [0, source as u32],
            Self::Member => [1, 0],
            Self::Index(index) => [2, index],
            Self::Each => [3, 0],
            Self::Open => [4, 0],
            Self::Whole => [5, 0],
            Self::Cast(cast) => [6, cast as u32],
            Self::Sent => [7, 0],
            Self::Brackets => [8, 0],
        }
    }

    fn from_numbers(kind: u16, number: u32) -> Self {
        match kind {
            0 => Self::Root(*Source::ALL.get(number as usize).expect("it is a source")),
            1 => Self::Member,
            2 => Self::Index(number),
            3 => Self::Each,
            4 => Self::Open,
            5 => Self::Whole,
            6 => Self::Cast(Cast::from_number(number)),
            7 => Self::Sent,
            _ => Self::Brackets,
        }
    }
}

/// `extra` is the length of a member's name, or the level of a quantifier, which only tells inputs apart.
#[inline(never)]
fn push_step(code: &mut Text, step: Step, extra: u32) {
    let [kind, number] = step.to_numbers();
    code.extend_from_slice(&[kind as u16, (number | extra) as u16, ((number | extra) >> 16) as u16]);
}

fn push_member(code: &mut Text, name: &[u16]) {
    push_step(code, Step::Member, name.len() as u32);
    code.extend_from_slice(name);
}

impl Input {
    /// Its code.
    pub fn encode(&self) -> Text {
        let mut code = Text::with_capacity(self.field.name().len() + 9);
        push_step(&mut code, Step::Root(self.field.source), 0);
        for segment in &self.field.path {
            match segment {
                Segment::Member(name) => push_member(&mut code, name),
                Segment::Sent(name) => {
                    push_member(&mut code, name);
                    push_step(&mut code, Step::Sent, 0);
                }
                Segment::Brackets => push_step(&mut code, Step::Brackets, 0),
                Segment::Dotted(path) => path.split(|&unit| unit == 0x2e).for_each(|name| push_member(&mut code, name)),
                Segment::Index(index) => push_step(&mut code, Step::Index(*index), 0),
                Segment::Item(level) => push_step(&mut code, Step::Each, *level),
                Segment::Scalars if self.field.source.is_loose() => {}
                Segment::Scalars => push_step(&mut code, Step::Open, 0),
            }
        }
        for &cast in &self.casts {
            if matches!(cast, Cast::ArrayKey | Cast::LaneKey) {
                push_step(&mut code, Step::Whole, 0);
            }
            push_step(&mut code, Step::Cast(cast), 0);
        }
        code
    }
}

/// What [`Input::encode`] wrote, read in place.
#[derive(Clone, Copy)]
pub struct Code<'a>(pub &'a [u16]);

impl<'a> Code<'a> {
    /// Takes the next step, with its name if it is to a member.
    pub fn take_step(&mut self) -> Option<(Step, &'a [u16])> {
        let (&[kind, low, high], rest) = self.0.split_first_chunk()?;
        let number = u32::from(high) << 16 | u32::from(low);
        let (step, name);
        step = Step::from_numbers(kind, number);
        (name, self.0) = rest.split_at(if step == Step::Member { number as usize } else { 0 });
        Some((step, name))
    }
}
