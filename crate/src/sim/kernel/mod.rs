//! A deterministic machine: clock, cores, scheduler, timers and the locks built on them.
//!
//! The kernel is a plain state machine. Threads are futures that call it through [`Os`]; whatever a
//! thread does between two awaits happens in one instant.

mod agenda;
mod compute;
mod condvar;
mod core_set;
mod fair;
mod grouped_waiters;
mod inheritance;
mod jitter;
mod mutex;
mod os;
mod placement;
mod ranked;
mod schedule;
mod semaphore;
mod spec;
mod tables;
mod timers;
mod turns;
mod wait_queue;
mod wake;

use std::collections::VecDeque;

use agenda::{Agenda, NEVER};
pub use condvar::Condvar;
pub use core_set::CoreSet;
use fair::Fair;
pub use inheritance::Inheritance;
use inheritance::Loan;
use jitter::Jitter;
pub use mutex::Mutex;
pub use os::{Call, Os};
pub use semaphore::Semaphore;
pub use spec::{MachineSpec, Priority, ThreadSpec};
use tables::{Core, Status, Thread};
pub use turns::{Life, Turns};
pub use wait_queue::{WaitQueue, Woke};

use super::random::Stream;
use crate::events::{CoreId, Detail, Event, ThreadId};
use crate::order;
use crate::scenario::{Costs, Scheduler, WakeOrder};
use crate::time::Nanos;

/// A thread that has the machine to itself still returns to the main loop after this many events.
const LONGEST_STREAK: u64 = 512;

/// Each core has one agenda slot for each of these. At equal times they happen in this order.
#[derive(Clone, Copy)]
enum Slot {
    Timer,
    Scheduler,
    Compute,
}

const SLOTS_PER_CORE: usize = 3;
const BIRTH_SLOT: usize = 0;
const FIRST_CORE_SLOT: usize = 1;

/// Why the kernel handed control back.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Poll(ThreadId),
    Stop(Stop),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// It has done as many events as it was asked to.
    Paused,
    TimeUp,
    Finished,
    /// No thread will ever run again.
    Stuck,
    /// A thread awaited something other than the kernel, which is how it ends the run.
    Halted,
}

pub struct Kernel {
    now: Nanos,
    costs: Costs,
    scheduler: Scheduler,
    wake_order: WakeOrder,
    detailed: bool,
    agenda: Agenda,
    end_slot: usize,
    threads: Vec<Thread>,
    /// Threads yet to start, the soonest last.
    unborn: Vec<ThreadId>,
    cores: Vec<Core>,
    remote_threads: Vec<ThreadId>,
    fair: Fair,
    /// Ranked threads that want a core, the next to get one first.
    ranked: VecDeque<ThreadId>,
    loans: Vec<Loan>,
    jitter: Jitter,
    tick_phase: Nanos,
    busy_cores: usize,
    /// The cores that no thread wants, and those that several do.
    unwanted: CoreSet,
    crowded: CoreSet,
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

impl Kernel {
    pub fn new(machine: &MachineSpec, specs: &[ThreadSpec], stream: Stream) -> Self {
        let MachineSpec { costs, cores, scheduler, wake_order, end, max_events, detailed } = *machine;
        let ids = || 0..specs.len() as ThreadId;
        let remote_threads: Vec<ThreadId> = ids().filter(|&thread| specs[thread as usize].remote).collect();
        let first_remote_slot = FIRST_CORE_SLOT + cores * SLOTS_PER_CORE;
        let end_slot = first_remote_slot + remote_threads.len();
        let mut unborn: Vec<ThreadId> = ids().rev().collect();
        order::greatest_first(&mut unborn, |&thread| specs[thread as usize].start);
        let mut jitter = Jitter::new(&costs, stream);
        let foreground = specs.iter().filter(|spec| !spec.background).count();
        let mut kernel = Self {
            now: 0,
            costs,
            scheduler,
            wake_order,
            detailed,
            agenda: Agenda::new(end_slot + 1),
            end_slot,
            threads: specs.iter().map(|&spec| Thread::new(spec, scheduler)).collect(),
            unborn,
            cores: vec![Core { reschedule_at: NEVER, slice_ends: NEVER, ..Core::default() }; cores],
            remote_threads,
            fair: Fair::new(cores, specs.iter().map(|spec| -spec.priority.favour), &costs),
            ranked: VecDeque::new(),
            loans: Vec::new(),
            tick_phase: jitter.phase(costs.scheduler_tick),
            jitter,
            busy_cores: 0,
            unwanted: CoreSet::of(0..cores),
            crowded: CoreSet::default(),
            shared_time: 0,
            shared_since: 0,
            events: 0,
            max_events,
            streak_ends: 0,
            unfinished: foreground,
            self_propelled: foreground,
            log: Vec::new(),
        };
        for (slot, &thread) in (first_remote_slot..).zip(&kernel.remote_threads) {
            kernel.threads[thread as usize].core = slot;
        }
        kernel.agenda.set(BIRTH_SLOT, 0);
        // The last slot, so that what is due at that very instant still happens.
        kernel.agenda.set(end_slot, end);
        kernel
    }

    /// Runs the machine until a thread has something to decide, or `pause_at` events have been done.
    fn next(&mut self, pause_at: u64) -> Next {
        while self.events < pause_at {
            let (due, slot) = self.agenda.next();
            self.now = due;
            if slot == self.end_slot {
                return Next::Stop(Stop::TimeUp);
            }
            self.events += 1;
            self.streak_ends = self.max_events.min(self.events + LONGEST_STREAK);
            if let Some(thread) = self.handle(slot) {
                return Next::Poll(thread);
            }
        }
        Next::Stop(Stop::Paused)
    }

    #[inline]
    fn handle(&mut self, slot: usize) -> Option<ThreadId> {
        let (agenda_slot, cores) = (slot, self.cores.len());
        let Some(slot) = slot.checked_sub(FIRST_CORE_SLOT) else {
            self.on_births();
            return None;
        };
        if slot < cores {
            self.on_timer(slot);
            None
        } else if slot < 2 * cores {
            self.on_scheduler(slot - cores)
        } else if slot < 3 * cores {
            self.on_compute(slot - 2 * cores)
        } else {
            let thread = self.remote_threads[slot - SLOTS_PER_CORE * cores];
            self.agenda.set(agenda_slot, NEVER);
            self.threads[thread as usize].status = Status::Awake;
            // Its work is on another machine, and must not move this one's clock.
            self.streak_ends = 0;
            Some(thread)
        }
    }

    #[inline(always)]
    fn set_slot(&mut self, core: usize, slot: Slot, due: Nanos) {
        self.agenda.set(self.slot_index(core, slot), due);
    }

    #[inline]
    fn slot_index(&self, core: usize, slot: Slot) -> usize {
        FIRST_CORE_SLOT + slot as usize * self.cores.len() + core
    }

    #[inline]
    fn emit(&mut self, event: Event) {
        self.log.push((self.now, event));
    }

    #[inline]
    fn tell_queued(&mut self, thread: ThreadId, core: Option<usize>) {
        if self.detailed {
            self.emit(Event::Detail { thread, detail: Detail::Queued(core.map(|core| core as CoreId)) });
        }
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
    fn all_blocked(&self) -> bool {
        self.self_propelled == 0
    }

    /// What has happened since this was last emptied.
    pub fn log(&mut self) -> &mut Vec<(Nanos, Event)> {
        &mut self.log
    }
}
