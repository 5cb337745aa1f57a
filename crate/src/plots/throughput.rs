//! Requests answered and passes completed each second, over time.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use super::census::Series;
use super::panel::{MOST_PANELS, Panel, stack_height};
use super::periods::Period;
use super::{Caption, Plot, Results, headings, left_out, short};
use crate::chart::Theme;
use crate::chart::surface::{Corners, Rect, Surface};
use crate::time::{SECOND, grouped, three_digits};

/// Periods are widened to hold about this many, or one more or less would look like a change of pace.
const COMPLETIONS_IN_A_PERIOD: u64 = 20;

pub struct Throughput;

/// A rate needs more than one.
fn repeated(results: &Results) -> Vec<&Series> {
    results.series.iter().filter(|series| series.completions.periods.total() > 1).collect()
}

/// With each mean in completions a second.
fn rates(results: &Results, series: &Series) -> Vec<Period> {
    let periods = &series.completions.periods;
    let most = (periods.total() / COMPLETIONS_IN_A_PERIOD).clamp(6, 64) as usize;
    let a_second = |period: Period| Period { mean: period.mean * SECOND as f64, ..period };
    periods.up_to(results.elapsed, most).into_iter().map(a_second).collect()
}

fn overall(results: &Results, series: &Series) -> String {
    three_digits(series.completions.periods.total() as f64 * SECOND as f64 / results.elapsed.max(1) as f64)
}

fn highest(rates: &[Period]) -> f64 {
    rates.iter().map(|period| period.mean).fold(0.0, f64::max)
}

impl Plot for Throughput {
    fn caption(&self, results: &Results) -> Caption {
        let all = repeated(results);
        let mut table = vec![headings(&["Of", "Completed", "A second", "At the slowest", "At the fastest"])];
        for series in &all {
            let rates = rates(results, series);
            let lowest = rates.iter().map(|period| period.mean).fold(f64::MAX, f64::min);
            let count = format!("{} {}", grouped(series.completions.periods.total()), series.things);
            let [lowest, highest] = [lowest, highest(&rates)].map(three_digits);
            table.push(vec![series.name.clone(), count, overall(results, series), lowest, highest]);
        }
        let summary = all.first().map_or(
            "Nothing was completed twice, so there is no rate to plot.".to_owned(),
            |first| {
                let more = left_out(MOST_PANELS, all.len());
                format!(
                    "{} completes {} {} a second.{more}",
                    first.name,
                    overall(results, first),
                    first.things
                )
            },
        );
        Caption { title: "Throughput", summary, table }
    }

    fn height(&self, results: &Results, _: f64) -> f64 {
        stack_height(repeated(results).len().min(MOST_PANELS))
    }

    fn draw(&self, results: &Results, surface: &mut dyn Surface, width: f64, theme: &Theme) {
        let (mut shown, end) = (repeated(results), results.elapsed.max(1) as f64);
        shown.truncate(MOST_PANELS);
        for (index, series) in shown.iter().enumerate() {
            let (panel, rates) = (Panel::new(index, width), rates(results, series));
            let (top, color) = (highest(&rates) * 1.1, theme.tenant(series.tenant));
            let remark = format!("{} {} a second", overall(results, series), series.things);
            panel.title(surface, &series.name, &remark, theme);
            let column = |period: &Period| {
                panel.part((period.start as f64 / end, period.end as f64 / end), (0.0, period.mean / top))
            };
            let columns: Vec<Rect> = rates.iter().map(column).collect();
            for rate in RangedCoordf64::from(0.0..top).key_points(4) {
                panel.level(surface, rate / top, &short(rate), theme);
            }
            panel.time_axis(surface, results.elapsed, index + 1 == shown.len(), theme);
            surface.fill(&columns, Corners::Square, theme.tint(color, 0.25));
            let caps = columns.iter().map(|column| Rect {
                top: column.top - 1.0,
                bottom: column.top + 1.0,
                ..*column
            });
            surface.fill(&caps.collect::<Vec<_>>(), Corners::Square, color);
        }
    }
}
