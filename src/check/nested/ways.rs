//! Every way in which a policy's path can lead to a place: through arrays, and through keys with dots.

use super::expand::{Expander, any};
use super::facts::leads_elsewhere;
use super::tree::distinct;
use crate::check::atoms::{Renumbered, Shape};
use crate::check::budget::Outcome;
use crate::check::place::{Link, PlaceName};
use crate::input::Input;
use crate::schema::{Choice, Domain, Properties, Type};

/// A policy's path with more keys than this is a guess.
const MOST_KEYS: usize = 32;

const DOT: u16 = b'.' as u16;

/// One way. A *depth* is how many of the path's names lead to a place.
#[derive(Clone, Default)]
pub struct Way {
    /// The items that it goes through: the depth of each array, the item's link, and how many items that has.
    pub items: Vec<(u32, Link, usize)>,
    /// Whether it may go through a key with a dot.
    pub has_dots: bool,
    /// If it leaves the schema: the least depth at which it may meet an array that is a member.
    pub hidden_array: Option<u32>,
}

struct Search<'k> {
    keys: &'k [&'k [u16]],
    found: Vec<(PlaceName, Way)>,
}

impl<'a> Expander<'a> {
    /// That some value which a policy finds at its path, by a way that `is_wanted`, passes the test. None if the path
    /// is too long to follow.
    pub fn policy_test(&mut self, own: &Renumbered, is_wanted: &dyn Fn(&Way) -> bool) -> Outcome<Option<Shape>> {
        let [Input { field, .. }] = own.inputs.as_slice() else { unreachable!("a policy tests one path at a time") };
        let keys: Vec<&[u16]> = field.name().split(|&unit| unit == DOT).collect();
        let mut search = Search { keys: &keys, found: Vec::new() };
        if !self.made.has_event {
            search.found.push((self.place(field), Way { has_dots: true, hidden_array: Some(1), items: Vec::new() }));
        } else if keys.len() > MOST_KEYS {
            return Ok(None);
        } else {
            self.follow(&mut search, PlaceName::event(), &[self.event], 0, Way::default())?;
        }
        self.budget.spend(search.found.len() * (32 + own.size))?;
        search.found.iter().for_each(|(_, way)| self.entanglement.note(field.name(), way));
        let ends = search.found.iter().filter(|(_, way)| is_wanted(way));
        Ok(Some(any(ends
            .map(|(end, _)| Shape::Atom(self.made.atoms.intern(own.clone(), std::slice::from_ref(end))))
            .collect())))
    }

    /// Goes on from a place at this depth, which holds one of `domains`.
    fn follow(
        &mut self,
        search: &mut Search,
        place: PlaceName,
        domains: &[&'a Domain],
        depth: usize,
        way: Way,
    ) -> Outcome {
        let keys = search.keys.split_at(depth).1;
        if keys.is_empty() {
            search.found.push((place, way));
            return Ok(());
        }
        let of_kind = |kind| {
            domains.iter().flat_map(|domain| &domain.choices).filter(move |choice: &&Choice| choice.kind == kind)
        };
        self.budget.spend(keys.len() * (32 + domains.iter().map(|domain| domain.choices.len()).sum::<usize>()))?;
        let [by_items, by_dots] =
            [Type::Array, Type::Object].map(|kind| of_kind(kind).any(|choice| leads_elsewhere(choice, keys.len() > 1)));
        if by_items || by_dots {
            let hidden_array = Some(if by_items { depth.max(1) } else { depth + 2 } as u32);
            search.found.push((
                place.child(Link::Elsewhere(keys.join(&DOT))),
                Way { has_dots: true, hidden_array, ..way.clone() },
            ));
        }
        for length in 1..=keys.len() {
            let key = keys.split_at(length).0.join(&DOT);
            let describes = |members: &Properties| members.knows(&key) || !members.others.is_anything();
            let members = of_kind(Type::Object).filter_map(|choice| match choice.properties.as_deref() {
                None => (length == 1).then_some(self.anything),
                Some(members) => (length == 1 || describes(members)).then(|| members.domain_of(&key)),
            });
            let members = distinct(members.filter(|domain| !domain.choices.is_empty()));
            if !members.is_empty() {
                let way = Way { has_dots: way.has_dots || length > 1, ..way.clone() };
                self.follow(search, place.child(Link::Key(key)), &members, depth + length, way)?;
            }
        }
        let items =
            of_kind(Type::Array).filter_map(|choice| choice.items.as_deref()).filter(|items| !items.is_anything());
        let domains = distinct(items);
        let items = if domains.is_empty() { Vec::new() } else { self.items_of(&place)? };
        for item in &items {
            let mut way = way.clone();
            way.items.extend(item.path.last().map(|link| (depth as u32, link.clone(), items.len())));
            self.follow(search, item.clone(), &domains, depth, way)?;
        }
        Ok(())
    }
}
