//! `gilscope sweep` and `gilscope run --advise`: batches run on all cores.

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::table::{describe, harmless, table};
use crate::analysis::Report;
use crate::explore::advice::{Advice, Advising};
use crate::explore::sweep::{Sweep, SweepPlan};
use crate::explore::{Batch, Job, Metric, Sample, Variable};
use crate::formats::csv;
use crate::run::run;
use crate::scenario::link::Settings;
use crate::scenario::{Diagnostics, Scenario};

pub const SWEEP_EXAMPLES: &str = "Examples:
  gilscope sweep interval-sweep
  gilscope sweep convoy --vary interpreter.switch_interval=1ms,5ms --json
  gilscope sweep web-pool --vary threads.worker.count=1..4 --vary processes.main=1,2 --csv > pool.csv";

#[derive(Args)]
pub struct AdviceOptions {
    /// Also simulate the remedies that apply, and rank them.
    #[arg(long)]
    pub advise: bool,
    /// Rank them by this figure, such as `clients.web.p99_ms`.
    #[arg(long, requires = "advise")]
    figure: Option<String>,
}

#[derive(Args)]
pub struct SweepOptions {
    /// A field and its values: `machine.cores=1,2,4` or `interpreter.switch_interval=100us..50ms/20`. Give it
    /// twice for a grid. The default is the switch interval.
    #[arg(long, value_name = "FIELD=VALUES")]
    vary: Vec<String>,
    /// A figure to show, such as `clients.web.p99_ms`. Give it again for more.
    #[arg(long)]
    figure: Vec<String>,
    /// Run each point on this many seeds [default: 5]
    #[arg(long)]
    seeds: Option<u32>,
    /// Print each point's values, whole result and spread as JSON.
    #[arg(long, conflicts_with = "csv")]
    json: bool,
    /// Print each figure's median, least and most as CSV.
    #[arg(long)]
    csv: bool,
}

/// Returns what `keep` makes of each job's report on its first seed.
fn run_all<Kept: Send>(batch: &mut impl Batch, keep: impl Fn(Report) -> Kept + Sync) -> Vec<Kept> {
    let jobs: Vec<Job> = (0..batch.jobs()).map(|index| batch.job(index)).collect();
    let bar = ProgressBar::new(jobs.iter().map(|job| u64::from(job.seeds)).sum())
        .with_finish(ProgressFinish::AndClear);
    let trial = |job: &Job, seed: u32| {
        let report = run(&job.on_seed(seed));
        bar.inc(1);
        (Sample::of(&job.scenario, &report), (seed == 0).then(|| keep(report)))
    };
    let results: Vec<(Vec<Sample>, Vec<Option<Kept>>)> = jobs
        .par_iter()
        .map(|job| (0..job.seeds).into_par_iter().map(|seed| trial(job, seed)).unzip())
        .collect();
    let mut all = Vec::new();
    for (index, (samples, kept)) in results.into_iter().enumerate() {
        batch.record(index, samples);
        all.extend(kept.into_iter().flatten());
    }
    all
}

/// A name can have an `=` in it, and so can a statement.
fn field_and_values(scenario: &Scenario, pair: &str) -> (String, String) {
    let mut splits =
        pair.match_indices('=').map(|(at, _)| (&pair[..at], &pair[at + 1..])).chain([(pair, "")]);
    let known = splits.find(|(path, _)| Variable::find(scenario, path).is_ok());
    let (path, values) = known.or(pair.rsplit_once('=')).unwrap_or((pair, ""));
    (path.to_owned(), values.to_owned())
}

/// What the options leave out is taken from a link's own sweep.
pub fn sweep(scenario: &Scenario, options: SweepOptions, settings: &Settings) -> Result<String, Diagnostics> {
    let mut plan =
        settings.get("sweep").map(|text| SweepPlan::from_setting(text)).transpose()?.unwrap_or_default();
    if !options.vary.is_empty() {
        plan.vary = options.vary.iter().map(|pair| field_and_values(scenario, pair)).collect();
    }
    if !options.figure.is_empty() {
        plan.figures = options.figure;
    } else if plan.figures.is_empty() {
        plan.figures = Metric::headlines(scenario).iter().take(4).map(Metric::id).collect();
    }
    let mut sweep = Sweep::new(scenario, SweepPlan { seeds: options.seeds.or(plan.seeds), ..plan })?;
    let reports = run_all(&mut sweep, |report| options.json.then_some(report));
    sweep.notes().iter().for_each(|note| super::warn(format!("Note: {note}")));
    if options.json {
        let point = |(point, report)| {
            let values: Map<String, Value> = sweep
                .values(point)
                .into_iter()
                .map(|(field, value)| (field.path.clone(), value.clone()))
                .collect();
            let spread: Map<String, Value> = sweep
                .figures
                .iter()
                .map(|metric| (metric.id(), json!(sweep.estimate(point, metric))))
                .collect();
            json!({"values": values, "result": report, "spread": spread})
        };
        return Ok(format!("{:#}", reports.into_iter().enumerate().map(point).collect::<Value>()));
    }
    if options.csv {
        return Ok(csv::sweep(&sweep).trim_end().to_owned());
    }
    let mut rows = sweep.table().into_iter();
    let headings = rows.next().unwrap_or_default();
    let table = table(&headings.iter().map(String::as_str).collect::<Vec<_>>(), rows);
    let method =
        (sweep.seeds > 1).then(|| format!("\n\nMedians of {} seeds, with their range.", sweep.seeds));
    Ok(harmless(&(table + &method.unwrap_or_default())))
}

/// Without `--figure`, a link's own counts, as it does in the page.
pub fn advise(
    scenario: &Scenario,
    options: &AdviceOptions,
    settings: &Settings,
    as_json: bool,
) -> Result<String, Diagnostics> {
    let linked = settings.get("improve").filter(|id| Metric::find(scenario, id).is_ok());
    let figure = options.figure.as_ref().or(linked).map(String::as_str);
    figure.map(|id| Metric::find(scenario, id)).transpose()?;
    let mut advising = Advising::new(scenario, u64::MAX);
    let report = run_all(&mut advising, |report| report).swap_remove(0);
    let advice = advising.advice(figure)?;
    if !as_json {
        return Ok(format!("{}\n\n{}", describe(scenario, &report), harmless(&in_words(&advice))));
    }
    let mut result = json!(report);
    result["advice"] = json!(advice);
    for remedy in result["advice"]["remedies"].as_array_mut().into_iter().flatten() {
        remedy["scenario"] =
            serde_json::from_str(remedy["scenario"].as_str().unwrap_or_default()).unwrap_or_default();
    }
    Ok(format!("{result:#}"))
}

fn in_words(Advice { figure, now, summary, remedies, left_out, notes, .. }: &Advice) -> String {
    let mut sections = vec![format!("What would help {}, now {now}\n{summary}", figure.label)];
    sections.extend(notes.iter().map(|note| format!("Note: {note}")));
    for (remedy, rank) in remedies.iter().zip(1..) {
        let mut lines =
            vec![format!("{rank}. {}: {}, at {}", remedy.title, remedy.change.text, remedy.value)];
        lines.push(format!("Assumes: {}", remedy.assumption));
        lines.extend(remedy.worst_case.clone());
        lines.extend(remedy.costs.iter().map(|cost| format!("Costs {cost}")));
        lines.extend(remedy.costs.is_empty().then(|| "No cost to the others shows.".to_owned()));
        sections.push(lines.join("\n   "));
    }
    let reasons: String = left_out.iter().map(|(title, reason)| format!("\n   {title}: {reason}")).collect();
    sections.extend((!left_out.is_empty()).then(|| format!("Left out{reasons}")));
    sections.join("\n\n")
}
