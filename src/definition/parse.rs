//! From a definition to the IR.
//!
//! A join's source shows its parts in brackets, and every span refers to that. But each part is parsed alone, so no
//! text can reach outside its own span.

use super::{Definition, Junction, Leaf, Part};
use crate::diagnostic::{Diagnostic, Result, Span, Warnings};
use crate::input::{Field, Input, Inputs, Segment, Source};
use crate::ir::{Clause, Condition};
use crate::limits::{Limits, check_depth, check_length};
use crate::syntax::jms::spell_path;
use crate::syntax::{Reader, Syntax};
use crate::text::{Text, push_str};
use std::collections::BTreeSet;

/// What helps to check a selector, and is no part of it.
#[derive(Clone, Copy, Default)]
pub struct Aids<'a> {
    /// Where a template put its values, in ascending order. Each must start a token.
    pub literals: &'a [u32],
    /// Whether to look for the warnings that take a second pass.
    pub lint: bool,
}

/// A definition that has been read.
#[derive(Debug)]
pub struct Parsed {
    /// What spans refer to.
    pub source: Text,
    /// What it means.
    pub condition: Condition,
    /// Where each leaf starts, in order.
    syntaxes: Vec<(u32, &'static Syntax)>,
}

impl Parsed {
    /// In order of first mention: the names of the headers that it reads, or else its paths in the event and the body.
    /// An array is not listed beside what is read in its items.
    pub fn places(&self, source: Source) -> Vec<Text> {
        let is_wanted = |field: &&Field| match source {
            Source::Event => field.source.is_in_body() && field.path != [Segment::Brackets],
            _ => field.source == source,
        };
        let fields = || self.condition.inputs.iter().map(|Input { field, .. }| field).filter(is_wanted);
        let spell = Self::place_of;
        let mut passed_over = BTreeSet::new();
        for field in fields().filter(|_| source == Source::Event) {
            if let Some(item) = field.path.iter().rposition(|segment| matches!(segment, Segment::Item(_))) {
                let first_item =
                    field.path.iter().position(|segment| segment == field.path.get(item).expect("it is there"));
                passed_over.insert(spell(&field.prefix(first_item.unwrap_or(item))));
                if item + 1 < field.path.len() {
                    passed_over.insert(spell(&field.prefix(item + 1)));
                }
            }
        }
        fields().map(spell).filter(|place| passed_over.insert(place.clone())).collect()
    }

    /// A field as [`Self::places`] lists it.
    pub fn place_of(field: &Field) -> Text {
        if field.source == Source::Headers { field.name().to_vec() } else { spell_path(field) }
    }

    /// The syntax of its first part; none in a join of nothing.
    pub fn first_syntax(&self) -> Option<&'static Syntax> {
        self.syntaxes.first().map(|&(_, syntax)| syntax)
    }

    /// The syntax of the source at `span`; none in a join of nothing.
    pub fn syntax_at(&self, span: Span) -> Option<&'static Syntax> {
        let after = self.syntaxes.partition_point(|&(start, _)| start <= span.start);
        self.syntaxes.get(after.checked_sub(1)?).map(|&(_, syntax)| syntax)
    }
}

/// Reads a definition. An error comes with the source that its span refers to.
pub fn parse(
    definition: &Definition,
    limits: Limits,
    aids: Aids,
) -> std::result::Result<Parsed, (Box<Diagnostic>, Text)> {
    let mut layout = Layout { source: Text::new(), spans: Vec::new(), limits };
    if let Err(error) = layout.write(definition) {
        return Err((error, Text::new()));
    }
    let Layout { source, spans, .. } = layout;
    let reader =
        Reader { source: &source, limits, aids, depth: 0, inputs: Inputs::default(), warnings: Warnings::default() };
    let mut builder = Builder { reader, spans: spans.into_iter(), syntaxes: Vec::new() };
    match builder.clause(definition) {
        Ok(root) => {
            let Builder { reader: Reader { inputs, warnings, .. }, syntaxes, .. } = builder;
            Ok(Parsed { condition: Condition { root, inputs: inputs.into_list(), warnings }, source, syntaxes })
        }
        Err(error) => Err((error, source)),
    }
}

/// Writes the source, and notes the span of each part in prefix order.
struct Layout {
    source: Text,
    spans: Vec<Span>,
    limits: Limits,
}

impl Layout {
    fn write(&mut self, Definition(part): &Definition) -> Result<()> {
        let (place, start) = (self.spans.len(), self.source.len());
        self.spans.push(Span::default());
        match part {
            Part::Leaf(leaf) => {
                check_length(start + leaf.source.len(), self.limits)?;
                self.source.extend_from_slice(&leaf.source);
            }
            Part::Join(junction, parts) => self.join(*junction, parts)?,
        }
        *self.spans.get_mut(place).expect("it was just added") = Span::new(start, self.source.len());
        check_length(self.source.len(), self.limits)
    }

    fn join(&mut self, junction: Junction, parts: &[Definition]) -> Result<()> {
        let (before, between) = match junction {
            Junction::And => (if parts.is_empty() { "TRUE" } else { "" }, " AND "),
            Junction::Or => (if parts.is_empty() { "FALSE" } else { "" }, " OR "),
            Junction::Not => ("NOT ", ""),
        };
        push_str(&mut self.source, before);
        for (at, part) in parts.iter().enumerate() {
            push_str(&mut self.source, if at > 0 { between } else { "" });
            push_str(&mut self.source, "(");
            if let Definition(Part::Leaf(leaf)) = part {
                push_str(&mut self.source, (leaf.syntax.label)(leaf));
            }
            self.write(part)?;
            push_str(&mut self.source, ")");
        }
        Ok(())
    }
}

struct Builder<'a> {
    reader: Reader<'a>,
    spans: std::vec::IntoIter<Span>,
    syntaxes: Vec<(u32, &'static Syntax)>,
}

impl Builder<'_> {
    fn clause(&mut self, Definition(part): &Definition) -> Result<Clause> {
        let span = self.spans.next().expect("the layout has a span for each part");
        let (junction, parts) = match part {
            Part::Leaf(leaf) => return self.leaf(leaf, span),
            Part::Join(junction, parts) => (junction, parts),
        };
        check_depth(self.reader.depth, span, self.reader.limits)?;
        self.reader.depth += 1;
        let mut clauses = Vec::with_capacity(parts.len());
        for part in parts {
            clauses.push(self.clause(part)?);
        }
        self.reader.depth -= 1;
        Ok(match junction {
            Junction::And => Clause::all(clauses, span),
            Junction::Or => Clause::any(clauses, span),
            Junction::Not => clauses.pop().expect("a NOT has one part").negated(span),
        })
    }

    #[inline(never)]
    fn leaf(&mut self, leaf: &Leaf, span: Span) -> Result<Clause> {
        self.syntaxes.push((span.start, leaf.syntax));
        (leaf.syntax.parse)(&mut self.reader, span, &leaf.options)
    }
}
