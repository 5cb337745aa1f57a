//! Machine profiles: an OS's rules and what its operations cost.

use super::Costs;
use super::keyword::keywords;

keywords! {
    /// A named set of OS rules and costs.
    #[derive(Default)]
    Profile {
        /// A two-core Linux virtual machine, measured.
        #[default]
        LinuxVm = "linux-vm",
        /// No costs and no jitter, so that a chart can be worked out on paper. Idealised.
        Textbook = "textbook",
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

impl Profile {
    pub fn scheduler(self) -> Scheduler {
        match self {
            Self::LinuxVm => Scheduler::Fair,
            Self::Textbook => Scheduler::RoundRobin,
        }
    }

    pub fn costs(self) -> Costs {
        match self {
            Self::LinuxVm => LINUX_VM,
            Self::Textbook => TEXTBOOK,
        }
    }

    pub fn old_lock(self) -> OldLock {
        match self {
            Self::LinuxVm | Self::Textbook => OldLock::Semaphore,
        }
    }
}

const LINUX_VM: Costs = Costs {
    wake_latency: 18_000,
    wake_latency_after_50us: 27_000,
    wake_latency_after_1ms: 43_000,
    wake_latency_after_5ms: 93_000,
    remote_wake: 8_500,
    local_wake: 700,
    context_switch: 1_000,
    syscall: 190,
    atomic: 10,
    socket_call: 850,
    timer_slack: 50_000,
    timer_latency: 14_000,
    scheduler_tick: 4_000_000,
    time_slice: 1_400_000,
    cache_hot: 500_000,
    hundred_ticks: 680,
    step: 80,
    hundred_light_instructions: 100,
    hundred_heavy_instructions: 450,
    idle_check: 26,
    cache_transfer: 25,
    pickle: 2_000,
    queue_call: 700,
    client_request: 5_000,
    busy_neighbour_slowdown: 0.08,
    jitter: 0.2,
    stall_share: 0.01,
};

/// Work still takes time, and one tick or instruction takes a microsecond.
const TEXTBOOK: Costs = Costs {
    scheduler_tick: 1_000_000,
    time_slice: 4_000_000,
    hundred_ticks: 100_000,
    hundred_light_instructions: 100_000,
    hundred_heavy_instructions: 100_000,
    ..Costs::FREE
};
