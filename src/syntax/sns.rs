//! SNS filter policies, and warnings for one that works here and that AWS would refuse. `docs/sns.md` gives the rules.

use super::aws::{self, Compiled, Dialect, Entry};
use super::{Quotes, Reader, Syntax};
use crate::definition::{Options, Scope};
use crate::diagnostic::{Result, Span};
use crate::ir::Clause;
use crate::sort::sort_distinct;

/// Its row in the table.
pub static SYNTAX: Syntax = Syntax {
    kind: "sns",
    takes_coerce: true,
    takes_scope: true,
    takes_topic: false,
    parse,
    label: |leaf| if leaf.options.scope == Some(Scope::MessageBody) { "SNS BODY " } else { "SNS " },
    quotes: Quotes::Json,
    wildcard_help: "a plain string knows no wildcards: for a pattern write `{\"wildcard\": \"abc*\"}`",
    why_never: None,
    why_absent_passes: None,
};

fn parse(reader: &mut Reader, span: Span, options: &Options) -> Result<Clause> {
    let policy = reader.object(span, "policy")?;
    policy.check_keys("policy")?;
    let dialect = if options.scope == Some(Scope::MessageBody) { Dialect::SnsBody } else { Dialect::SnsAttributes };
    let Compiled { clause, entries, counts } = aws::compile(reader, &policy, dialect, &options.coerce)?;

    let mut keys: Vec<&[u16]> = entries.iter().map(|entry| entry.path.as_slice()).collect();
    sort_distinct(&mut keys);
    let quotas = [
        (keys.len(), 5, "keys"),
        (counts.combinations as usize, 150, "combinations"),
        (aws::size(reader.source, &policy), 256 * 1024, "bytes"),
        (entries.iter().map(wildcard_points).fold(0, usize::saturating_add), 100, "points for its wildcards"),
    ];
    for (count, most, what) in quotas.into_iter().filter(|(count, most, _)| count > most) {
        let message = format!("the policy has {count} {what}, and AWS allows {most}");
        reader.warnings.add(
            "over-quota",
            policy.span,
            &message,
            "split it among subscriptions, or select on fewer values",
        );
    }
    Ok(clause)
}

/// A key with wildcards scores the points of its conditions, times how many those are. A lone star is 1 point, each of
/// several 3, and an `anything-but` 1.
fn wildcard_points(Entry { member, stars, .. }: &Entry) -> usize {
    let conditions = member.value.items();
    let exclusions = conditions.iter().filter(|condition| condition.get("anything-but").is_some()).count();
    let points: usize = stars.iter().map(|&stars| if stars > 1 { 3 * stars } else { stars }).sum();
    if stars.is_empty() { 0 } else { (points + exclusions).saturating_mul(conditions.len()) }
}
