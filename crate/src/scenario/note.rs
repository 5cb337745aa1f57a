//! An author's words about one place in a run.

use serde::Serialize;

use super::shape::record;
use super::{Duration, Named};

record! {
    #[derive(Clone, Debug, PartialEq, Serialize)]
    #[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
    pub struct Note from Note { thread: String::new(), at: Duration(0), text: String::new() } => {
        /// The lane that it is pinned to. A group's name stands for its first thread.
        pub thread: String => "Thread", Required(Name(Named::Group));
        /// The instant that it is pinned to.
        pub at: Duration => "At", Required(TimeFrom(0));
        /// What it says, in any language.
        pub text: String => "Text", Required(Label);
    }
}

impl Note {
    /// The name of the group, if it is pinned to a member such as `worker 3`.
    pub fn group(&self) -> Option<&str> {
        self.thread
            .rsplit_once(' ')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map(|(group, _)| group)
    }
}
