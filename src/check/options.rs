//! What a Rust program can ask of a check.

use super::analysis::{Settings, Strings};
use crate::{Schema, Selector};

/// Something that selectors can be required to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Property {
    /// Some selector takes every valid message.
    Coverage,
    /// No two take the same one.
    Exclusivity,
}

/// The options of [`check`](super::check()) and [`compare`](super::compare()).
///
/// ```
/// use message_selector::Selector;
/// use message_selector::check::{Options, Property, check};
///
/// let (eu, us) = (Selector::jms("region = 'EU'")?, Selector::jms("region = 'US'")?);
/// let options = Options::default().requiring([Property::Exclusivity]);
/// assert!(check([("eu", &eu), ("us", &us)], &options)?.ok);
/// # Ok::<(), message_selector::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Options {
    schemas: Vec<Schema>,
    pub(super) required: Vec<Property>,
    within: Option<Selector>,
    max_steps: Option<u64>,
    max_findings: Option<usize>,
}

impl Default for Options {
    /// No schema, so that any header may be absent, of any type, or NaN. Coverage and exclusivity are both required.
    fn default() -> Self {
        let required = vec![Property::Coverage, Property::Exclusivity];
        Self { schemas: Vec::new(), required, within: None, max_steps: None, max_findings: None }
    }
}

impl Options {
    /// Considers only the messages that are valid under `schema`: by their headers, or if it comes from
    /// [`Schema::of_events`], by their bodies. Call it twice to give both.
    #[must_use]
    pub fn with_schema(mut self, schema: Schema) -> Self {
        self.schemas.push(schema);
        self
    }

    /// Looks for gaps, overlaps and differences only among the messages that `selector` takes.
    ///
    /// ```
    /// use message_selector::check::{Options, check};
    /// use message_selector::{Message, Protocol, Selector, Value};
    ///
    /// let [all, longer] = ["orders.#", "orders.*.#"].map(|pattern| Selector::topic(Protocol::Amqp, pattern).unwrap());
    /// let report = check([("longer", &longer)], &Options::default().within(all))?;
    /// assert!(matches!(report.gaps[0].witness.header("topic"), Some(Value::Text("orders"))));
    /// # Ok::<(), message_selector::Error>(())
    /// ```
    #[must_use]
    pub fn within(self, selector: Selector) -> Self {
        Self { within: Some(selector), ..self }
    }

    /// Lets [`Report::ok`](super::Report::ok) depend on just these. The others are still reported.
    #[must_use]
    pub fn requiring(self, properties: impl IntoIterator<Item = Property>) -> Self {
        Self { required: properties.into_iter().collect(), ..self }
    }

    /// Allows this much work for each question, up to 200,000,000 steps. The default, 30,000,000, takes a few seconds.
    #[must_use]
    pub fn with_max_steps(self, steps: u64) -> Self {
        Self { max_steps: Some(steps), ..self }
    }

    /// Lists at most this many gaps, and this many overlaps; but one if there is any. The default is 100.
    #[must_use]
    pub fn with_max_findings(self, findings: usize) -> Self {
        Self { max_findings: Some(findings), ..self }
    }

    pub(super) fn settings(&self) -> Settings<'_> {
        let schemas: Vec<_> = self.schemas.iter().map(|schema| &*schema.0).collect();
        Settings::new(&schemas, self.max_steps, self.max_findings, Strings::Unicode)
            .within(self.within.as_ref().map(Selector::parsed))
    }
}
