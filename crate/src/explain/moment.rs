//! The machine at the playhead, ready to show.

use serde::Serialize;

use super::Script;
use super::scene::{Cpu, GilScene, Progress, Scene};
use crate::chart::look::doing;
use crate::events::{CoreId, Role, Stage, ThreadId, ThreadState};
use crate::order;
use crate::scenario::{Access, Action, GilKind, Instruction};
use crate::sim::Sim;
use crate::time::Nanos;

/// No more threads than this are described one by one.
const MOST_FEATURED: usize = 6;

/// Threads are indices into the cast.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Moment {
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub at: Nanos,
    /// The last protocol event.
    pub narration: Option<Narration>,
    /// Nothing happens after this.
    pub is_last: bool,
    pub gils: Vec<GilMoment>,
    pub cores: Vec<CoreMoment>,
    /// Real-time threads, and all under a textbook scheduler, wait for any core in this one queue.
    pub shared_queue: Vec<ThreadId>,
    /// Every thread, or in a crowd the few that matter most just now.
    pub threads: Vec<ThreadMoment>,
    /// The statements that those threads are in.
    pub statements: Vec<StatementMoment>,
    pub code: Vec<CodeLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Narration {
    pub at: Nanos,
    pub thread: ThreadId,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct GilMoment {
    pub name: String,
    pub holder: Option<ThreadId>,
    /// The new GIL's state.
    pub drop_request: Option<bool>,
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub switch_number: Option<u64>,
    /// The old GIL's countdown, as of the last time that the holder stopped.
    pub ticks_left: Option<u32>,
    /// In the order that their current waits began.
    pub waiters: Vec<Waiter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Waiter {
    pub thread: ThreadId,
    /// The time until its timeout, if it has one.
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub timeout_in: Option<Nanos>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CoreMoment {
    pub running: Option<ThreadId>,
    /// In order of arrival.
    pub queue: Vec<ThreadId>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ThreadMoment {
    pub thread: ThreadId,
    pub state: ThreadState,
    /// That state in words.
    pub doing: &'static str,
    pub step: Option<String>,
}

/// As of each thread's last stop: the passes between two stops are done in bulk.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StatementMoment {
    pub instructions: Vec<Instruction>,
    /// If the statement uses it.
    pub counter: Option<u64>,
    pub cursors: Vec<Cursor>,
    /// Which interpreter's counter that is.
    #[serde(skip)]
    interpreter: (usize, Option<usize>),
}

/// Where one thread is in a statement.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Cursor {
    pub thread: ThreadId,
    /// The instruction that it has just run.
    pub last_run: Option<u8>,
    /// The value that it has loaded from the counter and not yet stored back.
    pub loaded: Option<u64>,
}

/// A line of the GIL's algorithm, and the threads that are on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CodeLine {
    pub text: &'static str,
    pub threads: Vec<ThreadId>,
}

impl Script {
    pub(super) fn instructions(&self, thread: ThreadId, progress: Progress) -> Option<Vec<Instruction>> {
        let Action::Statement { statement, .. } = self.step(thread, progress)?.action else { return None };
        Some(statement.instructions(self.scenario.interpreter.python))
    }

    pub(super) fn moment(
        &self,
        scene: &Scene,
        at: Nanos,
        narration: Option<Narration>,
        is_last: bool,
    ) -> Moment {
        let featured = featured(scene, narration.as_ref().map(|narration| narration.thread));
        let threads = || 0..scene.threads.len() as ThreadId;
        let queue = |core: Option<CoreId>| {
            let mut queue: Vec<ThreadId> =
                threads().filter(|&thread| scene.thread(thread).cpu == Cpu::Queued(core)).collect();
            order::least_first(&mut queue, |&thread| scene.thread(thread).queued_nth);
            queue
        };
        let runs_python = |&thread: &ThreadId| {
            matches!(self.cast.threads[thread as usize].role, Role::Group(_))
                && scene.states.of(thread) != ThreadState::Absent
                && (scene.thread(thread).progress, scene.thread(thread).stage)
                    != (Progress::Starting, Stage::Outside)
        };
        let code = Sim::pseudocode(&self.scenario).iter().map(|&(text, stages)| CodeLine {
            text,
            threads: threads()
                .filter(runs_python)
                .filter(|&thread| stages.contains(&scene.thread(thread).stage))
                .collect(),
        });
        Moment {
            at,
            narration,
            is_last,
            gils: self.gils(scene, at),
            cores: scene
                .cores
                .iter()
                .zip(0..)
                .map(|(&running, core)| CoreMoment { running, queue: queue(Some(core)) })
                .collect(),
            shared_queue: queue(None),
            threads: featured.iter().map(|&thread| self.thread(scene, thread)).collect(),
            statements: self.statements(scene, &featured),
            code: code.collect(),
        }
    }

    fn gils(&self, scene: &Scene, at: Nanos) -> Vec<GilMoment> {
        let interpreter = &self.scenario.interpreter;
        let counts_ticks = interpreter.gil_kind() == GilKind::Old;
        let moment = |(name, gil): (&String, &GilScene)| GilMoment {
            name: name.clone(),
            holder: gil.holder,
            drop_request: (!counts_ticks).then_some(gil.drop_request),
            switch_number: (!counts_ticks).then_some(gil.switch_number),
            ticks_left: counts_ticks.then(|| gil.ticks_left.unwrap_or(interpreter.check_interval)),
            waiters: Vec::new(),
        };
        let mut gils: Vec<GilMoment> = self.cast.gils.iter().zip(&scene.gils).map(moment).collect();
        let waiting =
            scene.threads.iter().zip(0..).filter_map(|(own, thread)| Some((own.waiting?, own.gil?, thread)));
        let mut waiting: Vec<_> = waiting.collect();
        order::least_first(&mut waiting, |&((nth, _), ..)| nth);
        for ((_, timeout), gil, thread) in waiting {
            gils[gil]
                .waiters
                .push(Waiter { thread, timeout_in: timeout.map(|timeout| timeout.saturating_sub(at)) });
        }
        gils
    }

    fn thread(&self, scene: &Scene, thread: ThreadId) -> ThreadMoment {
        let (own, state) = (scene.thread(thread), scene.states.of(thread));
        let doing = match (state, own.progress) {
            (ThreadState::Absent, Progress::PassDone) => "finished",
            _ => doing(state, own.gil.is_some())[0],
        };
        let step = self.step_text(thread, own.progress).filter(|_| state != ThreadState::Absent);
        ThreadMoment { thread, state, doing, step }
    }

    /// Threads that run the same instructions on the same counter share a listing.
    fn statements(&self, scene: &Scene, threads: &[ThreadId]) -> Vec<StatementMoment> {
        let mut statements: Vec<StatementMoment> = Vec::new();
        for &thread in threads {
            let own = scene.thread(thread);
            let Some(instructions) = self.instructions(thread, own.progress) else { continue };
            let index_of =
                |access| instructions.iter().position(|instruction| instruction.counter == Some(access));
            let window = index_of(Access::Read).zip(index_of(Access::Write));
            let in_window = own
                .instruction
                .zip(window)
                .is_some_and(|(last, (read, write))| (read..write).contains(&last.into()));
            let cursor =
                Cursor { thread, last_run: own.instruction, loaded: own.loaded.filter(|_| in_window) };
            let interpreter = (own.process, own.gil);
            let is_shared = |other: &&mut StatementMoment| {
                other.interpreter == interpreter && other.instructions == instructions
            };
            if let Some(shared) = statements.iter_mut().find(is_shared) {
                shared.cursors.push(cursor);
            } else {
                let counter = window.map(|_| scene.counters.get(&interpreter).copied().unwrap_or(0));
                statements.push(StatementMoment {
                    instructions,
                    counter,
                    cursors: vec![cursor],
                    interpreter,
                });
            }
        }
        statements
    }
}

/// The narrated thread, then holders, then those on cores, then the first of the rest; in the cast's order.
fn featured(scene: &Scene, narrated: Option<ThreadId>) -> Vec<ThreadId> {
    let holders = scene.gils.iter().filter_map(|gil| gil.holder);
    let running = scene.cores.iter().flatten().copied();
    let mut featured = Vec::new();
    for thread in narrated.into_iter().chain(holders).chain(running).chain(0..scene.threads.len() as ThreadId)
    {
        if let Err(place) = featured.binary_search(&thread)
            && featured.len() < MOST_FEATURED
        {
            featured.insert(place, thread);
        }
    }
    featured
}
