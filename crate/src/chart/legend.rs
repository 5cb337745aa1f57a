//! The key to the textures and markers that occur in this run.

use super::Chart;
use super::glyphs;
use super::look::Look;
use super::surface::{Font, Rect, Surface};
use crate::events::ThreadState;
use crate::timeline::{LaneId, Mark};

const SWATCH: f64 = 18.0;
const LINE: f64 = 22.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Symbol {
    State(ThreadState),
    Mark(Mark),
    HandOff,
}

pub(super) struct Entry {
    symbol: Symbol,
    words: &'static str,
    swatch: Rect,
}

/// The states that look alike, and what each set is called.
pub(super) fn state_names(has_gil: bool) -> [(&'static [ThreadState], &'static str); 7] {
    use ThreadState::*;
    [
        (&[Holding], "holds the GIL"),
        (&[WaitingGil], "waits for it"),
        (&[Running], if has_gil { "runs without it" } else { "runs" }),
        (&[HoldingNoCore], "holds it with no core"),
        (&[HoldingBlocked], "holds it asleep"),
        (&[WaitingCore], "waits for a core"),
        (&[BlockedIo, BlockedLock, BlockedPeer], "blocked"),
    ]
}

impl Chart<'_> {
    pub(super) fn symbols(&self) -> Vec<(Symbol, &'static str)> {
        let threads = 0..self.timeline.cast().threads.len();
        let mut occurs = [false; ThreadState::ALL.len()];
        for thread in threads.clone() {
            for (state, time) in
                ThreadState::ALL.into_iter().zip(self.timeline.lane(LaneId::Thread(thread)).totals())
            {
                occurs[self.shown_as(thread, state) as usize] |= time > 0;
            }
        }
        let mut symbols = Vec::new();
        for (states, words) in state_names(!self.timeline.cast().gils.is_empty()) {
            if states.iter().any(|&state| occurs[state as usize]) {
                symbols.push((Symbol::State(states[0]), words));
            }
        }
        for mark in Mark::ALL {
            if threads.clone().any(|thread| self.timeline.marks(thread, mark).count() > 0) {
                symbols.push((Symbol::Mark(mark), glyphs::name(mark)));
            }
        }
        if occurs[ThreadState::WaitingGil as usize] {
            symbols.push((Symbol::HandOff, "hand-off"));
        }
        symbols
    }

    fn legend_font(&self) -> Font {
        Font::new(if self.layout.is_narrow() { 11.0 } else { 12.0 }, self.theme.muted)
    }

    /// The entries flowed into lines, and where the last line ends.
    pub(super) fn legend(
        &self,
        surface: &mut dyn Surface,
        symbols: &[(Symbol, &'static str)],
    ) -> (Vec<Entry>, f64) {
        let (mut x, mut y) = (0.0, self.layout.plot.bottom + 12.0);
        let mut entries = Vec::new();
        for &(symbol, words) in symbols {
            // A glyph is narrower than a swatch, and sits at its right.
            let spare = if matches!(symbol, Symbol::State(_)) { 0.0 } else { 7.0 };
            let width = SWATCH - spare + 6.0 + surface.text_width(words, self.legend_font());
            if x > 0.0 && x + width > self.layout.width {
                (x, y) = (0.0, y + LINE);
            }
            entries.push(Entry { symbol, words, swatch: Rect::new(x - spare, y, SWATCH, 12.0) });
            x = (x + width + 11.0).round();
        }
        (entries, y + 16.0)
    }

    /// The protocol's fine detail keeps its room, but is listed only while some of it is `drawn`.
    pub(super) fn draw_legend(
        &self,
        surface: &mut dyn Surface,
        symbols: &[(Symbol, &'static str)],
        drawn: &[Symbol],
    ) {
        let is_fine =
            |symbol| matches!(symbol, Symbol::HandOff | Symbol::Mark(Mark::Timeout | Mark::Acknowledged));
        let listed =
            symbols.iter().copied().filter(|&(symbol, _)| !is_fine(symbol) || drawn.contains(&symbol));
        for Entry { symbol, words, swatch } in self.legend(surface, &listed.collect::<Vec<_>>()).0 {
            let centre = swatch.right - 5.0;
            match symbol {
                Symbol::State(state) => {
                    if let Some(look) = Look::of(state, self.theme.muted, self.theme) {
                        look.paint_spans(surface, &[swatch]);
                    }
                }
                Symbol::HandOff => {
                    let (tail, tip) = ((centre - 5.0, swatch.top), (swatch.right, swatch.bottom));
                    glyphs::slanted_arrow(surface, tail, tip, self.theme);
                }
                Symbol::Mark(mark) => glyphs::draw(surface, mark, (centre, swatch.middle()), self.theme),
            }
            surface.text(words, (swatch.right + 6.0, swatch.middle() + 0.5), self.legend_font());
        }
    }
}
