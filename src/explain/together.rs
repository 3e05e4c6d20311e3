//! A pattern whose keys one item of an array must meet. Its parts show each key alone, against the whole event.

use super::Walk;
use super::plan::Part;
use crate::input::Source;
use crate::ir::{Key, Together};
use crate::row::{Row, Truth, tag};
use crate::text::excerpt;

impl Walk<'_> {
    /// Completes the finding at `place`, whose parts came to `by_parts`.
    #[inline(never)]
    pub(super) fn together(
        &mut self,
        part: &Part,
        together: &Together,
        row: &Row,
        place: usize,
        by_parts: Truth,
    ) -> Truth {
        let result = self.run(part, row);
        let reason = (result != by_parts).then(|| {
            let array = together.keys.iter().find_map(|key| self.shared_array(key)).unwrap_or("an array".into());
            match result {
                Some(true) => {
                    format!("`exists: false` looks only at the item of {array} that meets the keys before it")
                }
                _ => format!("each key is met, but no one item of {array} meets all the keys under it"),
            }
        });
        let whole = self.findings.get_mut(place).expect("it has been added");
        (whole.result, whole.reason) = (result, reason.clone());
        if reason.is_none() {
            return result;
        }
        // An object with one member has that member's result, so the reason is also given where the keys part.
        let mut chain = self.findings.iter_mut().skip(place).peekable();
        while let Some(finding) = chain.next() {
            finding.result = result;
            if finding.parts != 1 || chain.peek().is_none_or(|member| member.parts == 0) {
                finding.reason = reason;
                break;
            }
        }
        result
    }

    /// The first array with several items above a key, where other keys are too.
    fn shared_array(&self, key: &Key) -> Option<String> {
        let (field, survey) = (self.reasons.field(key.input), self.reasons.survey);
        let (mut value, mut length) = (if field.source == Source::Body { survey.body } else { survey.event }, 0);
        for name in field.name().split(|&unit| unit == u16::from(b'.')).take(key.shared_names as usize) {
            (value, length) = (survey.row.member(value, name), length + name.len() + 1);
            match survey.row.items_of(value) {
                [only] => value = *only,
                [_, ..] => return field.name().get(..length - 1).map(excerpt),
                [] if value.tag == tag::OBJECT => {}
                [] => break,
            }
        }
        None
    }
}
