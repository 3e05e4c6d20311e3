//! Lists the values that a tree of columns leads to, in anything that Rust holds.

use super::{Column, Columns, Frame, Node, Value, WHOLE};
use crate::collections::Id;
use crate::input::Step;
use crate::json::{Data, Json};
use crate::number::Number;
use crate::row::{Cell, bracket, tag};
use crate::text::{Text, push_wtf8};

/// With more columns than this under an object, it is quicker to go through the object's keys.
const FEW: u32 = 16;

/// A value that can be walked.
pub trait Holder: Copy {
    /// Its cell, with up to `reach` units of a string added to `text`. An array's has its length.
    fn cell(self, reach: u32, text: &mut Text) -> Cell;

    /// Its items, if it is an array.
    fn array_items(self) -> Option<Vec<Self>>;

    /// Its member with the name of this column.
    fn member(self, node: &Node) -> Option<Self>;

    /// Shows each key to `column_of`, and adds to `found` the members that have a column.
    fn members(self, column_of: &dyn Fn(&[u8]) -> Column, found: &mut Vec<(Column, Self)>);
}

/// An object or an array that is being walked, where brackets are listed.
struct Container {
    /// How many values outside it are still to be walked.
    waiting: usize,
    is_object: bool,
    /// The column for its end, if it is an item.
    end: Option<Column>,
}

/// Adds to `frame` a cell for `value` if its column is listed, and then for all that the columns below lead to.
pub fn walk<H: Holder>(columns: &Columns, column: Column, value: H, frame: &mut Frame) {
    // The next is the last, so that all of an item is listed before the one after it.
    let (mut pending, mut containers) = (Vec::new(), Vec::<Container>::new());
    let mut next = column.some().map(|column| (column, value));
    while let Some((column, value)) = next {
        let node = &columns[column];
        if node.is_listed {
            let cell = value.cell(node.reach, &mut frame.text);
            frame.cells.extend((!node.is_loose || cell.is_scalar()).then_some(Cell { column: column.raw(), ..cell }));
        }
        let waiting = pending.len();
        pending.extend([node.open, node.whole, node.sent].into_iter().filter_map(Id::some).map(|same| (same, value)));
        if node.member_count > 0 {
            add_members(columns, column, value, &mut pending);
        }
        let is_object = pending.len() > waiting;
        let each = if node.is_loose || node.step == Step::Whole { column } else { node.each };
        if each != Column::NONE || node.index_count > 0 {
            for (index, item) in value.array_items().unwrap_or_default().into_iter().enumerate().rev() {
                let indexed = (node.index_count > 0).then(|| columns.child(column, Step::Index(index as u32), &[]));
                pending.extend(indexed.into_iter().chain([each]).filter_map(Id::some).map(|column| (column, item)));
            }
        }
        if let Some(brackets) = columns.brackets_for(node).some().filter(|_| pending.len() > waiting) {
            let is_item = containers.last().is_some_and(|outer| !outer.is_object);
            let mut list = |tag| frame.cells.push(Cell { column: brackets.raw(), ..Cell::of(tag) });
            match (is_object, is_item) {
                (true, true) => list(bracket::ITEM),
                (false, false) => list(bracket::ARRAY),
                _ => {}
            }
            containers.push(Container { waiting, is_object, end: (is_object && is_item).then_some(brackets) });
        }
        while let Some(Container { end, .. }) = containers.pop_if(|inner| inner.waiting == pending.len()) {
            frame.cells.extend(end.map(|brackets| Cell { column: brackets.raw(), ..Cell::of(bracket::END) }));
        }
        next = pending.pop();
    }
}

fn add_members<H: Holder>(columns: &Columns, column: Column, object: H, pending: &mut Vec<(Column, H)>) {
    if columns[column].member_count > FEW || columns[column].is_loose {
        return object.members(&|key| columns.member(column, key), pending);
    }
    let children = std::iter::successors(columns[column].children.some(), |&child| columns.after(child).some());
    let members = children.filter(|&child| columns[child].step == Step::Member);
    pending.extend(members.filter_map(|child| Some((child, object.member(&columns[child])?))));
}

fn add_text(tag: u32, units: impl Iterator<Item = u16>, reach: u32, text: &mut Text) -> Cell {
    let start = text.len();
    text.extend(units.take(reach as usize));
    Cell::range(tag, start..text.len())
}

impl Holder for Value<'_> {
    fn cell(self, reach: u32, text: &mut Text) -> Cell {
        match self {
            Self::Null => Cell::of(tag::NULL),
            Self::Boolean(value) => Cell::boolean(value),
            Self::Integer(integer) => match i64::try_from(integer) {
                Ok(long) => Cell::number(Number::Long(long)),
                Err(_) => add_text(tag::WIDE, integer.to_string().encode_utf16(), WHOLE, text),
            },
            Self::Double(double) => Cell::number(Number::Double(double)),
            Self::Text(value) => add_text(tag::TEXT, value.encode_utf16(), reach, text),
            Self::Array(array) => Cell::array(array.items().count()),
            Self::Object(_) | Self::Json(_) | Self::Other => Cell::of(tag::OTHER),
        }
    }

    fn array_items(self) -> Option<Vec<Self>> {
        if let Self::Array(array) = self { Some(array.items().collect()) } else { None }
    }

    fn member(self, node: &Node) -> Option<Self> {
        let Self::Object(object) = self else { return None };
        object.member(str::from_utf8(&node.key).ok()?)
    }

    fn members(self, column_of: &dyn Fn(&[u8]) -> Column, found: &mut Vec<(Column, Self)>) {
        let Self::Object(object) = self else { return };
        found.extend(object.keys().filter_map(|key| Some((column_of(key.as_bytes()).some()?, object.member(key)?))));
    }
}

/// Each object's keys must be distinct, and sorted unless only policies read it.
impl Holder for &Json {
    fn cell(self, reach: u32, text: &mut Text) -> Cell {
        match &self.data {
            Data::Null => Cell::of(tag::NULL),
            Data::Boolean(value) => Cell::boolean(*value),
            Data::Number(number) => Cell::number(*number),
            Data::Text(value) => add_text(tag::TEXT, value.iter().copied(), reach, text),
            Data::Array(items) => Cell::array(items.len()),
            Data::Object(_) => Cell::of(tag::OTHER),
        }
    }

    fn array_items(self) -> Option<Vec<Self>> {
        matches!(self.data, Data::Array(_)).then(|| self.items().iter().collect())
    }

    fn member(self, node: &Node) -> Option<Self> {
        let members = Json::members(self);
        Some(&members.get(members.binary_search_by(|member| member.key.cmp(&node.name)).ok()?)?.value)
    }

    fn members(self, column_of: &dyn Fn(&[u8]) -> Column, found: &mut Vec<(Column, Self)>) {
        let mut key = Vec::new();
        for member in Json::members(self) {
            key.clear();
            push_wtf8(&mut key, &member.key);
            found.extend(column_of(&key).some().map(|column| (column, &member.value)));
        }
    }
}
