//! Builds the values that an assignment describes, and checks them against the schema on the way.

use super::facts::{is_open_text, kind_of};
use super::fill::{Filler, object_of};
use super::tree::{domain_below, length_view};
use crate::check::assignment::Assignment;
use crate::check::classes::Class;
use crate::check::model::Model;
use crate::check::place::{Link, PlaceName};
use crate::input::Cast;
use crate::json::{Data, Json, Member};
use crate::schema::{Choice, Domain, Fit, Length, Type, is_same_value};
use crate::text::{Text, upper_case, utf16};
use chrono::{DateTime, SecondsFormat};
use std::collections::BTreeMap;

/// One way to make a string agree with its views. Which is right shows only on replay.
#[derive(Clone, Copy)]
pub struct Style {
    spelling: Spelling,
    has_length: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    OfView,
    OfViewInCapitals,
    Own,
}

pub const STYLES: [Style; 6] = {
    use Spelling::*;
    const fn style(spelling: Spelling, has_length: bool) -> Style {
        Style { spelling, has_length }
    }
    [
        style(OfView, true),
        style(Own, true),
        style(OfViewInCapitals, true),
        style(OfView, false),
        style(Own, false),
        style(OfViewInCapitals, false),
    ]
};

pub struct Builder<'a> {
    pub model: &'a Model<'a>,
    pub assignment: &'a Assignment,
    pub style: Style,
    pub anything: &'a Domain,
    pub filler: Filler<'a>,
}

impl Builder<'_> {
    fn class(&self, place: &PlaceName) -> &Class {
        self.assignment.class_at(self.model.variables.place(place))
    }

    pub fn is_present(&self, place: &PlaceName) -> bool {
        self.class(place).is_present()
    }

    /// The value of a place that is there; none if it is not known to be valid.
    pub fn value(&mut self, place: &PlaceName, domain: &Domain) -> Option<Json> {
        let class = self.class(place);
        let kind = kind_of(class)?;
        if let Some(value) = class.value().filter(|_| kind != Type::Object) {
            return self.scalar(place, value.clone(), domain);
        }
        let is_known = |choice: &&Choice| choice.kind == kind && choice.exactness.is_exact() && choice.values.is_none();
        domain.choices.iter().filter(is_known).find_map(|choice| {
            let placeholders = self.filler.placeholders.len();
            let built = if kind == Type::Object { self.object(place, choice) } else { self.array(place, choice) };
            self.filler.placeholders.truncate(if built.is_some() { usize::MAX } else { placeholders });
            built
        })
    }

    fn scalar(&mut self, place: &PlaceName, own: Json, domain: &Domain) -> Option<Json> {
        if !is_open_text(&self.model.variables.place(place).classes, self.class(place)) {
            return self.filler.if_valid(own, domain);
        }
        let mut text = own.as_text()?.to_vec();
        let mut is_instant = false;
        for link in self.model.tree.links_of(place).iter().filter(|_| self.style.spelling != Spelling::Own) {
            let (Link::View(casts), Some(value)) = (link, self.class(&place.child(link.clone())).value()) else {
                continue;
            };
            match (&value.data, casts.last()) {
                (Data::Number(instant), Some(Cast::Instant)) => {
                    (text, is_instant) = (spell_instant(instant.to_double())?, true)
                }
                (Data::Text(view), _) if self.style.spelling == Spelling::OfViewInCapitals => text = upper_case(view),
                (Data::Text(view), _) => text = view.clone(),
                _ => {}
            }
        }
        if let Some(length) = self.length(place).filter(|_| self.style.has_length && !is_instant) {
            text = Length { min: length, max: length }.adapt(&text)?;
        }
        let value = Json::from(Data::Text(text));
        if is_instant && self.filler.takes_instants(domain) { Some(value) } else { self.filler.if_valid(value, domain) }
    }

    fn length(&self, place: &PlaceName) -> Option<usize> {
        let view = self.model.tree.links_of(place).contains(&length_view()).then(|| place.child(length_view()))?;
        Some(self.class(&view).value()?.as_number()?.to_double() as usize)
    }

    fn object(&mut self, place: &PlaceName, choice: &Choice) -> Option<Json> {
        let (mut members, links) = (BTreeMap::new(), self.model.tree.links_of(place));
        self.filler.meter.spend(4 * links.len()).then_some(())?;
        for link in links {
            let (Link::Key(key) | Link::Elsewhere(key)) = link else { continue };
            let child = place.child(link.clone());
            let domain = domain_below(choice, &Link::Key(key.clone()), self.anything)?;
            if self.is_present(&child) {
                members.insert(key.clone(), self.value(&child, domain)?);
            } else if matches!(link, Link::Key(_))
                && choice.properties.as_ref().is_some_and(|own| own.required.contains(key))
            {
                return None;
            }
        }
        let object = object_of(self.filler.complete(members, choice, place)?);
        choice.rivals.iter().all(|rivals| rivals.leave(&object, self.filler.meter) == Fit::Yes).then_some(object)
    }

    fn array(&mut self, place: &PlaceName, choice: &Choice) -> Option<Json> {
        let domain = choice.items.as_deref().unwrap_or(self.anything);
        let (mut indexed, mut loose, mut elsewhere) = (BTreeMap::new(), Vec::new(), Vec::new());
        for item in self.assignment.held_items(self.model.variables.place(place)) {
            loose.push(self.filler.if_valid(item, domain)?);
        }
        for link in self.model.tree.links_of(place) {
            let child = place.child(link.clone());
            match link {
                Link::Key(_) | Link::View(_) => {}
                _ if !self.is_present(&child) => {}
                Link::Index(index) => drop(indexed.insert(*index as usize, self.value(&child, domain)?)),
                Link::Slot(_) => loose.push(self.value(&child, domain)?),
                Link::Elsewhere(path) => elsewhere.push(Member::new(path.clone(), self.value(&child, self.anything)?)),
            }
        }
        // In one item, so that they can meet a pattern together.
        if !elsewhere.is_empty() {
            loose.push(self.filler.if_valid(Data::Object(elsewhere).into(), domain)?);
        }
        let mut distinct: Vec<Json> = Vec::new();
        for item in loose {
            if !indexed.values().chain(&distinct).any(|other| is_same_value(other, &item)) {
                distinct.push(item);
            }
        }
        let length = self.length(place).unwrap_or(0).max(indexed.len() + distinct.len());
        // A repeated item changes no quantifier.
        let spare = match distinct.first().or(indexed.values().next()) {
            Some(item) => item.clone(),
            None if length == 0 => Json::default(),
            None => self.filler.value(domain, &place.child(Link::Slot(0)))?,
        };
        self.filler.afford(&spare, length)?;
        let mut distinct = distinct.into_iter();
        let items =
            (0..length).map(|at| indexed.remove(&at).or_else(|| distinct.next()).unwrap_or_else(|| spare.clone()));
        (choice.length.min..=choice.length.max).contains(&length).then(|| Data::Array(items.collect()).into())
    }
}

fn spell_instant(milliseconds: f64) -> Option<Text> {
    let time = DateTime::from_timestamp_millis(milliseconds as i64)?;
    Some(utf16(&time.to_rfc3339_opts(SecondsFormat::AutoSi, true)))
}
