//! GIL designs, one to a file, each written as its protocol on the kernel's primitives.
//!
//! To add one, write its file and give it a line in `scenario::with_unshipped_gils`.

mod fifo;
mod free_threaded;
mod inherit;
mod keep_on_instant_io;
mod new;
mod old;
mod priority;

use super::kernel::Os;
use crate::events::{GilId, Pseudocode};
use crate::scenario::{GilKind, Scenario, UnshippedGil, with_unshipped_gils};
use crate::time::Nanos;

/// Why a thread lets go of the GIL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// For a blocking call, or C code that does not need it.
    Voluntary,
    /// Because `must_yield` said so. The thread takes it again straight afterwards.
    Forced,
    Exit,
}

/// What the interpreter asks of a GIL.
trait Design {
    /// Whether a system call that will not block is made without releasing it.
    const KEPT_FOR_INSTANT_CALLS: bool = false;

    const PSEUDOCODE: Pseudocode;

    fn new(id: GilId, scenario: &Scenario) -> Self;

    async fn take(&self, os: &Os);

    async fn release(&self, os: &Os, reason: Reason);

    /// Asked of the holder at each poll point.
    fn must_yield(&self, os: &Os) -> bool;

    /// Runs up to `work` of bytecode, stopping at any poll point that could matter. Returns the work left.
    #[inline(always)]
    fn run(&self, os: &Os, work: Nanos) -> impl Future<Output = Nanos> {
        os.work_until_interrupted(work)
    }

    /// A signal is now waiting for the main thread.
    fn signal_arrived(&self, _os: &Os) {}
}

/// Joins the designs in one enum, because a trait object would allocate a future for every call.
macro_rules! join_designs {
    ($($name:ident: $design:ty,)+) => {
        #[allow(clippy::large_enum_variant, reason = "there is one to a process, and a box would slow every use")]
        pub enum Gil {
            $($name($design),)+
        }

        impl Gil {
            pub fn take(&self, os: &Os) -> impl Future<Output = ()> {
                async move { match self { $(Self::$name(gil) => gil.take(os).await,)+ } }
            }

            pub fn release(&self, os: &Os, reason: Reason) -> impl Future<Output = ()> {
                async move { match self { $(Self::$name(gil) => gil.release(os, reason).await,)+ } }
            }

            #[inline]
            pub fn must_yield(&self, os: &Os) -> bool {
                match self { $(Self::$name(gil) => gil.must_yield(os),)+ }
            }

            pub fn run(&self, os: &Os, work: Nanos) -> impl Future<Output = Nanos> {
                #[inline(always)]
                async move { match self { $(Self::$name(gil) => gil.run(os, work).await,)+ } }
            }

            pub fn signal_arrived(&self, os: &Os) {
                match self { $(Self::$name(gil) => gil.signal_arrived(os),)+ }
            }

            pub fn pseudocode(&self) -> Pseudocode {
                match self { $(Self::$name(_) => <$design>::PSEUDOCODE,)+ }
            }

            pub fn is_kept_for_instant_calls(&self) -> bool {
                match self { $(Self::$name(_) => <$design>::KEPT_FOR_INSTANT_CALLS,)+ }
            }
        }
    };
}

macro_rules! shipped_and {
    ($($name:ident = $_word:literal => $design:ty,)+) => {
        join_designs! { Old: old::OldGil, New: new::NewGil, None: free_threaded::NoGil, $($name: $design,)+ }

        impl Gil {
            pub fn new(id: GilId, scenario: &Scenario) -> Self {
                match (scenario.interpreter.gil, scenario.interpreter.gil_kind()) {
                    $((Some(UnshippedGil::$name), _) => Self::$name(Design::new(id, scenario)),)+
                    (None, GilKind::Old) => Self::Old(Design::new(id, scenario)),
                    (None, GilKind::New) => Self::New(Design::new(id, scenario)),
                    (None, GilKind::None) => Self::None(Design::new(id, scenario)),
                }
            }
        }
    };
}

with_unshipped_gils!(shipped_and);
