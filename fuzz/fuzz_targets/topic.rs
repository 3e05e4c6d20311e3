//! Any text as a topic pattern of each protocol.
#![no_main]

use message_selector::{Definition, Protocol};
use message_selector_fuzz::pipeline::try_source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for protocol in [Protocol::Amqp, Protocol::Mqtt, Protocol::Nats] {
        try_source(Definition::topic(protocol, "", "c"), bytes);
    }
});
