//! Judges the remedies by one figure: which gain more than chance does, and who pays for them.

use std::cmp::Ordering;

use super::remedy::MOST_GROUPS;
use super::{Advice, Advised, Advising};
use crate::explore::metric::{has_end, takes_work};
use crate::explore::{DEFAULT_SEEDS, Fault, Metric, Ratio, Sample};
use crate::scenario::{Group, Repeat};
use crate::time::three_digits;

/// A smaller gain is within the model's own error, however well the seeds agree.
const LEAST_GAIN: f64 = 1.05;
const LEAST_COST: f64 = 1.03;
/// Of several sizes of one remedy, the mildest is offered that comes this close to the best.
const NEARLY_AS_GOOD: f64 = 0.9;
/// With fewer than this, the 99th percentile is the one slowest.
const FEWEST_FOR_A_TAIL: f64 = 100.0;
const MOST_FIGURES: usize = 2_000;

pub struct Ranking<'a> {
    pub runs: &'a Advising,
    pub before: &'a [Sample],
    pub metric: Metric,
    /// The figures that costs are looked for in.
    pub headlines: Vec<Metric>,
}

fn fault_in(samples: &[Sample]) -> Option<(Fault, &str)> {
    samples.iter().find_map(|sample| Some((sample.fault?, &*sample.finding)))
}

impl Ranking<'_> {
    pub fn advice(&self) -> Advice {
        let remedies = &self.runs.remedies;
        let verdicts: Vec<_> = (0..remedies.len()).map(|remedy| self.verdict(remedy)).collect();
        let (mut offered, mut left_out) = (Vec::new(), Vec::new());
        for (index, remedy) in remedies.iter().enumerate() {
            let sizes = (0..remedies.len()).filter(|&other| remedies[other].family == remedy.family);
            let mut helpful = sizes.filter(|&size| verdicts[size].is_ok());
            let best = helpful.clone().min_by(|&a, &b| self.better_first(a, b)).unwrap_or(index);
            let chosen = helpful.find(|&size| self.lead(size, best) >= NEARLY_AS_GOOD);
            match &verdicts[index] {
                Ok(()) if chosen == Some(index) => offered.push(index),
                Ok(()) => {
                    let change = self.change(self.after(index)).text;
                    left_out.push((remedy.title.clone(), format!("{change}; another size of it is offered")));
                }
                Err(reason) => left_out.push((remedy.title.clone(), reason.clone())),
            }
        }
        offered.sort_by(|&a, &b| self.better_first(a, b));
        Advice {
            figure: self.metric.choice(),
            figures: Metric::all(&self.runs.scenario).iter().take(MOST_FIGURES).map(Metric::choice).collect(),
            now: self.metric.show_over_seeds(self.before),
            summary: self.summary(&offered),
            remedies: offered.iter().map(|&index| self.advised(index)).collect(),
            notes: self.notes(),
            left_out,
        }
    }

    fn after(&self, remedy: usize) -> &[Sample] {
        &self.runs.samples[1 + remedy]
    }

    /// How many times better one remedy is than another. Their gains cannot tell, where each is without bound.
    fn lead(&self, remedy: usize, other: usize) -> f64 {
        let [own, others] = [remedy, other].map(|index| self.metric.estimate(self.after(index)).median);
        self.metric.gain(others, own)
    }

    fn better_first(&self, a: usize, b: usize) -> Ordering {
        self.lead(b, a).total_cmp(&1.0)
    }

    /// A run that stops early has not finished, misses fewer deadlines, and builds up less of a backlog.
    fn is_spoilt_by_budget(&self, metric: &Metric, after: &[Sample]) -> bool {
        let any = |is_so: fn(&Sample) -> bool| self.before.iter().chain(after).any(is_so);
        let grows =
            metric.is_a_total() || metric.is_finish() || metric.is_time() && any(|run| run.overloaded);
        grows && any(|run| run.cut_short)
    }

    fn change(&self, after: &[Sample]) -> Ratio {
        self.metric.change(self.metric.estimate(self.before).median, self.metric.estimate(after).median)
    }

    fn beats(&self, winner: &[Sample], loser: &[Sample]) -> bool {
        let (metric, [winner, loser]) =
            (&self.metric, [winner, loser].map(|samples| self.metric.estimate(samples)));
        metric.gain(loser.median, winner.median) >= LEAST_GAIN && metric.is_clearly_better(loser, winner)
    }

    /// The error is why it is not offered.
    fn verdict(&self, remedy: usize) -> Result<(), String> {
        let (before, after) = (self.before, self.after(remedy));
        if fault_in(before).is_some() {
            return Err("there is no sound run to compare it with".to_owned());
        }
        if let Some((fault, _)) = fault_in(after) {
            return Err(format!("the program then {}", fault.words()));
        }
        if self.is_spoilt_by_budget(&self.metric, after) {
            return Err("a run stopped at max_events, so this figure cannot be compared".to_owned());
        }
        if let Some(group) =
            self.runs.remedies[remedy].copied.iter().find(|name| self.metric.counts_passes_of(name))
        {
            return Err(format!("each process would repeat {group}'s work"));
        }
        let Ratio { gain, text } = self.change(after);
        match gain.max(gain.recip()) {
            _ if self.beats(after, before) => Ok(()),
            _ if self.beats(before, after) => Err(format!("worse: {text}")),
            ..LEAST_GAIN => Err("within 5% of now".to_owned()),
            _ => Err(format!("{text}, which is within the spread over seeds")),
        }
    }

    fn summary(&self, offered: &[usize]) -> String {
        let (tried, finding) = (self.runs.remedies.len(), &self.before[0].finding);
        if let Some((fault, finding)) = fault_in(self.before) {
            let is_worker = |group: &&Group| group.repeat == Repeat::Forever && takes_work(group);
            let worker =
                self.runs.scenario.threads.iter().find(is_worker).filter(|_| fault == Fault::RunsDry);
            let hint = worker.map_or(String::new(), |Group { name, .. }| {
                format!(" If {name} has only run out of work, set its repeat to the number of items, and split it.")
            });
            return format!(
                "As it is, the program {}. Mend that before its speed. {finding}{hint}",
                fault.words()
            );
        }
        let Some(&best) = offered.first() else {
            if self.is_spoilt_by_budget(&self.metric, &[]) {
                return "The run stops at max_events, so no change can be judged by this figure. Raise that."
                    .into();
            }
            return format!(
                "None of the {tried} changes tried gains more than the spread over seeds. {finding}"
            );
        };
        let tie = match offered
            .iter()
            .take_while(|&&other| !self.beats(self.after(best), self.after(other)))
            .count()
        {
            ..2 => String::new(),
            tied => format!(" The first {tied} are too close to tell apart, so take the easiest."),
        };
        format!("{tried} changes were simulated, each on {DEFAULT_SEEDS} seeds.{tie}")
    }

    /// A seed gives both runs the same work, so a loss on nearly every seed is real even where the ranges overlap.
    fn costs(&self, after: &[Sample]) -> Vec<String> {
        let cost = |other: &Metric| {
            let loses = |(before, after)| other.gain(other.in_sample(before), other.in_sample(after)) < 1.0;
            let losses = self.before.iter().zip(after).filter(|&pair| loses(pair)).count();
            let doubt = if losses < after.len() { ", though not on every seed" } else { "" };
            let [from, to] = [self.before, after].map(|samples| other.estimate(samples).median);
            let size = match other.change(from, to) {
                Ratio { gain: 0.5.., .. } => format!("{:+.0}%", 100.0 * (to / from - 1.0)).replace('-', "−"),
                Ratio { text, .. } => text,
            };
            let is_cost = other.gain(from, to) * LEAST_COST < 1.0 && losses + 1 >= after.len();
            is_cost.then(|| {
                format!("{} from {} to {} ({size}{doubt})", other.label(), other.show(from), other.show(to))
            })
        };
        let counts = |other: &&Metric| **other != self.metric && !self.is_spoilt_by_budget(other, after);
        self.headlines.iter().filter(counts).filter_map(cost).collect()
    }

    fn advised(&self, index: usize) -> Advised {
        let (remedy, after) = (&self.runs.remedies[index], self.after(index));
        let costs = self.costs(after);
        let worst_case = self.runs.worst_case_of(index).map(|worst| {
            let (value, change) = (self.metric.show_over_seeds(worst), self.change(worst).text);
            let more = self.costs(worst).into_iter().filter(|cost| !costs.contains(cost));
            let more: String = more.map(|cost| format!("; {cost}")).collect();
            format!("If every Python step works on one hot object: {change}, at {value}{more}.")
        });
        Advised {
            title: remedy.title.clone(),
            change: self.change(after),
            value: self.metric.show_over_seeds(after),
            assumption: remedy.assumption.clone(),
            scenario: remedy.scenario.to_json(),
            worst_case,
            costs,
        }
    }

    fn notes(&self) -> Vec<String> {
        let (Self { runs, before, metric, .. }, scenario) = (self, &self.runs.scenario);
        let count =
            metric.population().map_or(f64::INFINITY, |population| population.estimate(before).median);
        let notes = [
            (
                count < FEWEST_FOR_A_TAIL,
                format!(
                    "Each run has only {} times to rank, too few for a steady 99th percentile. Give it a longer duration.",
                    three_digits(count)
                ),
            ),
            (
                metric.is_time() && before.iter().any(|sample| sample.overloaded),
                "Requests arrive faster than they are answered, so latency depends on the run's length."
                    .into(),
            ),
            (
                scenario.clients.is_empty()
                    && has_end(scenario)
                    && before.iter().any(|sample| sample.unfinished),
                "The work does not finish within the run's duration. Raise that to compare times to finish."
                    .into(),
            ),
            (
                runs.samples.iter().flatten().any(|sample| sample.cut_short),
                "Some runs stopped at max_events, so their figures cover less time.".into(),
            ),
            (
                scenario.threads.len().max(scenario.clients.len()) > MOST_GROUPS,
                format!(
                    "Only the first {MOST_GROUPS} groups and clients were tried for changes of their own."
                ),
            ),
        ];
        notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
    }
}
