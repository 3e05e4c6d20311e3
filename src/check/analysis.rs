//! The questions, on parsed selectors and in UTF-16: what the Rust API and the bindings both call.
//!
//! A *place* is a header or a path in the body. Its values fall into *classes* that no test tells apart, and one
//! value stands for each. For `total <= 100` and `total > 100 AND total < 1000`, with no schema:
//!
//! ```text
//! class            absent  null  true  'other'  NaN  |  0   100  101  1000  1001
//! total <= 100       ?      ?     F      F      F    |  T    T    F    F     F
//! total >  100       ?      ?     F      F      F    |  F    F    T    T     T
//! total <  1000      ?      ?     F      F      F    |  T    T    T    F     F
//! ```
//!
//! Each row is an *atom*, filled in by the matcher, so the analyser has no rules of its own for what a test means.
//! "This selector is TRUE" is then an ordinary two-valued formula over sets of classes, and every question asks
//! whether some formula can hold: that none is TRUE (a gap), that two are (an overlap), that one is (reachable).
//! A way to make it hold is a *witness*.
//!
//! An atom for which the classes are not known to be complete (`a * a`, one header against another) is *free*: it may
//! take any truth. A proof then still holds, but a witness may not, so each is replayed before it is reported.
//!
//! The problem is NP-complete, and patterns on one header can have exponentially many classes. So all work is
//! counted, and stops with "undecided" at a budget.

pub use super::example::Example;
pub use super::ids::SelectorId;
pub use super::infer::{InferredSchema, infer};

use super::budget::Budget;
use super::model::{Failure, Model};
use super::options::Property;
use super::reachability::{self, Reachability};
use super::replay::Replay;
use super::report::{Relation, Side, Undecided, Verdict};
use super::{differences, gaps, inquiry, overlaps};
use crate::collections::Id;
use crate::definition::Parsed;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::Source;
use crate::ir::Condition;
use crate::schema::{Domain, Note, Schema, SchemaError};
use crate::text::{Text, excerpt};
use crate::translate::{Target, cover};
use crate::warnings::{Linter, USUAL_STEPS, warnings};
use std::collections::BTreeSet;

/// A step may take a few bytes, and WebAssembly has 4 GB.
const MOST_STEPS: u64 = 200_000_000;

const USUAL_FINDINGS: usize = 100;

/// How a question is to be answered.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// Of the headers.
    pub(super) schema: Option<&'a Schema>,
    pub(super) event_schema: Option<&'a Schema>,
    /// Only the messages that it selects count as gaps, overlaps and differences.
    within: Option<&'a Parsed>,
    pub(super) max_steps: u64,
    pub(super) max_findings: usize,
    pub(super) strings: Strings,
}

/// The strings that the caller's messages can hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Strings {
    /// Rust's.
    Unicode,
    /// JavaScript's, lone surrogates included.
    Utf16,
}

impl<'a> Settings<'a> {
    /// A limit that is not given has its usual value, and one that is out of range the nearest in range.
    /// `schemas` has one of the headers, one of the events, or both.
    pub fn new(schemas: &[&'a Schema], steps: Option<u64>, findings: Option<usize>, strings: Strings) -> Self {
        let of = |events: bool| schemas.iter().copied().rfind(|schema| schema.event.is_some() == events);
        let (max_steps, max_findings) =
            (steps.unwrap_or(USUAL_STEPS).min(MOST_STEPS), findings.unwrap_or(USUAL_FINDINGS).max(1));
        Self { schema: of(false), event_schema: of(true), within: None, max_steps, max_findings, strings }
    }

    /// The same, for only the messages that a selector takes.
    #[must_use]
    pub fn within(self, selector: Option<&'a Parsed>) -> Self {
        Self { within: selector, ..self }
    }

    pub(super) fn scope(&self) -> Option<&'a Condition> {
        self.within.map(|parsed| &parsed.condition)
    }

    /// The valid events, if a schema says.
    pub(super) fn event(&self) -> Option<&'a Domain> {
        self.event_schema?.event.as_ref()
    }

    pub(crate) fn max_steps(&self) -> u64 {
        self.max_steps
    }

    pub(crate) fn schemas(&self) -> Vec<&'a Schema> {
        self.schema.into_iter().chain(self.event_schema).collect()
    }
}

/// The answer to one question.
pub struct Findings<Found> {
    /// Refuted just when something was found.
    pub verdict: Verdict,
    /// Each has been replayed.
    pub found: Vec<Found>,
}

/// A message that no selector takes, and JMS text for its region if that can be written.
pub type Gap = (Example, Option<Text>);

/// Two selectors in the order given, and a message that both take.
pub type Overlap = ([SelectorId; 2], Example);

/// What [`check`] finds.
#[allow(missing_docs, reason = "`Report` describes them")]
pub struct Checked {
    pub ok: bool,
    pub names: Vec<Text>,
    pub coverage: Findings<Gap>,
    /// For each gap: a selector in its neighbours' syntax that takes its witness, and nothing that they take.
    pub covers: Vec<Option<(Target, Text)>>,
    pub exclusivity: Findings<Overlap>,
    pub unreachable: Vec<SelectorId>,
    pub undecided: Option<Undecided<SelectorId>>,
    pub warnings: Vec<(Option<SelectorId>, Diagnostic)>,
}

/// What [`compare`] finds.
#[allow(missing_docs, reason = "`Comparison` describes them")]
pub struct Compared {
    pub relation: Relation,
    pub lost: Option<Example>,
    pub gained: Option<Example>,
    pub warnings: Vec<(Option<Side>, Diagnostic)>,
}

/// Decides coverage, exclusivity and reachability. The selectors must have been parsed with `lint`.
pub fn check(selectors: &[Parsed], required: &[Property], settings: &Settings) -> Result<Checked, SchemaError> {
    let conditions: Vec<&Condition> = selectors.iter().map(|parsed| &parsed.condition).collect();
    let (mut model, mut replay) = (build(&conditions, settings)?, Replay::new(&conditions, settings.scope()));
    let Reachability { unreachable, undecided } = reachability::find(model.as_mut(), &conditions, settings);
    let coverage = inquiry::ask(model.as_mut(), &mut replay, settings, &gaps::find);
    let mut exclusivity = inquiry::ask(model.as_mut(), &mut replay, settings, &overlaps::find);
    exclusivity.found.sort_by_key(|&(pair, _)| pair);

    let is_proved = |property: &Property| match property {
        Property::Coverage => coverage.verdict == Verdict::Proved,
        Property::Exclusivity => exclusivity.verdict == Verdict::Proved,
    };
    let ok = unreachable.is_empty() && undecided.is_none() && required.iter().all(is_proved);
    let names = header_names(selectors);
    let warnings = all_warnings(selectors, &names, settings);
    let covers = covers(selectors, &coverage.found, settings);
    Ok(Checked { ok, names, coverage, covers, exclusivity, unreachable, undecided, warnings })
}

/// They share one budget.
fn covers(selectors: &[Parsed], gaps: &[Gap], settings: &Settings) -> Vec<Option<(Target, Text)>> {
    let target = cover::syntax_among(selectors);
    let each = Settings { max_steps: settings.max_steps / (2 * gaps.len().max(1) as u64), within: None, ..*settings };
    let cover = |(witness, region): &Gap| target.zip(cover::cover(selectors, target?, witness, region.as_ref(), &each));
    gaps.iter().map(cover).collect()
}

/// Whether `cover` takes the witness, and is proved to take no valid message that one of the selectors does.
pub(crate) fn is_cover(cover: &Parsed, witness: &Example, selectors: &[Parsed], settings: &Settings) -> bool {
    let (conditions, settings): (Vec<_>, _) =
        (selectors.iter().map(|parsed| &parsed.condition).collect(), settings.within(Some(cover)));
    let is_apart = |mut model: Model| {
        let taken = model.formulas.any(model.selectors.items().to_vec())?;
        let both = model.formulas.all(vec![taken, model.within, model.facts])?;
        model.formulas.solve(both).map(|solution| solution.is_none())
    };
    Replay::new(&[], settings.scope()).of(witness).is_within()
        && build(&conditions, &settings)
            .is_ok_and(|model| model.is_some_and(|model| matches!(is_apart(model), Ok(true))))
}

/// Decides what the second selector is to the first. They must have been parsed with `lint`.
pub fn compare(selectors: &[Parsed; 2], settings: &Settings) -> Result<Compared, SchemaError> {
    let [before, after] = [0, 1].map(SelectorId::from_raw);
    let conditions = selectors.each_ref().map(|parsed| &parsed.condition);
    let (mut model, mut replay) = (build(&conditions, settings)?, Replay::new(&conditions, settings.scope()));
    let [mut lost, mut gained] = [(before, after), (after, before)].map(|(taker, other)| {
        inquiry::ask(model.as_mut(), &mut replay, settings, &|inquiry, found| {
            differences::find(inquiry, taker, other, found)
        })
    });
    let side = |selector| if selector == before { Side::Before } else { Side::After };
    let warnings = all_warnings(selectors, &header_names(selectors), settings).into_iter();
    Ok(Compared {
        relation: differences::relation(&lost.verdict, &gained.verdict),
        lost: lost.found.pop(),
        gained: gained.found.pop(),
        warnings: warnings.map(|(selector, warning)| (selector.map(side), warning)).collect(),
    })
}

/// Fails if the schemas allow no message, as far as this selector shows.
pub(crate) fn require_a_message(selector: &Parsed, settings: &Settings) -> Result<(), SchemaError> {
    build(&[&selector.condition], settings).map(drop)
}

/// None if the budget runs out.
fn build<'a>(conditions: &[&Condition], settings: &'a Settings) -> Result<Option<Model<'a>>, SchemaError> {
    match Model::build(conditions, settings, Budget::new(settings.max_steps)) {
        Ok(mut model) => match (model.formulas.solve(model.facts), settings.event_schema.or(settings.schema)) {
            (Ok(None), Some(schema)) => {
                let message = "no message is valid: the schema requires a member, and allows no value for it";
                Err(schema.refuse_whole(message, "widen its type or its bounds"))
            }
            _ => Ok(Some(model)),
        },
        Err(Failure::Spent) => Ok(None),
        Err(Failure::NoValue(name)) => {
            let message =
                format!("no message is valid: `{}` is required, and no value is allowed for it", excerpt(&name));
            let schema = settings.schema.expect("only a schema can require a header");
            Err(schema.refuse_header(&name, &message, "widen its type or its bounds"))
        }
    }
}

/// The headers that are read, in order of first mention.
fn header_names(selectors: &[Parsed]) -> Vec<Text> {
    let fields = selectors.iter().flat_map(|parsed| &parsed.condition.inputs).map(|input| &input.field);
    let names = fields.filter(|field| field.source == Source::Headers).map(|field| field.name());
    let mut seen = BTreeSet::new();
    names.filter(|&name| seen.insert(name)).map(Text::from).collect()
}

/// Each selector's own, and then the schema's notes that none of them has carried.
fn all_warnings(selectors: &[Parsed], names: &[Text], settings: &Settings) -> Vec<(Option<SelectorId>, Diagnostic)> {
    let mut linter =
        Some(settings.schemas()).filter(|all| !all.is_empty()).map(|all| Linter::new(all, settings.max_steps));
    let mut all = Vec::new();
    for (selector, parsed) in (0..).map(SelectorId::from_raw).zip(selectors) {
        all.extend(warnings(parsed, linter.as_mut()).into_iter().map(|warning| (Some(selector), warning)));
    }
    for warning in settings.within.map_or(Vec::new(), |parsed| warnings(parsed, linter.as_mut())) {
        let message = format!("in `within`: {}", warning.message);
        all.push((None, Diagnostic { message, span: Span::NOWHERE, fix: None, ..warning }));
    }
    let is_unread = |note: &&Note| note.header.as_ref().is_none_or(|header| !names.contains(header));
    let notes = settings.schemas().into_iter().flat_map(|schema| &schema.notes).filter(is_unread);
    all.extend(notes.map(|note| (None, Diagnostic { span: Span::NOWHERE, ..note.diagnostic.clone() })));
    all
}
