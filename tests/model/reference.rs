//! The model against measurements of real CPython. docs/accuracy.md defines the terms.

use serde_json::{Value, json};

use crate::support::{run, with};

const MARGIN: f64 = 1.1;

fn figure(result: &Value, path: &str) -> f64 {
    let found = path.split('.').try_fold(result, |value, key| match value {
        Value::Array(items) => items.iter().find(|item| item["name"] == key),
        other => other.get(key),
    });
    // A latency with no samples is endless.
    found.and_then(Value::as_f64).unwrap_or(f64::INFINITY)
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

fn median(sorted: &[f64]) -> f64 {
    (sorted[sorted.len() / 2] + sorted[(sorted.len() - 1) / 2]) / 2.0
}

#[test]
fn the_model_predicts_real_cpython() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../reference/cases.json")).unwrap();
    let (mut errors, mut misses) = (Vec::new(), Vec::new());
    for case in &cases {
        let results: Vec<Value> =
            (1..=7).map(|seed| json!(run(&with(&case["scenario"], json!({"seed": seed}))))).collect();
        for (path, runs) in case["measured"].as_object().unwrap() {
            let real = sorted(runs.as_array().unwrap().iter().map(|run| run.as_f64().unwrap()));
            let model = median(&sorted(results.iter().map(|result| figure(result, path))));
            errors.push((model / median(&real) - 1.0).abs());
            if !(real[1] / MARGIN..=real[real.len() - 2] * MARGIN).contains(&model) {
                misses.push(format!("{} {path}: model {model}, real {}", case["name"], median(&real)));
            }
        }
    }
    let in_band = 1.0 - misses.len() as f64 / errors.len() as f64;
    let error = median(&sorted(errors.iter().copied()));
    println!("{}\n{:.1}% in band, median error {:.1}%", misses.join("\n"), in_band * 100.0, error * 100.0);
    assert_eq!(errors.len(), 98);
    assert!(in_band >= 0.75 && error <= 0.06);
}
