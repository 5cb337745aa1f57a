//! Machine profiles: an OS's rules and what its operations cost.

use super::Costs;
use super::keyword::keywords;
use crate::time::Nanos;

keywords! {
    /// A named set of OS rules and costs.
    #[derive(Default)]
    Profile {
        #[default]
        LinuxVm = "linux-vm",
        MacPro = "mac-pro-2010",
        MacBookPro = "macbook-pro-2021",
        Textbook = "textbook",
    }
}

keywords! {
    /// Where a profile's costs come from.
    Provenance {
        /// Timed on a real machine.
        Measured = "measured",
        /// Chosen so that the model reproduces somebody's published results.
        Fitted = "fitted",
        /// Made up, to be simple.
        Idealised = "idealised",
    }
}

keywords! {
    /// What the old GIL is made of.
    OldLock {
        /// A POSIX semaphore, as on Linux.
        Semaphore = "semaphore",
        /// A flag, a mutex and a condition variable, as on macOS.
        Condvar = "condvar",
    }
}

keywords! {
    /// How the OS chooses among the threads that want a core.
    Scheduler {
        /// Linux's: shares by nice weight, and favours threads that have been asleep.
        Fair = "fair",
        /// First come, first served: a thread keeps its core until it blocks.
        Fcfs = "fcfs",
        /// In order of arrival, for one time slice each.
        RoundRobin = "round-robin",
        /// The lowest nice value always runs. Equals are first come, first served.
        Priority = "priority",
    }
}

/// Which waiter a condition variable's signal goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WakeOrder {
    /// The one that has waited longest.
    Arrival,
    /// Any of glibc's older group of waiters, whichever gets to it first.
    Glibc,
}

struct Facts {
    provenance: Provenance,
    description: &'static str,
    scheduler: Scheduler,
    old_lock: OldLock,
    wake_order: WakeOrder,
    costs: Costs,
}

impl Profile {
    fn facts(self) -> Facts {
        let mac = |description, costs| Facts {
            provenance: Provenance::Fitted,
            description,
            scheduler: Scheduler::RoundRobin,
            old_lock: OldLock::Condvar,
            wake_order: WakeOrder::Arrival,
            costs,
        };
        match self {
            Self::LinuxVm => Facts {
                provenance: Provenance::Measured,
                description: "A two-core AMD EPYC virtual machine running Linux. A few costs too short to time are fitted.",
                scheduler: Scheduler::Fair,
                old_lock: OldLock::Semaphore,
                wake_order: WakeOrder::Glibc,
                costs: LINUX_VM,
            },
            Self::MacPro => mac("A four-core Mac Pro, fitted to David Beazley's countdown of 2010.", MAC_PRO),
            Self::MacBookPro => mac(
                "A MacBook Pro with four logical cores, fitted to Victor Skvortsov's echo server of 2021.",
                MACBOOK_PRO,
            ),
            Self::Textbook => Facts {
                provenance: Provenance::Idealised,
                description: "No costs and no jitter, so that a chart can be worked out on paper.",
                scheduler: Scheduler::RoundRobin,
                old_lock: OldLock::Semaphore,
                wake_order: WakeOrder::Arrival,
                costs: TEXTBOOK,
            },
        }
    }

    pub fn provenance(self) -> Provenance {
        self.facts().provenance
    }

    pub fn description(self) -> &'static str {
        self.facts().description
    }

    pub fn scheduler(self) -> Scheduler {
        self.facts().scheduler
    }

    pub fn old_lock(self) -> OldLock {
        self.facts().old_lock
    }

    pub fn wake_order(self) -> WakeOrder {
        self.facts().wake_order
    }

    pub fn costs(self) -> Costs {
        self.facts().costs
    }
}

const LINUX_VM: Costs = Costs {
    wake_latency: 18_000,
    wake_latency_after_50us: 27_000,
    wake_latency_after_1ms: 43_000,
    wake_latency_after_5ms: 93_000,
    preempt_latency: 9_000,
    idle_entry: 8_000,
    wake_latency_before_sleep: 16_000,
    remote_wake: 8_500,
    local_wake: 900,
    context_switch: 1_000,
    syscall: 230,
    futex_wait: 250,
    poll_latency: 170,
    atomic: 10,
    socket_call: 850,
    timer_slack: 50_000,
    timer_latency: 7_000,
    timer_latency_after_50us: 20_000,
    timer_latency_after_1ms: 28_000,
    timer_latency_after_5ms: 45_000,
    timer_arm: 5_000,
    scheduler_tick: 4_000_000,
    time_slice: 1_400_000,
    cache_hot: 500_000,
    cache_refill: 5_000,
    hundred_ticks: 680,
    step: 80,
    hundred_light_instructions: 60,
    hundred_frame_instructions: 240,
    hundred_heavy_instructions: 600,
    idle_check: 26,
    cache_transfer: 25,
    interpreter_transfer: 550,
    pickle: 2_000,
    queue_call: 700,
    client_request: 4_700,
    busy_neighbour_slowdown: 0.05,
    jitter: 0.2,
    call_jitter: 1.0,
    stall_share: 0.024,
};

/// What the two Macs share: real hardware wakes from idle quickly, however long it slept.
const fn mac(wake_latency: Nanos, timer_latency: Nanos) -> Costs {
    Costs {
        wake_latency,
        wake_latency_after_50us: wake_latency,
        wake_latency_after_1ms: wake_latency,
        wake_latency_after_5ms: wake_latency,
        preempt_latency: wake_latency,
        timer_latency,
        timer_latency_after_50us: timer_latency,
        timer_latency_after_1ms: timer_latency,
        timer_latency_after_5ms: timer_latency,
        idle_entry: 0,
        timer_arm: 0,
        cache_refill: 3_000,
        time_slice: 10_000_000,
        busy_neighbour_slowdown: 0.0,
        ..LINUX_VM
    }
}

/// One pass of the countdown, two ticks, took 78 ns.
const MAC_PRO: Costs = Costs {
    hundred_ticks: 3_900,
    hundred_light_instructions: 400,
    hundred_frame_instructions: 1_600,
    hundred_heavy_instructions: 4_000,
    idle_check: 150,
    syscall: 2_000,
    futex_wait: 1_700,
    local_wake: 3_000,
    remote_wake: 4_500,
    context_switch: 3_000,
    socket_call: 8_000,
    step: 600,
    call_jitter: 0.2,
    ..mac(9_000, 15_000)
};

/// One pass of the countdown took 65 ns, and an echo with nothing else running 33 µs.
const MACBOOK_PRO: Costs = Costs {
    hundred_ticks: 3_250,
    hundred_light_instructions: 340,
    hundred_frame_instructions: 1_400,
    hundred_heavy_instructions: 3_400,
    syscall: 600,
    futex_wait: 600,
    remote_wake: 3_000,
    context_switch: 1_000,
    socket_call: 5_000,
    client_request: 13_000,
    timer_slack: 5_000,
    jitter: 0.4,
    step: 500,
    call_jitter: 0.2,
    ..mac(5_000, 15_000)
};

/// Work still takes time, and one tick or instruction takes a microsecond.
const TEXTBOOK: Costs = Costs {
    scheduler_tick: 1_000_000,
    time_slice: 4_000_000,
    hundred_ticks: 100_000,
    hundred_light_instructions: 100_000,
    hundred_frame_instructions: 100_000,
    hundred_heavy_instructions: 100_000,
    ..Costs::FREE
};
