//! A real run's threads, to go under a chart: the same stretch of time, the same width, the same threads.

use super::Chart;
use super::lanes::{Batches, COLUMN_WIDTH, Looks, NARROWEST_LABELLED, paint, stack};
use super::layout::Content;
use super::look::Look;
use super::surface::{Color, Font, Rect, Surface};
use crate::events::ThreadState;
use crate::formats::recording::Activity;
use crate::timeline::{Lane, LaneId, Piece};

const GAP: f64 = 6.0;
const AXIS: f64 = 24.0;
const LEGEND_LINE: f64 = 20.0;
const LEGEND: [(Activity, &str); 2] = [
    (Activity::Inferred, "a wait for the GIL or a core, inferred from a gap"),
    (Activity::Unrecorded, "not recorded, so as not to slow the run"),
];

/// Longest wording first.
fn wordings(activity: Activity) -> &'static [&'static str] {
    match activity {
        Activity::Python => &["running"],
        Activity::NativeHeld => &["in a C call", "in C"],
        Activity::IoHeld => &["asleep with the GIL", "asleep"],
        Activity::Inferred => &["waiting (inferred)", "inferred"],
        Activity::Native => &["running without the GIL", "no GIL"],
        Activity::Io => &["blocked on I/O"],
        Activity::Lock => &["blocked on a lock", "blocked"],
        Activity::Peer => &["waiting for another thread", "blocked"],
        Activity::Unrecorded => &["not recorded"],
        Activity::Absent => &[],
    }
}

pub struct RecordedChart<'a> {
    /// The simulation's chart, with its plot moved to where these lanes are.
    chart: Chart<'a>,
    rows: Vec<(usize, &'a Lane, Rect)>,
    has_gil: bool,
}

impl<'a> RecordedChart<'a> {
    pub fn under(mut chart: Chart<'a>, lanes: &'a [(String, Lane)], has_gil: bool) -> Self {
        let mut plot = Rect { top: AXIS, bottom: AXIS + 2.0, ..chart.layout.plot };
        let mut rows = Vec::new();
        let shown = chart.layout.rows.iter().flat_map(|row| {
            let (threads, height) = match &row.content {
                &Content::Lane(LaneId::Thread(thread)) => (thread..thread + 1, row.rect.height()),
                // A recording has no lane for a whole pool, so its first threads stand for a closed one.
                Content::Pool { pool, open: false } => (pool.threads.start..pool.threads.start + 8, 17.0),
                _ => (0..0, 0.0),
            };
            threads.map(move |thread| (thread, height))
        });
        for (thread, height) in shown {
            let wanted = &chart.timeline.cast().threads[thread].name;
            if let Some((_, lane)) = lanes.iter().find(|(name, _)| name == wanted) {
                let rect = Rect { top: plot.bottom, bottom: plot.bottom + height, ..plot };
                rows.push((thread, lane, rect));
                plot.bottom = rect.bottom + GAP;
            }
        }
        chart.layout.plot = plot;
        Self { chart, rows, has_gil }
    }

    pub fn width(&self) -> f64 {
        self.chart.layout.width
    }

    pub fn height(&self) -> f64 {
        self.chart.layout.plot.bottom + 4.0 + LEGEND_LINE * self.legend().count() as f64
    }

    fn legend(&self) -> impl Iterator<Item = (Activity, &'static str)> {
        let occurs =
            |activity: Activity| self.rows.iter().any(|(_, lane, _)| lane.totals()[activity as usize] > 0);
        LEGEND.into_iter().filter(move |&(activity, _)| occurs(activity))
    }

    fn looks(&self, color: Color) -> Looks {
        let theme = self.chart.theme;
        Activity::ALL.map(|activity| {
            let like = match activity {
                Activity::Python | Activity::NativeHeld if self.has_gil => ThreadState::Holding,
                Activity::Python | Activity::NativeHeld | Activity::Native => ThreadState::Running,
                Activity::IoHeld => ThreadState::HoldingBlocked,
                Activity::Inferred => ThreadState::WaitingGil,
                Activity::Io | Activity::Lock | Activity::Peer => ThreadState::BlockedIo,
                Activity::Unrecorded => return Some(Look::solid(theme.grid)),
                Activity::Absent => ThreadState::Absent,
            };
            Look::of(like, color, theme)
        })
    }

    pub fn draw(&self, surface: &mut dyn Surface) {
        let Chart { layout, theme, timeline, .. } = &self.chart;
        self.chart.draw_axis(surface);
        for &(thread, lane, rect) in &self.rows {
            let size = if layout.is_narrow() || rect.height() < 20.0 { 11.0 } else { 13.0 };
            let font = Font::new(size, theme.ink).bold();
            let name = surface.shortened(&timeline.cast().threads[thread].name, rect.left - 6.0, font);
            surface.text(&name, (0.0, rect.middle() + 0.5), font);
            self.draw_lane(surface, lane, rect, &self.looks(theme.tenant(timeline.tenant(thread))));
        }
        let looks = self.looks(theme.muted);
        for (line, (activity, words)) in self.legend().enumerate() {
            let swatch = Rect::new(0.0, layout.plot.bottom + 8.0 + LEGEND_LINE * line as f64, 18.0, 12.0);
            looks[activity as usize].inspect(|look| look.paint_spans(surface, &[swatch]));
            let font = Font::new(if layout.is_narrow() { 11.0 } else { 12.0 }, theme.muted);
            surface.text(words, (swatch.right + 6.0, swatch.middle() + 0.5), font);
        }
    }

    fn draw_lane(&self, surface: &mut dyn Surface, lane: &Lane, row: Rect, looks: &Looks) {
        let chart = &self.chart;
        let (mut wholes, mut slices) = (Batches::default(), Batches::default());
        for piece in lane.walk(chart.view.range(), chart.time_across(COLUMN_WIDTH)) {
            match piece {
                Piece::Whole(span) => wholes[span.class].push(chart.stretch(span.start..span.end, row)),
                Piece::Blend { range, totals } => {
                    // A short run between two long waits must not vanish.
                    let rect = chart.stretch(range, row);
                    let right = rect.right.max(rect.left + COLUMN_WIDTH).min(row.right);
                    stack(Rect { right, ..rect }, &totals, looks, &mut slices);
                }
            }
        }
        paint(surface, looks, &wholes, Look::paint_spans);
        paint(surface, looks, &slices, Look::paint_slices);
        for ((activity, look), rects) in Activity::ALL.into_iter().zip(looks).zip(&wholes) {
            let words: Vec<String> = wordings(activity).iter().map(|&words| words.into()).collect();
            for &rect in rects.iter().filter(|rect| rect.width() >= NARROWEST_LABELLED) {
                look.inspect(|look| chart.label(surface, &words, rect, look));
            }
        }
    }
}
