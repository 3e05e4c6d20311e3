//! Translation through the public API. The package's tests hold it against the VM and real databases.

use message_selector::check::{self, check};
use message_selector::translate::{Dialect, Options, Parameter, SqlOptions, Target, Verdict, to_sql, translate};
use message_selector::{ErrorKind, Schema, Selector};

type Outcome = Result<(), message_selector::Error>;

const SCHEMA: &str = r#"{"properties": {"region": {"type": "string"}}, "required": ["region"]}"#;

#[test]
fn a_verdict_depends_on_the_schema() -> Outcome {
    let (selector, options) = (Selector::jms("region <> 'EU'")?, Options::default().under("detail"));
    let loose = translate(&selector, Target::EventBridge, &options)?;
    assert_eq!(loose.selector.source(), r#"{"detail": {"region": [{"anything-but": "EU"}]}}"#);
    assert!(matches!(loose.verdict, Verdict::Different(_)));
    assert_eq!(loose.warnings.iter().map(|warning| warning.code).collect::<Vec<_>>(), ["narrower-schema"]);

    let typed = translate(&selector, Target::EventBridge, &options.with_schema(Schema::from_json(SCHEMA)?))?;
    assert!(matches!(typed.verdict, Verdict::Equivalent));
    Ok(())
}

#[test]
fn a_refusal_points_at_its_clause() -> Outcome {
    let refusal = translate(&Selector::jms("é = 1 AND a > b")?, Target::Sns, &Options::default()).err();
    assert_eq!(refusal.map(|error| (error.kind(), error.span())), Some((ErrorKind::Untranslatable, Some(11..16))));
    Ok(())
}

#[test]
fn constants_are_parameters() -> Outcome {
    let sql = to_sql(&Selector::jms("a = 'x' AND b > 2")?, &SqlOptions::new(Dialect::Sqlite, "event"))?;
    assert_eq!(sql.values, [Parameter::Text("x".into()), Parameter::Number(2.0)]);
    assert_eq!(sql.text.matches('?').count(), 2);
    assert!(to_sql(&Selector::jms("a = 1")?, &SqlOptions::new(Dialect::Sqlite, "")).is_err());
    Ok(())
}

#[test]
fn a_gap_has_a_cover_in_the_syntax_of_its_neighbours() -> Outcome {
    let europe = Selector::sns(r#"{"region": ["EU"]}"#)?;
    let report = check([("europe", &europe)], &check::Options::default().with_schema(Schema::from_json(SCHEMA)?))?;
    let covers: Vec<_> = report.gaps.into_iter().map(|gap| gap.cover).collect();
    assert_eq!(covers, [Some((Target::Sns, r#"{"region": [{"anything-but": "EU"}]}"#.into()))]);
    Ok(())
}
