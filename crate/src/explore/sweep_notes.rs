//! What would make a sweep's figures mislead.

use super::sweep::{Axis, Sweep};
use super::{Metric, Sample};
use crate::analysis::findings::measures::counted;
use crate::scenario::Repeat;
use crate::time::grouped;

impl Sweep {
    pub fn notes(&self) -> Vec<String> {
        let note = |is_so: fn(&Sample) -> bool, what: &str| {
            let points = self.samples.iter().filter(|samples| samples.iter().any(is_so)).count();
            (points > 0).then(|| format!("At {} a run {what}.", counted(points as f64, "point")))
        };
        let of_runs = [
            note(|sample| sample.cut_short, "stopped at max_events, so its figures cover less time"),
            note(|sample| sample.fault.is_some(), "deadlocked or gave a wrong result"),
            note(|sample| sample.unfinished, "reached its duration, so it has no time to finish")
                .filter(|_| self.figures.iter().any(Metric::is_finish)),
        ];
        let of_fields =
            (0..self.axes.len()).filter_map(|axis| self.idle(axis).or(self.more_work(&self.axes[axis])));
        of_runs.into_iter().flatten().chain(of_fields).collect()
    }

    /// Such as a switch interval on Python 2.7.
    fn idle(&self, axis: usize) -> Option<String> {
        let (Axis { field, values }, across) = (&self.axes[axis], self.axes[0].values.len());
        let at_first_value = |point: usize| if axis == 0 { point - point % across } else { point % across };
        let mut points = self.samples.iter().enumerate();
        let is_idle =
            points.all(|(point, own)| !own.is_empty() && *own == self.samples[at_first_value(point)]);
        (is_idle && values.len() > 1).then(|| format!("Every value of {} gives the same run.", field.path))
    }

    fn more_work(&self, Axis { field, .. }: &Axis) -> Option<String> {
        let is_varied = |path: String| self.axes.iter().any(|axis| axis.field.path == path);
        let group = self
            .scenario
            .threads
            .iter()
            .find(|group| field.path == format!("threads.{}.count", group.name))?;
        let (Repeat::Times(passes), name) = (group.repeat, &group.name) else { return None };
        (!group.split && !is_varied(format!("threads.{name}.split"))).then(|| {
            format!(
                "Each thread of {name} does its own repeat of {}, so more threads do more work. Split the group to share it.",
                grouped(passes)
            )
        })
    }
}
