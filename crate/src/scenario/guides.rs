//! What to look at in the examples that stand for real software.

use serde::Serialize;

use super::{Scenario, presets};

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Guide {
    /// Code is between backticks.
    pub text: &'static str,
    /// What it resembles, and is no measurement of.
    pub likeness: &'static str,
    /// The tab that it opens on.
    pub tab: Option<&'static str>,
}

const fn guide(text: &'static str, likeness: &'static str) -> Guide {
    Guide { text, likeness, tab: None }
}

const GUIDES: [(&str, Guide); 9] = [
    (
        "web-pool",
        guide(
            "Two worker processes of two threads each serve quick requests, and heavy ones that make four database \
             round trips. Whenever heavy requests hold all four threads, the quick ones queue, even while a GIL \
             is free. Open What would help to weigh more threads against more processes.",
            "a gunicorn service",
        ),
    ),
    (
        "event-loop",
        guide(
            "The loop needs only 100 µs for a heartbeat, but it lets go of the GIL at each system call, and then waits \
             behind the executor's threads. Look at the hatching in its lane, and then set Busy threads to 0.",
            "asyncio with `run_in_executor`",
        ),
    ),
    (
        "long-call",
        guide(
            "One C call keeps the GIL for 150 ms and never looks for a drop request, so every heartbeat due meanwhile \
             is late. A shorter switch interval changes nothing. A call that releases the GIL cures it.",
            "a Celery or Dask worker",
        ),
    ),
    (
        "pipeline",
        guide(
            "The loader runs ahead until the queue is full, and then sleeps in `put`. The trainer's kernels release the \
             GIL, so loading hides behind them and the trainer sets the pace. Make the loader's Python step 25 ms, and \
             it is the trainer that waits.",
            "a data loader and a training loop",
        ),
    ),
    (
        "realtime",
        guide(
            "The callback has real-time priority and needs 500 µs of its 3 ms, but the GIL knows no priorities: it waits \
             out a whole switch interval, and each red triangle is a glitch. Try a switch interval of 1 ms.",
            "an audio callback",
        ),
    ),
    (
        "logging-lock",
        guide(
            "A handler lets go of the GIL to write, but keeps the logging lock. It then waits a switch interval to get the \
             GIL back, so a 20 µs write blocks the other handlers for milliseconds. Set Busy threads to 0, and the lock \
             is nearly always free.",
            "the `logging` module",
        ),
    ),
    (
        "polling",
        guide(
            "Three processes each have a worker and a poller. Spinning takes half of the worker's time. Either sleep gives \
             nearly all of it back, but the poller then looks only about once a switch interval, however briefly it \
             slept. The Figures tab has each thread's pace.",
            "a polling loop",
        ),
    ),
    (
        "free-threading",
        guide(
            "There is no GIL to wait for, yet two threads are slower than one: each write to the shared object moves its \
             memory from one core to the other. Set Cores to 1, and the same work ends sooner.",
            "workers with a shared cache",
        ),
    ),
    (
        "interval-sweep",
        Guide {
            tab: Some("sweep"),
            ..guide(
                "The Sweep tab runs the convoy at twenty switch intervals. A shorter one serves more requests, and the \
                 busy thread pays in hand-overs. Choose a point to see its chart.",
                "an echo server beside a busy thread",
            )
        },
    ),
];

/// A guide stays through the edits that it suggests: while the title and the threads' names are its example's.
pub fn guide_to(scenario: &Scenario) -> Option<Guide> {
    let title = scenario.title.as_deref()?;
    let is_for = |name: &str| {
        let preset = presets::ALL.iter().find(|preset| preset.name == name && preset.json.contains(title));
        preset.map(presets::Preset::scenario).is_some_and(|example| {
            let is_kept = |name: &String| scenario.threads.iter().any(|group| group.name == *name);
            example.title == scenario.title && example.threads.iter().all(|group| is_kept(&group.name))
        })
    };
    GUIDES.into_iter().find(|(name, _)| is_for(name)).map(|(_, guide)| guide)
}
