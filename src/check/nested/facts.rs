//! What holds of every valid event, and what is enough for one to be known as valid.

use super::tree::{Roots, Tree, domain_below, length_view};
use crate::check::budget::Outcome;
use crate::check::classes::{Class, Classes, Content, fit_of_class};
use crate::check::cuts::Reading;
use crate::check::formula::{Formulas, Truths};
use crate::check::ids::{FALSE, FormulaId, TRUE};
use crate::check::place::{Link, PlaceName};
use crate::check::runs::Runs;
use crate::check::variables::Variables;
use crate::input::Cast;
use crate::json::Json;
use crate::message::cast::parse_instant;
use crate::schema::{Choice, Domain, Fit, Length, Type};
use std::collections::HashMap;
use std::sync::Arc;

/// Something that a shape asks of a place's class alone.
#[derive(Clone, Copy)]
pub enum Fact {
    IsPresent,
    /// UNKNOWN if it is not.
    IsArray,
    /// For a view: whether the value above it is one that it speaks for.
    Applies,
}

/// Two formulas: one that every valid event meets, and one that leads to an event which is known to be valid.
#[derive(Clone, Copy)]
pub struct Validity {
    pub possible: FormulaId,
    pub certain: FormulaId,
}

pub struct Facts<'a> {
    pub tree: &'a Tree,
    pub variables: &'a Variables,
    pub formulas: &'a mut Formulas,
}

/// The validity of each place under each domain, by its address.
type Known = HashMap<(PlaceName, *const Domain), Validity>;

pub fn is_same_domain(a: &Option<Arc<Domain>>, b: &Option<Arc<Domain>>) -> bool {
    a.as_ref().map(Arc::as_ptr) == b.as_ref().map(Arc::as_ptr)
}

/// Whether a policy could find a path in this array or object by a way that the schema does not describe.
pub fn leads_elsewhere(choice: &Choice, has_dots: bool) -> bool {
    match (choice.kind, &choice.properties) {
        (Type::Array, _) => choice.items.as_deref().is_none_or(Domain::is_anything),
        (_, None) => has_dots,
        (_, Some(members)) => has_dots && members.others.is_anything() && !members.bans_dots,
    }
}

pub fn kind_of(class: &Class) -> Option<Type> {
    if let Content::Arrays(_) = class.content { Some(Type::Array) } else { class.value().map(Type::of) }
}

/// Whether a class stands for strings other than its own.
pub fn is_open_text(classes: &Classes, class: &Class) -> bool {
    class.text().is_some_and(|text| !classes.cuts.is_constant(text))
}

impl Validity {
    fn exactly(formula: FormulaId) -> Self {
        Self { possible: formula, certain: formula }
    }
}

impl Facts<'_> {
    /// That a place's class passes a test.
    fn those(&mut self, place: &PlaceName, test: &dyn Fn(&Classes, &Class) -> bool) -> Outcome<FormulaId> {
        let place = self.variables.place(place);
        self.formulas.budget.spend(place.classes.list.len() / 4)?;
        self.formulas.leaf(place.variable, Runs::those(&place.classes.list, |_, class| test(&place.classes, class)))
    }

    fn is_present(&mut self, place: &PlaceName) -> Outcome<FormulaId> {
        self.those(place, &|_, class| class.is_present())
    }

    fn has_kind(&mut self, place: &PlaceName, kinds: &[Type]) -> Outcome<FormulaId> {
        self.those(place, &|_, class| kind_of(class).is_some_and(|kind| kinds.contains(&kind)))
    }

    /// That the view of a place's length is within these bounds. True if it has no such view.
    fn has_length(&mut self, place: &PlaceName, Length { min, max }: Length) -> Outcome<FormulaId> {
        if !self.tree.links_of(place).contains(&length_view()) {
            return Ok(TRUE);
        }
        let length = |class: &Class| class.value().and_then(Json::as_number).map(|length| length.to_double());
        self.those(&place.child(length_view()), &|_, class| {
            length(class).is_some_and(|length| (min as f64..=max as f64).contains(&length))
        })
    }

    pub fn truths(&mut self, place: &PlaceName, fact: Fact) -> Outcome<Truths> {
        let is_true = match (fact, place.parent()) {
            (Fact::IsArray, _) => {
                return Ok(Truths { is_true: self.has_kind(place, &[Type::Array])?, is_false: FALSE });
            }
            (Fact::Applies, Some((above, link))) => {
                let counts_items = *link == length_view();
                self.those(&above, &|classes, class| {
                    is_open_text(classes, class) || counts_items && matches!(class.content, Content::Arrays(_))
                })?
            }
            _ => self.is_present(place)?,
        };
        Ok(Truths { is_true, is_false: self.formulas.not(is_true)? })
    }

    /// Of the whole message.
    pub fn validity(&mut self, roots: Roots) -> Outcome<Validity> {
        let (mut parts, mut known) = (Vec::new(), Known::new());
        for (place, links) in &self.tree.links {
            for link in links {
                parts.push(self.of_link(place, link)?);
            }
            parts.push(Validity::exactly(self.of_slots(place)?));
            if place.parent().is_none() {
                parts.push(self.of_member(place, roots.domain_of(place), false, roots.anything, &mut known)?);
            }
        }
        self.join(&parts, Formulas::all)
    }

    fn join(
        &mut self,
        parts: &[Validity],
        join: fn(&mut Formulas, Vec<FormulaId>) -> Outcome<FormulaId>,
    ) -> Outcome<Validity> {
        Ok(Validity {
            possible: join(self.formulas, parts.iter().map(|part| part.possible).collect())?,
            certain: join(self.formulas, parts.iter().map(|part| part.certain).collect())?,
        })
    }

    /// What holds between a place and one below it, whatever the schema.
    fn of_link(&mut self, place: &PlaceName, link: &Link) -> Outcome<Validity> {
        let is_present = self.is_present(&place.child(link.clone()))?;
        let holders: &[Type] = match link {
            Link::Key(_) => &[Type::Object],
            Link::Index(_) | Link::Slot(_) => &[Type::Array],
            Link::Elsewhere(_) => &[Type::Object, Type::Array],
            Link::View(casts) => return self.of_view(place, casts, is_present),
        };
        let can_hold = self.has_kind(place, holders)?;
        let mut parts = vec![self.formulas.implies(is_present, can_hold)?];
        if let Link::Index(index) | Link::Slot(index) = *link {
            let is_indexed = matches!(link, Link::Index(_));
            let is_long_enough =
                self.has_length(place, Length { min: if is_indexed { index as usize + 1 } else { 1 }, ..Length::ANY })?;
            parts.push(self.formulas.implies(is_present, is_long_enough)?);
            let has_it = self.formulas.all(vec![can_hold, is_long_enough, FormulaId::constant(is_indexed)])?;
            parts.push(self.formulas.implies(has_it, is_present)?);
        }
        Ok(Validity::exactly(self.formulas.all(parts)?))
    }

    fn of_view(&mut self, place: &PlaceName, casts: &[Cast], is_present: FormulaId) -> Outcome<Validity> {
        Ok(match casts {
            [Cast::Length] => {
                let is_text = self.those(place, &is_open_text)?;
                let is_filled = self.has_length(place, Length { min: 1, ..Length::ANY })?;
                Validity::exactly(self.formulas.implies(is_text, is_filled)?)
            }
            [Cast::Instant] => {
                let spells_one = self.those(place, &|_, class| class.text().and_then(parse_instant).is_some())?;
                Validity { possible: TRUE, certain: self.formulas.implies(spells_one, is_present)? }
            }
            _ => Validity::exactly(TRUE),
        })
    }

    /// An array that is not empty has an item for its quantifiers to meet. Any item can stand in the first slot.
    fn of_slots(&mut self, place: &PlaceName) -> Outcome<FormulaId> {
        let links = self.tree.links_of(place);
        if !links.contains(&Link::Slot(0)) {
            return Ok(TRUE);
        }
        let items = links.iter().filter(|link| matches!(link, Link::Index(_) | Link::Slot(0)));
        let present = items.map(|link| self.is_present(&place.child(link.clone()))).collect::<Outcome<_>>()?;
        let is_filled =
            vec![self.has_kind(place, &[Type::Array])?, self.has_length(place, Length { min: 1, ..Length::ANY })?];
        let (is_filled, has_item) = (self.formulas.all(is_filled)?, self.formulas.any(present)?);
        self.formulas.implies(is_filled, has_item)
    }

    /// That a place holds a value of `domain`, or nothing if it may.
    fn of_member(
        &mut self,
        place: &PlaceName,
        domain: &Domain,
        is_required: bool,
        anything: &Domain,
        known: &mut Known,
    ) -> Outcome<Validity> {
        let key = (place.clone(), std::ptr::from_ref(domain));
        let fits = match known.get(&key) {
            Some(&fits) => fits,
            None if std::ptr::eq(domain, anything) => Validity::exactly(self.is_present(place)?),
            None => {
                let choices = domain.choices.iter().map(|choice| self.of_choice(place, choice, anything, known));
                let choices = choices.collect::<Outcome<Vec<_>>>()?;
                self.join(&choices, Formulas::any)?
            }
        };
        known.insert(key, fits);
        let is_absent = self.those(place, &|_, class| !is_required && !class.is_present())?;
        self.join(&[fits, Validity::exactly(is_absent)], Formulas::any)
    }

    fn of_choice(
        &mut self,
        place: &PlaceName,
        choice: &Choice,
        anything: &Domain,
        known: &mut Known,
    ) -> Outcome<Validity> {
        let [possible, certain] = self.by_own_values(place, choice)?;
        let own = Validity { possible, certain };
        let opens_arrays = self.variables.place(place).classes.cuts.has(Reading::PerValue);
        let is_container = self.those(place, &|_, class| match &class.content {
            Content::Arrays(items) => {
                choice.kind == Type::Array && (!opens_arrays || is_same_domain(items, &choice.items))
            }
            _ => choice.kind == Type::Object && kind_of(class) == Some(Type::Object),
        })?;
        if is_container == FALSE {
            return Ok(own);
        }
        let is_known = choice.exactness.is_exact() && choice.values.is_none();
        let length = if choice.kind == Type::Array { self.has_length(place, choice.length)? } else { TRUE };
        let mut parts = vec![
            Validity { possible: is_container, certain: if is_known { is_container } else { FALSE } },
            Validity::exactly(length),
        ];
        for link in self.tree.links_of(place) {
            let child = place.child(link.clone());
            match (link, domain_below(choice, link, anything)) {
                (Link::Elsewhere(path), _) if !leads_elsewhere(choice, path.contains(&b'.'.into())) => {
                    parts.push(Validity::exactly(self.those(&child, &|_, class| !class.is_present())?));
                }
                (Link::Elsewhere(_), _) | (_, None) => {}
                (_, Some(domain)) => {
                    let is_required = matches!((link, &choice.properties), (Link::Key(key), Some(members)) if members.required.contains(key));
                    parts.push(self.of_member(&child, domain, is_required, anything, known)?);
                }
            }
        }
        let by_parts = self.join(&parts, Formulas::all)?;
        self.join(&[own, by_parts], Formulas::any)
    }

    /// The classes with a value of their own that the choice may allow, and those that it surely does.
    fn by_own_values(&mut self, name: &PlaceName, choice: &Choice) -> Outcome<[FormulaId; 2]> {
        let place = self.variables.place(name);
        let mut fits = Vec::new();
        for class in &place.classes.list {
            let value = class.value().filter(|value| Type::of(value) != Type::Object);
            let is_alike = |value: &&Json| {
                Type::of(value) == choice.kind || Type::of(value).is_numeric() && choice.kind.is_numeric()
            };
            fits.push(match value.filter(is_alike) {
                Some(value) => fit_of_class(value, choice, &place.classes.cuts, &mut self.formulas.budget)?,
                None => Fit::No,
            });
        }
        self.formulas.budget.spend(fits.len() / 4)?;
        let is_open = self.those(name, &is_open_text)?;
        let length = if choice.kind == Type::Text { self.has_length(name, choice.length)? } else { TRUE };
        let length = self.formulas.implies(is_open, length)?;
        let mut at_least = |least: Fit| {
            let classes = self.formulas.leaf(place.variable, Runs::those(&fits, |_, &fit| fit >= least))?;
            self.formulas.all(vec![classes, length])
        };
        Ok([at_least(Fit::Perhaps)?, at_least(Fit::Yes)?])
    }
}
