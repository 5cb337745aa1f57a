//! Which stretch of a study is on screen, as the reader moves about and one run follows another.

use std::ops::Range;

use super::Study;
use crate::chart::{Annotation, Chart, Layout, Overlay, Theme, View};
use crate::time::Nanos;

const WHOLE_SETTING: &str = "all";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Framing {
    /// Wherever the run's effect is plainest.
    #[default]
    Opening,
    Whole,
    Fixed(View),
}

#[derive(Clone, Debug, Default)]
pub struct Camera {
    framing: Framing,
    /// The reader chose this view, so only the reader changes it.
    chosen: bool,
    opening: Option<View>,
    annotation: Option<Annotation>,
    pub overlay: Overlay,
}

impl Camera {
    /// The key of [`Self::setting`] in a link.
    pub const VIEW: &str = "view";

    /// `None` stands for the whole run.
    fn wanted(&self) -> Option<View> {
        match self.framing {
            Framing::Opening => self.opening,
            Framing::Whole => None,
            Framing::Fixed(view) => Some(view),
        }
    }

    fn view(&self, study: &Study) -> View {
        match self.wanted() {
            // A run that is still going may yet reach the view.
            Some(view) if !study.is_over() => view,
            Some(view) => view.within(study.extent()),
            None => View::of(0..study.extent()),
        }
    }

    pub fn chart<'a>(&'a self, study: &'a Study, layout: Layout, theme: &'a Theme) -> Chart<'a> {
        let (view, layout) = (self.view(study), layout.with_exact_times(study.is_idealised()));
        let view = if matches!(self.framing, Framing::Fixed(_)) { view.as_linked() } else { view };
        let annotation = self.annotation.as_ref().filter(|_| study.is_over());
        let extent = study.extent().max(view.range().end);
        Chart { timeline: study.timeline(), layout, view, extent, annotation, overlay: &self.overlay, theme }
    }

    /// Takes up a finished study's opening view, and finds something to point out on screen.
    pub fn settle(&mut self, study: &Study) {
        self.opening = study.opening_view();
        self.annotation = study.annotation(self.wanted().map(|view| view.within(study.extent())));
    }

    pub fn steer(&mut self, study: &Study, change: impl FnOnce(View) -> View) {
        let view = change(self.view(study)).within(study.extent());
        if view.length() >= study.extent() as f64 {
            return self.show_all(study);
        }
        (self.framing, self.chosen) = (Framing::Fixed(view), true);
    }

    /// Steers only if that changes the view, which otherwise stays free to follow the next run.
    pub fn follow(&mut self, study: &Study, change: impl FnOnce(View) -> View) {
        let (view, before) = (change(self.view(study)), self.view(study));
        if view != before {
            self.steer(study, |_| view);
        }
    }

    pub fn fit(&mut self, study: &Study, range: Range<Nanos>) {
        self.steer(study, |_| View::around(range));
    }

    pub fn show_all(&mut self, study: &Study) {
        (self.framing, self.chosen) = (Framing::Whole, true);
        self.settle(study);
    }

    /// Goes to the view in a link's setting. Without a readable one, that is the opening view.
    pub fn open(&mut self, study: &Study, setting: Option<&str>) {
        self.framing = match setting {
            Some(WHOLE_SETTING) => Framing::Whole,
            _ => setting.and_then(View::from_setting).map_or(Framing::Opening, Framing::Fixed),
        };
        self.chosen = false;
        self.settle(study);
    }

    /// Keeps what is on screen for the runs to come, so that nothing jumps under a slider.
    pub fn hold(&mut self, study: &Study) {
        if study.is_over() && self.framing == Framing::Opening {
            // Whole nanoseconds, so that a link gives the very same picture.
            let rounded = |view: View| Framing::Fixed(View::of(view.within(study.extent()).range()));
            self.framing = self.opening.map_or(Framing::Whole, rounded);
        }
    }

    pub fn release(&mut self) {
        if !self.chosen {
            (self.framing, self.opening) = (Framing::Opening, None);
        }
    }

    pub fn setting(&self) -> Option<String> {
        match self.framing {
            Framing::Opening => None,
            Framing::Whole => Some(WHOLE_SETTING.into()),
            Framing::Fixed(view) => Some(view.to_setting()),
        }
    }
}
