//! Random scenarios that are valid by construction.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

fn time() -> impl Strategy<Value = &'static str> {
    select(&["0ms", "1ns", "700ns", "5us", "60us", "300us", "1ms", "7ms"][..])
}

/// A few steps that leave the thread holding no more than it started with.
fn phrase() -> impl Strategy<Value = Vec<Value>> {
    let plain = (select(&["python", "native", "native_held", "io"][..]), time())
        .prop_map(|(kind, time)| vec![json!({kind: time})]);
    let queue = (select(&["put", "get"][..]), select(&["p", "q"][..]))
        .prop_map(|(kind, name)| vec![json!({kind: name})]);
    prop_oneof![4 => plain, 1 => queue].prop_recursive(2, 6, 2, |inner| {
        let around = |first: Value, body: Vec<Value>, last: Value| [vec![first], body, vec![last]].concat();
        prop_oneof![
            (select(&["a", "b", "c"][..]), inner.clone())
                .prop_filter("locks are not reentrant", |(name, body)| !body
                    .contains(&json!({"acquire": name})))
                .prop_map(move |(name, body)| around(
                    json!({"acquire": name}),
                    body,
                    json!({"release": name})
                )),
            (select(&["callers", "arrivals"][..]), any::<bool>(), inner)
                .prop_filter("a put takes the request", |(.., body)| body
                    .iter()
                    .all(|step| step.get("put").is_none()))
                .prop_map(move |(name, timeout, body)| {
                    let recv =
                        if timeout { json!({"recv": name, "timeout": "2ms"}) } else { json!({"recv": name}) };
                    around(recv, body, json!({"send": name}))
                }),
        ]
    })
}

fn group() -> impl Strategy<Value = Value> {
    let repeat = select(vec![json!(0), json!(1), json!(7), json!("forever"), json!("forever")]);
    let steps = prop::collection::vec(phrase(), 1..4).prop_map(|phrases| phrases.concat());
    (0..4, repeat, select(&["main", "main", "other"][..]), select(&[0, 0, -20, 5, 19][..]), steps).prop_map(
        |(count, repeat, process, nice, steps)| {
            json!({"count": count, "repeat": repeat, "process": process, "nice": nice, "steps": steps})
        },
    )
}

pub fn any_scenario() -> impl Strategy<Value = Value> {
    let interpreter = (
        select(&["2.7", "3.1", "3.2", "3.9", "3.14", "3.14t"][..]),
        select(&["1us", "100us", "5ms"][..]),
        select(&[0, 100, 10_000][..]),
    )
        .prop_map(|(python, switch, check)| json!({"python": python, "switch_interval": switch, "check_interval": check}));
    let machine = (1..5, select(&["semaphore", "condvar"][..]), select(&[0.0, 0.2, 1.0][..])).prop_map(
        |(cores, lock, jitter)| json!({"cores": cores, "old_lock": lock, "costs": {"jitter": jitter}}),
    );
    let clients = (0..4, time(), select(&[0, 300, 50_000][..]), any::<[bool; 2]>()).prop_map(
        |(count, think, rate, remote)| {
            json!([
                {"name": "callers", "count": count, "think": think, "remote": remote[0]},
                {"name": "arrivals", "rate": rate, "remote": remote[1]},
            ])
        },
    );
    (any::<u32>(), interpreter, machine, clients, prop::collection::vec(group(), 1..5)).prop_map(
        |(seed, interpreter, machine, clients, mut threads)| {
            threads
                .iter_mut()
                .enumerate()
                .for_each(|(index, group)| group["name"] = json!(format!("g{index}")));
            json!({
                "duration": "40ms", "max_events": 30_000, "seed": seed,
                "interpreter": interpreter, "machine": machine, "clients": clients, "threads": threads,
            })
        },
    )
}
