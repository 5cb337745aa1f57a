//! A deterministic machine: clock, cores, scheduler, timers and the locks built on them.
//!
//! The kernel is a plain state machine. Threads are futures that call it through [`Os`]; whatever a
//! thread does between two awaits happens in one instant.

mod agenda;
mod compute;
mod condvar;
mod fair;
mod jitter;
mod mutex;
mod os;
mod placement;
mod schedule;
mod semaphore;
mod timers;
mod wait_queue;
mod wake;

use std::collections::VecDeque;

use agenda::{Agenda, NEVER};
pub use condvar::Condvar;
use fair::Fair;
use jitter::Jitter;
pub use mutex::Mutex;
pub use os::Os;
pub use semaphore::Semaphore;
pub use wait_queue::{WaitQueue, Woke};

use super::random::Stream;
use crate::events::{Event, ThreadId};
use crate::scenario::Costs;
use crate::time::Nanos;

/// A thread that has the machine to itself still returns to the main loop after this many events.
const LONGEST_STREAK: u64 = 512;

/// What the kernel needs to know about a thread.
#[derive(Clone, Copy, Default)]
pub struct ThreadSpec {
    pub nice: i8,
    /// The run does not wait for it to finish.
    pub background: bool,
    /// It is on another machine: it needs no core, and its work takes no time.
    pub remote: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Awake,
    Asleep,
    /// Asleep until another thread wakes it, or else until this time.
    AsleepUntil(Nanos),
    Exited,
}

struct Thread {
    spec: ThreadSpec,
    status: Status,
    /// The core that it is on or was last on. For a remote thread, its agenda slot.
    core: usize,
    left_core_at: Nanos,
    /// Kernel time that it must spend on a core before its work goes on.
    overhead: Nanos,
    work: Nanos,
    interruptible: bool,
    /// The work that was left when it was interrupted.
    cut_short: Nanos,
    /// A wait queue picked it.
    signalled: bool,
}

#[derive(Clone, Default)]
struct Core {
    running: Option<ThreadId>,
    /// Threads that want this core, the running one included.
    runnable: u32,
    /// When the running thread's progress was last worked out, and `Kernel::shared_time` then.
    settled_at: Nanos,
    settled_shared: Nanos,
    idle_since: Nanos,
    /// When the scheduler next runs here because of a wake-up.
    reschedule_at: Nanos,
    next_tick: Nanos,
    /// Sleeping threads by the earliest time that each may wake.
    timers: VecDeque<(Nanos, ThreadId)>,
    /// A timer has expired and its interrupt is on the way.
    interrupt_pending: bool,
}

/// Each core has one agenda slot for each of these. At equal times they happen in this order.
#[derive(Clone, Copy)]
enum Slot {
    Timer,
    Scheduler,
    Compute,
}

const SLOTS_PER_CORE: usize = 3;
/// The end of the run has the last slot, so that what is due at that very instant still happens.
const EXTRA_SLOTS: usize = 1;

/// Why the kernel handed control back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Poll(ThreadId),
    /// It has done as many events as it was asked to.
    Paused,
    TimeUp,
}

pub struct Kernel {
    now: Nanos,
    costs: Costs,
    agenda: Agenda,
    end_slot: usize,
    threads: Vec<Thread>,
    cores: Vec<Core>,
    remote_threads: Vec<ThreadId>,
    fair: Fair,
    jitter: Jitter,
    tick_phase: Nanos,
    busy_cores: usize,
    /// Threads that want a core beyond the first in each queue.
    surplus: usize,
    /// The time for which two or more cores have been busy, up to `shared_since` if they are now.
    shared_time: Nanos,
    shared_since: Nanos,
    events: u64,
    max_events: u64,
    streak_ends: u64,
    unfinished: usize,
    /// Unfinished threads that will run again without another's help.
    self_propelled: usize,
    log: Vec<(Nanos, Event)>,
}

pub struct Limits {
    pub end: Nanos,
    pub max_events: u64,
}

impl Kernel {
    /// A machine at time 0, with every thread ready to run.
    pub fn new(costs: Costs, cores: usize, specs: &[ThreadSpec], limits: &Limits, stream: Stream) -> Self {
        let slots = cores * SLOTS_PER_CORE + specs.iter().filter(|spec| spec.remote).count() + EXTRA_SLOTS;
        let mut jitter = Jitter::new(&costs, stream);
        let foreground = specs.iter().filter(|spec| !spec.background).count();
        let mut kernel = Self {
            now: 0,
            costs,
            agenda: Agenda::new(slots),
            end_slot: slots - 1,
            threads: Vec::new(),
            cores: vec![Core { reschedule_at: NEVER, ..Core::default() }; cores],
            remote_threads: Vec::new(),
            fair: Fair::new(cores, &costs),
            tick_phase: jitter.phase(costs.scheduler_tick),
            jitter,
            busy_cores: 0,
            surplus: 0,
            shared_time: 0,
            shared_since: 0,
            events: 0,
            max_events: limits.max_events,
            streak_ends: 0,
            unfinished: foreground,
            self_propelled: foreground,
            log: Vec::new(),
        };
        kernel.agenda.set(kernel.end_slot, limits.end);
        specs.iter().for_each(|&spec| kernel.spawn(spec));
        kernel
    }

    fn spawn(&mut self, spec: ThreadSpec) {
        let thread = self.threads.len() as ThreadId;
        let core = match spec.remote {
            true => self.cores.len() * SLOTS_PER_CORE + self.remote_threads.len(),
            false => self.least_loaded_core(),
        };
        self.fair.add_thread(spec.nice);
        self.threads.push(Thread {
            spec,
            status: Status::Awake,
            core,
            left_core_at: 0,
            overhead: 0,
            work: 0,
            interruptible: false,
            cut_short: 0,
            signalled: false,
        });
        if spec.remote {
            self.remote_threads.push(thread);
            self.agenda.set(core, 0);
        } else {
            self.emit(Event::Woken { thread });
            self.enqueue(core, thread);
            self.request_reschedule(core, 0);
        }
    }

    /// Runs the machine until a thread has something to decide, or `pause_at` events have been done.
    pub fn next(&mut self, pause_at: u64) -> Next {
        while self.events < pause_at {
            let (due, slot) = self.agenda.next();
            self.now = due;
            if slot == self.end_slot {
                return Next::TimeUp;
            }
            self.events += 1;
            if let Some(thread) = self.handle(slot) {
                self.streak_ends = self.max_events.min(self.events + LONGEST_STREAK);
                return Next::Poll(thread);
            }
        }
        Next::Paused
    }

    #[inline]
    fn handle(&mut self, slot: usize) -> Option<ThreadId> {
        let cores = self.cores.len();
        if slot < cores {
            self.on_timer(slot);
            None
        } else if slot < 2 * cores {
            self.on_scheduler(slot - cores)
        } else if slot < 3 * cores {
            self.on_compute(slot - 2 * cores)
        } else {
            let thread = self.remote_threads[slot - SLOTS_PER_CORE * cores];
            self.agenda.set(slot, NEVER);
            self.threads[thread as usize].status = Status::Awake;
            Some(thread)
        }
    }

    #[inline]
    fn set_slot(&mut self, core: usize, slot: Slot, due: Nanos) {
        self.agenda.set(slot as usize * self.cores.len() + core, due);
    }

    #[inline]
    fn emit(&mut self, event: Event) {
        self.log.push((self.now, event));
    }

    pub fn now(&self) -> Nanos {
        self.now
    }

    pub fn events(&self) -> u64 {
        self.events
    }

    pub fn all_finished(&self) -> bool {
        self.unfinished == 0
    }

    /// Whether only a background thread could still wake any of the others.
    pub fn all_blocked(&self) -> bool {
        self.self_propelled == 0
    }

    /// What has happened since this was last emptied.
    pub fn log(&mut self) -> &mut Vec<(Nanos, Event)> {
        &mut self.log
    }
}
