//! The syntaxes that can be written.

use crate::definition::{self, Coercion, Definition, Parsed};
use crate::input::{Cast, Input, Source};
use crate::text::Text;
use serde::{Deserialize, Serialize};

/// A syntax that a selector can be translated to. Its serde form is the name that JavaScript gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Target {
    /// A JMS message selector.
    Jms,
    /// A condition on a nested event, for [`Selector::nested`](crate::Selector::nested).
    Where,
    /// An SNS filter policy on attributes.
    Sns,
    /// An SNS filter policy on the body.
    #[serde(rename = "sns-body")]
    SnsBody,
    /// An EventBridge event pattern.
    EventBridge,
    /// A Google Pub/Sub filter.
    PubSub,
    /// The arguments of a binding on a RabbitMQ headers exchange.
    Amqp,
}

impl Target {
    pub(crate) const ALL: [Self; 7] =
        [Self::Jms, Self::Where, Self::Sns, Self::SnsBody, Self::EventBridge, Self::PubSub, Self::Amqp];

    pub(super) fn reads_event(self) -> bool {
        matches!(self, Self::Where | Self::SnsBody | Self::EventBridge)
    }

    fn blank(self) -> Definition {
        match self {
            Self::Jms => Definition::jms(""),
            Self::Where => Definition::nested(""),
            Self::Sns => Definition::sns(""),
            Self::SnsBody => Definition::sns_body(""),
            Self::EventBridge => Definition::event_pattern(""),
            Self::PubSub => Definition::pubsub(""),
            Self::Amqp => Definition::amqp(""),
        }
    }

    /// Whether a definition is just text in this syntax.
    pub(super) fn is_syntax_of(self, definition: &Definition) -> bool {
        definition::with_coercions(definition::with_source(definition.clone(), Text::new()), Default::default())
            == self.blank()
    }

    /// That of a selector, or of the first part of a join.
    pub(super) fn of(parsed: &Parsed) -> Option<Self> {
        let (kind, inputs) = (parsed.first_syntax()?.kind, &parsed.condition.inputs);
        let reads_body = inputs.first().is_some_and(|input| input.field.source == Source::Body);
        let has_kind = |target: &Self| definition::kind_of(&target.blank()) == Some(kind);
        Self::ALL
            .into_iter()
            .find(has_kind)
            .map(|target| if target == Self::Sns && reads_body { Self::SnsBody } else { target })
    }

    /// This text, coercing the headers that `inputs` do.
    pub(super) fn definition(self, text: Text, inputs: &[Input]) -> Definition {
        let source = if self == Self::SnsBody { Source::Body } else { Source::Headers };
        let coercion = |input: &Input| match input.casts.first()? {
            _ if input.field.source != source => None,
            Cast::Number => Some((input.field.name().to_vec(), Coercion::Number)),
            Cast::Boolean => Some((input.field.name().to_vec(), Coercion::Boolean)),
            _ => None,
        };
        definition::with_coercions(
            definition::with_source(self.blank(), text),
            inputs.iter().filter_map(coercion).collect(),
        )
    }
}
