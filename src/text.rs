//! Strings as JavaScript has them: UTF-16 code units, lone surrogates included.

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An owned string. Offsets into it are JS string indices.
pub type Text = Vec<u16>;

/// Converts from a Rust string.
pub fn utf16(text: &str) -> Text {
    let mut units = Text::with_capacity(text.len());
    push_str(&mut units, text);
    units
}

/// Appends a Rust string.
#[inline(never)]
pub fn push_str(out: &mut Text, text: &str) {
    if text.is_ascii() {
        out.extend(text.as_bytes().iter().map(|&byte| u16::from(byte)));
    } else {
        text.encode_utf16().for_each(|unit| out.push(unit));
    }
}

/// White space, and what pasting leaves behind unseen: a byte-order mark, zero-width spaces, direction marks.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

/// Whether `text` is exactly the ASCII `word`.
pub fn is_word(text: &[u16], word: &str) -> bool {
    text.iter().copied().eq(word.bytes().map(u16::from))
}

/// Whether `text` is the ASCII `word` in any letter case.
pub fn is_word_in_any_case(text: &[u16], word: &str) -> bool {
    text.len() == word.len()
        && text.iter().zip(word.bytes()).all(|(&a, b)| u8::try_from(a).is_ok_and(|a| a.eq_ignore_ascii_case(&b)))
}

/// Where `word`, which is short and not empty, first stands in `text`.
pub fn find(text: &[u16], word: &str) -> Option<usize> {
    let word = utf16(word);
    text.windows(word.len()).position(|window| window == word)
}

/// Equality as a loop, since header values are short and `==` would call `memcmp`.
#[inline(always)]
pub fn is_same(a: &[u16], b: &[u16]) -> bool {
    if a.len() != b.len() {
        return false;
    }
    let (mut a, mut b) = (a, b);
    while let ([x, more_a @ ..], [y, more_b @ ..]) = (a, b)
        && x == y
    {
        (a, b) = (more_a, more_b);
    }
    a.is_empty()
}

/// How many bytes it takes in UTF-8.
pub fn utf8_length(text: &[u16]) -> usize {
    let bytes_of = |&unit: &u16| match unit {
        0..0x80 => 1,
        0x80..0x800 | 0xd800..0xe000 => 2,
        _ => 3,
    };
    text.iter().map(bytes_of).sum()
}

/// The most code points in an [`excerpt`].
pub const EXCERPT: usize = 60;

/// Text from a stranger must not move the cursor, or turn the line round, in somebody's log.
pub fn printable(c: char) -> char {
    if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') { ' ' } else { c }
}

/// The start of `text` for quoting in a message, which must stay short and on one line.
pub fn excerpt(text: &[u16]) -> String {
    let mut points = code_points(text);
    let shown_as = |point| char::from_u32(point).map_or(char::REPLACEMENT_CHARACTER, printable);
    let mut shown: String = points.by_ref().take(EXCERPT).map(shown_as).collect();
    if points.next().is_some() {
        shown.push('…');
    }
    shown
}

/// Whether a code point is half of a UTF-16 pair.
pub fn is_surrogate(point: u32) -> bool {
    (0xd800..0xe000).contains(&point)
}

#[inline(always)]
fn is_pair(high: u16, low: u16) -> bool {
    high & 0xfc00 == 0xd800 && low & 0xfc00 == 0xdc00
}

fn joined(high: u16, low: u16) -> u32 {
    0x10000 + (u32::from(high & 0x3ff) << 10) + u32::from(low & 0x3ff)
}

/// Takes the first code point off `text`. A lone surrogate is a code point of its own.
#[inline(always)]
pub fn split_first(text: &[u16]) -> Option<(u32, &[u16])> {
    let (&first, rest) = text.split_first()?;
    match rest {
        [low, rest @ ..] if is_pair(first, *low) => Some((joined(first, *low), rest)),
        _ => Some((first.into(), rest)),
    }
}

/// Takes the last code point off `text`.
#[inline(always)]
pub fn split_last(text: &[u16]) -> Option<(u32, &[u16])> {
    let (&last, rest) = text.split_last()?;
    match rest {
        [rest @ .., high] if is_pair(*high, last) => Some((joined(*high, last), rest)),
        _ => Some((last.into(), rest)),
    }
}

/// The code points of `text`, as `for...of` gives them in JavaScript.
pub fn code_points(mut text: &[u16]) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let (point, rest) = split_first(text)?;
        text = rest;
        Some(point)
    })
}

/// The inverse of [`code_points`].
pub fn from_code_points(points: &[u32]) -> Text {
    let mut text = Text::with_capacity(points.len());
    for &point in points {
        match char::from_u32(point) {
            Some(c) => text.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => text.push(point as u16),
        }
    }
    text
}

/// As a Rust string, unless it holds a lone surrogate.
pub fn utf8(text: &[u16]) -> Option<String> {
    String::from_utf16(text).ok()
}

/// Appends it as UTF-8, in which a lone surrogate is written as if it were a character.
pub fn push_wtf8(out: &mut Vec<u8>, text: &[u16]) {
    for point in code_points(text) {
        match char::from_u32(point) {
            Some(c) => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            None => out.extend_from_slice(&[0xed, 0x80 | (point >> 6 & 0x3f) as u8, 0x80 | (point & 0x3f) as u8]),
        }
    }
}

/// In lower case, by Unicode's default rules. Lone surrogates stay as they are.
pub fn lower_case(text: &[u16]) -> Text {
    recased(text, str::to_lowercase)
}

/// Likewise in upper case.
pub fn upper_case(text: &[u16]) -> Text {
    recased(text, str::to_uppercase)
}

fn recased(text: &[u16], recase: fn(&str) -> String) -> Text {
    let (mut done, mut stretch) = (Text::with_capacity(text.len()), String::with_capacity(text.len()));
    for decoded in char::decode_utf16(text.iter().copied()) {
        match decoded {
            Ok(c) => stretch.push(c),
            Err(lone) => {
                push_str(&mut done, &recase(&std::mem::take(&mut stretch)));
                done.push(lone.unpaired_surrogate());
            }
        }
    }
    push_str(&mut done, &recase(&stretch));
    done
}

/// A [`Text`] for serde: a string, or its units as little-endian bytes if a lone surrogate keeps it from being one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Utf16(pub Text);

impl Serialize for Utf16 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match utf8(&self.0) {
            Some(text) => serializer.serialize_str(&text),
            None => serializer.serialize_bytes(&self.0.iter().flat_map(|unit| unit.to_le_bytes()).collect::<Vec<_>>()),
        }
    }
}

impl<'de> Deserialize<'de> for Utf16 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl Visitor<'_> for Utf16 {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self(utf16(text)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()))
    }
}
