//! What a machine's operations cost. Each is one physical quantity.

use serde::Serialize;

use super::Field;
use super::duration::Duration;
use super::read::kinds::{Kind, Number, Optional, TimeFrom};
use super::read::{Fields, Record};
use crate::time::Nanos;

const SHARE: Number = Number(0.0..=1.0);

fn field(key: &'static str, help: &str, kind: impl Kind) -> Field {
    let label = key[..1].to_uppercase() + &key[1..].replace('_', " ");
    Optional(kind).field(key, &label, help, &None)
}

/// Declares each cost once: as a profile's value, as a scenario's override, and as a field to read.
macro_rules! costs {
    (
        times { $($(#[doc = $time_doc:literal])+ $time:ident from $least:literal,)+ }
        shares { $($(#[doc = $share_doc:literal])+ $share:ident,)+ }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct Costs {
            $($(#[doc = $time_doc])+ pub $time: Nanos,)+
            $($(#[doc = $share_doc])+ pub $share: f64,)+
        }

        impl Costs {
            pub(super) const FREE: Self = Self { $($time: 0,)+ $($share: 0.0,)+ };
        }

        /// Costs that replace the profile's own.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
        #[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
        pub struct CostOverrides {
            $($(#[doc = $time_doc])+ #[serde(skip_serializing_if = "Option::is_none")] pub $time: Option<Duration>,)+
            $($(#[doc = $share_doc])+ #[serde(skip_serializing_if = "Option::is_none")] pub $share: Option<f64>,)+
        }

        impl CostOverrides {
            pub(super) fn over(&self, profile: Costs) -> Costs {
                Costs {
                    $($time: self.$time.map_or(profile.$time, |time| time.0),)+
                    $($share: self.$share.unwrap_or(profile.$share),)+
                }
            }
        }

        impl From<Costs> for CostOverrides {
            fn from(costs: Costs) -> Self {
                Self { $($time: Some(Duration(costs.$time)),)+ $($share: Some(costs.$share),)+ }
            }
        }

        impl Record for CostOverrides {
            fn read(fields: &mut Fields) -> Option<Self> {
                let mut costs = Self::default();
                $(Optional(TimeFrom($least)).fill(fields, stringify!($time), &mut costs.$time);)+
                $(Optional(SHARE).fill(fields, stringify!($share), &mut costs.$share);)+
                Some(costs)
            }

            fn fields() -> Vec<Field> {
                vec![
                    $(field(stringify!($time), concat!($($time_doc),+), TimeFrom($least)),)+
                    $(field(stringify!($share), concat!($($share_doc),+), SHARE),)+
                ]
            }
        }
    };
}

costs! {
    times {
        /// From a wake call to the thread running on a core that has only just gone idle.
        wake_latency from 0,
        /// The same, on a core idle for 50 µs.
        wake_latency_after_50us from 0,
        /// The same, on a core idle for 1 ms.
        wake_latency_after_1ms from 0,
        /// The same, on a core idle for 5 ms or more.
        wake_latency_after_5ms from 0,
        /// From a wake call to the thread preempting another on a busy core.
        preempt_latency from 0,
        /// How long a core takes to go to sleep. Until then, waking a thread on it needs no interrupt.
        idle_entry from 0,
        /// From a wake call to the thread running on a core that was still going to sleep.
        wake_latency_before_sleep from 0,
        /// What the waker pays when another core has to be interrupted.
        remote_wake from 0,
        /// What the waker pays when no other core has to be interrupted.
        local_wake from 0,
        /// Putting one thread aside and resuming another on the same core.
        context_switch from 0,
        /// A system call that does nothing, such as a wake call that finds nobody asleep.
        syscall from 0,
        /// From a futex wait call to the kernel's last look at whether to sleep.
        futex_wait from 0,
        /// From a drop request or a signal to the running thread acting on it.
        poll_latency from 0,
        /// Taking or releasing a mutex that nobody else wants.
        atomic from 0,
        /// A socket send or receive that wakes nobody.
        socket_call from 0,
        /// How late a timer may fire, so that nearby timers fire together.
        timer_slack from 0,
        /// From a timer's expiry to its interrupt being handled on a busy core.
        timer_latency from 0,
        /// The same, on a core idle for 50 µs.
        timer_latency_after_50us from 0,
        /// The same, on a core idle for 1 ms.
        timer_latency_after_1ms from 0,
        /// The same, on a core idle for 5 ms or more.
        timer_latency_after_5ms from 0,
        /// Programming a core's timer chip, for a timer that is to fire before any other.
        timer_arm from 0,
        /// How often the scheduler checks on a running thread.
        scheduler_tick from 1_000,
        /// How long a thread may run before another gets a turn.
        time_slice from 1_000,
        /// For how long after running a thread counts as tied to its core's cache.
        cache_hot from 0,
        /// Extra time to resume a thread once others have had its core for `cache_hot`.
        cache_refill from 0,
        /// Python time for a hundred ticks of the old GIL.
        hundred_ticks from 100,
        /// Python time around each step: the loop, the call and its arguments.
        step from 0,
        /// A hundred instructions that only move values or jump.
        hundred_light_instructions from 1,
        /// A hundred instructions that push or pop a frame.
        hundred_frame_instructions from 1,
        /// A hundred instructions that allocate an object or write to a dict.
        hundred_heavy_instructions from 1,
        /// One check of the old GIL that nobody else wants, with a signal pending.
        idle_check from 0,
        /// Fetching memory that another core has just written.
        cache_transfer from 0,
        /// Fetching the interpreter's state when the old GIL moves to another core.
        interpreter_transfer from 0,
        /// Pickling a small item, and again unpickling it.
        pickle from 0,
        /// Python time inside one `put` or `get` of a `queue.Queue`.
        queue_call from 0,
        /// A client's own CPU time for one request.
        client_request from 0,
    }
    shares {
        /// How much longer work takes while another core is busy too.
        busy_neighbour_slowdown,
        /// How far the 10th and 90th percentiles of a latency lie from its median.
        jitter,
        /// The same, for calls that take less than a microsecond.
        call_jitter,
        /// The share of latencies that take two to ten times as long, because the host was busy.
        stall_share,
    }
}
