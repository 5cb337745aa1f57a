//! Where each thread's time went, as one bar across the length of the run.

use super::panel::{AXIS, Panel, draw_key, key_height};
use super::{Caption, Plot, Results, left_out, percent};
use crate::analysis::ThreadReport;
use crate::chart::Theme;
use crate::chart::look::Look;
use crate::chart::surface::{Align, Corners, Font, Rect, Surface};
use crate::events::ThreadState;
use crate::time::grouped;
use crate::timeline::Tenant;

/// With more threads than this, each group gets one bar, its mean.
const MOST_BARS: usize = 16;
const PITCH: f64 = 28.0;

const STATES: [(ThreadState, &str); 7] = [
    (ThreadState::Holding, "holds the GIL"),
    (ThreadState::HoldingNoCore, "holds it with no core"),
    (ThreadState::HoldingBlocked, "holds it asleep"),
    (ThreadState::WaitingGil, "waits for the GIL"),
    (ThreadState::Running, "runs without a GIL"),
    (ThreadState::WaitingCore, "waits for a core"),
    (ThreadState::BlockedIo, "is blocked"),
];
const WAITING_GIL: usize = 3;

pub struct States;

struct Bar {
    name: String,
    tenant: Tenant,
    /// Of the whole run, in the order of `STATES`.
    shares: [f64; STATES.len()],
}

fn times(ThreadReport { state_ms: ms, .. }: &ThreadReport) -> [f64; STATES.len()] {
    let blocked = ms.blocked_io + ms.blocked_lock + ms.blocked_peer;
    [ms.holding, ms.holding_no_core, ms.holding_blocked, ms.waiting_gil, ms.running, ms.waiting_core, blocked]
}

fn bars(Results { report, tenants, .. }: &Results) -> Vec<Bar> {
    let is_crowd = report.threads.len() > MOST_BARS;
    let mut first = 0;
    let bar = |threads: &[ThreadReport]| {
        let name = match threads {
            [only] => only.name.clone(),
            _ => format!("{} × {}", threads[0].group, grouped(threads.len())),
        };
        let whole = (report.elapsed_ms * threads.len() as f64).max(f64::MIN_POSITIVE);
        let share = |state: usize| threads.iter().map(|thread| times(thread)[state]).sum::<f64>() / whole;
        let tenant = tenants[first];
        first += threads.len();
        Bar { name, tenant, shares: std::array::from_fn(share) }
    };
    report.threads.chunk_by(|one, next| is_crowd && one.shares_group_with(next)).map(bar).collect()
}

/// The indices of the states that occur.
fn occurring(bars: &[Bar]) -> Vec<usize> {
    (0..STATES.len()).filter(|&state| bars.iter().any(|bar| bar.shares[state] > 0.0)).collect()
}

fn bars_height(bars: &[Bar]) -> f64 {
    bars.len().min(MOST_BARS) as f64 * PITCH + 4.0
}

impl Plot for States {
    fn caption(&self, results: &Results) -> Caption {
        let bars = bars(results);
        let states = occurring(&bars);
        let row = |name: &str, cell: &dyn Fn(usize) -> String| {
            std::iter::once(name.to_owned()).chain(states.iter().map(|&state| cell(state))).collect()
        };
        let mut table = vec![row("Thread", &|state| STATES[state].1.to_owned())];
        table.extend(bars.iter().map(|bar| row(&bar.name, &|state| percent(bar.shares[state]))));
        let waiting = |bar: &Bar| bar.shares[WAITING_GIL];
        let worst =
            bars.iter().max_by(|a, b| waiting(a).total_cmp(&waiting(b))).filter(|bar| waiting(bar) > 0.0);
        let mut summary = worst.map_or("No thread waits for a GIL.".to_owned(), |bar| {
            format!("{} waits most for the GIL: {} of the run.", bar.name, percent(waiting(bar)))
        });
        if bars.len() < results.report.threads.len() {
            summary += " A group's bar is the mean of its threads.";
        }
        Caption { title: "Time in each state", summary: summary + &left_out(MOST_BARS, bars.len()), table }
    }

    fn height(&self, results: &Results, width: f64) -> f64 {
        let bars = bars(results);
        bars_height(&bars) + AXIS + 4.0 + key_height(occurring(&bars).len(), width)
    }

    fn draw(&self, results: &Results, surface: &mut dyn Surface, width: f64, theme: &Theme) {
        let (bars, font) = (bars(results), Font::new(12.0, theme.ink).bold());
        let widest =
            bars.iter().take(MOST_BARS).map(|bar| surface.text_width(&bar.name, font)).fold(0.0, f64::max);
        let left = widest.min(width * 0.3).ceil() + 10.0;
        let panel = Panel { area: Rect::new(left, 0.0, width - left, bars_height(&bars)) };
        for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
            panel.tick(surface, share, Some(&percent(share)), theme);
        }
        for (index, bar) in bars.iter().take(MOST_BARS).enumerate() {
            let row = Rect::new(left, 5.0 + index as f64 * PITCH, panel.area.width(), PITCH - 6.0);
            let name = surface.shortened(&bar.name, left - 8.0, font);
            surface.text(&name, (0.0, row.middle()), font);
            bar.draw(surface, row, theme);
        }
        let entry =
            |state: usize| Some((Look::of(STATES[state].0, theme.muted, theme)?, STATES[state].1.to_owned()));
        let entries: Vec<_> = occurring(&bars).into_iter().filter_map(entry).collect();
        draw_key(surface, &entries, panel.area.bottom + AXIS + 4.0, width, theme);
    }
}

impl Bar {
    fn draw(&self, surface: &mut dyn Surface, row: Rect, theme: &Theme) {
        let mut left = row.left;
        for (&(state, _), &share) in STATES.iter().zip(&self.shares).filter(|(_, share)| **share > 0.0) {
            let Some(look) = Look::of(state, theme.tenant(self.tenant), theme) else { continue };
            let part = Rect { left, right: left + share * row.width(), ..row };
            left = part.right;
            if part.width() < 3.0 {
                look.paint_slices(surface, &[part]);
                continue;
            }
            look.paint_spans(surface, &[part]);
            let (label, font) = (percent(share), Font::new(11.0, look.ink).aligned(Align::Center));
            let (centre, room) = (part.left.midpoint(part.right), surface.text_width(&label, font) + 8.0);
            if room + 4.0 < part.width() {
                if let Some(plate) = look.plate(theme) {
                    let behind =
                        Rect { left: centre - room / 2.0, right: centre + room / 2.0, ..part.band(14.0) };
                    surface.fill(&[behind], Corners::Round, plate);
                }
                surface.text(&label, (centre, part.middle() + 0.5), font);
            }
        }
    }
}
