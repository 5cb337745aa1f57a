//! What the reader has done to a chart, apart from moving it, as settings for a link. Times are nanoseconds.

use super::{Chart, Overlay, Pages, Selection};
use crate::order::map_of;
use crate::scenario::link::Settings;
use crate::time::Nanos;
use crate::timeline::Timeline;

const SELECTION: &str = "select";
const MEASURED: &str = "measure";
const PLAYHEAD: &str = "playhead";
const LANES: &str = "lanes";

fn two_numbers(text: &str) -> Option<(u64, u64)> {
    let (first, second) = text.split_once('-')?;
    first.parse().ok().zip(second.parse().ok())
}

impl Chart<'_> {
    /// It has every key, and those with nothing to keep are empty.
    pub fn bookmark(&self, pages: &Pages) -> Settings {
        let Overlay { measured, playhead, .. } = self.overlay;
        // The middle of a span is the likeliest place to be in it still, should the model change.
        let selected =
            self.selected().map(|span| format!("{}-{}", span.thread, span.start.midpoint(span.end)));
        let settings = [
            (SELECTION, selected),
            (MEASURED, measured.as_ref().map(|range| format!("{}-{}", range.start, range.end))),
            (PLAYHEAD, playhead.map(|at| at.to_string())),
            (LANES, Some(pages.to_setting())),
        ];
        map_of(settings.into_iter().map(|(key, value)| (key.to_owned(), value.unwrap_or_default())))
    }
}

impl Overlay {
    /// A setting that is unreadable, or that names no place in this run, is ignored.
    pub fn go_to_bookmark(&mut self, settings: &Settings, timeline: &Timeline, pages: &mut Pages) {
        let pair = |key: &str| two_numbers(settings.get(key)?);
        self.selection =
            pair(SELECTION).and_then(|(thread, at)| Selection::of(timeline, thread.try_into().ok()?, at));
        self.measured =
            pair(MEASURED).map(|(from, to)| from..to.min(timeline.end())).filter(|range| !range.is_empty());
        let playhead = settings.get(PLAYHEAD).and_then(|at| at.parse::<Nanos>().ok());
        self.playhead = playhead.map(|at| at.min(timeline.elapsed()));
        *pages = Pages::from_setting(settings.get(LANES).map_or("", String::as_str));
    }
}
