//! What becomes of objects when nothing protects their reference counts.

use super::Topic;
use crate::analysis::{Fate, ObjectReport};
use crate::chart::{Annotation, View};
use crate::scenario::Refcounts;
use crate::story::figures::{Figure, figure, time};
use crate::story::focus::Search;
use crate::story::sentence::{Sentence, say};
use crate::story::{Facts, millis};
use crate::timeline::Mark;

/// The object that came off worst.
pub struct Unprotected(ObjectReport);

pub fn find(facts: Facts) -> Option<Unprotected> {
    facts.scenario.interpreter.refcounts.filter(|&how| how == Refcounts::Unprotected)?;
    let harm = |object: &&ObjectReport| {
        (object.freed_at_ms.map(|at| std::cmp::Reverse(at.to_bits())), object.fate != Fate::Intact)
    };
    facts.report.objects.iter().max_by_key(harm).cloned().map(Unprotected)
}

impl Topic for Unprotected {
    fn sentence(&self, _: Facts) -> Sentence {
        let told =
            say("With no GIL, two threads can change a reference count at once, and lose one change. ");
        let count = |told: Sentence| told.say("The count of ").code(&self.0.name);
        match self.0.fate {
            Fate::Intact => count(told).say(" came out right in this run, but nothing makes sure of it."),
            Fate::Leaked => count(told).say(" ends too high, so it will never be freed."),
            Fate::Undercounted => count(told).say(" ends too low, so it will be freed too soon."),
            Fate::Freed => count(told).say(format!(
                " hits zero after {}, and it is freed while in use. A real program would crash.",
                millis(self.0.freed_at_ms.unwrap_or_default())
            )),
        }
    }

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
