//! Sets of strings: some that are listed, and an OR of *terms*, each an AND of shapes and their negations.

use crate::cidr::{self, Block};
use crate::ir::Relation;
use crate::meter::Meter;
use crate::pattern::{Pattern, steps};
use crate::text::Text;
use std::collections::BTreeSet;

/// A test of a string that is no equality.
#[derive(Clone, PartialEq)]
pub enum Shape {
    Like(Pattern),
    Block(Block),
    Order(Relation, Text),
}

#[derive(Clone, Default, PartialEq)]
pub struct Term {
    pub wanted: Vec<Shape>,
    pub unwanted: Vec<Shape>,
    pub excluded: Vec<Text>,
}

/// Lists keep the order of first mention.
#[derive(Clone, Default, PartialEq)]
pub struct Texts {
    pub listed: Vec<Text>,
    pub terms: Vec<Term>,
}

impl Shape {
    /// Keeps the strings for which it is `wanted`.
    pub fn sift(&self, texts: &mut Vec<Text>, wanted: bool) {
        let mut code = Vec::new();
        if let Self::Like(pattern) = self {
            steps::encode(pattern, &mut code);
        }
        texts.retain(|text| {
            wanted
                == match self {
                    Self::Like(_) => steps::matches(&code, text),
                    Self::Block(block) => cidr::contains(&block.0, text),
                    Self::Order(relation, bound) => relation.accepts(Some(text.cmp(bound))),
                }
        });
    }

    fn size(&self) -> usize {
        4 + if let Self::Like(pattern) = self { pattern.0.len() / 4 } else { 0 }
    }
}

fn without(mut texts: Vec<Text>, others: &[Text]) -> Vec<Text> {
    let others: BTreeSet<&Text> = others.iter().collect();
    texts.retain(|text| !others.contains(text));
    texts
}

pub fn distinct(mut texts: Vec<Text>) -> Vec<Text> {
    let mut seen = BTreeSet::new();
    texts.retain(|text| seen.insert(text.clone()));
    texts
}

fn weight(texts: &[Text]) -> usize {
    texts.iter().map(|text| 4 + text.len() / 4).sum()
}

impl Term {
    /// Those of `texts` that pass its shapes.
    fn fitting(&self, mut texts: Vec<Text>) -> Vec<Text> {
        self.wanted.iter().for_each(|shape| shape.sift(&mut texts, true));
        self.unwanted.iter().for_each(|shape| shape.sift(&mut texts, false));
        texts
    }

    fn size(&self) -> usize {
        1 + weight(&self.excluded) + self.wanted.iter().chain(&self.unwanted).map(Shape::size).sum::<usize>()
    }

    fn has_shapes(&self) -> bool {
        !self.wanted.is_empty() || !self.unwanted.is_empty()
    }

    fn absorb(&mut self, other: Self) {
        self.wanted.extend(other.wanted);
        self.unwanted.extend(other.unwanted);
        self.excluded.extend(other.excluded);
    }

    /// Without what says nothing more; none if it contradicts itself.
    fn tidied(mut self) -> Option<Self> {
        const MOST_COMPARED: usize = 64;
        self.wanted.dedup();
        self.unwanted.dedup();
        if self.wanted.len() + self.unwanted.len() <= MOST_COMPARED {
            let excluded = distinct(std::mem::take(&mut self.excluded));
            self.excluded = self.fitting(excluded);
            self.wanted.iter().all(|shape| !self.unwanted.contains(shape)).then_some(())?;
        }
        Some(self)
    }
}

impl Texts {
    pub fn all() -> Self {
        Self::of_term(Term::default())
    }

    fn of_term(term: Term) -> Self {
        Self { listed: Vec::new(), terms: vec![term] }
    }

    /// These, or all but these.
    pub fn among(texts: Vec<Text>, wanted: bool) -> Self {
        let texts = distinct(texts);
        if wanted {
            Self { listed: texts, terms: Vec::new() }
        } else {
            Self::of_term(Term { excluded: texts, ..Term::default() })
        }
    }

    /// Those of a shape, or all others.
    pub fn shaped(shape: Shape, wanted: bool) -> Self {
        let mut term = Term::default();
        if wanted { &mut term.wanted } else { &mut term.unwanted }.push(shape);
        Self::of_term(term)
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.terms.is_empty()
    }

    pub fn is_all(&self) -> bool {
        self.terms.contains(&Term::default())
    }

    pub fn size(&self) -> usize {
        weight(&self.listed) + self.terms.iter().map(Term::size).sum::<usize>()
    }

    /// Those of `texts` that it has. None if that is too much work.
    pub fn filter(&self, texts: Vec<Text>, meter: &mut Meter) -> Option<Vec<Text>> {
        let mut left = without(texts.clone(), &self.listed);
        for term in self.terms.iter().filter(|_| !texts.is_empty()) {
            meter.spend(term.size() + (1 + term.wanted.len() + term.unwanted.len()) * weight(&left)).then_some(())?;
            let taken = without(term.fitting(left.clone()), &term.excluded);
            left = without(left, &taken);
        }
        Some(without(texts, &left))
    }

    pub fn union(sets: Vec<Self>, meter: &mut Meter) -> Option<Self> {
        let mut all = Self::default();
        for Self { listed, terms } in sets {
            all.listed.extend(listed);
            all.terms.extend(terms);
        }
        all.terms.dedup();
        // All but some strings takes in whatever else is in the OR.
        if let Some(at) = all.terms.iter().position(|term| !term.has_shapes()) {
            let excluded = all.terms.remove(at).excluded;
            let taken = all.filter(excluded.clone(), meter)?;
            return Some(Self::among(without(excluded, &taken), false));
        }
        all.listed = distinct(all.listed);
        Some(all)
    }

    pub fn intersection(sets: Vec<Self>, meter: &mut Meter) -> Option<Self> {
        let mut both = Self::all();
        for other in sets {
            let mut listed = other.filter(both.listed.clone(), meter)?;
            if !other.listed.is_empty() {
                listed = distinct([listed, both.filter(other.listed, meter)?].concat());
            }
            let mut terms = Vec::new();
            for mut term in both.terms {
                let Some((last, others)) = other.terms.split_last() else { break };
                for one in others {
                    meter.spend(term.size() + one.size()).then_some(())?;
                    terms.push(term.clone());
                    terms.last_mut()?.absorb(one.clone());
                }
                meter.spend(last.size()).then_some(())?;
                term.absorb(last.clone());
                terms.push(term);
            }
            both = Self { listed, terms };
        }
        both.terms = both.terms.into_iter().filter_map(Term::tidied).collect();
        Some(both)
    }
}
