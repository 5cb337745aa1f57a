//! The chart as an SVG picture, drawn by the code that draws the page's canvas.

mod metrics;
mod prose;
mod surface;
mod words;

use std::ops::RangeInclusive;

use crate::chart::{Layout, Pages, Theme};
use crate::scenario::Scenario;
use crate::scenario::link::Settings;
use crate::story::{Camera, Study};
use surface::Svg;

/// In CSS pixels. Another width is taken as the nearest of these.
pub const WIDTHS: RangeInclusive<u32> = 120..=8_000;
/// With less, the names would leave the lanes no room.
const NARROWEST_WITH_WORDS: u32 = 280;
const MARGIN: f64 = 20.0;
const NARROW_MARGIN: f64 = 10.0;

#[derive(Clone, Debug)]
pub struct Picture {
    /// What is in view, as a link has it: `view`, `select` and so on. With none, it is how the page opens.
    pub settings: Settings,
    pub width: u32,
    pub theme: &'static Theme,
    pub transparent: bool,
    /// Only the first few lanes, with no words and no margin.
    pub thumbnail: bool,
}

impl Default for Picture {
    fn default() -> Self {
        Self {
            settings: Settings::new(),
            width: 1_000,
            theme: &Theme::LIGHT,
            transparent: false,
            thumbnail: false,
        }
    }
}

/// Runs a scenario, and returns its chart as the text of an SVG file.
pub fn chart(scenario: &Scenario, picture: &Picture) -> String {
    let mut study = Study::new(scenario.clone());
    while !study.advance(u64::MAX) {}
    chart_of(&study, picture)
}

/// The same, for a study that is already over.
pub fn chart_of(study: &Study, picture: &Picture) -> String {
    let narrowest = if picture.thumbnail { *WIDTHS.start() } else { NARROWEST_WITH_WORDS };
    let width = f64::from(picture.width.clamp(narrowest, *WIDTHS.end()));
    let (mut camera, mut pages) = (Camera::default(), Pages::new());
    camera.open(study, picture.settings.get(Camera::VIEW).map(String::as_str));
    camera.overlay.go_to_bookmark(&picture.settings, study.timeline(), &mut pages);
    let (cast, words) = (study.timeline().cast(), words::Words::of(study, picture.theme));
    if picture.thumbnail {
        let chart = camera.chart(study, Layout::new(cast, width, &pages).bare(), picture.theme);
        let mut svg = Svg::new(picture, 0.0);
        chart.draw_bare(&mut svg);
        return svg.finish((width, chart.layout.plot.bottom), &words.title, &chart.description());
    }
    let margin = if width < 600.0 { NARROW_MARGIN } else { MARGIN };
    let layout = Layout { still: true, ..Layout::new(cast, width - 2.0 * margin, &pages) };
    let (chart, mut svg) = (camera.chart(study, layout, picture.theme), Svg::new(picture, margin));
    words.above.iter().for_each(|paragraph| paragraph.write(&mut svg, chart.layout.width));
    svg.move_down(10.0);
    chart.draw(&mut svg);
    let height = chart.height(&mut svg);
    svg.move_down(height);
    words.below.iter().for_each(|paragraph| paragraph.write(&mut svg, chart.layout.width));
    let height = svg.top() + margin - 4.0;
    svg.finish((width, height), &words.title, &format!("{} {}", words.sentence, chart.description()))
}
