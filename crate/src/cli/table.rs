//! A report as tables for a terminal.

use comfy_table::{CellAlignment, Table, presets};

use crate::analysis::findings::measures::{counted, millis};
use crate::analysis::{CounterReport, Outcome, Report, Spread, StatementReport, ThreadReport};
use crate::scenario::{Keyword, Scenario};
use crate::time::three_digits;

pub fn describe(scenario: &Scenario, report: &Report) -> String {
    let mut sections = vec![
        heading(scenario, report),
        findings(report),
        groups(report),
        clients(report),
        states(report),
        gils(report),
    ];
    sections.extend([deadlines(report), counters(report), objects(report)]);
    sections.extend(report.statements.iter().map(instructions));
    sections.extend(report.notes.iter().map(|note| format!("Note: {note}")));
    sections.retain(|section| !section.is_empty());
    harmless(&sections.join("\n\n"))
}

/// A name must not be able to send the terminal a command.
pub fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

fn heading(scenario: &Scenario, report: &Report) -> String {
    let elapsed = millis(report.elapsed_ms);
    let ending = match report.outcome {
        Outcome::Finished => format!("Finished in {elapsed}"),
        Outcome::Duration => format!("Ran for {elapsed}"),
        Outcome::Deadlock => format!("Deadlocked after {elapsed}"),
        Outcome::Interrupted => format!("Interrupted after {elapsed}"),
        Outcome::Budget => format!("Stopped by max_events after {elapsed} (--max-events allows more)"),
    };
    let title = scenario.title.as_ref().map_or(String::new(), |title| format!("{title}\n"));
    let (python, cores, seed) = (scenario.interpreter.python, scenario.machine.cores, scenario.seed);
    format!("{title}{ending}: Python {python}, {}, seed {seed}", counted(cores, "core"))
}

fn findings(report: &Report) -> String {
    let lines = report.findings.iter().zip(1..).map(|(finding, rank)| {
        let cost = Some(finding.cost)
            .filter(|cost| cost.lost_ms > 0.0)
            .map(|cost| format!(", costs {} ({:.0}%)", millis(cost.lost_ms), 100.0 * cost.share));
        let place = finding.place.as_ref().filter(|place| place.start_ms > 0.0 || cost.is_some());
        let place = place.map(|place| format!(", see {} at {}", place.thread, millis(place.start_ms)));
        format!(
            "{rank}. {}{}{}\n   {}",
            finding.kind.word(),
            cost.unwrap_or_default(),
            place.unwrap_or_default(),
            finding.text
        )
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn groups(report: &Report) -> String {
    let rows = report.groups.iter().map(|group| {
        [group.name.clone(), group.loops.to_string()].into_iter().chain(spread(group.loop_ms)).collect()
    });
    table(&["threads", "loops", "mean", "median", "p99", "longest"], rows)
}

fn clients(report: &Report) -> String {
    let rows = report.clients.iter().map(|client| {
        let counts = [client.name.clone(), three_digits(client.per_second), client.unanswered.to_string()];
        counts.into_iter().chain(spread(client.latency_ms)).collect()
    });
    table(&["client", "per second", "unanswered", "mean", "median", "p99", "longest"], rows)
}

/// One row for each group, so that a pool of a thousand threads stays readable.
fn states(report: &Report) -> String {
    let rows = report.threads.chunk_by(ThreadReport::shares_group_with).map(|threads| {
        let lifetime: f64 = threads.iter().map(|thread| thread.lifetime_ms).sum();
        let share = |of: fn(&ThreadReport) -> f64| {
            format!("{:.1}%", 100.0 * threads.iter().map(of).sum::<f64>() / lifetime.max(f64::MIN_POSITIVE))
        };
        let waits = threads.iter().filter_map(|thread| thread.longest_wait);
        let longest = waits.max_by(|a, b| a.length_ms.total_cmp(&b.length_ms));
        vec![
            threads[0].group.clone(),
            share(|thread| thread.state_ms.holding),
            share(|thread| thread.state_ms.holding_no_core + thread.state_ms.holding_blocked),
            share(|thread| thread.state_ms.waiting_gil),
            share(|thread| thread.state_ms.running),
            share(|thread| thread.state_ms.waiting_core),
            share(|thread| {
                thread.state_ms.blocked_io + thread.state_ms.blocked_lock + thread.state_ms.blocked_peer
            }),
            longest.map_or("-".to_owned(), |wait| {
                millis(wait.length_ms) + if wait.finished { "" } else { " so far" }
            }),
        ]
    });
    let header = [
        "\ntime",
        "runs with\nthe GIL",
        "holds it,\nstalled",
        "waits for\nthe GIL",
        "runs\nwithout",
        "waits for\na core",
        "\nblocked",
        "longest\nwait",
    ];
    table(&header, rows)
}

fn gils(report: &Report) -> String {
    let rows = report.gils.iter().map(|gil| {
        let counts = [gil.switches, gil.timeouts, gil.drop_requests, gil.futile_wakeups, gil.unfair_handoffs]
            .map(|count| count.to_string());
        [gil.name.clone(), millis(gil.held_ms)].into_iter().chain(counts).collect()
    });
    table(
        &["GIL", "held", "switches", "timeouts", "drop requests", "futile wake-ups", "unfair hand-offs"],
        rows,
    )
}

fn deadlines(report: &Report) -> String {
    let rows = report
        .groups
        .iter()
        .filter_map(|group| Some(vec![group.name.clone(), group.deadline_misses?.to_string()]));
    table(&["periodic", "deadlines missed"], rows)
}

fn counters(report: &Report) -> String {
    let rows = report.counters.iter().map(|CounterReport { process, expected, actual }| {
        vec![process.clone(), expected.to_string(), actual.to_string(), (expected - actual).to_string()]
    });
    table(&["counter", "expected", "actual", "lost"], rows)
}

fn objects(report: &Report) -> String {
    let rows = report.objects.iter().map(|object| {
        let when = object.freed_at_ms.map_or(String::new(), |at| format!(" at {}", millis(at)));
        let fate = format!("{:?}{when}", object.fate).to_lowercase();
        vec![object.name.clone(), object.refcount.to_string(), object.references.to_string(), fate]
    });
    table(&["object", "its count", "real references", "fate"], rows)
}

fn instructions(report: &StatementReport) -> String {
    let mark = |is: bool| if is { "yes" } else { "" }.to_owned();
    let rows = report.instructions.iter().map(|instruction| {
        let indent = if instruction.in_callee { "  " } else { "" };
        let text = format!("{indent}{} {}", instruction.name, instruction.argument);
        vec![text, mark(instruction.tick), mark(instruction.can_switch)]
    });
    table(&[report.statement.word(), "tick", "can switch after"], rows)
}

fn spread(spread: Option<Spread>) -> [String; 4] {
    spread.map_or(["-"; 4].map(str::to_owned), |Spread { mean, p50, p99, max }| {
        [mean, p50, p99, max].map(millis)
    })
}

pub fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        column.set_cell_alignment(if index == 0 { CellAlignment::Left } else { CellAlignment::Right });
    }
    if table.is_empty() { String::new() } else { table.trim_fmt() }
}
