//! Looks closely at one place in a run, by replaying it from the seed with details switched on.
//!
//! Both [`Inquiry`] and [`Stepper`] work in slices, as a [`crate::run::Run`] does.

mod attribution;
mod cause;
mod inquiry;
mod moment;
mod narration;
mod opening;
mod rounding;
mod scene;
mod stepper;

pub use cause::{Cause, CauseKind, Explanation, Place};
pub use inquiry::Inquiry;
pub use moment::{CodeLine, CoreMoment, GilMoment, Moment, StatementMoment, ThreadMoment, Waiter};
pub use opening::notable_wait;
pub use stepper::Stepper;

use crate::events::{Cast, Role, ThreadId};
use crate::scenario::{Action, Scenario, Step};
use scene::Progress;

/// What is needed to put a replay into words.
struct Script {
    scenario: Scenario,
    cast: Cast,
}

impl Script {
    fn name(&self, thread: ThreadId) -> &str {
        &self.cast.threads[thread as usize].name
    }

    fn step(&self, thread: ThreadId, progress: Progress) -> Option<&Step> {
        let Progress::Step(step) = progress else { return None };
        let Role::Group(group) = self.cast.threads[thread as usize].role else { return None };
        self.scenario.steps_of(&self.scenario.threads[group]).nth(step as usize)
    }

    /// The author's label for a step, or else its short form.
    fn step_text(&self, thread: ThreadId, progress: Progress) -> Option<String> {
        if progress == Progress::Replying {
            return Some("send".to_owned());
        }
        let Step { label, action, .. } = self.step(thread, progress)?;
        let short_form = || {
            if matches!(action, Action::Repeat { .. }) { action.key().to_owned() } else { action.to_string() }
        };
        Some(label.clone().unwrap_or_else(short_form))
    }
}
