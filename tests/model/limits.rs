//! Whatever is within the limits can be shown and shared, and whatever is past one is refused by name.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use gilscope::explore::compare::Comparing;
use gilscope::explore::sweep::SweepPlan;
use gilscope::scenario::{limits, link, presets, read};
use gilscope::story::{Sheet, Study};
use serde_json::json;

use crate::support::{preset, scenario, with};

#[test]
fn a_scenario_that_only_fits_without_spaces_can_be_read_back() {
    let long = scenario(&json!({"threads": [{"name": "a", "steps": vec![json!({"io": "1ms"}); 70_000]}]}));
    let sheet = Sheet::of(&long);
    assert!(read(&sheet.json) == Ok(long));
    assert_eq!(sheet.outline.members[0].steps.last().unwrap(), "and 69970 more");
}

#[test]
fn a_scenario_whose_link_would_not_open_is_refused() {
    let loose = format!("{{threads: [{{name: \"a\", steps: [{}]}}]}}", "{io:\"1ms\"},".repeat(85_000));
    assert!(loose.len() < limits::TEXT_BYTES);
    assert_eq!(read(&loose).err().unwrap().to_string(), "The scenario is over the limit of 1 MB.");
}

#[test]
fn each_part_of_a_link_that_inflates_too_far_names_its_limit() {
    let deflated = miniz_oxide::deflate::compress_to_vec(&vec![b' '; 5_000_000], 1);
    let packed = format!("1.{}", URL_SAFE_NO_PAD.encode(deflated));
    let mut runs = Comparing::default();
    runs.set_current(presets::find("convoy").unwrap(), false);
    for (faults, words) in [
        (link::decode(&format!("#s={packed}")).unwrap_err(), "scenario is over the limit of 1 MB"),
        (runs.open(&packed).unwrap_err(), "comparison is over the limit of 4 MB"),
        (SweepPlan::from_setting(&packed).unwrap_err(), "sweep is over the limit of 1 MB"),
    ] {
        assert!(faults.to_string().contains(words), "{faults}");
    }
}

#[test]
fn a_run_that_is_cut_short_has_the_figures_of_a_shorter_one_and_offers_more() {
    let studied = |changes| {
        let mut study = Study::new(scenario(&with(&preset("convoy"), changes)));
        while !study.advance(1_000) {}
        (study.report().unwrap().clone(), study.story().unwrap().larger_budget)
    };
    let (cut, offer) = studied(json!({"max_events": 1_000}));
    assert_eq!((json!(cut.outcome), offer), (json!("budget"), Some(10_000.0)));
    let (shorter, offer) = studied(json!({"duration": format!("{}ms", cut.elapsed_ms)}));
    assert_eq!((json!(shorter.outcome), offer), (json!("duration"), None));
    assert!(cut.groups[0].loops > 0);
    assert_eq!((cut.groups, cut.clients), (shorter.groups, shorter.clients));
}
