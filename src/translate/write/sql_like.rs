//! JMS and `where` text, for the tests of other syntaxes.

use super::{Writer, number_text, text};
use crate::diagnostic::{Result, Span};
use crate::input::{Field, Segment, Source};
use crate::ir::Relation;
use crate::pattern::{ONE, Pattern, RUN, cased};
use crate::syntax::jms::{quoted, spell_like, spell_name, spell_path};
use crate::text::{Text, utf16};
use crate::translate::logic::{Logic, Tested};
use crate::translate::values::numbers::{Numbers, bounds, point};
use crate::translate::values::texts::{Shape, Term, Texts};
use crate::translate::values::{ABSENT, FALSE, NULL, NUMBER, SCALAR, TEXT, TRUE};
use crate::translate::{Target, refusal};

/// Text, with its operator if it has an AND or an OR outside any brackets.
pub(super) struct Phrase {
    pub text: Text,
    pub is_and: Option<bool>,
}

impl From<Text> for Phrase {
    fn from(text: Text) -> Self {
        Self { text, is_and: None }
    }
}

/// It brackets an AND inside an OR too, for the reader.
pub(super) fn join(is_and: bool, mut parts: Vec<Phrase>) -> Phrase {
    if parts.len() <= 1 {
        return parts.pop().unwrap_or_else(|| utf16(if is_and { "TRUE" } else { "FALSE" }).into());
    }
    let bracketed = |part: Phrase| if part.is_and == Some(!is_and) { text!("(", part.text, ")") } else { part.text };
    let texts: Vec<Text> = parts.into_iter().map(bracketed).collect();
    Phrase { text: texts.join(utf16(if is_and { " AND " } else { " OR " }).as_slice()), is_and: Some(is_and) }
}

/// `name = item` or `name IN (…)`, or the opposite.
fn among(name: &[u16], items: Vec<Text>, wanted: bool) -> Option<Phrase> {
    let list = items.join(utf16(", ").as_slice());
    Some(Phrase::from(match (items.len(), wanted) {
        (0, _) => return None,
        (1, _) => text!(name, if wanted { " = " } else { " <> " }, list),
        _ => text!(name, if wanted { " IN (" } else { " NOT IN (" }, list, ")"),
    }))
}

fn strings(texts: &[Text]) -> Vec<Text> {
    texts.iter().map(|text| quoted(text, b'\'')).collect()
}

/// The quantifier that a test stands in: how many segments lead to its item, and its variable.
type Item<'a> = Option<(usize, &'a [u16])>;

impl Writer<'_, '_> {
    pub(super) fn sql_like(&mut self, logic: &Logic) -> Result<Phrase> {
        self.phrase(logic, None)
    }

    fn phrase(&mut self, logic: &Logic, item: Item) -> Result<Phrase> {
        if let Some(array) = self.array_of(logic, item) {
            return self.quantified(logic, &array, item);
        }
        let (is_and, parts) = match logic {
            Logic::Join { is_and, parts } => (*is_and, parts),
            Logic::Test(tested) => return self.values(tested, item),
            Logic::Whole(clause, truth) => return self.whole(clause, *truth),
        };
        // The parts of an AND that lie in one array go in one ANY.
        let mut groups: Vec<(Option<Field>, Vec<Logic>)> = Vec::new();
        for part in parts {
            let array = self.array_of(part, item).filter(|_| is_and);
            match groups.iter_mut().filter(|_| array.is_some()).find(|(other, _)| *other == array) {
                Some((_, group)) => group.push(part.clone()),
                None => groups.push((array, vec![part.clone()])),
            }
        }
        let mut phrases = Vec::new();
        for (_, mut parts) in groups {
            let group = if parts.len() == 1 { parts.remove(0) } else { Logic::Join { is_and, parts } };
            phrases.push(self.phrase(&group, item)?);
        }
        Ok(join(is_and, phrases))
    }

    /// The next array that all its tests lie in.
    fn array_of(&self, logic: &Logic, item: Item) -> Option<Field> {
        match logic {
            _ if self.target != Target::Where => None,
            Logic::Test(tested) => {
                let (field, start) = (&self.work.places.get(tested.place).field, item.map_or(0, |(length, _)| length));
                Some(
                    field.prefix(
                        start + field.path.iter().skip(start).position(|segment| *segment == Segment::Item(0))?,
                    ),
                )
            }
            Logic::Join { parts, .. } => {
                let first = self.array_of(parts.first()?, item)?;
                parts.iter().skip(1).all(|part| self.array_of(part, item).as_ref() == Some(&first)).then_some(first)
            }
            Logic::Whole(..) => None,
        }
    }

    #[inline(never)]
    fn quantified(&mut self, logic: &Logic, array: &Field, item: Item) -> Result<Phrase> {
        // Nothing inside reads anything but its own item, so a variable hides no name that is needed.
        let depth = array.path.iter().filter(|segment| **segment == Segment::Item(0)).count();
        let variable = utf16(&if depth == 0 { "item".into() } else { format!("item{}", depth + 1) });
        let (path, body) =
            (self.name_in(array, item, logic.span())?, self.phrase(logic, Some((array.path.len() + 1, &variable)))?);
        Ok(text!("ANY ", variable, " IN ", path, " SATISFIES ", body.text, " END").into())
    }

    fn name_in(&self, field: &Field, item: Item, span: Span) -> Result<Text> {
        let Some((length, variable)) = item else { return self.name(field, span) };
        let path =
            [Segment::Member(variable.to_vec())].into_iter().chain(field.path.iter().skip(length).cloned()).collect();
        Ok(spell_path(&Field { source: Source::Event, path }))
    }

    pub(super) fn name(&self, field: &Field, span: Span) -> Result<Text> {
        let field = self.moved(field, span)?;
        Ok(if self.target == Target::Where { spell_path(&field) } else { spell_name(field.name()) })
    }

    #[inline(never)]
    fn values(&mut self, tested: &Tested, item: Item) -> Result<Phrase> {
        let (values, place) = (&tested.values, self.work.places.get(tested.place));
        let (name, mut left, mut ways) =
            (self.name_in(&place.field, item, tested.span)?, values.touched() & place.cared(), Vec::new());
        if left & SCALAR != 0 && place.allowed & SCALAR & !values.whole() == 0 {
            ways.push(text!(name, " IS NOT NULL").into());
            left &= !SCALAR;
        }
        // An `anything-but` takes null too, which is the same as absent here.
        let is_null_alone = left == NULL || place.mentioned & NULL != 0 && values.whole() & SCALAR == 0;
        if left & TEXT != 0 {
            ways.extend(self.with_texts(tested, &|writer, texts| writer.ways_of(&name, texts, tested.span))?);
        }
        ways.extend(ranges(&name, &values.numbers).into_iter().filter(|_| left & NUMBER != 0));
        ways.extend(
            [(TRUE, " = TRUE"), (FALSE, " = FALSE")]
                .into_iter()
                .filter(|(kind, _)| left & kind != 0)
                .map(|(_, test)| text!(name, test).into()),
        );
        let is_never_absent = self.work.places.get(tested.place).allowed & ABSENT == 0;
        ways.extend(
            (left & ABSENT != 0 || left & NULL != 0 && (is_null_alone || is_never_absent))
                .then(|| text!(name, " IS NULL").into()),
        );
        Ok(join(false, ways))
    }

    fn ways_of(&self, name: &[u16], texts: &Texts, span: Span) -> Result<Vec<Phrase>> {
        let mut ways = Vec::from_iter(among(name, strings(&texts.listed), true));
        for Term { wanted, unwanted, excluded } in &texts.terms {
            let shapes = wanted.iter().map(|shape| (shape, true)).chain(unwanted.iter().map(|shape| (shape, false)));
            let mut tests: Vec<Phrase> = shapes
                .map(|(shape, wanted)| self.shape(name, shape, wanted, span).map(Phrase::from))
                .collect::<Result<_>>()?;
            tests.extend(among(name, strings(excluded), false));
            ways.push(if tests.is_empty() { text!(name, " LIKE '%'").into() } else { join(true, tests) });
        }
        Ok(ways)
    }

    fn shape(&self, name: &[u16], shape: &Shape, wanted: bool, span: Span) -> Result<Text> {
        let not = if wanted { " " } else { " NOT " };
        match shape {
            Shape::Like(pattern) if pattern.0.iter().all(|&piece| piece <= ONE || piece == RUN) => {
                Ok(text!(name, not, "LIKE ", spell_like(pattern)))
            }
            Shape::Like(pattern) if self.target == Target::Where => {
                let letters =
                    Pattern(pattern.0.iter().map(|&piece| cased::letter(piece).map_or(piece, u32::from)).collect());
                Ok(text!(name, not, "ILIKE ", spell_like(&letters)))
            }
            Shape::Like(_) => Err(refusal(
                span,
                "JMS cannot ignore case",
                "send it in one case, or list its values as an `enum` in the schema",
            )),
            Shape::Block(_) => {
                Err(refusal(span, "this syntax has no test for a block of addresses", "send the network as a header"))
            }
            Shape::Order(relation, bound) => Ok(text!(
                name,
                " ",
                if wanted { *relation } else { relation.opposite() }.symbol(),
                " ",
                quoted(bound, b'\'')
            )),
        }
    }
}

fn ranges(name: &[u16], numbers: &Numbers) -> Vec<Phrase> {
    let list = |points: Vec<_>| points.into_iter().map(|number| utf16(&number_text(number))).collect();
    if let Some(excluded) = numbers.complement().points() {
        return Vec::from_iter(among(name, list(excluded), false));
    }
    let mut ways = Vec::from_iter(among(name, list(numbers.0.iter().copied().filter_map(point).collect()), true));
    for &range in numbers.0.iter().filter(|&&range| point(range).is_none()) {
        ways.push(match bounds(range).collect::<Vec<_>>().as_slice() {
            [] => Phrase { text: text!(name, " < 0 OR ", name, " >= 0"), is_and: Some(false) },
            &[(Relation::GreaterOrEqual, low), (Relation::LessOrEqual, high)] => {
                text!(name, " BETWEEN ", number_text(low), " AND ", number_text(high)).into()
            }
            some => join(
                true,
                some.iter()
                    .map(|&(relation, bound)| text!(name, " ", relation.symbol(), " ", number_text(bound)).into())
                    .collect(),
            ),
        });
    }
    ways
}
