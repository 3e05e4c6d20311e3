//! What a condition reads. A *field* is a place in a message, and an *input* is a field with the casts that are applied
//! to it. Each input is worked out once for a message, however many tests and selectors use it.
//!
//! ```text
//! JMS    total > 100, with `coerce`           number(headers . total)
//! SNS    {"tags": ["new"]}                    headers . tags . scalars
//! SNS    {"a": {"b": [{"equals-ignore-case"   folded(body . "a.b" however it nests . scalars)
//! where  ANY x IN lines SATISFIES x.n > 1     event . lines . item . n
//! ```

mod code;

pub use code::{Code, Step};

use crate::collections::{Id, id_type};
use crate::syntax::jms::spell_path;
use crate::text::{Text, excerpt, is_word};
use std::collections::BTreeMap;

id_type!(
    /// A position in a condition's list of inputs.
    pub InputId
);

/// The part of a message where a path starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Source {
    /// The headers. The path starts with the name of one.
    #[default]
    Headers,
    /// The body, if it is JSON, as SNS reads it.
    Body,
    /// TRUE if the message has any header, and otherwise absent.
    AnyHeader,
    /// The body if there is one, and otherwise the headers.
    Event,
    /// The event, read as SNS reads a body.
    LooseEvent,
}

impl Source {
    /// Every source, by number.
    pub const ALL: [Self; 5] = [Self::Headers, Self::Body, Self::AnyHeader, Self::Event, Self::LooseEvent];

    /// Whether its arrays are opened at any depth, and a dot in a key is a step.
    pub fn is_loose(self) -> bool {
        matches!(self, Self::Body | Self::LooseEvent)
    }

    /// Whether it is the body, at least where there is one.
    pub fn is_in_body(self) -> bool {
        self.is_loose() || self == Self::Event
    }

    /// Its bit in a set of sources.
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// One step of a path, from some values to others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    /// An object's member with just this name.
    Member(Text),
    /// A header with this name that was sent, and is no field that a channel adds for JMS.
    Sent(Text),
    /// An array's item at this position.
    Index(u32),
    /// The item of an array that the quantifier of this level has come to. The outermost is level 1.
    Item(u32),
    /// The members that dots lead to, through any arrays on the way. `{"a.b": 1}` and `{"a": {"b": 1}}` are alike.
    Dotted(Text),
    /// The strings, numbers, booleans and nulls in a value, however its arrays nest.
    Scalars,
    /// Where the arrays of a loose source and their items start and end: see [`bracket`](crate::row::bracket).
    Brackets,
}

/// What a channel's message has for JMS, unless a header has the name.
pub const JMS_FIELDS: [&str; 4] = ["JMSMessageID", "JMSTimestamp", "JMSPriority", "JMSExpiration"];

/// A place in a message.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Field {
    /// Where it starts.
    pub source: Source,
    /// The way from there.
    pub path: Vec<Segment>,
}

/// A conversion of each value of a field. `message::cast` has the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cast {
    /// A string becomes the decimal number that it spells, or NULL.
    Number,
    /// A string becomes the boolean that it spells, or NULL.
    Boolean,
    /// A string is put in lower case, and anything else stays as it is.
    Folded,
    /// An array becomes a string that only equal arrays share, and anything else NULL.
    ArrayKey,
    /// Any value but null becomes a string that names its lane.
    LaneKey,
    /// A string is put in lower case, and anything else becomes NULL.
    Lower,
    /// Likewise in upper case.
    Upper,
    /// The code points of a string or the items of an array, counted; otherwise NULL.
    Length,
    /// A number stays, a string becomes the epoch milliseconds that it spells, and anything else NULL.
    Instant,
}

/// An expression of one field.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Input {
    /// What it reads.
    pub field: Field,
    /// What it makes of that, in order.
    pub casts: Vec<Cast>,
}

impl Field {
    /// One header, as it is.
    pub fn header(name: Text) -> Self {
        Self { source: Source::Headers, path: vec![Segment::Member(name)] }
    }

    /// One header, for a syntax that knows no JMS fields.
    pub fn sent(name: Text) -> Self {
        let is_field = JMS_FIELDS.iter().any(|field| is_word(&name, field));
        Self { source: Source::Headers, path: vec![if is_field { Segment::Sent(name) } else { Segment::Member(name) }] }
    }

    /// The scalars in one header, or at a dotted path in a loose source.
    pub fn scalars(source: Source, name: Text) -> Self {
        let mut field =
            if source.is_loose() { Self { source, path: vec![Segment::Dotted(name)] } } else { Self::sent(name) };
        field.path.push(Segment::Scalars);
        field
    }

    /// Whether there is any header.
    pub fn any_header() -> Self {
        Self { source: Source::AnyHeader, path: Vec::new() }
    }

    /// The header's name, the dotted path in the body, or the event's member that it starts with.
    pub fn name(&self) -> &[u16] {
        match self.path.first() {
            Some(Segment::Member(name) | Segment::Sent(name) | Segment::Dotted(name)) => name,
            _ => &[],
        }
    }

    /// Whether it stands for all the scalars in a value, and so may have several.
    pub fn opens_arrays(&self) -> bool {
        self.path.last() == Some(&Segment::Scalars)
    }

    /// Whether only `where` can name it.
    pub fn is_nested(&self) -> bool {
        self.source == Source::Event || self.path.len() > 1 && !self.opens_arrays()
    }

    /// The level of the quantifier whose item it lies in, or 0.
    pub fn level(&self) -> u32 {
        let level = |segment: &Segment| if let Segment::Item(level) = segment { Some(*level) } else { None };
        self.path.iter().rev().find_map(level).unwrap_or(0)
    }

    /// The field that its first `length` segments lead to.
    pub fn prefix(&self, length: usize) -> Self {
        Self { source: self.source, path: self.path.split_at(length).0.to_vec() }
    }

    /// As a message names it.
    pub fn show(&self) -> String {
        if self.is_nested() { excerpt(&spell_path(self)) } else { excerpt(self.name()) }
    }

    /// The input that is this field under `cast`.
    pub fn cast(self, cast: Option<Cast>) -> Input {
        Input { field: self, casts: cast.as_slice().to_vec() }
    }
}

impl Input {
    /// Whether a host can write it straight into a row, with no tree of columns: its path is names, with at most one item
    /// among them, and only what is in no item has casts.
    pub fn is_direct(&self) -> bool {
        let path = &self.field.path;
        let names = path.iter().filter(|segment| matches!(segment, Segment::Member(_))).count();
        let is_in_item = self.field.level() > 0 && self.casts.is_empty();
        matches!(self.field.source, Source::Headers | Source::Event)
            && names + usize::from(is_in_item) == path.len()
            && !self.casts.contains(&Cast::ArrayKey)
    }

    /// Whether its strings are read as numbers or booleans.
    pub fn is_coerced(&self) -> bool {
        matches!(self.casts.first(), Some(Cast::Number | Cast::Boolean))
    }

    /// In words, for a listing.
    pub fn describe(&self) -> String {
        let mut words = self.field.show();
        words += match self.field.source {
            _ if self.field.path == [Segment::Brackets] => "one item of each array",
            Source::Headers | Source::Event | Source::LooseEvent => "",
            Source::Body => " in the body",
            Source::AnyHeader => "any header",
        };
        for cast in &self.casts {
            words += match cast {
                Cast::Number => " as number",
                Cast::Boolean => " as boolean",
                Cast::Folded | Cast::Lower => " in lower case",
                Cast::Upper => " in upper case",
                Cast::ArrayKey | Cast::LaneKey => " as key",
                Cast::Length => " as length",
                Cast::Instant => " as instant",
            };
        }
        words
    }
}

/// Gives each distinct input one id.
#[derive(Default)]
pub struct Inputs {
    list: Vec<Input>,
    ids: BTreeMap<Text, u32>,
}

impl Inputs {
    /// The id of this input, which is added if new.
    pub fn intern(&mut self, input: Input) -> InputId {
        let next = self.list.len() as u32;
        let code = input.encode();
        if let Some(&id) = self.ids.get(code.as_slice()) {
            return InputId::from_raw(id);
        }
        self.ids.insert(code, next);
        self.list.push(input);
        InputId::from_raw(next)
    }

    /// The input with this id.
    pub fn get(&self, id: InputId) -> &Input {
        id.of(&self.list)
    }

    /// The same input under one more cast.
    pub fn with_cast(&mut self, id: InputId, cast: Cast) -> InputId {
        let mut input = self.get(id).clone();
        input.casts.push(cast);
        self.intern(input)
    }

    /// The inputs, by id.
    pub fn into_list(self) -> Vec<Input> {
        self.list
    }
}

impl InputId {
    /// Its item in a list that has one for each input.
    pub fn of<T>(self, list: &[T]) -> &T {
        list.get(self.index()).expect("the list has an item for each input")
    }

    /// As [`Self::of`].
    pub fn of_mut<T>(self, list: &mut [T]) -> &mut T {
        list.get_mut(self.index()).expect("the list has an item for each input")
    }
}
