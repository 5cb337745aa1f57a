//! The machine at one instant, built up from a replay's events.

use std::collections::BTreeMap;

use crate::events::{Cast, CoreId, Detail, Event, Stage, ThreadId};
use crate::order::SmallMap;
use crate::sim::States;
use crate::time::Nanos;

#[derive(Clone)]
pub struct Scene {
    pub threads: Vec<ThreadScene>,
    pub gils: Vec<GilScene>,
    pub cores: Vec<Option<ThreadId>>,
    pub lock_owners: SmallMap<usize, Option<ThreadId>>,
    /// Each interpreter's counter, by its process and its GIL.
    pub counters: SmallMap<(usize, Option<usize>), u64>,
    pub states: States,
    /// Counts arrivals in queues, to keep each in order.
    arrivals: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cpu {
    Off,
    /// On this core's run queue, or the machine's.
    Queued(Option<CoreId>),
    On(CoreId),
}

/// How far a thread has got through its steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Starting,
    Step(u32),
    /// Sending the reply that ends a `serve`.
    Replying,
    PassDone,
}

#[derive(Clone)]
pub struct ThreadScene {
    pub gil: Option<usize>,
    pub process: usize,
    pub cpu: Cpu,
    pub queued_nth: u64,
    /// The core that it ran on last.
    pub last_core: CoreId,
    pub stage: Stage,
    /// Its place among the GIL's waiters, and its timeout.
    pub waiting: Option<(u64, Option<Nanos>)>,
    /// Its last release was not its own choice.
    pub was_forced: bool,
    pub in_held_call: bool,
    pub progress: Progress,
    /// The switch number when its last timeout began.
    pub slept_at_switch: u64,
    pub wanted_lock: Option<usize>,
    pub instruction: Option<u8>,
    pub loaded: Option<u64>,
}

#[derive(Clone, Default)]
pub struct GilScene {
    /// How many threads run under it.
    pub users: usize,
    pub holder: Option<ThreadId>,
    pub last_holder: Option<ThreadId>,
    /// The holder took it back without anyone else having had it in between.
    pub retaken: bool,
    pub drop_request: bool,
    /// The holder has been asked to drop it.
    pub holder_asked: bool,
    pub switch_number: u64,
    pub ticks_left: Option<u32>,
}

impl Scene {
    pub fn new(cast: &Cast) -> Self {
        let mut processes = BTreeMap::new();
        let threads = cast.threads.iter().enumerate().map(|(index, thread)| ThreadScene {
            gil: thread.gil.map(usize::from),
            process: *processes.entry(&*thread.process).or_insert(index),
            cpu: Cpu::Off,
            queued_nth: 0,
            last_core: 0,
            stage: Stage::Outside,
            waiting: None,
            was_forced: false,
            in_held_call: false,
            progress: Progress::Starting,
            slept_at_switch: 0,
            wanted_lock: None,
            instruction: None,
            loaded: None,
        });
        let mut gils = vec![GilScene::default(); cast.gils.len()];
        cast.threads.iter().filter_map(|thread| thread.gil).for_each(|gil| gils[usize::from(gil)].users += 1);
        Self {
            threads: threads.collect(),
            gils,
            cores: vec![None; cast.cores],
            lock_owners: SmallMap::default(),
            counters: SmallMap::default(),
            states: States::new(cast.threads.len()),
            arrivals: 0,
        }
    }

    pub fn thread(&self, thread: ThreadId) -> &ThreadScene {
        &self.threads[thread as usize]
    }

    pub fn gil_of(&self, thread: ThreadId) -> Option<&GilScene> {
        self.thread(thread).gil.map(|gil| &self.gils[gil])
    }

    /// Whether it holds a GIL that other threads need too.
    pub fn holds_shared_gil(&self, thread: ThreadId) -> bool {
        self.gil_of(thread).is_some_and(|gil| gil.holder == Some(thread) && gil.users > 1)
    }

    /// Who has the core that a queued thread wants. Nobody, if that core is only waking up.
    pub fn usurper_of(&self, thread: ThreadId) -> Option<ThreadId> {
        let scene = self.thread(thread);
        match scene.cpu {
            Cpu::Queued(Some(core)) => self.cores[core as usize],
            Cpu::Queued(None) if self.cores.iter().all(Option::is_some) => {
                self.cores[scene.last_core as usize]
            }
            _ => None,
        }
    }

    pub fn apply(&mut self, at: Nanos, event: Event) {
        self.states.pass_on(at, &event, &mut ());
        let Some(thread) = event.thread() else { return };
        self.arrivals += 1;
        let scene = &mut self.threads[thread as usize];
        let mut no_gil = GilScene::default();
        let gil = scene.gil.map_or(&mut no_gil, |gil| &mut self.gils[gil]);
        match event {
            Event::OnCore { core, .. } => {
                (scene.cpu, scene.last_core) = (Cpu::On(core), core);
                self.cores[core as usize] = Some(thread);
            }
            Event::OffCore { core, runnable, .. } => {
                self.cores[core as usize] = None;
                if !runnable {
                    scene.cpu = Cpu::Off;
                } else if scene.cpu == Cpu::On(core) {
                    (scene.cpu, scene.queued_nth) = (Cpu::Queued(Some(core)), self.arrivals);
                }
                if !runnable && scene.stage == Stage::Dropping {
                    scene.stage = Stage::Outside;
                }
            }
            Event::GilWanted { .. } => scene.stage = Stage::Approaching,
            Event::GilTaken { .. } => {
                gil.retaken = gil.last_holder.replace(thread) == Some(thread);
                gil.switch_number += u64::from(!gil.retaken);
                (gil.holder, scene.stage, scene.waiting, scene.was_forced) =
                    (Some(thread), Stage::Claiming, None, false);
            }
            Event::GilYielded { .. } => (scene.stage, scene.was_forced) = (Stage::Yielding, true),
            Event::GilDropped { .. } => {
                (gil.holder, gil.holder_asked) = (None, false);
                scene.stage = if scene.was_forced { Stage::Dropping } else { Stage::Outside };
            }
            Event::SwitchAcknowledged { .. } => {
                scene.stage = if scene.was_forced { Stage::Approaching } else { Stage::Outside }
            }
            Event::GilTimedOut { .. } => (scene.stage, scene.waiting) = (Stage::TimedOut, None),
            Event::DropRequested { .. } => {
                (scene.stage, gil.drop_request, gil.holder_asked) = (Stage::Requesting, true, true)
            }
            Event::FutileWake { .. } => (scene.stage, scene.waiting) = (Stage::WokenInVain, None),
            Event::LoopDone { .. } => scene.progress = Progress::PassDone,
            Event::HeldCall { begins, .. } => scene.in_held_call = begins,
            Event::Detail { detail, .. } => match detail {
                Detail::Queued(core) => (scene.cpu, scene.queued_nth) = (Cpu::Queued(core), self.arrivals),
                Detail::Step(step) => {
                    scene.progress = step.map_or(Progress::Replying, Progress::Step);
                    (scene.stage, scene.instruction, scene.loaded) = (Stage::Calling, None, None)
                }
                Detail::Evaluating => scene.stage = Stage::Evaluating,
                Detail::SleepsForGilUntil(timeout) => {
                    scene.slept_at_switch = gil.switch_number;
                    (scene.stage, scene.waiting) = (Stage::Sleeping, Some((self.arrivals, Some(timeout))))
                }
                Detail::SleepsForGil => {
                    (scene.stage, scene.waiting) = (Stage::Sleeping, Some((self.arrivals, None)))
                }
                Detail::AwaitsSuccessor => scene.stage = Stage::AwaitingSuccessor,
                Detail::RequestCleared => gil.drop_request = false,
                Detail::TicksLeft(ticks) => gil.ticks_left = Some(ticks),
                Detail::WantsLock(lock) => scene.wanted_lock = Some(lock),
                Detail::OwnsLock(lock) => *self.lock_owners.entry(lock) = Some(thread),
                Detail::ReleasedLock(lock) => *self.lock_owners.entry(lock) = None,
                Detail::Instruction(index) => scene.instruction = Some(index),
                Detail::Loaded(value) => scene.loaded = Some(value),
                Detail::Stored(value) => {
                    scene.loaded = None;
                    *self.counters.entry((scene.process, scene.gil)) = value;
                }
            },
            _ => {}
        }
    }
}
