//! Why a message missed: every clause's result, with a reason for each leaf that stands in the way.
//!
//! The results are the VM's, on the same columns as a match would read. A reason only describes the values behind one,
//! from what the IR asks and what was listed, and never from the selector's text.

mod absence;
mod carriers;
mod items;
mod leaf;
mod mismatch;
mod paths;
mod plan;
mod together;
mod topics;
mod twins;

pub use plan::Plan;

use crate::definition::Parsed;
use crate::diagnostic::Span;
use crate::ir::{Clause, Kind};
use crate::outline;
use crate::row::{Cell, Row, Truth, junction};
use crate::text::Text;
use crate::vm;
use leaf::Reasons;
use plan::Part;
use serde::Serialize;

/// The start of a message, in which to look for what a selector may have meant.
#[derive(Clone, Copy)]
pub struct Survey<'a> {
    /// What the other fields refer to.
    pub row: Row<'a>,
    /// An object of all the headers.
    pub headers: Cell,
    /// The body: as JSON if it is that, and otherwise as whatever it is.
    pub body: Cell,
    /// Whichever of those is the event.
    pub event: Cell,
    /// Puts a string in Unicode's normal form C. A JavaScript host has the tables for that already.
    pub normalize: fn(&[u16]) -> Text,
}

/// One clause. An explanation lists them with each before its parts, so that its depth costs no stack.
#[derive(Debug, Serialize)]
pub struct Finding {
    /// Where it is in the source.
    pub span: Span,
    /// What it came to.
    pub result: Truth,
    /// Why, for a leaf that is not TRUE or that a NOT turns round, for a NOT of UNKNOWN, and for a quantifier.
    pub reason: Option<String>,
    /// What to change, where the reason does not say.
    pub help: Option<String>,
    /// How many parts it has.
    pub parts: u32,
}

/// A reason, perhaps with help.
struct Reason {
    text: String,
    help: Option<String>,
}

impl Reason {
    fn new(text: String) -> Self {
        Self { text, help: None }
    }

    fn with_help(text: String, help: &str) -> Self {
        Self { text, help: Some(help.into()) }
    }
}

/// Runs every clause, even where a match would have stopped. `row` has been loaded for the plan's columns.
pub fn explain(parsed: &Parsed, plan: &Plan, row: &Row, survey: Survey) -> Vec<Finding> {
    let mut walk = Walk { plan, reasons: Reasons::new(parsed, plan, survey), findings: Vec::new(), lacking: None };
    walk.visit(&plan.root, row, false);
    walk.findings
}

struct Walk<'a> {
    plan: &'a Plan<'a>,
    reasons: Reasons<'a>,
    findings: Vec<Finding>,
    /// The latest name whose absence made a leaf UNKNOWN, with that leaf's place, for the help of a NOT above it.
    lacking: Option<(String, usize)>,
}

impl Walk<'_> {
    fn visit(&mut self, part: &Part, row: &Row, under_not: bool) -> Truth {
        let clause = part.clause;
        if part.parts.is_empty() {
            return self.leaf(part, row, under_not);
        } else if let Kind::Quantified(quantifier) = &clause.kind {
            return self.quantified(part, quantifier, row, under_not);
        }
        let place = self.add(clause, None, None, part.parts.len());
        let kind = if let Kind::Together(together) = &clause.kind { &together.body.kind } else { &clause.kind };
        let (is_or, is_not) = (matches!(kind, Kind::Any(_)), matches!(kind, Kind::Not(_)));
        let mut joined = Some(!is_or);
        for part in &part.parts {
            joined = junction(is_or, joined, self.visit(part, row, under_not != is_not));
        }
        if let Kind::Together(together) = &clause.kind {
            return self.together(part, together, row, place, joined);
        }
        let result = joined.map(|value| value != is_not);
        self.findings.get_mut(place).expect("it was added above").result = result;
        if is_not && result.is_none() {
            self.unknown_not(place, under_not);
        }
        result
    }

    /// For a part that has code of its own.
    fn run(&self, part: &Part, row: &Row) -> Truth {
        vm::evaluate_at(&self.plan.solo.program, row, self.plan.start_of(part))
    }

    #[inline(never)]
    fn add(&mut self, clause: &Clause, result: Truth, reason: Option<Reason>, parts: usize) -> usize {
        let (reason, help) = reason.map_or((None, None), |Reason { text, help }| (Some(text), help));
        self.findings.push(Finding { span: clause.span, result, reason, help, parts: parts as u32 });
        self.findings.len() - 1
    }

    #[inline(never)]
    fn leaf(&mut self, part: &Part, row: &Row, under_not: bool) -> Truth {
        let (clause, result) = (part.clause, self.run(part, row));
        let uses = if result != Some(true) || under_not { Some(outline::uses(clause)) } else { None };
        let reason = match &uses {
            Some(uses) => Some(self.reasons.of(clause, uses, result, row)),
            None => self.reasons.of_passing_absence(clause, row),
        };
        let place = self.add(clause, result, reason, 0);
        if let Some(name) =
            uses.filter(|_| result.is_none()).and_then(|uses| self.reasons.first_null(clause, &uses, row))
        {
            self.lacking = Some((name, place));
        }
        result
    }

    #[inline(never)]
    fn unknown_not(&mut self, place: usize, under_not: bool) {
        let lacking = self.lacking.as_ref().filter(|&&(_, leaf)| leaf > place && !under_not);
        let finding = self.findings.get_mut(place).expect("it was added above");
        finding.reason = Some("its condition is UNKNOWN, and NOT of UNKNOWN is still UNKNOWN".into());
        finding.help = lacking.map(|(name, _)| format!("add `OR {name} IS NULL`"));
    }
}
