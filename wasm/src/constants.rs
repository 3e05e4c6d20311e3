//! The numbers that both sides must agree on. The build writes them into `js/generated/constants.ts`.

use crate::crossing::to_js;
use crate::{frame, listing, memory, output, queue, run, solo};
use message_selector::Limits;
use message_selector::internals::definition::STORED_KEYS;
use message_selector::internals::input::{Source, Step};
use message_selector::internals::message::survey::{SURVEY_CELLS, SURVEY_REACH};
use message_selector::internals::message::{MOST_KEY_ITEMS, WHOLE};
use message_selector::internals::queue::machine::{DEFAULT_PRIORITY, Failure, Outcome, State};
use message_selector::internals::row::{bracket, tag};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

const NUMBERS: &[(&str, i32)] = &[
    ("TAG_ABSENT", tag::ABSENT as i32),
    ("TAG_NULL", tag::NULL as i32),
    ("TAG_FALSE", tag::FALSE as i32),
    ("TAG_TRUE", tag::TRUE as i32),
    ("TAG_DOUBLE", tag::DOUBLE as i32),
    ("TAG_LONG", tag::LONG as i32),
    ("TAG_TEXT", tag::TEXT as i32),
    ("TAG_SYMBOL", tag::SYMBOL as i32),
    ("TAG_OTHER", tag::OTHER as i32),
    ("TAG_LIST", tag::LIST as i32),
    ("TAG_NO_BODY", tag::NO_BODY as i32),
    ("TAG_OBJECT", tag::OBJECT as i32),
    ("TAG_BYTES", tag::BYTES as i32),
    ("TAG_WIDE", tag::WIDE as i32),
    ("TAG_UNREADABLE", tag::UNREADABLE as i32),
    ("TAG_ARRAY", tag::ARRAY as i32),
    ("TAG_JSON", listing::JSON as i32),
    ("STEP_ROOT", Step::Root(Source::Headers).to_numbers()[0] as i32),
    ("STEP_MEMBER", Step::Member.to_numbers()[0] as i32),
    ("STEP_INDEX", Step::Index(0).to_numbers()[0] as i32),
    ("STEP_EACH", Step::Each.to_numbers()[0] as i32),
    ("STEP_OPEN", Step::Open.to_numbers()[0] as i32),
    ("STEP_WHOLE", Step::Whole.to_numbers()[0] as i32),
    ("STEP_SENT", Step::Sent.to_numbers()[0] as i32),
    ("STEP_BRACKETS", Step::Brackets.to_numbers()[0] as i32),
    ("BRACKET_ARRAY", bracket::ARRAY as i32),
    ("BRACKET_ITEM", bracket::ITEM as i32),
    ("BRACKET_END", bracket::END as i32),
    ("FROM_LOOSE_EVENT", Source::LooseEvent as i32),
    ("FROM_ANY_HEADER", Source::AnyHeader as i32),
    ("FROM_EVENT", Source::Event as i32),
    ("MOST_KEY_ITEMS", MOST_KEY_ITEMS as i32),
    ("KEPT_JSON", frame::KEPT_JSON as i32),
    ("ALWAYS_NEEDS_BODY", crate::set::ALWAYS_NEEDS_BODY as i32),
    ("NOT_JSON", listing::NOT_JSON as i32),
    ("BLANK_LINE", solo::BLANK_LINE as i32),
    ("LONG_LINE", solo::LONG_LINE as i32),
    ("BAD_LINE", solo::BAD_LINE as i32),
    ("FROM_HEADERS", Source::Headers as i32),
    ("FROM_BODY", Source::Body as i32),
    ("WHOLE", WHOLE as i32),
    ("SURVEY_CELLS", SURVEY_CELLS as i32),
    ("SURVEY_REACH", SURVEY_REACH as i32),
    ("UNKNOWN", run::UNKNOWN as i32),
    ("MOST_NUMBERS", output::MOST_NUMBERS as i32),
    ("NONE", u32::MAX as i32),
    ("NO_ROOM", memory::NO_ROOM as i32),
    ("DEFAULT_PRIORITY", DEFAULT_PRIORITY as i32),
    ("DELAYED", State::Delayed as i32),
    ("RETRYING", State::Retrying as i32),
    ("IN_FLIGHT", State::InFlight as i32),
    ("HALTED", State::Halted as i32),
    ("ACKED", Outcome::Acked as i32),
    ("DEAD_LETTERED", Outcome::DeadLettered as i32),
    ("REMOVED", Outcome::Removed as i32),
    ("FAILURE_EXHAUSTED", Failure::Exhausted as i32),
    ("FAILURE_HALTED", Failure::Halted as i32),
    ("DUE_EXPIRED", queue::EXPIRED as i32),
    ("DUE_TIMED_OUT", queue::TIMED_OUT as i32),
];

/// Pairs of a name and a value.
#[wasm_bindgen]
pub fn constants() -> Vec<JsValue> {
    let limits = [("DEFAULT_LIMITS", Limits::default()), ("WIDEST_LIMITS", Limits::WIDEST)];
    let others = [to_js(&limits[0]), to_js(&limits[1]), to_js(&("STORED_KEYS", STORED_KEYS.as_slice()))];
    NUMBERS.iter().map(to_js).chain(others).collect()
}
