//! GIL designs, one to a file, each written as its protocol on the kernel's primitives.

mod free_threaded;
mod new;
mod old;

use super::kernel::Os;
use crate::events::GilId;
use crate::scenario::{GilKind, Scenario};
use crate::time::Nanos;

/// What the interpreter asks of a GIL.
trait Design {
    fn new(id: GilId, scenario: &Scenario) -> Self;

    async fn take(&self, os: &Os);

    /// Lets go before a blocking call or C code that does not need it.
    async fn release(&self, os: &Os);

    /// Lets go for the last time.
    async fn leave(&self, os: &Os) {
        self.release(os).await;
    }

    /// Runs `work` of bytecode, letting others in wherever this design does, and ends at a poll point.
    async fn run_python(&self, os: &Os, work: Nanos);
}

/// Joins the designs in one enum, because a trait object would allocate a future for every call.
macro_rules! designs {
    ($($kind:ident => $design:ty,)+) => {
        pub enum Gil {
            $($kind($design),)+
        }

        impl Gil {
            pub fn new(id: GilId, scenario: &Scenario) -> Self {
                match scenario.interpreter.python.gil() {
                    $(GilKind::$kind => Self::$kind(Design::new(id, scenario)),)+
                }
            }

            pub async fn take(&self, os: &Os) {
                match self { $(Self::$kind(gil) => gil.take(os).await,)+ }
            }

            pub async fn release(&self, os: &Os) {
                match self { $(Self::$kind(gil) => gil.release(os).await,)+ }
            }

            pub async fn leave(&self, os: &Os) {
                match self { $(Self::$kind(gil) => gil.leave(os).await,)+ }
            }

            pub async fn run_python(&self, os: &Os, work: Nanos) {
                match self { $(Self::$kind(gil) => gil.run_python(os, work).await,)+ }
            }
        }
    };
}

designs! {
    Old => old::OldGil,
    New => new::NewGil,
    None => free_threaded::NoGil,
}
