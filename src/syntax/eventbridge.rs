//! EventBridge event patterns, with warnings for its quotas and the usual mistakes. `docs/eventbridge.md` gives the rules.

use super::aws::{self, Compiled, Dialect, Entry, fixes};
use super::{Reader, Syntax, sns};
use crate::definition::Options;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::Clause;
use crate::json::{Data, Json, Member};
use crate::text::{excerpt, is_word, is_word_in_any_case, utf16};

/// Its row in the table.
pub static SYNTAX: Syntax = Syntax {
    kind: "eventbridge",
    takes_coerce: false,
    takes_scope: false,
    parse,
    label: |_| "EVENTBRIDGE ",
    ..sns::SYNTAX
};

/// The fields of an event, as `PutEvents` and the CDK spell them otherwise.
const RESPELLINGS: [(&str, &str); 6] = [
    ("detailtype", "detail-type"),
    ("detail_type", "detail-type"),
    ("detail-type", "detail-type"),
    ("source", "source"),
    ("detail", "detail"),
    ("resources", "resources"),
];

/// AWS scores the ways in which a text can be partway through a key's wildcards at once. Six stars in one are too many.
const MOST_STARS: usize = 5;

fn parse(reader: &mut Reader, span: Span, options: &Options) -> Result<Clause> {
    let pattern = reader.object(span, "pattern")?;
    if pattern.members().is_empty() {
        let help = "to take every event, write `{\"source\": [{\"prefix\": \"\"}]}`";
        return Err(Diagnostic::new("pattern", pattern.span, "a pattern needs a key", help));
    }
    let Compiled { clause, entries, counts } = aws::compile(reader, &pattern, Dialect::EventBridge, &options.coerce)?;
    let quotas =
        [(aws::size(reader.source, &pattern), 4096, "bytes"), (counts.alternatives as usize, 1000, "alternatives")];
    for (count, most, what) in quotas.into_iter().filter(|(count, most, _)| count > most) {
        let message = format!("the pattern has {count} {what}, and AWS allows {most}");
        reader.warnings.add("over-quota", pattern.span, &message, "split it among rules, or select on fewer values");
    }
    if reader.aids.lint {
        pattern.members().iter().for_each(|member| lint_field(member, &pattern, reader));
        entries.iter().for_each(|entry| lint_entry(entry, reader));
    }
    Ok(clause)
}

fn lint_field(member: &Member, pattern: &Json, reader: &mut Reader) {
    let respelling = RESPELLINGS
        .iter()
        .find(|(written, field)| is_word_in_any_case(&member.key, written) && !is_word(&member.key, field));
    if let Some((_, field)) = respelling.filter(|_| !reader.warnings.is_full()) {
        let message = format!("an event has `{field}`, and not `{}`", excerpt(&member.key));
        let warning = Diagnostic::new("misspelt-key", member.key_span, &message, &format!("write `\"{field}\"`"));
        reader.warnings.push(*warning.fixed_by(pattern.get(field).is_none().then(|| fixes::respelt(member, field))));
    }
}

fn lint_entry(Entry { path, member, stars, .. }: &Entry, reader: &mut Reader) {
    let (conditions, name) = (member.value.items(), excerpt(path));
    let can_start_anywhere = |condition: &&Json| {
        condition.get("wildcard").and_then(Json::as_text).is_some_and(|text| text.first() == Some(&0x2a))
    };
    if stars.iter().any(|&stars| stars > MOST_STARS)
        || conditions.iter().filter(can_start_anywhere).count() > 2 * MOST_STARS
    {
        let message = format!("AWS may refuse the wildcards of `{name}` as too complex");
        reader.warnings.add("over-quota", member.value.span, &message, "use fewer stars, or `prefix` and `suffix`");
    }
    let is_dynamodb_number = path.starts_with(&utf16("dynamodb.")) && path.ends_with(&utf16(".N"));
    let has_star = |value: &Json| value.as_text().is_some_and(|text| text.contains(&0x2a));
    for condition in conditions {
        if has_star(condition) {
            let warning = Diagnostic::new(
                "literal-wildcard",
                condition.span,
                "`*` is an ordinary character here",
                SYNTAX.wildcard_help,
            );
            reader.warnings.push(*warning.fixed_by(fixes::as_wildcard(reader.source, condition)));
        } else if let Some(affix) = condition.get("prefix").or(condition.get("suffix")).filter(|affix| has_star(affix))
        {
            let help = "leave it out, or write `{\"wildcard\": \"abc*\"}`";
            reader.warnings.add("literal-wildcard", affix.span, "`*` is an ordinary character here", help);
        } else if is_dynamodb_number && matches!(condition.data, Data::Number(_)) {
            let message = format!("DynamoDB writes `{name}` as a string, which no number equals");
            let warning = Diagnostic::new("impossible-value", condition.span, &message, "put it in quotes");
            reader.warnings.push(*warning.fixed_by(fixes::as_string(reader.source, condition)));
        } else if is_dynamodb_number && condition.get("numeric").is_some() {
            let message = format!("DynamoDB writes `{name}` as a string, which `numeric` never takes");
            reader.warnings.add(
                "impossible-value",
                condition.span,
                &message,
                "list the strings, or compare in the function",
            );
        } else if is_word(path, "detail") && condition.get("exists").is_some() {
            let message = "`exists` sees only strings, numbers, booleans and nulls, and `detail` is an object";
            reader.warnings.add("impossible-value", condition.span, message, "test one of its members");
        }
    }
}
