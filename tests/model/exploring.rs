//! Sweeps and comparisons, and their command line.

use assert_cmd::cargo::cargo_bin_cmd;
use gilscope::explore::compare::Comparing;
use gilscope::explore::sweep::{Sweep, SweepPlan};
use gilscope::explore::{Batch, Sample, Variable};
use gilscope::scenario::{link, presets};
use serde_json::{Value, json};

use crate::advice::complete;
use crate::support::*;

fn sweep(config: &Value, vary: &[(&str, &str)]) -> Result<Sweep, String> {
    let vary = vary.iter().map(|&(path, values)| (path.to_owned(), values.to_owned())).collect();
    Sweep::new(&scenario(config), SweepPlan { vary, ..SweepPlan::default() })
        .map_err(|faults| faults.to_string())
}

fn printed(arguments: &str) -> String {
    let output = cargo_bin_cmd!("gilscope").args(arguments.split(' ')).assert().success();
    String::from_utf8(output.get_output().stdout.clone()).unwrap()
}

#[test]
fn a_shorter_interval_serves_more_and_the_busy_thread_pays() {
    let mut sweep = sweep(&with(&preset("interval-sweep"), json!({"duration": "100ms"})), &[]).unwrap();
    complete(&mut sweep);
    let curve = |figure: usize| -> Vec<f64> {
        (0..20).map(|point| sweep.estimate(point, &sweep.figures[figure]).unwrap().median).collect()
    };
    let (requests, passes) = (curve(0), curve(1));
    assert!(requests[..16].is_sorted_by(|a, b| a > b) && requests[0] > 100.0 * requests[19]);
    assert!(passes[0] < 0.9 * passes[19]);
    let spread = sweep.estimate(10, &sweep.figures[0]).unwrap();
    assert!(spread.least < spread.most);
}

#[test]
fn every_field_of_every_preset_can_be_set_to_what_it_is() {
    for scenario in presets::ALL.iter().map(|preset| preset.scenario()) {
        for field in Variable::all(&scenario) {
            assert_eq!(Variable::find(&scenario, &field.path).as_ref(), Ok(&field));
            let set = Variable::set_all(&scenario, &[(&field, &field.value)]);
            assert_eq!(set.map(|set| Variable::all(&set)), Ok(Variable::all(&scenario)), "{}", field.path);
        }
    }
}

#[test]
fn fields_and_values_are_read_as_people_type_them() {
    let config = with(&preset("convoy"), json!({"threads": {"1": {"name": "a.b"}}}));
    let values = |path, typed| json!(sweep(&config, &[(path, typed)]).unwrap().axes[0].values);
    for path in ["threads.a.b.count", "threads[1].count", "threads.1.count", "a.b.count"] {
        assert_eq!(sweep(&config, &[(path, "3")]).unwrap().job(0).scenario.threads[1].count, 3);
    }
    assert_eq!(values("interpreter.python", "3.10, 3.14t,"), json!(["3.10", "3.14t"]));
    assert_eq!(values("cores", "1..4, 8, 4"), json!([1, 2, 3, 4, 8]));
    assert_eq!(values("switch_interval", "10 µs..1MS/3"), json!(["10us", "100us", "1ms"]));
    assert_eq!(values("interpreter.gil", "default,fifo"), json!([null, "fifo"]));
    assert_eq!(values("threads[1].steps[0].python", "1ms..3ms/3"), json!(["1ms", "2ms", "3ms"]));
}

#[test]
fn a_bad_or_oversized_sweep_is_refused_by_name() {
    let cases: [(&[(&str, &str)], &str); 10] = [
        (&[("count", "1")], "several fields: \"threads.server.count\", \"threads.cruncher.count\""),
        (&[("check_interval", "500,1,000")], "Write 1000, and not 1,000"),
        (&[("interpreter.swich_interval", "1ms")], "Did you mean \"interpreter.switch_interval\""),
        (&[("switch_interval", "1ms,5")], "With switch interval 5:"),
        (&[("cores", "0,1")], "With cores 0:"),
        (&[("cores", "1..5ms")], "is not a range"),
        (&[("seed", "1..999999999/999999999")], "limit of 200 values"),
        (&[("seed", "1..200/200"), ("cores", "1..11")], "2,200 points, over the limit of 2,000"),
        (&[("cores", "1"), ("machine.cores", "2")], "varied twice"),
        (&[("cores", "1"), ("seed", "2"), ("duration", "1s")], "at most 2 fields"),
    ];
    for (vary, message) in cases {
        let fault = sweep(&preset("convoy"), vary).err().unwrap();
        assert!(fault.contains(message), "{fault}");
    }
    let output = cargo_bin_cmd!("gilscope").args(["sweep", "convoy", "--seeds", "101"]).assert().code(2);
    assert!(String::from_utf8_lossy(&output.get_output().stderr).contains("1 to 100 seeds"));
}

#[test]
fn the_command_line_sweeps_and_advises() {
    let command = "sweep convoy --vary interpreter.switch_interval=1ms,5ms";
    let points: Value = serde_json::from_str(&printed(&format!("{command} --json"))).unwrap();
    assert_eq!(points.as_array().unwrap().len(), 2);
    assert_eq!(points[1]["values"], json!({"interpreter.switch_interval": "5ms"}));
    assert_eq!(points[1]["result"]["digest"], json!(run(&preset("convoy")).digest));

    let csv = printed(&format!("{command} --csv --figure clients.web.per_second"));
    let spread = &points[0]["spread"]["clients.web.per_second"];
    let [median, least, most] = ["median", "least", "most"].map(|end| spread[end].as_f64().unwrap());
    assert!(csv.starts_with("interpreter.switch_interval_ms,clients.web.per_second,"));
    assert_eq!(csv.lines().nth(1).unwrap(), format!("1,{median},{least},{most}"));
    assert!(printed(command).contains("web: requests a second"));

    let result: Value = serde_json::from_str(&printed("run web-pool --advise --json")).unwrap();
    let top = &result["advice"]["remedies"][0];
    assert!(printed("run web-pool --advise").contains(&format!("1. {}", top["title"].as_str().unwrap())));
    let p99 = run(&top["scenario"]).clients[0].latency_ms.unwrap().p99;
    assert!(10.0 * p99 < result["clients"][0]["latency_ms"]["p99"].as_f64().unwrap());
}

#[test]
fn a_sweep_of_the_seed_shows_each_seed_alone() {
    let config = with(&preset("convoy"), json!({"duration": "50ms"}));
    let mut sweep = sweep(&config, &[("seed", "1..3")]).unwrap();
    complete(&mut sweep);
    for point in 0..3 {
        let own = run(&with(&config, json!({"seed": point + 1}))).clients[0].per_second;
        let estimate = sweep.estimate(point, &sweep.figures[0]).unwrap();
        assert_eq!([estimate.least, estimate.most], [own; 2]);
    }
}

#[test]
fn a_sweep_that_would_mislead_says_why() {
    let config = json!({"duration": "50ms", "threads": [{"name": "w", "count": 2, "repeat": 4, "steps": [{"python": "5ms"}]}]});
    let notes = |config: &Value, vary: &[(&str, &str)]| {
        let mut sweep = sweep(config, vary).unwrap();
        complete(&mut sweep);
        sweep.notes().join(" ")
    };
    let unshared = notes(&config, &[("w.count", "1,4")]);
    assert!(unshared.contains("At 1 point a run reached its duration") && unshared.contains("do more work"));
    assert_eq!(notes(&with(&config, json!({"threads": {"0": {"split": true}}})), &[("w.count", "1,4")]), "");
    let (idle, felt) = (("check_interval", "10,100"), ("switch_interval", "1ms,5ms"));
    for vary in [[idle, felt], [felt, idle]] {
        assert_eq!(notes(&config, &vary), "Every value of interpreter.check_interval gives the same run.");
    }
}

#[test]
fn the_command_line_takes_odd_names_and_a_links_figure() {
    let config = json!({"duration": "20ms", "threads": [busy("/find?q=1"), busy("other")]});
    let link = format!("#{}&improve=threads.other.p50_ms", link::encode(&scenario(&config)));
    assert!(printed(&format!("sweep {link} --vary threads./find?q=1.count=3 --csv")).contains("\n3,"));
    assert!(printed(&format!("run {link} --advise")).contains("What would help other: median"));
}

fn comparing(pinned: &[Value], current: &Value) -> Comparing {
    let mut comparing = Comparing::default();
    for config in pinned {
        comparing.set_current(scenario(config), false);
        comparing.pin();
    }
    comparing.set_current(scenario(current), false);
    comparing
}

#[test]
fn a_comparison_names_what_differs_and_gives_ratios() {
    let convoy = preset("convoy");
    let edited = with(
        &convoy,
        json!({"interpreter": {"switch_interval": "1ms"}, "threads": {"1": {"steps": [{"python": "2ms"}]}}}),
    );
    let mut runs = comparing(std::slice::from_ref(&convoy), &edited);
    while !runs.advance(1_000) {}
    let table = runs.table();
    let differences =
        json!([["switch interval", ["5 ms", "1 ms"]], ["cruncher: steps", ["python 1 ms", "python 2 ms"]]]);
    assert_eq!(json!(table.differences), differences);
    let ratio = run(&edited).clients[0].per_second / run(&convoy).clients[0].per_second;
    assert_eq!(table.figures[0].1[1].1.as_ref().unwrap().gain, ratio);
}

#[test]
fn a_comparison_names_a_difference_that_a_steps_short_form_hides() {
    let config =
        |each| json!({"threads": [{"name": "w", "steps": [{"touch": "x", "times": 9, "each": each}]}]});
    let table = comparing(&[config("1us")], &config("2us")).table();
    assert_eq!(json!(table.differences), json!([["w: step 1, each", ["1 µs", "2 µs"]]]));
}

#[test]
fn a_comparison_of_the_same_steps_names_an_option_that_only_one_run_has() {
    let steps =
        json!([{"repeat": 2, "steps": [{"acquire": "a"}, {"put": "q"}, {"get": "q"}, {"release": "a"}]}]);
    let plain = json!({"threads": [{"name": "w", "steps": steps}]});
    let edited = with(&plain, json!({"locks": {"a": {"inherit": true}}, "queues": {"q": {"capacity": 3}}}));
    let rows = comparing(&[plain], &edited).table().differences;
    assert_eq!(json!(rows), json!([["q: capacity", ["default", "3"]], ["a: inherit", ["false", "true"]]]));
}

#[test]
fn a_client_with_a_groups_name_is_not_one_of_its_threads() {
    let named = |client: &str| {
        json!({
            "duration": "100ms",
            "clients": [{"name": client}],
            "threads": [
                {"name": "idle", "steps": [{"sleep": "1s"}]},
                {"name": "web", "repeat": 10, "steps": [{"serve": client}]},
            ],
        })
    };
    let [alike, apart] = ["web", "callers"].map(|client| {
        let config = named(client);
        Sample::of(&scenario(&config), &run(&config)).figures["threads.web.per_second"]
    });
    assert_eq!(alike, apart);
    let table = cargo_bin_cmd!("gilscope").args(["run", "-"]).write_stdin(named("web").to_string()).unwrap();
    let rows = String::from_utf8(table.stdout).unwrap();
    assert_eq!(
        rows.lines().filter(|row| row.trim().starts_with("web") && row.matches('%').count() > 3).count(),
        2
    );
}

#[test]
fn a_setting_restores_any_pinned_runs_and_is_short_for_like_ones() {
    let all: Vec<Value> = presets::ALL.iter().map(|preset| json!(preset.scenario())).collect();
    for configs in all.windows(5) {
        let (runs, mut restored) = (comparing(&configs[..4], &configs[4]), comparing(&[], &configs[4]));
        restored.open(&runs.setting()).unwrap();
        assert_eq!(runs.table().runs.len(), 4);
        assert_eq!(json!(restored.table().runs), json!(runs.table().runs));
    }
    let pool = preset("web-pool");
    assert_eq!(comparing(&[on_python(&pool, "2.7"), pool.clone()], &pool).setting(), "2.7,3.14");
    let setting = comparing(&[with(&pool, json!({"threads": {"0": {"count": 8}}}))], &pool).setting();
    assert!(setting.len() < 60, "{setting}");
    assert!(comparing(&[], &pool).open(&setting[..20]).unwrap_err().to_string().contains("cut off"));
}

#[test]
fn a_setting_that_does_not_fit_is_refused() {
    let mut runs = comparing(&[], &preset("convoy"));
    assert!(runs.open("2.7,3.9,3.12,3.14").unwrap_err().to_string().contains("at most 3"));
    assert!(runs.open(r#"[{"threads": {"7": {}}}]"#).is_err() && runs.open("[3]").is_err());
}
