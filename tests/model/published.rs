//! Other people's published measurements, each reproduced with one fitted profile.

use serde_json::json;

use crate::support::*;

/// David Beazley, "Understanding the Python GIL", PyCon 2010.
#[test]
fn beazleys_countdown_of_100_million() {
    let mut ratios = Vec::new();
    for (threads, cores, seconds) in [(1, 4, 7.8), (2, 4, 15.4), (4, 4, 15.7), (2, 1, 11.3), (4, 1, 11.6)] {
        let countdown = json!({"statement": "n -= 1", "times": 100_000_000 / threads});
        let report = run(&json!({
            "duration": "60s",
            "interpreter": {"python": "2.6"},
            "machine": {"profile": "mac-pro-2010", "cores": cores},
            "threads": [{"name": "counter", "count": threads, "steps": [countdown]}],
        }));
        assert_eq!(loops(&report, "counter"), f64::from(threads));
        println!("{threads} threads, {cores} cores: {:.1} s, published {seconds}", report.elapsed_ms / 1e3);
        ratios.push(report.elapsed_ms / 1e3 / seconds);
    }
    ratios.into_iter().for_each(|ratio| assert_within(ratio, 0.85, 1.15));
}

/// Victor Skvortsov, "Python behind the scenes #13", 2021: requests a second with 0, 1, 2 and 4 busy threads.
#[test]
fn skvortsovs_echo_server() {
    let mut ratios = Vec::new();
    for (interval, duration, published) in [
        ("10ms", "20s", [30_000.0, 50.0, 30.0, 15.0]),
        ("5ms", "10s", [30_000.0, 100.0, 50.0, 30.0]),
        ("1ms", "2s", [30_000.0, 500.0, 280.0, 200.0]),
        ("100us", "500ms", [30_000.0, 3_200.0, 1_700.0, 1_000.0]),
    ] {
        let rates = [0, 1, 2, 4].map(|count| {
            let threads = [
                forever("server", json!([{"recv": "web"}, {"send": "web"}])),
                with(&busy("busy"), json!({"count": count})),
            ];
            let report = run(&json!({
                "duration": if count == 0 { "200ms" } else { duration },
                "interpreter": {"python": "3.9", "switch_interval": interval},
                "machine": {"profile": "macbook-pro-2021", "cores": 4},
                "clients": [{"name": "web"}],
                "threads": threads,
            }));
            report.clients[0].per_second
        });
        println!("{interval}: {rates:.0?}, published {published:?}");
        ratios.extend(rates.iter().zip(published).map(|(rate, published)| rate / published));
    }
    ratios.into_iter().for_each(|ratio| assert_within(ratio, 1.0 / 1.5, 1.5));
}
