//! What clients and services hand over in place of plain headers, and which adapter makes headers of it.

use super::leaf::Leaf;
use crate::input::Source;
use crate::row::{Cell, Row, Scalar, tag};
use crate::text::is_word;

const NATS_HELP: &str = "pass the message through `natsHeaders`";

/// The members by which each is known, what it is, and what to do.
const CARRIERS: [(&[&str], &str, &str); 10] = [
    (&["TopicArn", "Message"], "a whole SNS notification", "pass its `MessageAttributes` through `snsAttributes`"),
    (
        &["Type", "Message", "MessageAttributes"],
        "a whole SNS notification",
        "pass its `MessageAttributes` through `snsAttributes`",
    ),
    (&["EventSource", "Sns"], "a Lambda record", "pass its `Sns.MessageAttributes` through `snsAttributes`"),
    (&["receiptHandle", "messageAttributes"], "an SQS record", "pass its `messageAttributes` through `snsAttributes`"),
    (&["ReceiptHandle", "Body"], "an SQS message", "pass its `MessageAttributes` through `snsAttributes`"),
    (&["fields", "properties", "content"], "a message from amqplib", "pass it through `amqpHeaders`"),
    (&["offset", "value", "timestamp"], "a Kafka message", "pass it through `kafkaHeaders`"),
    (&["attributes", "data"], "a Pub/Sub message", "pass its `attributes`"),
    (&["_code", "headers"], "NATS's `MsgHdrs`", NATS_HELP),
    (&["_msg", "publisher"], "a NATS message", NATS_HELP),
];

fn has_key(row: &Row, object: Cell, name: &str) -> bool {
    row.members_of(object).any(|(key, _)| is_word(key, name))
}

/// What was passed as the headers, and what to do, if it is something that holds them.
pub fn carrier(row: &Row, headers: Cell) -> Option<(&'static str, &'static str)> {
    const MOST_MEMBERS: usize = 32;
    let is_it = |(keys, ..): &(&[&str], _, _)| keys.iter().all(|key| has_key(row, headers, key));
    let is_small = row.members_of(headers).nth(MOST_MEMBERS).is_none();
    CARRIERS.into_iter().filter(|_| is_small).find(is_it).map(|(_, what, help)| (what, help))
}

pub fn is_typed_attribute(row: &Row, value: Cell) -> bool {
    ["DataType", "Type", "dataType"].iter().any(|key| has_key(row, value, key))
}

/// What to do about a header's value, if it is in a client's own form.
pub fn adapter_for_value(row: &Row, value: Cell) -> Option<&'static str> {
    if value.tag == tag::BYTES {
        Some("decode it to text first, as `kafkaHeaders` and `amqpHeaders` do for a whole message")
    } else {
        has_key(row, value, "!").then_some("pass the message through `amqpHeaders`")
    }
}

/// Lambda gets an SNS `String.Array` as a `String`.
pub fn untyped_array_help(value: Scalar, leaf: Leaf) -> Option<&'static str> {
    let is_attribute = leaf.input.field.opens_arrays() && leaf.input.field.source == Source::Headers;
    (is_attribute && matches!(value, Scalar::Text([0x5b, .., 0x5d])))
        .then_some("if it was sent as a String.Array, say so in the option `types` of `snsAttributes`")
}
