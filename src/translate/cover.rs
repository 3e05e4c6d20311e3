//! For a gap: a selector in the syntax of its neighbours that takes its witness, and nothing that they take.

use super::Target;
use super::logic::{Logic, Tested, Work};
use super::places::Places;
use super::proof::parse;
use super::read::{Reader, Wanted};
use super::values::{ABSENT, Values};
use super::write::Writer;
use crate::check::analysis::{self, Example, Settings};
use crate::definition::{self, Parsed};
use crate::input::{Segment, Source};
use crate::json::Json;
use crate::meter::Meter;
use crate::text::Text;

/// The syntax that most of the selectors are in, unless that is JMS.
pub fn syntax_among(selectors: &[Parsed]) -> Option<Target> {
    let own: Vec<Option<Target>> = selectors.iter().map(Target::of).collect();
    let count = |target: &Target| own.iter().filter(|&&other| other == Some(*target)).count();
    Target::ALL.into_iter().rev().max_by_key(count).filter(|target| *target != Target::Jms && count(target) > 0)
}

/// `region` is the gap as JMS text. Without it, the cover is what the witness fails of each selector.
pub fn cover(
    selectors: &[Parsed],
    target: Target,
    witness: &Example,
    region: Option<&Text>,
    settings: &Settings,
) -> Option<Text> {
    let region = region.and_then(|text| parse(&definition::jms_units(text.clone())).ok());
    let from_region = region.iter().map(|region| (std::slice::from_ref(region), Wanted::TRUE));
    let origins = from_region.chain([(selectors, Wanted::NOT_TRUE)]);
    // An array may hold both a cover's value and a neighbour's, so sometimes only an absence is safe.
    origins.flat_map(|origin| [(origin, false), (origin, true)]).find_map(|((sources, wanted), keeps_absent)| {
        let (mut work, mut parts) = (Work::new(Places::new(settings.schemas())), Vec::new());
        work.meter = Meter::new(settings.max_steps());
        for source in sources {
            let mut reader = Reader { work: &mut work, inputs: &source.condition.inputs, keeps_clauses: false };
            let logic = reader.clause(&source.condition.root, wanted).ok()?;
            parts.push(part_that_takes(logic, witness, keeps_absent, &mut work)?);
        }
        let logic = work.join(true, parts).ok()?;
        let text = Writer { work: &mut work, target, source: sources.first()?, under: None }.write(logic).ok()?;
        let cover = parse(&target.definition(text, &[])).ok()?;
        analysis::is_cover(&cover, witness, selectors, settings).then_some(cover.source)
    })
}

/// An AND of tests that implies `logic`, and that the witness passes. With `keeps_absent`, what it lacks must be absent.
fn part_that_takes<'c>(logic: Logic<'c>, witness: &Example, keeps_absent: bool, work: &mut Work) -> Option<Logic<'c>> {
    match logic {
        Logic::Join { is_and: true, parts } => {
            let parts = parts
                .into_iter()
                .map(|part| part_that_takes(part, witness, keeps_absent, work))
                .collect::<Option<_>>()?;
            work.join(true, parts).ok()
        }
        Logic::Join { parts, .. } => {
            parts.into_iter().find_map(|part| part_that_takes(part, witness, keeps_absent, work))
        }
        Logic::Test(tested) => {
            let field = &work.places.get(tested.place).field;
            let root = if field.source == Source::Event { witness.body.as_ref() } else { Some(&witness.headers) };
            let value = root.and_then(|root| field.path.iter().try_fold(root, step_into));
            tested.values.contains(value, &mut work.meter).then_some(())?;
            let values = if keeps_absent && value.is_none() { Values::of_kinds(ABSENT) } else { tested.values };
            Some(Logic::Test(Tested { values, ..tested }))
        }
        Logic::Whole(..) => None,
    }
}

fn step_into<'j>(value: &'j Json, segment: &Segment) -> Option<&'j Json> {
    match segment {
        Segment::Member(name) => value.members().iter().find(|member| member.key == *name).map(|member| &member.value),
        _ => value.items().first(),
    }
}
