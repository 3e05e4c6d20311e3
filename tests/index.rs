//! The index and the ordered set leave nothing behind, and stay right, under seeded churn.
#![cfg(not(target_arch = "wasm32"))]
#![allow(clippy::unwrap_used, reason = "a failure is the test's result")]

use message_selector::internals::collections::{Id, Ordered, Patches, Ranked};
use message_selector::internals::definition::{Aids, parse};
use message_selector::internals::index::{Filing, MemberId, Set, write_filing};
use message_selector::internals::room::unlimited;
use message_selector::{Definition, Limits};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn selector() -> impl Strategy<Value = String> {
    let test = (0..3u8, 0..7u8, 0..4u8).prop_map(|(name, kind, value)| match kind {
        0 => format!("h{name} = {value}"),
        1 => format!("h{name} IN ('v{value}', 'w')"),
        2 => format!("h{name} BETWEEN {value} AND 9"),
        3 => format!("h{name} LIKE 'v{value}%'"),
        4 => format!("h{name} LIKE '%v{value}'"),
        5 => format!("NOT h{name} > {value}"),
        _ => format!("h{name} <> {value}"),
    });
    let all = prop::collection::vec(test, 1..4).prop_map(|tests| tests.join(" AND "));
    prop::collection::vec(all, 1..3).prop_map(|parts| parts.join(" OR "))
}

fn add(set: &mut Set, text: &str) -> MemberId {
    let condition = parse(&Definition::jms(text), Limits::default(), Aids::default()).unwrap().condition;
    unlimited(|room| set.add(Filing::read(&write_filing(&condition, None)), None, room))
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn removing_every_selector_leaves_no_part(texts in prop::collection::vec((selector(), any::<u32>()), 600)) {
        let mut set = Set::default();
        let mut members: Vec<_> = texts.iter().map(|(text, turn)| (*turn, add(&mut set, text))).collect();
        prop_assert!(set.index.parts() > members.len());
        members.sort_unstable();
        members.iter().for_each(|&(_, id)| set.remove(id));
        prop_assert_eq!(set.index.parts(), 0);
        prop_assert!((0..set.columns.places() as u32).all(|column| set.columns.get(column).is_none()));
    }

    #[test]
    fn ranked_is_a_sorted_set(steps in prop::collection::vec((0..1500u64, 0..2u32, 0..10u8), 9000)) {
        let (mut ordered, mut model) = (Ranked::default(), BTreeSet::new());
        for (at, (key, id, roll)) in steps.into_iter().enumerate() {
            let id = MemberId::from_raw(id);
            // It fills, and then drains from the front.
            let filling = at < 4500;
            let present = roll < if filling { 8 } else { 2 };
            let (key, id) = model.first().copied().filter(|_| !filling && !present && roll < 8).unwrap_or((key, id));
            ordered.put(key, id, present);
            if present { model.insert((key, id)) } else { model.remove(&(key, id)) };
            prop_assert_eq!((ordered.first(), ordered.count()), (model.first().copied(), model.len()));
            if at % 200 == 0 {
                prop_assert!(ordered.from(key).eq(model.range((key, MemberId::from_raw(0))..).copied()));
            }
        }
    }

    #[test]
    fn ordered_is_a_sorted_set(steps in prop::collection::vec((0..2000u32, 0..10u8), 6000)) {
        let (mut ordered, mut model) = (Ordered::default(), BTreeSet::new());
        for (at, (item, roll)) in steps.into_iter().enumerate() {
            if roll < if at < 3000 { 8 } else { 2 } {
                unlimited(|room| ordered.insert(item, room));
                model.insert(item);
            } else {
                ordered.remove(item);
                model.remove(&item);
            }
            prop_assert_eq!((ordered.nth(12), ordered.count()), (model.iter().nth(12).copied(), model.len()));
        }
        prop_assert!(ordered.runs().iter().flatten().eq(&model));
    }

    #[test]
    fn a_patch_reads_as_its_list(lists in prop::collection::vec((prop::collection::vec(0..3u32, 62..67), prop::option::of(0..2u32)), 100)) {
        let mut patches = Patches::default();
        let mut kept: Vec<_> = lists.iter().map(|(words, kind)| unlimited(|room| patches.keep(words, *kind, room))).collect();
        // The lists that the models were made from go first.
        for ((words, _), kept) in lists.iter().zip(kept.drain(..)) {
            let read = patches.read(&kept);
            prop_assert!((0..read.count()).map(|at| read.get(at)).eq(words.iter().copied()));
            for count in [0, 1, 31, 32, 33, words.len()] {
                prop_assert!(words.iter().take(count).eq(read.start(count, &mut [9; 70])));
            }
            patches.release(kept);
        }
        prop_assert_eq!(patches.count(), 0);
    }
}

#[test]
fn long_lists_do_not_multiply() {
    let list = |name: &str, from: u32| {
        format!("{name} IN ({})", (from..from + 100).map(|n| n.to_string()).collect::<Vec<_>>().join(","))
    };
    let mut set = Set::default();
    for from in 0..50 {
        add(&mut set, &[list("a", from), list("b", from), list("c", from)].join(" AND "));
    }
    assert!(set.index.parts() < 50 * 300 * 2, "{} parts", set.index.parts());
}
