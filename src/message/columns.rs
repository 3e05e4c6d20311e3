//! The inputs that selectors read, as a tree. Each node is a *column* of the row that all those selectors share.
//!
//! ```text
//! action = 'opened' AND 'bug' IN labels[*].name AND LOWER(action) LIKE 're%'
//!
//! event ─┬─ action ── lower
//!        └─ labels ── each ── name
//! ```

use crate::collections::table::{Key, Table, fold, hash_bytes};
use crate::collections::{Chains, Id, id_type};
use crate::input::{Cast, Code, Source, Step};
use crate::room::{Fits, Room};
use crate::text::{Text, Utf16, push_wtf8};
use serde::Serialize;
use std::ops::Index;

id_type!(
    /// A place in the row of a selector, a set or a queue.
    pub Column
);

/// A reach that no string exceeds.
pub const WHOLE: u32 = 1 << 30;

/// What a new column costs beside its name, with what the host is told of it.
const COLUMN_BYTES: usize = 256;
const BYTES_FOR_A_UNIT: usize = 16;

/// Going through this many children is quicker than a lookup in the table.
const FEW_CHILDREN: u32 = 6;

/// What is known of one column.
#[derive(Default)]
pub struct Node {
    /// The column that it is a step from; none for a root.
    pub parent: Column,
    /// That step.
    pub step: Step,
    /// A member's name.
    pub name: Text,
    /// The same in UTF-8, in which a lone surrogate is written as if it were a character.
    pub key: Vec<u8>,
    /// Whether its values are to be listed. It stays so as long as the column does, which can only cost time.
    pub is_listed: bool,
    /// Whether its values have been wanted as they are, and not only under a cast.
    pub is_read: bool,
    /// The most leading units of a string that any holder has needed.
    pub reach: u32,
    /// Whether it may have several values.
    pub is_many: bool,
    /// Whether arrays are opened on the way to its members and values, and a dot in a key is a step.
    pub is_loose: bool,
    /// Where its path starts.
    pub source: Source,
    /// How many of its children are members.
    pub member_count: u32,
    /// How many are items at a position.
    pub index_count: u32,
    /// Its child by [`Step::Each`], if any.
    pub each: Column,
    /// Its child by [`Step::Open`], if any.
    pub open: Column,
    /// Its child by [`Step::Whole`], if any.
    pub whole: Column,
    /// Its child by [`Step::Sent`], if any.
    pub sent: Column,
    /// Its child by [`Step::Brackets`], if any.
    pub brackets: Column,
    /// The first of its children by a cast.
    pub casts: Column,
    /// The first of its other children.
    pub children: Column,
    /// The [`sketch`] of every member that it has had, so that most keys need no lookup.
    pub sketches: u64,
    /// The next column under the same key of the table.
    twin: Column,
    /// Its children count among these.
    holders: u32,
}

/// Columns, counted so that an input is read only while something needs it.
#[derive(Default)]
pub struct Columns {
    nodes: Chains<Column, Node>,
    roots: [Column; Source::ALL.len()],
    by_step: Table<Column>,
    /// How many have several values or a cast, and so cannot simply be put in their places.
    derived: usize,
    /// Those that the host has yet to hear of. There is always room to list each column once more, as it is freed.
    changed: Vec<Column>,
}

/// A column as the host is told of it. `js/engine/places.ts` reads this.
#[derive(Serialize)]
pub struct Change {
    column: u32,
    /// Its parent, and the numbers of its step. None if it is no longer walked.
    edge: Option<(i32, [u32; 2])>,
    name: Utf16,
    /// None if its values are not listed.
    reach: Option<u32>,
}

/// One of 64 bits, which equal keys share.
#[inline(always)]
pub fn sketch(key: &[u8]) -> u64 {
    let ends = if let [first, .., last] = key { usize::from(*first) * 5 + usize::from(*last) * 3 } else { 0 };
    1 << ((key.len() + ends) & 63)
}

#[inline(always)]
fn table_key(parent: Column, step: Step, key: &[u8]) -> Key {
    let [kind, number] = step.to_numbers();
    Key { owner: parent.raw(), kind, value: number ^ fold(hash_bytes(key)) }
}

impl Node {
    /// A loop, since keys are short and `==` would call `memcmp`.
    #[inline(always)]
    fn is_member_for(&self, mut key: &[u8]) -> bool {
        let mut own = self.key.as_slice();
        if own.len() != key.len() || !matches!(self.step, Step::Member) {
            return false;
        }
        while let ([a, more_own @ ..], [b, more_key @ ..]) = (own, key)
            && a == b
        {
            (own, key) = (more_own, more_key);
        }
        own.is_empty()
    }
    fn is_derived(&self) -> bool {
        self.is_many || matches!(self.step, Step::Cast(_))
    }
}

impl Index<Column> for Columns {
    type Output = Node;

    #[inline(always)]
    fn index(&self, column: Column) -> &Node {
        &self.nodes[column]
    }
}

impl Columns {
    /// The column where the paths of a source start, if anything reads that.
    #[inline(always)]
    pub fn root(&self, source: Source) -> Column {
        *self.roots.get(source as usize).expect("each source has a place")
    }

    /// The same, if the source is among these bits.
    #[inline(always)]
    pub fn root_among(&self, source: Source, sources: u32) -> Column {
        if sources & source.bit() == 0 { Column::NONE } else { self.root(source) }
    }

    /// The column for the [brackets](crate::row::bracket) of the arrays at this node, if they are to be listed.
    #[inline(always)]
    pub fn brackets_for(&self, node: &Node) -> Column {
        let has_items = node.is_loose && node.member_count > 0 && node.parent != Column::NONE;
        if has_items && node.source.is_loose() { self[self.root(node.source)].brackets } else { Column::NONE }
    }

    /// The child for an object's key, or none. Where arrays are open, each dot in the key is a step.
    #[inline(never)]
    pub fn member(&self, parent: Column, key: &[u8]) -> Column {
        self.member_of(&self[parent], parent, key)
    }

    /// As [`Self::member`], for a caller that has the parent's node at hand.
    #[inline(always)]
    pub fn member_of(&self, node: &Node, parent: Column, key: &[u8]) -> Column {
        if node.is_loose {
            self.dotted_member(parent, key)
        } else if node.sketches & sketch(key) == 0 {
            Column::NONE
        } else if node.member_count + node.index_count > FEW_CHILDREN {
            self.child(parent, Step::Member, key)
        } else {
            let mut child = node.children;
            while child != Column::NONE && !self[child].is_member_for(key) {
                child = self.after(child);
            }
            child
        }
    }

    #[inline(never)]
    fn dotted_member(&self, mut column: Column, key: &[u8]) -> Column {
        for name in key.split(|&byte| byte == b'.') {
            if column == Column::NONE || self[column].sketches & sketch(name) == 0 {
                return Column::NONE;
            }
            column = self.child(column, Step::Member, name);
        }
        column
    }

    /// The child by one step, or none.
    #[inline(never)]
    pub fn child(&self, parent: Column, step: Step, key: &[u8]) -> Column {
        let mut column = self.by_step.get(table_key(parent, step, key)).unwrap_or(Column::NONE);
        while column != Column::NONE && self[column].key != key {
            column = self[column].twin;
        }
        column
    }

    /// The sibling after a column in its list, or none.
    #[inline(always)]
    pub fn after(&self, column: Column) -> Column {
        self.nodes.after(column)
    }

    /// A column that is in use. The host may list one that has just been freed.
    #[inline(always)]
    pub fn get(&self, label: u32) -> Option<&Node> {
        let node = ((label as usize) < self.places()).then(|| &self[Column::from_raw(label)])?;
        (node.holders > 0).then_some(node)
    }

    /// One more than the highest column.
    #[inline(always)]
    pub fn places(&self) -> usize {
        self.nodes.places()
    }

    /// Whether any column has several values or a cast.
    pub fn has_derived(&self) -> bool {
        self.derived > 0
    }

    /// The column of an input, kept until a matching [`Self::release`].
    pub fn hold(&mut self, mut code: Code, reach: u32, room: &mut dyn Room) -> Fits<Column> {
        let (mut column, mut key) = (Column::NONE, Vec::new());
        while let Some((step, name)) = code.take_step() {
            key.clear();
            room.reserve(&mut key, 3 * name.len()).inspect_err(|_| self.prune(column))?;
            push_wtf8(&mut key, name);
            column = match self.child(column, step, &key).some() {
                Some(known) => known,
                None => self.add(column, step, (name, &key), room).inspect_err(|_| self.prune(column))?,
            };
        }
        self.share(column, reach, room).inspect_err(|_| self.prune(column)).map(|()| column)
    }

    fn add(&mut self, parent: Column, step: Step, (name, key): (&[u16], &[u8]), room: &mut dyn Room) -> Fits<Column> {
        self.nodes.make_room(room)?;
        self.by_step.make_room(room)?;
        self.make_room_for_change(name.len(), room)?;
        let above = parent.some().map(|parent| &self[parent]);
        let source = match (step, above) {
            (Step::Root(source), _) => source,
            (_, above) => above.expect("only a root has no parent").source,
        };
        let is_loose = step == Step::Open || source.is_loose() || above.is_some_and(|node| node.is_loose);
        let is_many = is_loose || step == Step::Each || above.is_some_and(|node| node.is_many);
        let filed_under = table_key(parent, step, key);
        let twin = self.by_step.get(filed_under).unwrap_or(Column::NONE);
        let (name, key_bytes) = (name.into(), key.into());
        let node = Node { parent, step, name, key: key_bytes, is_many, is_loose, source, twin, ..Node::default() };
        self.derived += usize::from(node.is_derived());

        let mut first = *self.list_of(parent, step);
        let column = self.nodes.push(&mut first, node);
        *self.list_of(parent, step) = first;
        self.by_step.insert(filed_under, column);
        self.note_child(parent, step, Some(column));
        if step == Step::Member {
            self.nodes[parent].sketches |= sketch(key);
        }
        self.changed.push(column);
        Ok(column)
    }

    /// The start of the list that a child by this step is in.
    fn list_of(&mut self, parent: Column, step: Step) -> &mut Column {
        match step {
            Step::Root(source) => self.roots.get_mut(source as usize).expect("each source has a place"),
            Step::Cast(_) => &mut self.nodes[parent].casts,
            _ => &mut self.nodes[parent].children,
        }
    }

    /// Tells a parent that it has gained this child, or lost one.
    fn note_child(&mut self, parent: Column, step: Step, child: Option<Column>) {
        let Some(node) = parent.some().map(|parent| &mut self.nodes[parent]) else { return };
        let count = |count: &mut u32| *count = if child.is_some() { *count + 1 } else { *count - 1 };
        count(&mut node.holders);
        match step {
            Step::Member => count(&mut node.member_count),
            Step::Index(_) => count(&mut node.index_count),
            Step::Each => node.each = child.unwrap_or_default(),
            Step::Open => node.open = child.unwrap_or_default(),
            Step::Whole => node.whole = child.unwrap_or_default(),
            Step::Sent => node.sent = child.unwrap_or_default(),
            Step::Brackets => node.brackets = child.unwrap_or_default(),
            Step::Root(_) | Step::Cast(_) => {}
        }
    }

    /// Holds a column that is in use once more.
    pub fn share(&mut self, column: Column, mut reach: u32, room: &mut dyn Room) -> Fits {
        let mut listed = column;
        while let Step::Cast(cast) = self[listed].step {
            reach = if cast == Cast::ArrayKey { reach } else { WHOLE };
            listed = self[listed].parent;
        }
        if !self[listed].is_listed || reach > self[listed].reach {
            self.make_room_for_change(self[listed].name.len(), room)?;
            let node = &mut self.nodes[listed];
            (node.is_listed, node.reach) = (true, reach);
            if self.changed.last() != Some(&listed) {
                self.changed.push(listed);
            }
        }
        let node = &mut self.nodes[column];
        node.is_read = true;
        node.holders += 1;
        Ok(())
    }

    fn make_room_for_change(&mut self, name_length: usize, room: &mut dyn Room) -> Fits {
        let total = self.changed.len() + self.nodes.count() + 2;
        room.reserve(&mut self.changed, total)?;
        room.take(COLUMN_BYTES + BYTES_FOR_A_UNIT * name_length)
    }

    /// Undoes one [`Self::hold`].
    pub fn release(&mut self, column: Column) {
        self.nodes[column].holders -= 1;
        self.prune(column);
    }

    /// Removes a column if nothing holds it, and then each above it that only it held.
    fn prune(&mut self, mut column: Column) {
        while column != Column::NONE && self[column].holders == 0 {
            let Node { parent, step, .. } = self[column];
            self.unfile(column);
            let mut first = *self.list_of(parent, step);
            self.derived -= usize::from(self.nodes.remove(&mut first, column).is_derived());
            *self.list_of(parent, step) = first;
            self.note_child(parent, step, None);
            self.changed.push(column);
            column = parent;
        }
    }

    fn unfile(&mut self, column: Column) {
        let Node { parent, step, twin, ref key, .. } = self[column];
        let filed_under = table_key(parent, step, key);
        let mut earlier: Column = self.by_step.get(filed_under).expect("every column is filed");
        if earlier == column {
            return match twin.some() {
                Some(twin) => self.by_step.insert(filed_under, twin),
                None => self.by_step.remove(filed_under),
            };
        }
        while self[earlier].twin != column {
            earlier = self[earlier].twin;
        }
        self.nodes[earlier].twin = twin;
    }

    /// Whether [`Self::take_changes`] has any.
    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// The columns that a host with a copy of the tree must look at again before it lists another message.
    pub fn take_changes(&mut self) -> impl Iterator<Item = Change> {
        self.changed.drain(..).map(|column| {
            let Node { parent, step, name, is_listed, reach, holders, .. } = &self.nodes[column];
            let is_walked = *holders > 0 && !matches!(step, Step::Cast(_));
            Change {
                column: column.raw(),
                edge: is_walked.then_some((parent.raw() as i32, step.to_numbers())),
                name: Utf16(name.clone()),
                reach: is_listed.then_some(*reach),
            }
        })
    }

    /// For a caller who walks this tree itself.
    pub fn forget_changes(&mut self) {
        self.changed.clear();
    }
}
