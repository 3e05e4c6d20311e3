//! Makes a selector on an event read the headers that the event is made of, so that the checker can hold it against
//! one on those headers.

use super::places::plain;
use super::refusal;
use crate::diagnostic::Result;
use crate::input::{Field, Segment, Source};
use crate::ir::{Clause, Condition, Kind};
use crate::outline;
use crate::text::{Text, utf16};

const DOT: u16 = b'.' as u16;

/// For a translation, in which header `x` is at `under.x`, dots and all.
pub fn to_headers(condition: &mut Condition, under: &[Text]) {
    let start: Text = under.iter().flat_map(|name| name.iter().copied().chain([DOT])).collect();
    relocate(condition, &|field| match field.source {
        Source::Event => {
            Field { source: Source::Headers, path: field.path.iter().skip(under.len()).cloned().collect() }
        }
        _ => Field::scalars(
            Source::Headers,
            field.name().strip_prefix(start.as_slice()).unwrap_or(field.name()).to_vec(),
        ),
    });
}

/// For a source, whose members become headers. A longer path stays one, for the writer to refuse.
pub fn members_to_headers(condition: &mut Condition) -> Result<()> {
    // A policy's path is also found under one key with dots in it, which no schema of flat headers would show.
    for leaf in outline::tests(&condition.root) {
        let mut fields = outline::uses(leaf).into_iter().map(|one| &one.input.of(&condition.inputs).field);
        if fields.any(|field| field.source.is_loose() && field.name().contains(&DOT)) {
            return Err(refusal(leaf.span, "this syntax reads only flat headers", "send that value as a header"));
        }
    }
    relocate(condition, &|field| {
        let path = if field.source == Source::Event {
            field.path.clone()
        } else {
            [plain(field).path, vec![Segment::Scalars]].concat()
        };
        Field { source: Source::Headers, path }
    });
    Ok(())
}

fn relocate(Condition { root, inputs, .. }: &mut Condition, moved: &dyn Fn(&Field) -> Field) {
    flatten(root);
    for input in inputs.iter_mut().filter(|input| input.field.source.is_in_body()) {
        input.field =
            if input.field.path == [Segment::Brackets] { Field::header(utf16("")) } else { moved(&input.field) };
    }
}

/// Headers lie in no array of objects.
fn flatten(clause: &mut Clause) {
    match &mut clause.kind {
        Kind::All(parts) | Kind::Any(parts) => parts.iter_mut().for_each(flatten),
        Kind::Not(inner) => flatten(inner),
        Kind::Together(together) => *clause = together.body.clone(),
        _ => {}
    }
}
