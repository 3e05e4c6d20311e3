//! Letters of a pattern that stand for their own lower-case and upper-case forms, as in AWS's `equals-ignore-case`.
//!
//! The text is not folded. So `ß` takes `SS` and not `ss`, and `k` does not take the Kelvin sign.

use super::ONE;
use crate::text::{Text, lower_case, upper_case};

/// Set on the code point of such a letter.
const EITHER: u32 = 1 << 24;

/// The most units in a form.
pub const LONGEST: usize = 3;

/// The piece for either form, unless that makes no difference.
pub fn either(piece: u32) -> u32 {
    let has_forms = |letter| matches!(forms(letter), [lower, upper] if lower != upper);
    if char::from_u32(piece).is_some_and(has_forms) { piece | EITHER } else { piece }
}

/// The letter of a piece that stands for either form.
#[inline(always)]
pub fn letter(piece: u32) -> Option<char> {
    if piece & EITHER == 0 { None } else { char::from_u32(piece ^ EITHER) }
}

/// The code point of a piece that takes only that, or only that ASCII letter in either case.
pub fn as_plain(piece: u32) -> Option<u32> {
    if piece < ONE { Some(piece) } else { letter(piece).filter(char::is_ascii).map(u32::from) }
}

/// In lower case, and in upper case. Neither starts or ends with the other, unless they are the same.
pub fn forms(letter: char) -> [Text; 2] {
    let mut units = [0; 2];
    let units = letter.encode_utf16(&mut units);
    [lower_case(units), upper_case(units)]
}

/// Takes one form of a letter off an end of the text.
#[inline(never)]
pub fn strip<'t>(
    letter: char,
    text: &'t [u16],
    strip: fn(&'t [u16], &[u16]) -> Option<&'t [u16]>,
) -> Option<&'t [u16]> {
    if letter.is_ascii() {
        return [letter as u16 | 0x20, letter as u16 & !0x20].into_iter().find_map(|form| strip(text, &[form]));
    }
    forms(letter).iter().find_map(|form| strip(text, form))
}
