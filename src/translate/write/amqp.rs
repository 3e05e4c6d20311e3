//! A binding: all, or any, of some headers each equal to one value or present.

use super::{Writer, json_string, number_text};
use crate::diagnostic::Result;
use crate::text::is_word;
use crate::translate::logic::{Logic, Tested};
use crate::translate::refusal;
use crate::translate::values::texts::Texts;
use crate::translate::values::{ABSENT, FALSE, NULL, NUMBER, SCALAR, TEXT, TRUE};

const HELP: &str = "make several bindings to one queue, or filter again in the consumer";

impl Writer<'_, '_> {
    pub(super) fn binding(&mut self, logic: Logic) -> Result<String> {
        let is_any = matches!(logic, Logic::Join { is_and: false, .. });
        let (mut entries, mut has_x) = (String::new(), false);
        for part in logic.into_parts(!is_any) {
            let Logic::Test(tested) = &part else {
                return Err(refusal(part.span(), "a binding cannot mix AND and OR", HELP));
            };
            let name = self.header(tested)?;
            if is_word(&name, "x-match") {
                return Err(refusal(tested.span, "a binding cannot test `x-match`", "rename the header"));
            }
            has_x |= name.get(..2).is_some_and(|start| is_word(start, "x-"));
            entries += &format!(", {}: {}", json_string(&name), self.bound_value(tested)?);
        }
        Ok(format!(
            "{{\"x-match\": \"{}{}\"{entries}}}",
            if is_any { "any" } else { "all" },
            if has_x { "-with-x" } else { "" }
        ))
    }

    fn bound_value(&mut self, tested: &Tested) -> Result<String> {
        let (values, place) = (&tested.values, self.work.places.get(tested.place));
        let (kinds, scalars) = (values.touched() & place.cared(), place.allowed & SCALAR);
        let cannot = || refusal(tested.span, "a binding can only ask that a header has one value, or is there", HELP);
        let one_text = |_: &mut Self, texts: &Texts| match (texts.listed.as_slice(), texts.terms.as_slice()) {
            ([only], []) => Ok(json_string(only)),
            _ => Err(cannot()),
        };
        match (kinds, values.numbers.points().as_deref()) {
            _ if kinds & (ABSENT | SCALAR) == kinds & SCALAR && kinds != NULL && scalars & !values.whole() == 0 => {
                Ok("null".into())
            }
            (TEXT, _) => self.with_texts(tested, &one_text),
            (NUMBER, Some([only])) => Ok(number_text(*only)),
            (TRUE | FALSE, _) => Ok((kinds == TRUE).to_string()),
            _ => Err(cannot()),
        }
    }
}
