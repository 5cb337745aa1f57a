//! A deterministic machine: clock, cores, scheduler, timers and the locks built on them.
//!
//! The kernel is a plain state machine. Threads are futures that call it through [`Os`]; whatever a
//! thread does between two awaits happens in one instant.

mod agenda;
mod compute;
mod condvar;
mod core_set;
mod errand;
mod fair;
mod futex;
mod grouped_waiters;
mod inheritance;
mod jitter;
mod latency;
mod line;
mod lone;
mod mutex;
mod neighbours;
mod os;
mod placement;
mod ranked;
mod schedule;
mod semaphore;
mod spec;
mod tables;
mod timers;
mod tournament;
mod turns;
mod wait_queue;
mod wake;

use std::collections::VecDeque;

use agenda::{Agenda, Kind, NEVER, Slot};
pub use condvar::Condvar;
pub use core_set::CoreSet;
use fair::Fair;
pub use inheritance::Inheritance;
use inheritance::Loan;
use jitter::Jitter;
pub use mutex::Mutex;
use neighbours::Neighbours;
pub use os::{Call, Os};
pub use semaphore::Semaphore;
pub use spec::{MachineSpec, Priority, ThreadSpec};
use tables::{Core, Status, Thread};
pub use turns::{Life, Lives, Turns};
pub use wait_queue::{WaitQueue, Woke};

use super::random::Stream;
use crate::events::{CoreId, Detail, Event, ThreadId};
use crate::order;
use crate::scenario::{Costs, Scheduler, WakeOrder};
use crate::time::Nanos;

/// A thread that has the machine to itself still returns to the main loop after this many events.
const LONGEST_STREAK: u64 = 512;

/// Why the kernel handed control back.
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
    births: Slot,
    threads: Vec<Thread>,
    /// Threads yet to start, the soonest last.
    unborn: Vec<ThreadId>,
    cores: Vec<Core>,
    fair: Fair,
    /// Ranked threads that want a core, the next to get one first.
    ranked: VecDeque<ThreadId>,
    loans: Vec<Loan>,
    jitter: Jitter,
    tick_phase: Nanos,
    neighbours: Neighbours,
    /// The cores that no thread wants, and those that several do.
    unwanted: CoreSet,
    crowded: CoreSet,
    events: u64,
    max_events: u64,
    streak_ends: u64,
    pause_at: u64,
    stop: Stop,
    unfinished: usize,
    /// Unfinished threads that will run again without another's help.
    self_propelled: usize,
    /// Whether something outside the threads, such as a client, will yet wake one of them.
    expects_news: Box<dyn Fn() -> bool>,
    log: Vec<(Nanos, Event)>,
}

impl Kernel {
    pub fn new(
        machine: &MachineSpec,
        specs: &[ThreadSpec],
        stream: Stream,
        expects_news: Box<dyn Fn() -> bool>,
    ) -> Self {
        let MachineSpec { costs, cores, scheduler, wake_order, end, max_events, detailed } = *machine;
        let mut unborn: Vec<ThreadId> = (0..specs.len() as ThreadId).rev().collect();
        order::greatest_first(&mut unborn, |&thread| specs[thread as usize].start);
        let mut jitter = Jitter::new(&costs, stream);
        let foreground = specs.iter().filter(|spec| !spec.background).count();
        let indices = specs.iter().rposition(|spec| spec.remote).map_or(cores, |last| cores.max(last + 1));
        let (mut agenda, mut births) = (Agenda::new(end, indices), Slot::new(Kind::Births, 0));
        agenda.set(&mut births, 0);
        Self {
            now: 0,
            costs,
            scheduler,
            wake_order,
            detailed,
            agenda,
            births,
            threads: specs.iter().enumerate().map(|(id, &spec)| Thread::new(id, spec, scheduler)).collect(),
            unborn,
            cores: (0..cores).map(Core::new).collect(),
            fair: Fair::new(cores, specs.iter().map(|spec| -spec.priority.favour), &costs),
            ranked: VecDeque::new(),
            loans: Vec::new(),
            tick_phase: jitter.phase(costs.scheduler_tick),
            jitter,
            neighbours: Neighbours::new(costs.busy_neighbour_slowdown),
            unwanted: CoreSet::of(0..cores),
            crowded: CoreSet::default(),
            events: 0,
            max_events,
            streak_ends: 0,
            pause_at: 0,
            stop: Stop::Paused,
            unfinished: foreground,
            self_propelled: foreground,
            expects_news,
            log: Vec::new(),
        }
    }

    fn run_up_to(&mut self, pause_at: u64) {
        // Every other way to stop goes through `next_turn`, which names it.
        (self.pause_at, self.stop) = (pause_at, Stop::Halted);
    }

    /// Runs the machine until a thread has something to decide, or there is a reason to `stop`.
    #[inline(always)]
    fn next_turn(&mut self) -> Option<ThreadId> {
        loop {
            if self.self_propelled == 0 {
                self.check_for_life()?;
            }
            let thread = self.next_to_run()?;
            let errand = &mut self.threads[thread as usize].errand;
            if errand.is_none() || self.run_errand(thread) {
                return Some(thread);
            }
        }
    }

    /// For when only a background thread could still wake any of the others.
    #[cold]
    fn check_for_life(&mut self) -> Option<()> {
        match self.all_finished() {
            true => self.stop_for(Stop::Finished),
            false if (self.expects_news)() => Some(()),
            false => self.stop_for(Stop::Stuck),
        }
    }

    #[inline(always)]
    fn stop_for<T>(&mut self, reason: Stop) -> Option<T> {
        self.stop = reason;
        None
    }

    #[inline(always)]
    fn next_to_run(&mut self) -> Option<ThreadId> {
        while self.events < self.pause_at {
            let slot = self.agenda.soonest();
            self.now = slot.due();
            if !self.agenda.pop() {
                return self.stop_for(Stop::TimeUp);
            }
            self.events += 1;
            let thread = match slot.kind() {
                Kind::Compute => self.on_compute(slot.index()),
                Kind::Scheduler => self.on_scheduler(slot.index()),
                Kind::Timer => {
                    self.on_timer(slot.index());
                    None
                }
                Kind::Remote => return Some(self.on_remote_turn(slot.index())),
                Kind::Births | Kind::End => {
                    self.on_births();
                    None
                }
            };
            if thread.is_some() {
                self.streak_ends = self.max_events.min(self.events + LONGEST_STREAK);
                return thread;
            }
        }
        self.stop_for(Stop::Paused)
    }

    fn on_remote_turn(&mut self, thread: usize) -> ThreadId {
        let task = &mut self.threads[thread];
        task.remote_turn.mark_done();
        task.status = Status::Awake;
        // Its work is on another machine, and must not move this one's clock.
        self.streak_ends = 0;
        thread as ThreadId
    }

    #[inline(always)]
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

    /// What has happened since this was last emptied.
    pub fn log(&mut self) -> &mut Vec<(Nanos, Event)> {
        &mut self.log
    }
}
