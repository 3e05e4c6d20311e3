//! Proves that selectors leave no gap and never overlap, or finds a message that shows otherwise.
//!
//! ```
//! use message_selector::check::{Options, Verdict, check};
//! use message_selector::{Schema, Selector};
//!
//! let (small, large) = (Selector::jms("cost < 100")?, Selector::jms("cost > 100")?);
//! let schema = Schema::from_json(r#"{"properties": {"cost": {"type": "number"}}, "required": ["cost"]}"#)?;
//! let report = check([("small", &small), ("large", &large)], &Options::default().with_schema(schema))?;
//!
//! assert!(!report.ok);
//! assert_eq!(report.exclusivity, Verdict::Proved);
//! let gap = &report.gaps[0];
//! assert_eq!(gap.selector.as_deref(), Some("cost = 100"));
//! assert!(!small.matches(&gap.witness) && !large.matches(&gap.witness));
//! # Ok::<(), message_selector::Error>(())
//! ```
//!
//! Selectors of any syntax can be mixed. A proof holds of every valid message, and a [`Witness`] has been run through
//! the matcher. Whatever has neither is [`Verdict::Undecided`]: the question is NP-complete, so work stops at a budget
//! of steps, and some tests, such as one header against another, are only sampled.

pub(crate) mod analysis;

mod addresses;
mod arithmetic;
mod assignment;
mod atoms;
mod budget;
mod cases;
mod classes;
mod cuts;
mod differences;
mod example;
mod formula;
mod free;
mod gaps;
mod ids;
mod infer;
mod inquiry;
mod line;
mod matcher;
mod model;
mod nested;
mod numbers;
mod options;
mod overlaps;
mod pieces;
mod place;
mod reachability;
mod regions;
mod replay;
mod report;
mod residues;
mod runs;
mod samples;
mod solve;
mod strings;
mod tables;
mod variables;
mod witness;

pub use infer::InferredSchema;
pub use options::{Options, Property};
pub use report::{Comparison, Gap, NamedWarning, Overlap, Relation, Report, Side, Undecided, Verdict};
pub use witness::Witness;

use crate::definition::Parsed;
use crate::diagnostic::Diagnostic;
use crate::error::Offsets;
use crate::input::Source;
use crate::schema::SchemaError;
use crate::text::{Text, utf8};
use crate::translate::Target;
use crate::{Error, Selector};
use analysis::{Checked, Compared, SelectorId, Strings};
use ids::ById;

/// Decides whether the selectors cover every valid message, whether any two overlap, and whether each can match.
///
/// It fails only if the schema allows no message, since anything could be proved of none.
pub fn check<'a, Name: Clone>(
    selectors: impl IntoIterator<Item = (Name, &'a Selector)>,
    options: &Options,
) -> Result<Report<Name>, Error> {
    let given: ById<SelectorId, (Name, &Selector)> = selectors.into_iter().collect();
    let parsed: Vec<Parsed> = given.items().iter().map(|(_, selector)| selector.linted()).collect();
    let Checked { ok, names, coverage, covers, exclusivity, unreachable, undecided, warnings } =
        analysis::check(&parsed, &options.required, &options.settings()).map_err(refusal)?;

    let name = |selector: SelectorId| given[selector].0.clone();
    let gap = |((example, selector), cover): (analysis::Gap, Option<(Target, Text)>)| Gap {
        cover: cover.and_then(|(target, text)| Some((target, utf8(&text)?))),
        witness: Witness::new(example),
        selector: selector.and_then(|text| utf8(&text)),
    };
    let overlap =
        |(pair, example): analysis::Overlap| Overlap { names: pair.map(name), witness: Witness::new(example) };
    Ok(Report {
        ok,
        names: names.iter().filter_map(|name| utf8(name)).collect(),
        coverage: coverage.verdict,
        gaps: coverage.found.into_iter().zip(covers).map(gap).collect(),
        exclusivity: exclusivity.verdict,
        overlaps: exclusivity.found.into_iter().map(overlap).collect(),
        unreachable: unreachable.into_iter().map(name).collect(),
        undecided: undecided
            .map(|Undecided { names, reason }| Undecided { names: names.into_iter().map(name).collect(), reason }),
        warnings: named_warnings(&warnings, |selector| (name(selector), given[selector].1)),
    })
}

/// Decides whether two selectors take the same valid messages: for reviewing a change, or a move between brokers.
///
/// Of the options, it takes the schema and the steps. It fails as [`check`] does.
///
/// ```
/// use message_selector::Selector;
/// use message_selector::check::{Options, Relation, compare};
///
/// let text = Selector::jms("region LIKE 'eu-%'")?;
/// let policy = Selector::sns(r#"{"region": [{"prefix": "eu-"}]}"#)?;
/// let comparison = compare(&text, &policy, &Options::default())?;
///
/// // Only the policy looks into arrays.
/// assert_eq!(comparison.relation, Relation::Wider);
/// assert_eq!(serde_json::to_string(&comparison.gained)?, r#"{"headers":{"region":["eu-"]}}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compare(before: &Selector, after: &Selector, options: &Options) -> Result<Comparison, Error> {
    let Compared { relation, lost, gained, warnings } =
        analysis::compare(&[before.linted(), after.linted()], &options.settings()).map_err(refusal)?;
    let warnings = named_warnings(&warnings, |side| (side, if side == Side::Before { before } else { after }));
    Ok(Comparison { relation, lost: lost.map(Witness::new), gained: gained.map(Witness::new), warnings })
}

/// A schema to start from, by the names, types and values that the selectors mention.
///
/// It cannot know the values that they forgot, which are the usual gaps: add those before trusting a proof.
///
/// ```
/// use message_selector::Selector;
/// use message_selector::check::infer_schema;
///
/// let schema = infer_schema([&Selector::jms("region = 'EU'")?]);
/// assert_eq!(
///     serde_json::to_string(&schema)?,
///     r#"{"type":"object","properties":{"region":{"type":"string","enum":["EU"]}},"required":["region"]}"#,
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn infer_schema<'a>(selectors: impl IntoIterator<Item = &'a Selector>) -> InferredSchema {
    analysis::infer(
        selectors.into_iter().map(|selector| &selector.parsed().condition),
        Source::Headers,
        Strings::Unicode,
    )
}

/// As [`infer_schema`], for the event or the body.
pub fn infer_event_schema<'a>(selectors: impl IntoIterator<Item = &'a Selector>) -> InferredSchema {
    analysis::infer(selectors.into_iter().map(|selector| &selector.parsed().condition), Source::Event, Strings::Unicode)
}

fn refusal(error: SchemaError) -> Error {
    Error::new(*error.diagnostic, &error.source)
}

/// With their spans in the bytes of the selectors that `look_up` gives.
fn named_warnings<'a, Key: Copy + PartialEq, Name: Clone>(
    warnings: &[(Option<Key>, Diagnostic)],
    look_up: impl Fn(Key) -> (Name, &'a Selector),
) -> Vec<NamedWarning<Name>> {
    let mut named = Vec::new();
    for group in warnings.chunk_by(|a, b| a.0 == b.0) {
        let (name, selector) = group.first().and_then(|(key, _)| key.map(&look_up)).unzip();
        let offsets = Offsets::new(selector.map_or("", Selector::source));
        let with_name = |(_, warning): &(_, Diagnostic)| NamedWarning {
            name: name.clone(),
            warning: offsets.warning(warning.clone()),
        };
        named.extend(group.iter().map(with_name));
    }
    named
}
