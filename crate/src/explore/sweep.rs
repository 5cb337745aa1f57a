//! One or two fields varied over their values, with each point run on several seeds.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Batch, Choice, DEFAULT_SEEDS, Estimate, Job, Metric, Sample, Variable, setting, shown, values};
use crate::scenario::{Diagnostics, GilKind, Scenario};
use crate::time::grouped;

pub const MOST_FIELDS: usize = 2;
pub const MOST_VALUES: usize = 200;
pub const MOST_POINTS: usize = 2_000;
pub const MOST_SEEDS: u32 = 100;
pub const MOST_RUNS: usize = 20_000;
/// Every point is checked before any is run, so their texts together must be quick to read.
pub const MOST_BYTES: usize = 20_000_000;
/// Each run keeps about seven for each group and client.
pub const MOST_FIGURES: usize = 5_000_000;

/// What to sweep, as it was typed. Whatever is left out gets a default that suits the scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct SweepPlan {
    /// Each field's path and its values.
    pub vary: Vec<(String, String)>,
    /// The ids of the figures to show.
    pub figures: Vec<String>,
    pub seeds: Option<u32>,
}

/// What a plan can be made of.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SweepMenus {
    pub fields: Vec<Choice>,
    pub figures: Vec<Choice>,
}

impl SweepMenus {
    pub fn of(scenario: &Scenario) -> Self {
        const MOST_OFFERED: usize = 2_000;
        Self {
            fields: Variable::all(scenario).iter().take(MOST_OFFERED).map(Variable::choice).collect(),
            figures: Metric::all(scenario).iter().take(MOST_OFFERED).map(Metric::choice).collect(),
        }
    }
}

impl SweepPlan {
    pub fn to_setting(&self) -> String {
        setting::pack(self)
    }

    pub fn from_setting(text: &str) -> Result<Self, Diagnostics> {
        setting::unpack(text, "sweep", 1)
    }

    /// Without the fields and figures that this scenario does not have.
    pub fn kept_for(mut self, scenario: &Scenario) -> Self {
        self.vary.truncate(MOST_FIELDS);
        self.figures.truncate(MOST_FIELDS);
        self.vary.retain(|(path, _)| Variable::find(scenario, path).is_ok());
        self.figures.retain(|id| Metric::find(scenario, id).is_ok());
        self
    }

    pub fn with_defaults(mut self, scenario: &Scenario) -> Result<Self, Diagnostics> {
        if self.vary.is_empty() {
            let path = match scenario.interpreter.gil_kind() {
                GilKind::New => "interpreter.switch_interval",
                GilKind::Old => "interpreter.check_interval",
                GilKind::None => "machine.cores",
            };
            self.vary.push((path.to_owned(), String::new()));
        }
        for (index, (path, typed)) in self.vary.iter_mut().enumerate() {
            let field = Variable::find(scenario, path)?;
            if typed.trim().is_empty() {
                *typed = values::suggested(&field, index > 0);
            }
            *path = field.path;
        }
        if self.figures.is_empty() {
            // One party's gain is usually another's loss.
            let headlines = Metric::headlines(scenario);
            let other = headlines.iter().find(|other| !other.is_of_same_party(&headlines[0]));
            self.figures = [&headlines[0]].into_iter().chain(other).map(Metric::id).collect();
        }
        // Neighbouring points would share their seeds, and so hide the very spread that is asked for.
        let varies_seed = self.vary.iter().any(|(path, _)| path == "seed");
        Ok(Self { seeds: if varies_seed { Some(1) } else { self.seeds.or(Some(DEFAULT_SEEDS)) }, ..self })
    }
}

pub struct Axis {
    pub field: Variable,
    pub values: Vec<Value>,
}

/// Points are numbered with the first field changing fastest.
pub struct Sweep {
    pub axes: Vec<Axis>,
    pub figures: Vec<Metric>,
    pub seeds: u32,
    pub(super) scenario: Scenario,
    /// Empty until the point has been run.
    pub(super) samples: Vec<Vec<Sample>>,
}

impl Sweep {
    pub fn new(scenario: &Scenario, plan: SweepPlan) -> Result<Self, Diagnostics> {
        let sweep = Self::unchecked(scenario, plan)?;
        (0..sweep.jobs()).try_for_each(|point| sweep.check(point))?;
        Ok(sweep)
    }

    /// For a caller that cannot wait: it must `check` every point before any other use.
    pub fn unchecked(scenario: &Scenario, plan: SweepPlan) -> Result<Self, Diagnostics> {
        let refuse = |message: String| Err(Diagnostics::of(message));
        if plan.vary.len() > MOST_FIELDS {
            return refuse(format!("A sweep varies at most {MOST_FIELDS} fields."));
        }
        let plan = plan.with_defaults(scenario)?;
        let mut axes: Vec<Axis> = Vec::new();
        for (path, typed) in &plan.vary {
            let field = Variable::find(scenario, path)?;
            if axes.iter().any(|axis| axis.field == field) {
                return refuse(format!("{path} is varied twice. Choose another field."));
            }
            let values =
                values::parse(&field, typed).map_err(|fault| Diagnostics::of(format!("{path}: {fault}")))?;
            axes.push(Axis { field, values });
        }
        let seeds = plan.seeds.unwrap_or(DEFAULT_SEEDS);
        if !(1..=MOST_SEEDS).contains(&seeds) {
            return refuse(format!("A sweep takes from 1 to {MOST_SEEDS} seeds."));
        }
        let points: usize = axes.iter().map(|axis| axis.values.len()).product();
        let bytes = points.saturating_mul(serde_json::json!(scenario).to_string().len());
        let sizes = [
            (points, MOST_POINTS, "points"),
            (points * seeds as usize, MOST_RUNS, "runs"),
            ((points * seeds as usize).saturating_mul(Metric::all(scenario).len()), MOST_FIGURES, "figures"),
            (bytes, MOST_BYTES, "bytes of scenarios"),
        ];
        if let Some((size, most, what)) = sizes.into_iter().find(|(size, most, _)| size > most) {
            return refuse(format!(
                "That makes {} {what}, over the limit of {}.",
                grouped(size),
                grouped(most)
            ));
        }
        let samples = vec![Vec::new(); points];
        let figures = plan.figures.iter().map(|id| Metric::find(scenario, id)).collect::<Result<_, _>>()?;
        Ok(Self { axes, figures, seeds, scenario: scenario.clone(), samples })
    }

    pub fn check(&self, point: usize) -> Result<(), Diagnostics> {
        Variable::set_all(&self.scenario, &self.values(point)).map(drop).map_err(|faults| {
            Diagnostics::of(format!("With {}: {}", self.name(point), faults.listed[0].message))
        })
    }

    pub fn values(&self, point: usize) -> Vec<(&Variable, &Value)> {
        let across = self.axes[0].values.len();
        let places = self.axes.iter().zip([point % across, point / across]);
        places.map(|(axis, place)| (&axis.field, &axis.values[place])).collect()
    }

    pub fn name(&self, point: usize) -> String {
        let values = self.values(point).into_iter();
        values
            .map(|(field, value)| format!("{} {}", field.label, shown(value)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub fn estimate(&self, point: usize, metric: &Metric) -> Option<Estimate> {
        Some(&self.samples[point])
            .filter(|samples| !samples.is_empty())
            .map(|samples| metric.estimate(samples))
    }

    /// The median, and the range if seeds disagree.
    pub fn cell(&self, point: usize, metric: &Metric) -> String {
        let samples = &self.samples[point];
        if samples.is_empty() { "not run".to_owned() } else { metric.show_over_seeds(samples) }
    }

    /// The headings, and then a row for each point.
    pub fn table(&self) -> Vec<Vec<String>> {
        let fields = self.axes.iter().map(|axis| axis.field.label.clone());
        let headings = fields.chain(self.figures.iter().map(Metric::label)).collect();
        let rows = (0..self.jobs()).map(|point| {
            let values = self.values(point).into_iter().map(|(_, value)| shown(value));
            values.chain(self.figures.iter().map(|metric| self.cell(point, metric))).collect()
        });
        [headings].into_iter().chain(rows).collect()
    }
}

impl Batch for Sweep {
    fn jobs(&self) -> usize {
        self.samples.len()
    }

    fn job(&self, point: usize) -> Job {
        let scenario =
            Variable::set_all(&self.scenario, &self.values(point)).expect("every point was checked");
        Job { scenario, seeds: self.seeds }
    }

    fn record(&mut self, point: usize, samples: Vec<Sample>) {
        self.samples[point] = samples;
    }
}
