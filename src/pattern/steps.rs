//! A pattern as it is stored in bytecode: steps that each take a piece off the text.
//!
//! A step is a word for its kind, a word for its length, and that many words of data.

use super::{ONE, Pattern, RUN, cased, search};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::text::{excerpt, from_code_points, is_surrogate, split_first, split_last};

/// The text starts with these code points.
const HEAD: u32 = 0;
/// The text ends with these code points.
const TAIL: u32 = 1;
/// Skip to just after a literal.
const FIND_LITERAL: u32 = 2;
/// Skip to just after a segment that has `_` in it.
const FIND_MASKED: u32 = 3;
/// Nothing is left.
const END: u32 = 4;

/// Appends the steps of `pattern` to `out`.
pub fn encode(pattern: &Pattern, out: &mut Vec<u32>) {
    let mut step = |kind: u32, data: &[u32]| {
        if !data.is_empty() || kind == END {
            out.extend([kind, data.len() as u32]);
            out.extend_from_slice(data);
        }
    };
    let mut segments = pattern.0.split(|&piece| piece == RUN);
    step(HEAD, segments.next().unwrap_or_default());
    let Some(tail) = segments.next_back() else { return step(END, &[]) };
    step(TAIL, tail);
    for segment in segments {
        // `%__a_%` is `__%a_%`, so the wildcards at a segment's edges need no search.
        let wild = |piece: &&u32| **piece == ONE;
        let (before, rest) = segment.split_at(segment.iter().take_while(wild).count());
        let (core, after) = rest.split_at(rest.len() - rest.iter().rev().take_while(wild).count());
        step(HEAD, before);
        // A search by units could find a lone surrogate inside a pair.
        if core.iter().any(|&piece| piece == ONE || is_surrogate(piece)) {
            step(FIND_MASKED, &search::masked_table(core));
        } else {
            step(FIND_LITERAL, &search::literal_table(core));
        }
        step(HEAD, after);
    }
}

/// Refuses a pattern whose masked search could cost more than 32 steps for each character of a text.
pub fn bounded(pattern: Pattern, span: Span) -> Result<Pattern> {
    let mut inner = pattern.0.split(|&piece| piece == RUN);
    inner.next();
    inner.next_back();
    let is_masked = |segment: &[u32]| segment.iter().any(|&piece| piece == ONE || is_surrogate(piece));
    if inner.any(|segment| segment.len() > 1024 && is_masked(segment)) {
        let message = "over 1024 characters between two wildcards, with a `_` or a lone surrogate among them";
        return Err(Diagnostic::new("limit", span, message, "shorten that part of the pattern"));
    }
    Ok(pattern)
}

/// Whether all of `text` matches the encoded pattern.
pub fn matches(steps: &[u32], text: &[u16]) -> bool {
    run(steps, text).is_some()
}

/// The steps in words, for a listing.
pub fn describe(mut steps: &[u32]) -> String {
    let mut words = String::new();
    while let Some((kind, data)) = next_step(&mut steps) {
        let (verb, points): (_, Vec<u32>) = match kind {
            HEAD => ("starts", data.to_vec()),
            TAIL => ("ends", data.to_vec()),
            FIND_LITERAL => ("has", data.iter().step_by(2).copied().collect()),
            FIND_MASKED => ("has a masked run", Vec::new()),
            _ => ("and no more", Vec::new()),
        };
        let show = |piece| if piece == ONE { '_'.into() } else { cased::letter(piece).map_or(piece, u32::from) };
        let shown: Vec<u32> = points.into_iter().map(show).collect();
        words += &match shown.is_empty() {
            true => format!(" {verb}"),
            false => format!(" {verb} '{}'", excerpt(&from_code_points(&shown))),
        };
    }
    words
}

#[inline(always)]
fn next_step<'a>(steps: &mut &'a [u32]) -> Option<(u32, &'a [u32])> {
    let [kind, length, rest @ ..] = steps else { return None };
    let data;
    (data, *steps) = rest.split_at_checked(*length as usize)?;
    Some((*kind, data))
}

fn run(mut steps: &[u32], mut text: &[u16]) -> Option<()> {
    while let Some((kind, data)) = next_step(&mut steps) {
        text = match kind {
            HEAD => {
                let (data, text) = skip_equal(data, text);
                data.iter().try_fold(text, |text, &piece| match split_first(text)? {
                    (point, rest) if piece == point || piece == ONE => Some(rest),
                    _ => cased::strip(cased::letter(piece)?, text, <[u16]>::strip_prefix),
                })?
            }
            TAIL => data.iter().rev().try_fold(text, |text, &piece| match split_last(text)? {
                (point, rest) if piece == point || piece == ONE => Some(rest),
                _ => cased::strip(cased::letter(piece)?, text, <[u16]>::strip_suffix),
            })?,
            FIND_LITERAL => search::after_literal(data, text)?,
            FIND_MASKED => search::after_masked(data, text)?,
            _ => text.is_empty().then_some(text)?,
        };
    }
    Some(())
}

/// Skips the start that pieces and text share, four at a time, while each piece is one whole unit.
#[inline(always)]
fn skip_equal<'p, 't>(mut pieces: &'p [u32], mut text: &'t [u16]) -> (&'p [u32], &'t [u16]) {
    while let (Some((&[a, b, c, d], more)), Some((&units, rest))) =
        (pieces.split_first_chunk(), text.split_first_chunk::<4>())
    {
        if a | b | c | d >= 0xd800 || [a | b << 16, c | d << 16] != bytemuck::cast::<_, [u32; 2]>(units) {
            break;
        }
        (pieces, text) = (more, rest);
    }
    (pieces, text)
}
