//! Lists a Rust [`Message`].

use super::walk::walk;
use super::{Columns, Document, Frame, Listing, Loaded, Loader, Message, Object, Refusal, Value};
use crate::input::Source;
use crate::room::Unlimited;
use crate::row::Row;
use crate::scan::JsonError;

/// Memory that is kept from one message to the next.
#[derive(Default)]
pub struct Lister {
    frame: Frame,
    loader: Loader,
}

/// A message's headers as an object.
pub struct Headers<'a>(pub &'a dyn Message);

impl Object for Headers<'_> {
    fn member(&self, key: &str) -> Option<Value<'_>> {
        self.0.header(key)
    }

    fn keys(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        self.0.header_names()
    }
}

/// The text of a body that is given as JSON.
pub fn json_of(body: Value<'_>) -> Option<&[u8]> {
    match body {
        Value::Json(bytes) => Some(bytes),
        Value::Text(text) => Some(text.as_bytes()),
        _ => None,
    }
}

/// Walks the parts of a message that are values, and notes those that are text.
pub fn list<'a>(columns: &Columns, message: &'a dyn Message, frame: &'a mut Frame) -> Listing<'a> {
    frame.clear();
    let (mut documents, mut unreadable) = ([None; 2], 0);
    let [of_headers, of_body] = &mut documents;
    let (mut in_headers, mut in_body) = (Source::Headers.bit() | Source::AnyHeader.bit(), Source::Body.bit());
    let body = message.body();
    *(if body.is_some() { &mut in_body } else { &mut in_headers }) |= Source::Event.bit() | Source::LooseEvent.bit();
    let roots = |sources: u32| {
        Source::ALL.into_iter().filter(move |source| sources & source.bit() != 0).map(|source| columns.root(source))
    };

    match (body, body.and_then(json_of)) {
        (None | Some(Value::Other), _) => unreadable = in_body,
        (_, Some(bytes)) if message.headers_as_json().is_some_and(|own| std::ptr::eq(own, bytes)) => {
            in_headers |= in_body
        }
        (_, Some(bytes)) => {
            let is_read = roots(in_body).any(|root| root != Default::default());
            *of_body = is_read.then_some(Document { bytes, sources: in_body });
        }
        (Some(value), None) => roots(in_body).for_each(|root| walk(columns, root, value, frame)),
    }
    if let Some(bytes) = message.headers_as_json() {
        *of_headers = Some(Document { bytes, sources: in_headers });
    } else {
        for root in roots(in_headers & !Source::AnyHeader.bit()) {
            walk(columns, root, Value::Object(&Headers(message)), frame);
        }
        let any_header = columns.root(Source::AnyHeader);
        if any_header != Default::default() && message.header_names().any(|name| message.header(name).is_some()) {
            walk(columns, any_header, Value::Boolean(true), frame);
        }
    }
    Listing { row: Row { unreadable, ..frame.row() }, documents }
}

impl Lister {
    /// Reads what the columns need of a message, whose headers may be text that has not been checked.
    pub fn try_load<'a>(&'a mut self, columns: &Columns, message: &'a dyn Message) -> Result<Loaded<'a>, JsonError> {
        let listing = list(columns, message, &mut self.frame);
        self.loader.load(columns, &listing, &mut Unlimited).map_err(|refusal| match refusal {
            Refusal::NotJson(error) => error,
            Refusal::NoRoom => unreachable!("out of memory"),
        })
    }

    /// Reads what the columns need of a message.
    pub fn load<'a>(&'a mut self, columns: &Columns, message: &'a dyn Message) -> Loaded<'a> {
        self.try_load(columns, message).expect("a `JsonEvent` is checked when it is made")
    }
}
