//! The plots of a whole run, and their text alternatives.

use gilscope::chart::{Plotter, Theme};
use gilscope::plots::{Caption, Census, PLOTS, Results};
use plotters::backend::SVGBackend;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::random_scenarios::any_scenario;
use crate::support::*;

fn results(config: &Value) -> Results {
    let mut census = Census::new(&scenario(config));
    while !census.advance(5_000) {}
    census.results()
}

fn captions(config: &Value) -> [Caption; 4] {
    let results = results(config);
    PLOTS.map(|plot| plot.caption(&results))
}

fn svg(results: &Results, plot: usize, width: f64) -> String {
    let mut text = String::new();
    let size = (width as u32, PLOTS[plot].height(results, width) as u32);
    let mut surface = Plotter::new(SVGBackend::with_string(&mut text, size), 1.0);
    PLOTS[plot].draw(results, &mut surface, width, &Theme::LIGHT);
    surface.finish().unwrap();
    text
}

#[test]
fn a_run_that_can_be_worked_out_on_paper_is_described_exactly() {
    let worker = forever("worker", json!([{"python": "1ms"}, {"io": "3ms"}]));
    let config =
        json!({"duration": "4s", "machine": {"profile": "textbook", "cores": 2}, "threads": [worker]});
    let [states, usage, throughput, latency] = captions(&config);
    assert_eq!(states.table, [["Thread", "holds the GIL", "is blocked"], ["worker", "25%", "75%"]]);
    assert_eq!(usage.summary, "The GIL is held 25% of the time. The 2 cores are busy 12.5% of the time.");
    assert_eq!(throughput.summary, "worker completes 250 passes a second.");
    assert_eq!(latency.table[1][2..], ["4 ms", "4 ms", "4 ms"]);
}

#[test]
fn throughput_falls_when_a_competitor_starts() {
    let late = with(&busy("cruncher"), json!({"start": "1s"}));
    let config = json!({"duration": "2s", "threads": [forever("sleeper", json!([{"io": "1ms"}])), late]});
    let [_, _, Caption { table, .. }, _] = captions(&config);
    let [slowest, fastest] = [3, 4].map(|column| table[1][column].parse::<f64>().unwrap());
    assert_within(slowest, 120.0, 170.0);
    assert_within(fastest, 800.0, 999.0);
}

#[test]
fn a_gil_that_nobody_shares_does_not_hide_a_stalled_one() {
    let [_, Caption { table, .. }, ..] = captions(&preset("priority-inversion"));
    assert_eq!(table[0][1], "The shared GIL");
    let stalled = table.iter().find(|row| row[0] == "holder has no core").unwrap();
    assert_within(stalled[1].trim_end_matches('%').parse().unwrap(), 80.0, 100.0);
}

#[test]
fn a_pool_is_one_bar_and_names_stay_text() {
    let config = json!({"duration": "50ms", "threads": [with(&busy("<b>"), json!({"count": 1_000}))]});
    assert_eq!(
        captions(&config)[0].table[1..].iter().map(|row| &row[0]).collect::<Vec<_>>(),
        ["<b> × 1,000"]
    );
    assert!(svg(&results(&config), 0, 600.0).contains("&lt;b&gt; × 1,000"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_run_is_drawn_and_its_gil_use_agrees_with_the_report(config in any_scenario()) {
        let (results, report) = (results(&config), run(&config));
        for (index, plot) in PLOTS.iter().enumerate() {
            let Caption { summary, table, .. } = plot.caption(&results);
            let all = format!("{summary} {table:?} {}", svg(&results, index, 310.0));
            prop_assert!(!all.contains("NaN") && table.iter().all(|row| row.len() == table[0].len()));
        }
        let summary = PLOTS[1].caption(&results).summary;
        let shown = summary.split_once("held ").and_then(|(_, rest)| rest.split_once('%'));
        if let (Some((shown, _)), [gil], true) = (shown, &report.gils[..], report.elapsed_ms > 0.0) {
            let held = gil.held_ms;
            let shown: f64 = shown.trim_start_matches(['<', '>']).parse().unwrap();
            prop_assert!((shown - 100.0 * held / report.elapsed_ms).abs() <= 0.11, "{} {}", summary, held);
        }
    }
}
