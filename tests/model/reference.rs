//! The model against measurements of real CPython. docs/accuracy.md defines the terms.

use gilscope::accuracy::{Entry, Score, Survey};
use serde_json::json;

fn surveyed(json: &str) -> Survey {
    let mut survey = Survey::default();
    survey.add_set("cases", json).unwrap();
    while !survey.advance(100_000) {}
    survey
}

fn score(json: &str) -> Score {
    let survey = surveyed(json);
    for miss in survey.misses().into_iter().filter_map(|index| Entry::of(&survey, index)) {
        println!("{}, {}: model {}, real {}", miss.case, miss.quantity, miss.predicted, miss.measured);
    }
    let score = survey.score(0).unwrap();
    println!("{score:?}");
    score
}

#[test]
fn the_model_predicts_real_cpython() {
    let score = score(include_str!("../reference/cases.json"));
    assert_eq!(score.figures, 98);
    assert!(score.in_band >= 0.9 && score.median_error <= 0.03 && score.worst_factor <= 2.0);
}

/// These were picked to be hard, and the bar is where the model stands: it may only go up.
#[test]
fn the_further_cases_get_no_worse() {
    let score = score(include_str!("../reference/own-cases.json"));
    assert_eq!(score.figures, 53);
    assert!(score.in_band >= 0.8 && score.median_error <= 0.04);
}

/// No cost was fitted to these. Each carries the costs that the calibration script measured on its machine.
#[test]
fn calibration_carries_the_model_to_another_machine() {
    let cases = include_str!("../reference/other-machine-cases.json");
    let calibrated = score(cases);
    assert_eq!(calibrated.figures, 50);
    assert!(calibrated.in_band >= 0.75 && calibrated.median_error <= 0.06 && calibrated.worst_factor <= 2.0);

    let mut cases: Vec<serde_json::Value> = serde_json::from_str(cases).unwrap();
    cases.iter_mut().for_each(|case| case["scenario"]["machine"]["costs"] = json!({}));
    assert!(score(&json!(cases).to_string()).worst_factor > 10.0);
}

/// A case that takes exactly 100 ms, said to have been measured as `runs`.
fn case(runs: &[f64]) -> serde_json::Value {
    let threads = json!([{"name": "a", "steps": [{"python": "100ms"}]}]);
    let scenario = json!({"machine": {"profile": "textbook"}, "threads": threads});
    json!({"name": "exact", "scenario": scenario, "measured": {"elapsed_ms": runs}})
}

#[test]
fn the_score_is_as_worked_out_on_paper() {
    let in_band = case(&[1.0, 109.0, 125.0, 130.0, 999.0]);
    let too_fast = case(&[100.0, 220.0, 250.0, 260.0, 270.0]);
    let too_slow = case(&[70.0, 75.0, 80.0, 80.0, 100.0]);
    let survey = surveyed(&json!([in_band, too_slow, too_fast]).to_string());
    let Score { figures, in_band, median_error, worst_factor } = survey.score(0).unwrap();
    assert_eq!((figures, survey.misses()), (3, vec![2, 1]));
    for (found, expected) in [(in_band, 1.0 / 3.0), (median_error, 0.25), (worst_factor, 2.0)] {
        assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
    }
    assert_eq!(Entry::of(&survey, 2).unwrap().miss.unwrap(), "2× below its band");
}

#[test]
fn too_few_runs_for_a_band_are_refused_by_name() {
    let fault = Survey::default().add_set("cases", &json!([case(&[1.0, 2.0])]).to_string()).unwrap_err();
    assert!(fault.starts_with("exact: elapsed_ms needs at least four runs"), "{fault}");
}
