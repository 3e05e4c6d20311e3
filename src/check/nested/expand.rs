//! From conditions to shapes over atoms on single places: quantifiers go over slots.

use super::Fact;
use super::together::Entanglement;
use crate::check::atoms::{Atoms, Renumbered, Shape, renumber};
use crate::check::budget::{Budget, Outcome};
use crate::check::ids::{ById, GuessId, SelectorId};
use crate::check::matcher::Program;
use crate::check::place::{Link, PlaceName};
use crate::check::runs::Junction;
use crate::input::{Cast, Field, Input, Segment, Source};
use crate::ir::{Clause, Condition, Expr, Kind, Quantifier};
use crate::schema::Domain;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// With more quantifiers than this over one array, each is a guess.
const MOST_SLOTS: usize = 24;

#[derive(Default)]
pub struct Expansion {
    pub atoms: Atoms,
    pub shapes: ById<SelectorId, Shape>,
    pub within: Option<Shape>,
    /// For each: a shape that is likely to have its truth, if there is one.
    pub guesses: ById<GuessId, Option<Shape>>,
    /// Whether the body is a tree of places. If only policies read it and no schema describes it, its paths are
    /// independent, since a key may hold dots.
    pub has_event: bool,
    /// Whether some guess is about keys that one item must meet.
    pub guesses_items: bool,
}

/// What is asked of the arrays at one place.
#[derive(Default)]
struct Demand {
    quantifiers: usize,
    indexes: BTreeSet<u32>,
}

pub(super) struct Expander<'a> {
    pub made: Expansion,
    pub event: &'a Domain,
    pub anything: &'a Domain,
    pub budget: &'a mut Budget,
    pub entanglement: Entanglement,
    demands: BTreeMap<PlaceName, Demand>,
    /// The first pass only finds the demands.
    pub is_counting: bool,
    /// The outermost quantifiers so far, so that one which comes again has the same shape.
    known: HashMap<Program, Shape>,
    /// The item that each enclosing quantifier is at, by its level.
    items: Vec<(u32, PlaceName)>,
    /// Whether some array since the enclosing quantifier began has too few slots.
    pub is_short: bool,
}

impl Expansion {
    pub fn new(
        conditions: &[&Condition],
        within: Option<&Condition>,
        event: Option<&Domain>,
        budget: &mut Budget,
    ) -> Outcome<Self> {
        let fields =
            || conditions.iter().chain(&within).flat_map(|condition| &condition.inputs).map(|input| &input.field);
        let has_event = event.is_some() || fields().any(|field| field.source == Source::Event);
        let (anything, (demands, known, items)) = (&Domain::anything(), Default::default());
        let (made, event) = (Self::default(), event.unwrap_or(anything));
        let entanglement = Entanglement::of(conditions, within);
        let mut expander = Expander {
            made,
            event,
            anything,
            budget,
            entanglement,
            demands,
            is_counting: true,
            known,
            items,
            is_short: false,
        };
        for is_counting in [true, false] {
            if is_counting && !has_event && !fields().any(Field::is_nested) {
                continue;
            }
            (expander.made, expander.is_counting) = (Self { has_event, ..Self::default() }, is_counting);
            expander.known.clear();
            for Condition { root, inputs, .. } in conditions {
                let shape = expander.shape(root, inputs)?;
                expander.made.shapes.push(shape);
            }
            expander.made.within = within.map(|within| expander.shape(&within.root, &within.inputs)).transpose()?;
        }
        Ok(expander.made)
    }
}

pub fn any(parts: Vec<Shape>) -> Shape {
    Shape::Junction(Junction::Any, parts.into())
}

pub fn all(parts: Vec<Shape>) -> Shape {
    Shape::Junction(Junction::All, parts.into())
}

pub fn not(shape: Shape) -> Shape {
    Shape::Not(shape.into())
}

/// Such a clause may hold a quantifier that is cut short in one selector and not in another.
fn has_clause_as_value(clause: &Clause) -> bool {
    match &clause.kind {
        Kind::Compare(_, sides) => sides.iter().any(|side| matches!(side, Expr::Clause(_))),
        Kind::TestOf(operand, _) => matches!(**operand, Expr::Clause(_)),
        _ => false,
    }
}

/// Whether these casts give a value that the classes of its place cannot follow.
fn is_view(Input { field, casts }: &Input) -> bool {
    let hides = |cast: &Cast| matches!(cast, Cast::Folded | Cast::Lower | Cast::Upper | Cast::Length | Cast::Instant);
    !casts.is_empty() && casts.iter().all(hides) && !field.opens_arrays()
}

impl<'a> Expander<'a> {
    pub fn shape(&mut self, clause: &Clause, inputs: &[Input]) -> Outcome<Shape> {
        let (junction, parts) = match &clause.kind {
            Kind::Not(inner) => return self.shape(inner, inputs).map(not),
            Kind::All(parts) => (Junction::All, parts),
            Kind::Any(parts) => (Junction::Any, parts),
            Kind::Quantified(quantifier) if quantifier.multiplies && self.items.is_empty() => {
                return self.leaf(clause, inputs).map(|whole| self.unless_cut_short(whole));
            }
            _ => return self.leaf(clause, inputs),
        };
        let mut shapes = Vec::with_capacity(parts.len());
        for part in parts {
            shapes.push(self.shape(part, inputs)?);
        }
        Ok(Shape::Junction(junction, shapes.into()))
    }

    /// A quantifier that multiplies is UNKNOWN if it runs out of steps, and it has fewer in a selector with several.
    #[inline(never)]
    fn unless_cut_short(&mut self, whole: Shape) -> Shape {
        let has_steps = Shape::Guess(self.made.guesses.push(Some(all(Vec::new()))));
        let true_or_unknown = any(vec![has_steps.clone(), not(has_steps)]);
        any(vec![all(vec![whole, true_or_unknown.clone()]), not(true_or_unknown)])
    }

    /// Out of line, to keep the frames of `shape` small.
    #[inline(never)]
    fn leaf(&mut self, clause: &Clause, inputs: &[Input]) -> Outcome<Shape> {
        let own = renumber(clause, inputs);
        if !self.items.is_empty() {
            self.budget.spend(32 + own.size)?;
        }
        let is_loose = self.made.has_event && own.inputs.iter().any(|input| input.field.source.is_loose());
        if !own.reads_items && !is_loose && !matches!(clause.kind, Kind::Together(_)) {
            return Ok(self.test(own));
        }
        let is_alike_everywhere = self.items.is_empty() && !has_clause_as_value(clause);
        let key = is_alike_everywhere.then(|| Program::new(&own.clause, &own.inputs));
        if let Some(known) = key.as_ref().and_then(|key| self.known.get(key)) {
            return Ok(known.clone());
        }
        let was_short = std::mem::take(&mut self.is_short);
        let (likely, is_exact) = match &clause.kind {
            Kind::Quantified(quantifier) => (Some(self.quantifier(quantifier, inputs)?), !quantifier.multiplies),
            Kind::Together(together) => (Some(self.together(together, inputs)?), true),
            _ if is_loose => (self.policy_test(&own, &|_| true)?, true),
            _ => (None, false),
        };
        let shape = match (likely, std::mem::replace(&mut self.is_short, was_short)) {
            (Some(shape), false) if is_exact => shape,
            (likely, _) => Shape::Guess(self.made.guesses.push(likely)),
        };
        self.known.extend(key.map(|key| (key, shape.clone())));
        Ok(shape)
    }

    /// Where a field is, in the items that the quantifiers are at.
    pub fn place(&mut self, field: &Field) -> PlaceName {
        let start =
            field.path.iter().rposition(|segment| matches!(segment, Segment::Item(_))).map_or(0, |item| item + 1);
        let item = self.items.iter().rfind(|(level, _)| *level == field.level()).map(|(_, item)| item.clone());
        let source = if field.source.is_loose() { Source::Body } else { field.source };
        self.below(item.unwrap_or(PlaceName { source, path: Vec::new() }), field.path.split_at(start).1)
    }

    fn below(&mut self, mut place: PlaceName, path: &[Segment]) -> PlaceName {
        for segment in path {
            match segment {
                Segment::Member(key) | Segment::Sent(key) | Segment::Dotted(key) => {
                    place.path.push(Link::Key(key.clone()))
                }
                Segment::Index(index) => {
                    self.demands.entry(place.in_any_item()).or_default().indexes.insert(*index);
                    place.path.push(Link::Index(*index));
                }
                Segment::Scalars | Segment::Brackets => {}
                Segment::Item(_) => unreachable!("a path is cut at its items"),
            }
        }
        place
    }

    fn test(&mut self, own: Renumbered) -> Shape {
        let places: Vec<PlaceName> = own.inputs.iter().map(|input| self.place(&input.field)).collect();
        let view = match (own.inputs.as_slice(), places.as_slice()) {
            ([input], [place]) if is_view(input) => {
                Some((place.child(Link::View(input.casts.clone())), input.casts.clone()))
            }
            _ => None,
        };
        // Classes follow the numbers that are instants only as far as plain tests go.
        let is_followed = |casts: &[Cast]| casts != [Cast::Instant] || matches!(own.clause.kind, Kind::Test(..));
        let Some((view, _)) = view.filter(|(_, casts)| is_followed(casts)) else {
            return Shape::Atom(self.made.atoms.intern(own, &places));
        };
        let mut bare = own.clone();
        bare.inputs.iter_mut().for_each(|input| input.casts.clear());
        let on_view = Shape::Atom(self.made.atoms.intern(bare, std::slice::from_ref(&view)));
        let on_constants = Shape::Atom(self.made.atoms.intern(Renumbered { is_beside_view: true, ..own }, &places));
        let applies = Shape::Fact(view.into(), Fact::Applies);
        any(vec![all(vec![applies.clone(), on_view]), all(vec![not(applies), on_constants])])
    }

    /// The places that stand for the items of an array, for one more quantifier.
    pub fn items_of(&mut self, array: &PlaceName) -> Outcome<Vec<PlaceName>> {
        let demand = self.demands.entry(array.in_any_item()).or_default();
        if self.is_counting {
            demand.quantifiers += 1;
            return Ok(vec![array.child(Link::Slot(0))]);
        }
        self.is_short |= demand.quantifiers > MOST_SLOTS;
        let count = if demand.quantifiers > MOST_SLOTS { 2 } else { demand.quantifiers as u32 };
        let links = (0..count).map(Link::Slot).chain(demand.indexes.iter().copied().map(Link::Index));
        self.budget.spend((count as usize + demand.indexes.len()) * (32 + 8 * array.path.len()))?;
        Ok(links.map(|link| array.child(link)).collect())
    }

    fn quantifier(&mut self, quantifier: &Quantifier, inputs: &[Input]) -> Outcome<Shape> {
        let [array, items] = [quantifier.over.array, quantifier.over.items].map(|input| &input.of(inputs).field);
        let place = self.place(array);
        let decides = self.deciding_item(&place, items.path.split_at(array.path.len()).1, quantifier, inputs)?;
        let unless_array = not(Shape::Fact(place.into(), Fact::IsArray));
        let some = any(vec![unless_array, decides]);
        Ok(if quantifier.is_every { not(some) } else { some })
    }

    /// That some item passes an ANY, or fails an EVERY. `path` starts with the step into the items of `array`.
    fn deciding_item(
        &mut self,
        array: &PlaceName,
        path: &[Segment],
        quantifier: &Quantifier,
        inputs: &[Input],
    ) -> Outcome<Shape> {
        let Some((&Segment::Item(level), rest)) = path.split_first() else { unreachable!("it starts at an item") };
        let next = rest.iter().position(|segment| matches!(segment, Segment::Item(_)));
        let mut ways = Vec::new();
        for item in self.items_of(array)? {
            let decides = if let Some((between, rest)) = next.map(|next| rest.split_at(next)) {
                let inner = self.below(item.clone(), between);
                self.deciding_item(&inner, rest, quantifier, inputs)?
            } else {
                self.items.push((level, item.clone()));
                let body = self.shape(&quantifier.body, inputs)?;
                self.items.pop();
                if quantifier.is_every { not(body) } else { body }
            };
            ways.push(all(vec![Shape::Fact(item.into(), Fact::IsPresent), decides]));
        }
        Ok(any(ways))
    }
}
