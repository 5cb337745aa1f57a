use serde_json::{Value, json};

use super::*;
use crate::chart::View;
use crate::scenario::{Scenario, read};
use crate::time::MILLISECOND;

/// On the textbook machine, `a` computes for 4 ms, sleeps for 10 and computes for 2.
fn scenario() -> Scenario {
    let steps = json!([{"python": "4ms"}, {"io": "10ms"}, {"python": "2ms"}]);
    read(&json!({"machine": {"profile": "textbook"}, "threads": [{"name": "a", "steps": steps}]}).to_string())
        .unwrap()
}

fn sitting(passage: Passage) -> Sitting {
    let runs = json!({"quick": [["/threads/0/steps/1", {"io": "2ms"}]], "broken": [["cores", 0]]});
    let mut sitting = Sitting::new(&scenario(), &serde_json::from_value(runs).unwrap(), vec![passage]);
    while !sitting.advance(3) {}
    sitting
}

fn fault(claim: &str) -> Option<String> {
    sitting(Passage { claims: vec![claim.into()], ..Passage::default() }).verdicts().remove(0).fault
}

fn changed(change: Value) -> Result<Scenario, String> {
    apply(&scenario(), &serde_json::from_value::<Vec<_>>(change).unwrap())
}

#[test]
fn figures_come_from_the_runs_and_products_bind_first() {
    let figures = [
        ("elapsed_ms as time", "16\u{a0}ms"),
        ("elapsed_ms / quick:elapsed_ms as ratio", "2.0"),
        ("threads.a.state_ms.holding / 24 as percent", "25%"),
        ("100 - count.a * 6 / 2 + set.cores", "99"),
        ("1234 * 10 as whole", "12,340"),
    ];
    let passage = Passage { figures: figures.map(|(figure, _)| figure.into()).into(), ..Passage::default() };
    assert_eq!(sitting(passage).verdicts()[0].figures, figures.map(|(_, text)| text));
}

#[test]
fn a_claim_holds_only_if_the_run_bears_it_out() {
    for claim in ["elapsed_ms ~ 15", "quick:elapsed_ms <= 8", "set.gil == \"new\"", "findings.healthy"] {
        assert_eq!(fault(claim), None);
    }
    for (claim, why) in [
        ("elapsed_ms ~ 14", "16 against 14"),
        ("set.gil == \"old\"", "\"new\""),
        ("findings.convoy", "has no findings.convoy"),
        ("slow:elapsed_ms > 0", "no run is named"),
        ("broken:elapsed_ms > 0", "cores"),
        ("elapsed_ms % 2 > 0", "is not +"),
        ("outcome > 0", "not a number"),
    ] {
        assert!(fault(claim).is_some_and(|fault| fault.contains(why)), "{claim}: {:?}", fault(claim));
    }
}

#[test]
fn a_passage_with_nothing_to_point_at_or_to_divide_by_does_not_hold() {
    let pointing = Passage { pointers: vec!["a/waiting_core".into()], ..Passage::default() };
    let dividing = Passage { figures: vec!["1 / gils.0.drop_requests".into()], ..Passage::default() };
    for passage in [pointing, dividing] {
        assert!(sitting(passage).verdicts()[0].fault.is_some());
    }
}

#[test]
fn pointing_moves_the_view_only_if_nothing_is_in_it() {
    let sitting = sitting(Passage::default());
    let point = |pointer, from: u64, to: u64| {
        let Pointing { spans, view } =
            sitting.point(pointer, View::of(from * MILLISECOND..to * MILLISECOND))?;
        Some((spans.iter().map(|span| span.start / MILLISECOND).collect::<Vec<_>>(), view.is_some()))
    };
    assert_eq!(point("a/holding", 0, 16), Some((vec![0, 14], false)));
    assert_eq!(point("a/holding/longest", 0, 16), Some((vec![0], false)));
    assert_eq!(point("a/holding", 11, 13), Some((vec![14], true)));
    assert_eq!(point("b/holding", 0, 16), None);
}

#[test]
fn a_change_sets_controls_and_fields_and_removes_fields() {
    let edited = changed(json!([["cores", 3], ["/interpreter/python", "2.7"], ["/machine/profile", null]]));
    let edited = json!(edited.unwrap());
    assert_eq!(
        [&edited["machine"], &edited["interpreter"]],
        [&json!({"cores": 3}), &json!({"python": "2.7"})]
    );
    assert!(changed(json!([["/threads/5/count", 1]])).unwrap_err().contains("/threads/5/count"));
    assert!(changed(json!([["colour", 1]])).unwrap_err().contains("colour"));
}
