//! Random scenarios that are valid by construction.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::with;

fn time() -> impl Strategy<Value = &'static str> {
    select(&["0ms", "1ns", "700ns", "5us", "60us", "300us", "1ms", "7ms"][..])
}

fn length() -> impl Strategy<Value = Value> {
    let drawn = select(vec![
        json!({"exponential": "200us"}),
        json!({"uniform": ["0ms", "2ms"]}),
        json!({"lognormal": {"median": "50us", "p99": "5ms"}}),
    ]);
    prop_oneof![4 => time().prop_map(Value::from), 1 => drawn]
}

/// One of `choices`, or more often nothing.
fn sometimes(choices: Value) -> impl Strategy<Value = Value> {
    prop_oneof![2 => Just(json!({})), 1 => select(choices.as_array().unwrap().clone())]
}

fn timed_step() -> impl Strategy<Value = Value> {
    let kinds = ["python", "python", "native", "native_held", "io", "io", "io_held", "sleep"];
    (select(kinds.to_vec()), length()).prop_map(|(kind, length)| json!({kind: length}))
}

/// A few steps that leave the thread holding no more than it started with.
fn phrase() -> impl Strategy<Value = Vec<Value>> {
    let others = json!([
        {"put": "p"}, {"get": "p"}, {"put": "q"}, {"get": "q"},
        {"set": "e"}, {"clear": "e"}, {"wait": "e"}, {"wait": "e", "timeout": "1ms"},
        {"serve": ["callers", "arrivals"]}, {"serve": "callers", "timeout": "1ms"}, {"join": "last"},
        {"statement": "counter += 1", "times": 5_000}, {"statement": "counter += one()", "times": 300_000},
        {"statement": "n -= 1"}, {"touch": "x", "times": 200}, {"touch": ["y", "x"], "times": 9, "each": "3us"},
    ]);
    let single = prop_oneof![3 => timed_step(), 2 => select(others.as_array().unwrap().clone())];
    single.prop_map(|step| vec![step]).prop_recursive(2, 6, 2, |inner| {
        let around = |first: Value, body: Vec<Value>, last: Value| [vec![first], body, vec![last]].concat();
        let mentions = |body: &[Value], text: &str| json!(body).to_string().contains(text);
        prop_oneof![
            (select(&["a", "b", "c"][..]), inner.clone())
                .prop_filter("locks are not reentrant", move |(name, body)| !mentions(
                    body,
                    &format!("acquire\":\"{name}")
                ))
                .prop_map(move |(name, body)| around(
                    json!({"acquire": name}),
                    body,
                    json!({"release": name})
                )),
            (select(&["callers", "arrivals"][..]), sometimes(json!([{"timeout": "2ms"}])), inner.clone())
                .prop_filter("a put takes the request", move |(.., body)| !mentions(body, "put"))
                .prop_map(move |(name, options, body)| {
                    around(
                        with(&json!({"recv": name}), options.clone()),
                        body,
                        with(&json!({"send": name}), options),
                    )
                }),
            (0..4, inner).prop_map(|(repeat, steps)| vec![json!({"repeat": repeat, "steps": steps})]),
        ]
    })
}

fn group() -> impl Strategy<Value = Value> {
    let repeat = select(vec![json!(0), json!(1), json!(7), json!("forever"), json!("forever")]);
    let steps = prop::collection::vec(phrase(), 1..4).prop_map(|phrases| phrases.concat());
    let options = [
        sometimes(json!([{"process": "other"}, {"subinterpreter": true}])),
        sometimes(json!([{"nice": -20}, {"nice": 5}, {"nice": 19}, {"realtime": 1}, {"realtime": 50}])),
        sometimes(json!([{"affinity": [0]}, {"affinity": "last"}])),
        sometimes(
            json!([{"start": "3ms"}, {"period": "2ms"}, {"period": "5ms", "deadline": "1ms"}, {"split": true}]),
        ),
    ];
    (0..4, repeat, steps, options).prop_map(|(count, repeat, steps, options)| {
        options
            .into_iter()
            .fold(json!({"count": count, "repeat": repeat, "steps": steps}), |group, more| with(&group, more))
    })
}

fn interpreter() -> impl Strategy<Value = Value> {
    let builds = json!([
        {"python": "2.7"}, {"python": "2.7"}, {"python": "3.1"}, {"python": "3.2"}, {"python": "3.9"}, {}, {}, {},
        {"python": "3.14t"}, {"python": "3.13t", "free_threading_slowdown": 0.4},
        {"gil": "priority"}, {"gil": "inherit"}, {"gil": "fifo"}, {"gil": "keep-on-instant-io"},
        {"refcounts": "unprotected"}, {"refcounts": "locked"},
    ]);
    (
        select(builds.as_array().unwrap().clone()),
        select(&["1us", "100us", "5ms"][..]),
        select(&[0, 100, 10_000][..]),
    )
        .prop_map(|(build, switch, check)| {
            with(&build, json!({"switch_interval": switch, "check_interval": check}))
        })
}

fn machine() -> impl Strategy<Value = Value> {
    let options = [
        sometimes(json!([{"profile": "textbook"}])),
        sometimes(
            json!([{"scheduler": "fair"}, {"scheduler": "fcfs"}, {"scheduler": "round-robin"}, {"scheduler": "priority"}]),
        ),
        sometimes(json!([{"old_lock": "condvar"}])),
        sometimes(
            json!([{"costs": {"jitter": 0, "call_jitter": 0}}, {"costs": {"jitter": 1, "time_slice": "50us"}}]),
        ),
    ];
    (1..5, options).prop_map(|(cores, options)| {
        options.into_iter().fold(json!({"cores": cores}), |machine, more| with(&machine, more))
    })
}

fn clients() -> impl Strategy<Value = Value> {
    (0..4, length(), select(&[0, 300, 50_000][..]), any::<[bool; 2]>(), timed_step()).prop_map(
        |(count, think, rate, remote, step)| {
            json!([
                {"name": "callers", "count": count, "think": think, "remote": remote[0], "steps": [step]},
                {"name": "arrivals", "rate": rate, "remote": remote[1]},
            ])
        },
    )
}

pub fn any_scenario() -> impl Strategy<Value = Value> {
    let options = [
        sometimes(
            json!([{"processes": {"main": 2}}, {"processes": {"main": {"count": 2, "startup": "1ms"}}}]),
        ),
        sometimes(
            json!([{"signals": [{"at": "0ms"}]}, {"signals": [{"at": "11ms"}, {"at": "12ms", "process": "main"}]}]),
        ),
        sometimes(json!([{"locks": {"a": {"inherit": true}, "b": {"inherit": true}}}])),
        sometimes(json!([{"queues": {"p": {"capacity": 1, "pickle": "20us"}}}])),
    ];
    let parts =
        (any::<u32>(), interpreter(), machine(), clients(), prop::collection::vec(group(), 1..5), options);
    parts.prop_map(|(seed, interpreter, machine, clients, mut threads, options)| {
        let has_subinterpreters = interpreter.get("python").is_none();
        for (index, group) in threads.iter_mut().enumerate() {
            group["name"] = json!(format!("g{index}"));
            group["subinterpreter"] = json!(has_subinterpreters && group["subinterpreter"] == true);
            if group["affinity"] == "last" {
                group["affinity"] = json!([machine["cores"].as_u64().unwrap() - 1]);
            }
        }
        // Uses every name that the options above may mention.
        let steps = json!([{"acquire": "a"}, {"acquire": "b"}, {"io": "2ms"}, {"release": "a"}, {"release": "b"}, {"put": "p"}]);
        threads.push(json!({"name": "last", "steps": steps}));
        let scenario = json!({
            "duration": "40ms", "max_events": 30_000, "seed": seed,
            "interpreter": interpreter, "machine": machine, "clients": clients, "threads": threads,
        });
        options.into_iter().fold(scenario, |scenario, more| with(&scenario, more))
    })
}
