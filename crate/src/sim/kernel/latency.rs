//! How long a core takes to answer a timer or another core, by what it was doing.

use super::Core;
use super::jitter::Jitter;
use crate::scenario::Costs;
use crate::time::{MICROSECOND, MILLISECOND, Nanos};

/// The idle times at which a profile gives latencies.
const DEPTHS: [Nanos; 4] = [0, 50 * MICROSECOND, MILLISECOND, 5 * MILLISECOND];

impl Core {
    #[inline(always)]
    pub(super) fn timer_latency(&self, now: Nanos, costs: &Costs, jitter: &mut Jitter) -> Nanos {
        let Costs {
            timer_latency,
            timer_latency_after_50us,
            timer_latency_after_1ms,
            timer_latency_after_5ms,
            ..
        } = costs;
        let idle = if self.running.is_some() { 0 } else { now - self.idle_since };
        jitter.latency(by_depth(
            idle,
            [timer_latency, timer_latency_after_50us, timer_latency_after_1ms, timer_latency_after_5ms],
        ))
    }

    /// How long it takes to answer an interrupt from another core.
    #[inline(never)]
    pub(super) fn interrupt_latency(&self, now: Nanos, costs: &Costs, jitter: &mut Jitter) -> Nanos {
        let Costs {
            wake_latency,
            wake_latency_after_50us,
            wake_latency_after_1ms,
            wake_latency_after_5ms,
            ..
        } = costs;
        jitter.latency(match self.running {
            Some(_) => costs.preempt_latency,
            None => by_depth(
                now - self.idle_since,
                [wake_latency, wake_latency_after_50us, wake_latency_after_1ms, wake_latency_after_5ms],
            ),
        })
    }

    /// How long until its scheduler runs after a wake-up, and what asking for that costs the waker.
    #[inline(always)]
    pub(super) fn notice(
        &self,
        is_wakers_own: bool,
        now: Nanos,
        costs: &Costs,
        jitter: &mut Jitter,
    ) -> (Nanos, Nanos) {
        if is_wakers_own {
            let call = jitter.vary(costs.local_wake);
            return (call, call);
        }
        let dozing = costs.context_switch..costs.idle_entry;
        let (latency, call) = if self.running.is_none() && dozing.contains(&(now - self.idle_since)) {
            // On its way to sleep the core still looks for work, so it needs no interrupt, but it cannot turn back.
            (jitter.latency(costs.wake_latency_before_sleep), costs.local_wake)
        } else {
            (self.interrupt_latency(now, costs, jitter), costs.remote_wake)
        };
        (latency, jitter.vary(call))
    }
}

/// The longer a core has been idle, the deeper it sleeps. `latencies` has one for each of `DEPTHS`.
#[inline(always)]
fn by_depth(idle: Nanos, latencies: [&Nanos; 4]) -> Nanos {
    let (shallow, deep, from, to) = match idle {
        _ if idle >= DEPTHS[3] => return *latencies[3],
        _ if idle >= DEPTHS[2] => (latencies[2], latencies[3], DEPTHS[2], DEPTHS[3]),
        _ if idle >= DEPTHS[1] => (latencies[1], latencies[2], DEPTHS[1], DEPTHS[2]),
        _ => (latencies[0], latencies[1], DEPTHS[0], DEPTHS[1]),
    };
    (shallow * (to - idle) + deep * (idle - from)) / (to - from)
}
