//! Paints one lane. Spans wide enough to see are drawn as themselves; the rest as each class's share
//! of a thin column, so the work follows the lane's width and not how much happened in it.

use std::ops::Range;

use super::Chart;
use super::look::{Look, doing};
use super::surface::{Corners, Font, Rect, Surface};
use crate::events::ThreadState;
use crate::time::{Nanos, readable};
use crate::timeline::{CLASSES, LaneId, Piece, Span, Tenant, Totals};

pub(super) const COLUMN_WIDTH: f64 = 2.0;
/// No class that is present gets a thinner slice, so a short hold shows between long waits.
const THINNEST_SLICE: f64 = 2.0;
pub(super) const NARROWEST_LABELLED: f64 = 34.0;
pub(super) const LABEL_MARGIN: f64 = 6.0;

pub(super) type Looks = [Option<Look>; CLASSES];
pub(super) type Batches = [Vec<Rect>; CLASSES];

/// Neighbouring blends, with the classes of the whole spans on either side.
#[derive(Default)]
struct Crowd {
    blends: Vec<(Range<Nanos>, Totals)>,
    between: [Option<usize>; 2],
}

impl Chart<'_> {
    fn tenant_looks(&self, strength: f64) -> Looks {
        std::array::from_fn(|class| match Tenant::from_class(class) {
            Tenant::Nobody => None,
            Tenant::Stalled => {
                Look::of(ThreadState::HoldingNoCore, self.theme.tint(self.theme.alarm, 0.4), self.theme)
            }
            tenant => Some(Look::solid(self.theme.tint(self.theme.tenant(tenant), strength))),
        })
    }

    /// Holding the GIL without a core is alarming only if another thread can want that GIL.
    pub(super) fn shown_as(&self, thread: usize, state: ThreadState) -> ThreadState {
        let shared =
            self.timeline.cast().threads[thread].gil.is_some_and(|gil| self.layout.shared[usize::from(gil)]);
        if state == ThreadState::HoldingNoCore && !shared { ThreadState::WaitingCore } else { state }
    }

    /// Where no GIL is shared, a stall is only a wait for a core.
    pub(super) fn gil_looks(&self, strength: f64) -> Looks {
        let mut looks = self.tenant_looks(strength);
        if !self.layout.shared.contains(&true) {
            looks[Tenant::Stalled.class()] = Look::of(ThreadState::WaitingCore, self.theme.muted, self.theme);
        }
        looks
    }

    pub(super) fn looks(&self, id: LaneId) -> Looks {
        match id {
            LaneId::Thread(thread) => {
                let color = self.theme.tenant(self.timeline.tenant(thread));
                ThreadState::ALL.map(|state| Look::of(self.shown_as(thread, state), color, self.theme))
            }
            LaneId::Gil(_) => self.gil_looks(1.0),
            LaneId::Core(_) => self.tenant_looks(self.theme.core_strength),
        }
    }

    pub(super) fn draw_lane(&self, surface: &mut dyn Surface, id: LaneId, lane: Rect) {
        let looks = self.looks(id);
        let (mut wholes, mut slices) = (Batches::default(), Batches::default());
        let (mut labelled, mut crowd) = (Vec::new(), Crowd::default());
        for piece in self.timeline.lane(id).walk(self.view.range(), self.time_across(COLUMN_WIDTH)) {
            match piece {
                Piece::Blend { range, totals } => crowd.blends.push((range, totals)),
                Piece::Whole(span) => {
                    crowd.between[1] = Some(span.class);
                    self.slice_crowd(&crowd, id, lane, &looks, &mut slices);
                    crowd = Crowd { blends: Vec::new(), between: [Some(span.class), None] };
                    let mut rect = self.stretch(span.start..span.end, lane);
                    // A hairline of paper parts neighbours of like colour.
                    rect.right -= f64::from(rect.width() > 5.0);
                    wholes[span.class].push(rect);
                    labelled.extend((rect.width() >= NARROWEST_LABELLED).then_some((span, rect)));
                }
            }
        }
        self.slice_crowd(&crowd, id, lane, &looks, &mut slices);
        paint(surface, &looks, &wholes, Look::paint_spans);
        paint(surface, &looks, &slices, Look::paint_slices);
        for (span, rect) in labelled {
            let mut look = looks[span.class];
            if matches!(id, LaneId::Gil(_)) && span.class == Tenant::Stalled.class() {
                // Stalls are added up as one class, but a wide one can show whose it is.
                look = self.looks(LaneId::Thread(span.subject.into()))[ThreadState::HoldingNoCore as usize];
                look.inspect(|look| look.paint_spans(surface, &[rect]));
            }
            if let Some(look) = look
                && !self.label_steps(surface, id, span, lane, &look)
            {
                self.label(surface, &self.wordings(id, span), rect, &look);
            }
        }
    }

    /// A crowd no wider than a column, alone between long spans, becomes a tick of full height.
    fn slice_crowd(&self, crowd: &Crowd, id: LaneId, lane: Rect, looks: &Looks, slices: &mut Batches) {
        let (Some((first, _)), Some((last, _))) = (crowd.blends.first(), crowd.blends.last()) else { return };
        let rect = self.stretch(first.start..last.end, lane);
        if rect.width() > COLUMN_WIDTH * 1.5 {
            for (range, totals) in &crowd.blends {
                stack(self.stretch(range.clone(), lane), totals, looks, slices);
            }
            return;
        }
        let stands_out = |&class: &usize| {
            looks[class].is_some_and(|look| look.band.is_none())
                && !crowd.between.contains(&Some(class))
                && crowd.blends.iter().any(|(_, totals)| totals[class] > 0)
        };
        // States are listed with the holding ones first, and those are the ones not to miss.
        let most = if matches!(id, LaneId::Thread(_)) { 1 } else { CLASSES };
        let mut shares = Totals::default();
        (0..CLASSES).filter(stands_out).take(most).for_each(|class| shares[class] = 1);
        let width = rect.width().max(COLUMN_WIDTH);
        let left = (rect.left.midpoint(rect.right) - width / 2.0).min(lane.right - width).max(lane.left);
        stack(Rect { left, right: left + width, ..lane }, &shares, looks, slices);
    }

    fn wordings(&self, id: LaneId, span: Span) -> Vec<String> {
        let thread = &self.timeline.cast().threads[usize::from(span.subject)];
        let name = &thread.name;
        match id {
            LaneId::Thread(_) => {
                let wordings = doing(
                    self.shown_as(span.subject.into(), ThreadState::ALL[span.class]),
                    thread.gil.is_some(),
                );
                if !self.layout.exact_times {
                    return wordings.iter().map(|&words| words.into()).collect();
                }
                let length = readable(span.duration());
                let mut timed: Vec<_> = wordings.iter().map(|words| format!("{words}: {length}")).collect();
                timed.push(length);
                timed
            }
            _ if span.class == Tenant::Stalled.class() => {
                vec![format!("{name}, without a core"), name.clone()]
            }
            _ => vec![name.clone()],
        }
    }

    pub(super) fn label(&self, surface: &mut dyn Surface, wordings: &[String], span: Rect, look: &Look) {
        let font = label_font(span, look);
        for words in wordings {
            let width = surface.text_width(words, font);
            if width + LABEL_MARGIN + 3.0 > span.width() {
                continue;
            }
            let left = span.left + LABEL_MARGIN;
            if let Some(color) = look.plate(self.theme) {
                let plate =
                    Rect { left: left - 3.0, right: left + width + 3.0, ..span.band(font.size + 3.0) };
                surface.fill(&[plate], Corners::Round, color);
            }
            return surface.text(words, (left, span.middle() + 0.5), font);
        }
    }
}

pub(super) fn label_font(span: Rect, look: &Look) -> Font {
    Font::new(if span.height() < 24.0 { 11.0 } else { 12.0 }, look.ink)
}

/// Divides a column among the classes from the bottom up, joining each slice to a like one on its left.
pub(super) fn stack(column: Rect, totals: &Totals, looks: &Looks, slices: &mut Batches) {
    let whole = totals.iter().sum::<Nanos>() as f64;
    let present =
        || (0..CLASSES).filter(|&class| totals[class] > 0).filter_map(|class| Some((class, looks[class]?)));
    let height_of = |class: usize| (column.height() * totals[class] as f64 / whole).max(THINNEST_SLICE);
    let wanted: f64 =
        present().filter(|(_, look)| look.band.is_none()).map(|(class, _)| height_of(class)).sum();
    let squeeze = (column.height() / wanted).min(1.0);
    let mut floor = column.bottom;
    for (class, look) in present() {
        let slice = look.band.map(|height| column.band(height)).unwrap_or_else(|| {
            let bottom = floor;
            floor -= height_of(class) * squeeze;
            Rect { top: floor.round(), bottom: bottom.round(), ..column }
        });
        match slices[class].last_mut() {
            Some(last) if (last.right, last.top, last.bottom) == (slice.left, slice.top, slice.bottom) => {
                last.right = slice.right;
            }
            _ => slices[class].push(slice),
        }
    }
}

/// Paints the last class first, so that holding the GIL ends up on top.
pub(super) fn paint(
    surface: &mut dyn Surface,
    looks: &Looks,
    batches: &Batches,
    brush: fn(&Look, &mut dyn Surface, &[Rect]),
) {
    for (look, rects) in looks.iter().zip(batches).rev().filter(|(_, rects)| !rects.is_empty()) {
        if let Some(look) = look {
            brush(look, surface, rects);
        }
    }
}
