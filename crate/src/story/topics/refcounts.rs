//! What becomes of objects when nothing protects their reference counts.

use super::Topic;
use crate::analysis::{Fate, ObjectReport};
use crate::chart::{Annotation, View};
use crate::story::Facts;
use crate::story::figures::{Figure, figure, time};
use crate::story::focus::Search;
use crate::timeline::Mark;

/// The object that came off worst.
pub struct Unprotected(pub ObjectReport);

impl Topic for Unprotected {
    fn figures(&self, _: Facts) -> Vec<Figure> {
        let fate = match self.0.fate {
            Fate::Intact => "Intact",
            Fate::Leaked => "Leaked",
            Fate::Undercounted => "Undercounted",
            Fate::Freed => "Freed in use",
        };
        let mut figures = vec![
            figure(fate, format!("the fate of {}", self.0.name)),
            figure(self.0.refcount.to_string(), "its reference count"),
            figure(self.0.references.to_string(), "what the count should be"),
        ];
        figures.extend(self.0.freed_at_ms.map(|at| time(at, "until it is freed")));
        figures
    }

    fn annotate(&self, facts: Facts, search: &Search) -> Option<Annotation> {
        let point = |mark, within, text: String| {
            let (thread, at) = facts.first_mark(mark, within)?;
            Some(Annotation { thread: Some(thread), range: at..at, text })
        };
        let whole = facts.everywhere().within;
        point(Mark::FreedInUse, &whole, format!("{} is freed while in use", self.0.name))
            .or_else(|| point(Mark::UpdateLost, &search.within, "a change to a count is lost".into()))
    }

    fn view(&self, _: Facts, place: Option<&Annotation>) -> Option<View> {
        // What leads up to the freeing matters, and what follows it does not.
        place.filter(|_| self.0.fate == Fate::Freed).map(|freed| View::of(0..freed.range.end * 3 / 2))
    }
}
