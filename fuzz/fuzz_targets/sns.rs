//! Any text as an SNS filter policy, in both scopes.
#![no_main]

use message_selector::{Coercion, Definition};
use message_selector_fuzz::pipeline::try_source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_source(Definition::sns(""), bytes);
    try_source(Definition::sns_body_with_coercion("", [("b", Coercion::Number)]), bytes);
});
