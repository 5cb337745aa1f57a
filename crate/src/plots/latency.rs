//! How long requests and passes took, as histograms on one logarithmic axis.

use super::census::{BUCKETS_IN_A_DECADE, Series};
use super::panel::{MOST_PANELS, Panel, stack_height};
use super::{Caption, Plot, Results, headings, left_out, percent};
use crate::analysis::findings::measures::millis;
use crate::chart::Theme;
use crate::chart::surface::{Corners, Rect, Surface};
use crate::time::{Nanos, grouped, readable};

/// The tail is what matters, so no bar is lower than this many pixels.
const LOWEST_BAR: f64 = 2.0;

pub struct Latency;

fn shown(results: &Results) -> &[Series] {
    &results.series[..results.series.len().min(MOST_PANELS)]
}

/// The buckets that have anything in them, and how much.
fn buckets(series: &Series) -> impl Iterator<Item = (usize, u32)> {
    series.completions.histogram.iter().copied().enumerate().filter(|&(_, count)| count > 0)
}

impl Plot for Latency {
    fn caption(&self, results: &Results) -> Caption {
        let mut table = vec![headings(&["Of", "Completed", "Median", "p99", "Longest"])];
        for Series { name, things, spread, completions, .. } in &results.series {
            let count = format!("{} {things}", grouped(completions.periods.total()));
            table.push(vec![name.clone(), count, millis(spread.p50), millis(spread.p99), millis(spread.max)]);
        }
        let mut summary = match results.series.first() {
            Some(Series { name, things, spread, .. }) => {
                let [median, longest] = [spread.p50, spread.max].map(millis);
                format!("The {things} of {name} take {median} at the median, and {longest} at worst.")
            }
            None => "No request or pass was completed.".to_owned(),
        };
        let unanswered: u64 = results.report.clients.iter().map(|client| client.unanswered).sum();
        if unanswered > 0 {
            summary += &format!(" Requests still unanswered ({}) are not counted.", grouped(unanswered));
        }
        Caption { title: "Latency", summary: summary + &left_out(MOST_PANELS, results.series.len()), table }
    }

    fn height(&self, results: &Results, _: f64) -> f64 {
        stack_height(shown(results).len())
    }

    fn draw(&self, results: &Results, surface: &mut dyn Surface, width: f64, theme: &Theme) {
        let shown = shown(results);
        let decades = || shown.iter().flat_map(buckets).map(|(bucket, _)| bucket / BUCKETS_IN_A_DECADE);
        let (first, last) = (decades().min().unwrap_or(0), decades().max().unwrap_or(0) + 1);
        let across = |decade: f64| (decade - first as f64) / (last - first) as f64;
        // Steps of 1, 2 and 5 where there is room, and only some decades where there is little.
        let room = Panel::new(0, width).area.width() / (last - first) as f64;
        let multiples: &[u64] = if room > 170.0 { &[1, 2, 5] } else { &[1] };
        let decades = (first..=last).step_by((56.0 / room).ceil().max(1.0) as usize);
        let ticks =
            decades.flat_map(|decade| multiples.iter().map(move |times| times * 10_u64.pow(decade as u32)));
        let ticks: Vec<Nanos> = ticks.filter(|&time| time <= 10_u64.pow(last as u32)).collect();

        for (index, series) in shown.iter().enumerate() {
            let (panel, spread) = (Panel::new(index, width), &series.spread);
            let remark = format!("median {}, p99 {}", millis(spread.p50), millis(spread.p99));
            panel.title(surface, &series.name, &remark, theme);
            let tallest = f64::from(buckets(series).map(|(_, count)| count).max().unwrap_or(1));
            panel.level(surface, 0.0, "0%", theme);
            panel.level(surface, 1.0, &percent(tallest / series.completions.periods.total() as f64), theme);
            for &time in &ticks {
                let label = readable(time);
                panel.tick(
                    surface,
                    across(libm::log10(time as f64)),
                    (index + 1 == shown.len()).then_some(&label),
                    theme,
                );
            }
            let bars = buckets(series).map(|(bucket, count)| {
                let [from, to] =
                    [bucket, bucket + 1].map(|edge| across(edge as f64 / BUCKETS_IN_A_DECADE as f64));
                let bar = panel.part((from, to), (0.0, f64::from(count) / tallest));
                let gap = if bar.width() > 5.0 { 1.0 } else { 0.0 };
                Rect { top: bar.top.min(bar.bottom - LOWEST_BAR), right: bar.right - gap, ..bar }
            });
            surface.fill(&bars.collect::<Vec<_>>(), Corners::Square, theme.tenant(series.tenant));
        }
    }
}
