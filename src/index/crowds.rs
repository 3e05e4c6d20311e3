//! The [negations](super::negation) of a set, in order, in a *crowd* for each column and type.

use super::MemberId;
use super::negation::Usual;
use crate::collections::table::{Key, Table};
use crate::collections::{Chains, Id, Marks, Ordered, id_type};
use crate::message::{Column, Loaded};
use crate::room::{Fits, Room};
use crate::row::Scalar;

id_type!(pub CrowdId);

/// What the members of a crowd have in common.
#[derive(Clone, Copy, Default)]
pub struct Likeness {
    pub column: Column,
    pub usual: Usual,
    /// Whether they miss a message that has nothing in the column.
    pub needs_value: bool,
}

#[derive(Default)]
pub struct Crowd {
    likeness: Likeness,
    pub members: Ordered<(u64, MemberId)>,
}

#[derive(Default)]
pub struct Crowds {
    crowds: Chains<CrowdId, Crowd>,
    /// The list of those that must see every message, and of those that are found by a message's columns.
    lists: [CrowdId; 2],
    by_likeness: Table<CrowdId>,
    members: usize,
}

impl Likeness {
    fn key(self) -> Key {
        Key { owner: self.column.raw(), kind: self.usual as u32, value: self.needs_value.into() }
    }
}

impl Crowd {
    /// Whether every member matches, but for those whose guards the message passes.
    pub fn is_usual(&self, Loaded { row, .. }: &Loaded) -> bool {
        let [only] = row.values(self.likeness.column.raw()) else { return false };
        matches!(
            (row.decode(*only), self.likeness.usual),
            (Scalar::Text(_), Usual::Text) | (Scalar::Number(_), Usual::Number)
        )
    }
}

impl Crowds {
    pub fn add(&mut self, likeness: Likeness, member: (u64, MemberId), room: &mut dyn Room) -> Fits {
        if let Some(id) = self.by_likeness.get(likeness.key()) {
            self.crowds[id].members.insert(member, room)?;
        } else {
            let mut crowd = Crowd { likeness, members: Ordered::default() };
            crowd.members.insert(member, room)?;
            self.crowds.make_room(room)?;
            self.by_likeness.make_room(room)?;
            let [always, by_column] = &mut self.lists;
            let id = self.crowds.push(if likeness.needs_value { by_column } else { always }, crowd);
            self.by_likeness.insert(likeness.key(), id);
        }
        self.members += 1;
        Ok(())
    }

    pub fn remove(&mut self, likeness: Likeness, member: (u64, MemberId)) {
        let id = self.by_likeness.get(likeness.key()).expect("a member's crowd exists");
        self.crowds[id].members.remove(member);
        self.members -= 1;
        if self.crowds[id].members.count() == 0 {
            self.by_likeness.remove(likeness.key());
            let [always, by_column] = &mut self.lists;
            self.crowds.remove(if likeness.needs_value { by_column } else { always }, id);
        }
    }

    /// Empties `found`, and makes it large enough for any message.
    pub fn prepare(&self, found: &mut Marks<CrowdId>, room: &mut dyn Room) -> Fits {
        found.reset(self.crowds.count(), self.crowds.places(), room)
    }

    /// Each crowd of which some member could match, once. `found` must have been prepared.
    pub fn nominate<'a>(
        &'a self,
        message: &Loaded,
        found: &'a mut Marks<CrowdId>,
    ) -> impl Iterator<Item = &'a Crowd> + use<'a> {
        self.crowds.iter(self.lists[0]).for_each(|(id, _)| found.add(id));
        for &column in message.present {
            for usual in [Usual::Text, Usual::Number] {
                if let Some(id) = self.by_likeness.get(Likeness { column, usual, needs_value: true }.key()) {
                    found.add(id);
                }
            }
        }
        found.list().iter().map(|&id| &self.crowds[id])
    }

    pub fn members(&self) -> usize {
        self.members
    }

    pub fn bytes(&self) -> usize {
        self.crowds.bytes() + self.by_likeness.bytes() + self.members * size_of::<(u64, MemberId)>()
    }
}
