//! From conditions and a schema to variables and formulas.

use super::analysis::Settings;
use super::atoms::{Atom, Shape};
use super::budget::{Budget, Outcome, Spent};
use super::classes::{Allowed, Classes, Numbers, Presence};
use super::cuts::{Cuts, Reading};
use super::formula::{Formulas, Truths};
use super::free::{FreeAtom, RANKS, limitation};
use super::ids::{AtomId, BODY, ById, FormulaId, GuessId, SelectorId, TRUE};
use super::matcher::Matcher;
use super::nested::{Expansion, Facts, Roots, Tree};
use super::place::{Link, PlaceName};
use super::runs::Runs;
use super::variables::{ArrayItem, HAS_BODY, HELD, Place, Variables};
use crate::input::{Cast, Source};
use crate::ir::Condition;
use crate::schema::{Choice, Domain, Properties, Type};
use crate::text::{Text, utf16};
use std::collections::BTreeMap;

pub struct Model<'a> {
    pub formulas: Formulas,
    pub variables: Variables,
    pub atoms: ById<AtomId, Atom>,
    pub free: BTreeMap<AtomId, FreeAtom>,
    pub shapes: ById<SelectorId, Shape>,
    /// For each selector: that it is TRUE.
    pub selectors: ById<SelectorId, FormulaId>,
    /// That the selector of the option `within` is.
    pub within: FormulaId,
    /// The places that depend on others. Empty if all are independent.
    pub tree: Tree,
    /// What holds among those in every valid message.
    pub facts: FormulaId,
    /// That the tree is known to be valid.
    pub validity_hint: FormulaId,
    /// That each guess has its likely truth.
    pub guess_hints: FormulaId,
    /// All the hints, those of the free atoms too, and the facts.
    pub hints: FormulaId,
    pub has_guesses: bool,
    /// Whether some guess is about keys that one item must meet.
    guesses_items: bool,
    pub settings: &'a Settings<'a>,
    pub matcher: Matcher,
}

pub enum Failure {
    Spent,
    /// This required header can have no value.
    NoValue(Text),
}

impl From<Spent> for Failure {
    fn from(_: Spent) -> Self {
        Self::Spent
    }
}

/// The truths of the leaves of shapes.
struct Leaves {
    atoms: ById<AtomId, Truths>,
    guesses: ById<GuessId, Truths>,
}

impl<'a> Model<'a> {
    pub fn build(conditions: &[&Condition], settings: &'a Settings<'a>, mut budget: Budget) -> Result<Self, Failure> {
        let Expansion { atoms, shapes, within, guesses, has_event, guesses_items } =
            Expansion::new(conditions, settings.scope(), settings.event(), &mut budget)?;
        let mut model = Self {
            formulas: Formulas::new(budget),
            variables: Variables::new(),
            atoms: atoms.list,
            free: BTreeMap::new(),
            shapes,
            selectors: ById::default(),
            within: TRUE,
            tree: Tree::default(),
            facts: TRUE,
            validity_hint: TRUE,
            guess_hints: TRUE,
            hints: TRUE,
            has_guesses: !guesses.items().is_empty(),
            guesses_items,
            settings,
            matcher: Matcher::default(),
        };
        model.plant_tree(guesses.items().iter().chain([&within]).flatten(), has_event);
        model.add_places()?;
        let mut inputs = conditions.iter().copied().chain(settings.scope()).flat_map(|condition| &condition.inputs);
        // Its paths are those of the body, which proofs about events assume.
        if inputs.any(|input| input.field.source == Source::LooseEvent) {
            let has_body = model.formulas.leaf(BODY, Runs::only(2, HAS_BODY))?;
            model.facts = model.formulas.all(vec![model.facts, has_body])?;
        }
        let atoms = model.atoms.ids().map(|atom| model.add_atom(atom)).collect::<Outcome<_>>()?;
        let mut leaves = Leaves { atoms, guesses: ById::default() };
        model.add_guesses(&guesses, &mut leaves)?;
        let mut hints = vec![model.facts, model.validity_hint, model.guess_hints];
        hints.extend(model.free.values().map(|free| free.hint));
        model.hints = model.formulas.all(hints)?;
        for shape in model.shapes.items().to_vec() {
            let is_true = model.formula(&shape, true, &leaves)?;
            model.selectors.push(is_true);
        }
        model.within = within.map_or(Ok(TRUE), |shape| model.formula(&shape, true, &leaves))?;
        Ok(model)
    }

    /// Whether an assignment may have no message, even with its free atoms as the matcher has them.
    pub fn is_nested(&self) -> bool {
        !self.tree.links.is_empty() || self.has_guesses
    }

    /// Why some truth is free, if one is.
    pub fn limitation(&self) -> Option<String> {
        let of_guesses = "a quantifier that reads outside its item or is used as a value, LENGTH of a path with `[*]`, \
                          or more than 24 tests of one array's items, is not decided exactly";
        let of_items = "keys that one item of an array must meet are not decided exactly beside `exists: false`, NOT or \
                        other tests of that array; say in `eventSchema` which members are objects";
        let free = self.free.keys().next().map(|&atom| &self.atoms[atom]);
        free.map(|atom| limitation(atom, &self.variables.places_of(atom)))
            .or(self.guesses_items.then(|| of_items.into()))
            .or(self.has_guesses.then(|| of_guesses.into()))
    }

    /// `others` are the shapes that are no selector's.
    fn plant_tree<'s>(&mut self, others: impl Iterator<Item = &'s Shape>, has_event: bool) {
        let places = self.atoms.items().iter().flat_map(|atom| &atom.places);
        places.filter(|place| place.parent().is_some()).for_each(|place| self.tree.add(place));
        for shape in self.shapes.items().iter().cloned().chain(others.cloned()) {
            shape.for_each_leaf(&mut |leaf| {
                if let Shape::Fact(place, _) = leaf {
                    self.tree.add(place)
                }
            });
        }
        if has_event {
            self.tree.add(&PlaceName::event());
        }
    }

    fn add_places(&mut self) -> Result<(), Failure> {
        let headers = self.settings.schema.map(|schema| &schema.headers);
        let (anything, containers) =
            (&Domain::anything(), &Domain::of([Type::Object, Type::Array].map(Choice::any).into()));
        let roots = Roots { headers, event: self.settings.event().unwrap_or(containers), anything };
        let mut cuts = places(self.atoms.items(), headers);
        let domains = self.tree.domains(roots, &mut cuts, &mut self.formulas.budget)?;
        for (name, cuts) in cuts {
            let is_described =
                if name.source == Source::Headers { headers.is_some() } else { self.settings.event().is_some() };
            let numbers = if is_described { Numbers::Finite } else { Numbers::Any };
            let mut allowed = match (headers.filter(|_| name.is_header()), name.path.last()) {
                (Some(headers), _) => Allowed::by_schema(headers, name.name()),
                (_, None) => Allowed { domain: anything, numbers, presence: Presence::Required },
                (_, Some(Link::View(casts))) => {
                    let presence =
                        if casts.ends_with(&[Cast::Instant]) { Presence::Optional } else { Presence::Required };
                    Allowed { domain: anything, numbers: Numbers::Finite, presence }
                }
                _ => Allowed { domain: anything, numbers, presence: Presence::Optional },
            };
            allowed.domain = domains.get(&name).unwrap_or(allowed.domain);
            self.add_place(name, cuts, allowed)?;
        }
        let validity = self.nested().validity(roots)?;
        (self.facts, self.validity_hint) = (validity.possible, validity.certain);
        Ok(())
    }

    fn nested(&mut self) -> Facts<'_> {
        Facts { tree: &self.tree, variables: &self.variables, formulas: &mut self.formulas }
    }

    fn add_guesses(&mut self, guesses: &ById<GuessId, Option<Shape>>, leaves: &mut Leaves) -> Outcome {
        let mut hints = Vec::new();
        // One that stands inside another comes before it.
        for likely in guesses.items() {
            let variable = self.variables.ranks.push(RANKS.to_vec());
            let [is_true, is_false] = [0, 1].map(|class| self.formulas.leaf(variable, Runs::only(RANKS.len(), class)));
            let truths = Truths { is_true: is_true?, is_false: is_false? };
            for (shape, (wanted, guessed)) in
                likely.iter().cycle().zip([(true, truths.is_true), (false, truths.is_false)])
            {
                let likely = self.formula(shape, wanted, leaves)?;
                hints.extend([self.formulas.implies(guessed, likely)?, self.formulas.implies(likely, guessed)?]);
            }
            leaves.guesses.push(truths);
        }
        self.guess_hints = self.formulas.all(hints)?;
        Ok(())
    }

    /// That `shape` has the truth `wanted`.
    fn formula(&mut self, shape: &Shape, wanted: bool, leaves: &Leaves) -> Outcome<FormulaId> {
        let truths = match shape {
            Shape::Atom(atom) => leaves.atoms[*atom],
            Shape::Guess(guess) => leaves.guesses[*guess],
            Shape::Fact(place, fact) => self.nested().truths(place, *fact)?,
            Shape::Not(inner) => return self.formula(inner, !wanted, leaves),
            Shape::Junction(junction, shapes) => {
                let mut parts = Vec::new();
                for shape in shapes.iter() {
                    parts.push(self.formula(shape, wanted, leaves)?);
                }
                return self.formulas.junction(if wanted { *junction } else { junction.dual() }, parts);
            }
        };
        Ok(if wanted { truths.is_true } else { truths.is_false })
    }

    /// Whether some atom reads several places.
    pub fn has_joint_atom(&self) -> bool {
        self.free.keys().any(|&atom| self.atoms[atom].places.len() > 1)
    }

    fn add_place(&mut self, name: PlaceName, cuts: Cuts, allowed: Allowed) -> Result<(), Failure> {
        let budget = &mut self.formulas.budget;
        let mut classes = Classes::new(cuts, allowed, budget)?;
        if classes.list.is_empty() {
            return Err(Failure::NoValue(name.name().into()));
        } else if self.tree.links.contains_key(&name) {
            self.tree.rank(&name, &mut classes, !name.path.is_empty() && !allowed.domain.is_anything());
        }
        let mut opening: Vec<&Atom> = Vec::new();
        if classes.cuts.has(Reading::PerValue) {
            budget.spend(self.atoms.items().len() / 8)?;
            let opens_it = |atom: &&Atom| atom.cuts.has(Reading::PerValue) && atom.places.contains(&name);
            opening.extend(self.atoms.items().iter().filter(opens_it));
        }
        Ok(self.variables.add_place(name, classes, allowed, &opening, &mut self.matcher, budget)?)
    }

    fn add_atom(&mut self, id: AtomId) -> Outcome<Truths> {
        let Self { formulas, variables, matcher, .. } = self;
        let atom = &self.atoms[id];
        if atom.is_any_header() {
            return any_header(formulas, variables);
        }
        let on_samples = match *variables.places_of(atom) {
            [] => return Ok(Truths::constant(atom.truth(None, matcher))),
            [place] if atom.cuts.has(Reading::Viewed) || place.obstacle(atom).is_none() => {
                return on_place(formulas, atom, place, matcher);
            }
            [place] => Some(on_place(formulas, atom, place, matcher)?),
            _ => None,
        };
        let free = FreeAtom::new(atom, on_samples, variables, formulas)?;
        Ok(self.free.entry(id).or_insert(free).truths)
    }
}

/// Every place that a witness may have to fill, with its cuts.
fn places(atoms: &[Atom], schema: Option<&Properties>) -> BTreeMap<PlaceName, Cuts> {
    let mut places: BTreeMap<PlaceName, Cuts> = BTreeMap::new();
    for atom in atoms.iter().filter(|atom| !atom.is_any_header()) {
        for place in &atom.places {
            let cuts = places.entry(place.clone()).or_default();
            if atom.places.len() == 1 {
                cuts.merge(&atom.cuts);
            } else {
                cuts.tests += 1;
                cuts.add_reading(Reading::Computed);
            }
            if atom.cuts.has(Reading::Computed) {
                cuts.add_guesses(atom.cuts.constants());
            }
        }
    }
    // For `x = y AND x = 'a'`, 'a' is worth trying as `y`.
    for [first, second] in atoms.iter().filter_map(|atom| atom.places.first_chunk()) {
        for (from, to) in [(first, second), (second, first)] {
            let mut cuts = places.remove(to).expect("every atom's places were added");
            cuts.add_guesses(places.get(from).expect("an atom's places are distinct").constants());
            places.insert(to.clone(), cuts);
        }
    }

    let mut others: Vec<Text> = schema.iter().flat_map(|schema| &schema.required).cloned().collect();
    if atoms.iter().any(Atom::is_any_header) {
        others.extend(schema.iter().flat_map(|schema| schema.named.keys()).cloned());
        let mut spares = (0..).map(|count| utf16(&format!("other{}", "_".repeat(count))));
        let spare = spares.find(|name| !others.contains(name) && !places.contains_key(&PlaceName::header(name)));
        others.extend(spare);
    }
    for name in &others {
        places.entry(PlaceName::header(name)).or_default();
    }
    places
}

fn any_header(formulas: &mut Formulas, variables: &Variables) -> Outcome<Truths> {
    let mut present = Vec::new();
    for (_, place) in variables.places.iter().filter(|(name, _)| name.is_header()) {
        present.push(formulas.leaf(place.variable, Runs::those(&place.classes.list, |_, class| class.is_present()))?);
    }
    let is_true = formulas.any(present)?;
    Ok(Truths { is_true, is_false: formulas.not(is_true)? })
}

/// The atom's truth by the classes of its one place.
fn on_place(formulas: &mut Formulas, atom: &Atom, place: &Place, matcher: &mut Matcher) -> Outcome<Truths> {
    let [true_in, false_in] = place.classes.judge(atom, matcher, &mut formulas.budget)?;
    let mut is_true = formulas.leaf(place.variable, true_in)?;
    let mut is_false = formulas.leaf(place.variable, false_in)?;
    if atom.cuts.has(Reading::PerValue) || atom.cuts.names_empty_array() {
        for (class, items) in &place.arrays {
            let is_array = formulas.leaf(place.variable, Runs::only(place.classes.list.len(), *class))?;
            let passes = on_items(formulas, atom, items, matcher)?;
            let by_items = formulas.all(vec![is_array, passes])?;
            is_true = formulas.any(vec![is_true, by_items])?;
        }
        is_false = formulas.not(is_true)?;
    }
    if atom.places.iter().any(|place| place.source == Source::Body) {
        let has_body = formulas.leaf(BODY, Runs::only(2, HAS_BODY))?;
        is_true = formulas.all(vec![is_true, has_body])?;
        is_false = formulas.all(vec![is_false, has_body])?;
    }
    Ok(Truths { is_true, is_false })
}

/// That an array passes: by holding an item that does, or, for a binding on `[]`, by holding none.
fn on_items(formulas: &mut Formulas, atom: &Atom, items: &[ArrayItem], matcher: &mut Matcher) -> Outcome<FormulaId> {
    let tests_each = atom.cuts.has(Reading::PerValue);
    let mut held = Vec::new();
    for ArrayItem { variable, value } in items {
        formulas.budget.spend(4)?;
        if !tests_each || atom.truth(Some(value), matcher) == Some(true) {
            held.push(formulas.leaf(*variable, Runs::only(2, HELD))?);
        }
    }
    let some = formulas.any(held)?;
    if tests_each { Ok(some) } else { formulas.not(some) }
}
