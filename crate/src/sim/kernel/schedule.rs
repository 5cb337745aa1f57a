//! Giving cores to threads and taking them away.

use super::agenda::NEVER;
use super::ranked::FAIR;
use super::{Kernel, Status};
use crate::events::{CoreId, Event, ThreadId};
use crate::time::Nanos;

impl Kernel {
    /// Makes the thread a candidate for the core. True if the running thread's turn is over anyway.
    pub(super) fn enqueue(&mut self, core: usize, thread: ThreadId) -> bool {
        let turn_over = self.fair.account(core, self.now);
        self.fair.enqueue(core, thread);
        self.count_in(core, thread);
        self.tell_queued(thread, Some(core));
        turn_over
    }

    /// Starts the threads that are due, in listed order.
    #[inline(never)]
    pub(super) fn on_births(&mut self) {
        self.births.mark_done();
        while let Some(thread) =
            self.unborn.pop_if(|thread| self.threads[*thread as usize].spec.start <= self.now)
        {
            let task = &mut self.threads[thread as usize];
            task.status = Status::Awake;
            if task.spec.remote {
                self.agenda.set(&mut task.remote_turn, self.now);
                continue;
            }
            self.emit(Event::Woken { thread });
            let core = if self.rank_of(thread) == FAIR {
                let core = self.least_loaded_core(thread);
                self.enqueue(core, thread);
                Some(core)
            } else {
                self.admit_ranked(thread)
            };
            core.into_iter().for_each(|core| self.request_reschedule(core, 0));
        }
        let next = self.unborn.last().map_or(NEVER, |&thread| self.threads[thread as usize].spec.start);
        self.agenda.set(&mut self.births, next);
    }

    pub(super) fn count_in(&mut self, core: usize, thread: ThreadId) {
        self.threads[thread as usize].core = core;
        self.cores[core].runnable += 1;
        if self.cores[core].runnable == 1 { self.unwanted.remove(core) } else { self.crowded.insert(core) }
    }

    pub(super) fn count_out(&mut self, core: usize) {
        self.cores[core].runnable -= 1;
        match self.cores[core].runnable {
            0 => self.unwanted.insert(core),
            1 => self.crowded.remove(core),
            _ => {}
        }
    }

    pub(super) fn request_reschedule(&mut self, core: usize, after: Nanos) {
        let reschedule_at = &mut self.cores[core].reschedule_at;
        *reschedule_at = (self.now + after).min(*reschedule_at);
        self.arm_scheduler(core);
    }

    /// Ticks are simulated only while there is a choice to make.
    pub(super) fn arm_scheduler(&mut self, core: usize) {
        let state = &self.cores[core];
        let mut due = state.reschedule_at.min(state.slice_ends);
        if state.running.is_some() && self.fair.has_rivals(core) {
            due = due.min(self.next_tick(core));
        }
        self.agenda.set(&mut self.cores[core].scheduler, due);
    }

    fn next_tick(&mut self, core: usize) -> Nanos {
        if self.cores[core].next_tick <= self.now {
            self.cores[core].next_tick = self.tick_after_now();
        }
        self.cores[core].next_tick
    }

    /// The thread to poll, if one gets the core and has nothing to finish first.
    #[inline(always)]
    pub(super) fn on_scheduler(&mut self, core: usize) -> Option<ThreadId> {
        let state = &mut self.cores[core];
        state.scheduler.mark_done();
        if let Some(running) = state.running {
            return self.reconsider(core, running);
        }
        let thread = self.enter_alone(core).or_else(|| self.end_idle(core))?;
        let task = &mut self.threads[thread as usize];
        if task.overhead + task.work == 0 {
            task.interruptible = false;
            return Some(thread);
        }
        self.resume(core, thread);
        None
    }

    #[inline(never)]
    fn end_idle(&mut self, core: usize) -> Option<ThreadId> {
        self.fair.account(core, self.now);
        let thread = self.choose(core)?;
        self.enter(core, thread);
        Some(thread)
    }

    /// At a tick, or because a wake-up asked for it.
    #[inline(never)]
    fn reconsider(&mut self, core: usize, running: ThreadId) -> Option<ThreadId> {
        // As on paper, work that ends at this very instant is done, and does not queue again to say so.
        if self.rank_of(running) != FAIR && self.cores[core].compute.due() == self.now {
            self.agenda.set(&mut self.cores[core].scheduler, self.now);
            return self.finish_compute(core);
        }
        let turn_over = self.fair.account(core, self.now);
        let requested = self.cores[core].reschedule_at.min(self.cores[core].slice_ends) <= self.now;
        if !requested {
            self.balance_on_tick(core);
            if !turn_over {
                self.arm_scheduler(core);
                return None;
            }
        }
        let next = self.choose(core).filter(|&next| next != running)?;
        self.cores[core].settle(&mut self.threads[running as usize], self.now, &self.neighbours);
        self.leave(core, running, true);
        self.switch_to(core, next);
        None
    }

    /// The calling thread sleeps, or exits, and its core moves on.
    #[inline(always)]
    pub(super) fn suspend(&mut self, thread: ThreadId, status: Status) {
        let task = &mut self.threads[thread as usize];
        (task.status, task.left_core_at) = (status, self.now);
        let (core, remote) = (task.core, task.spec.remote);
        match status {
            Status::AsleepUntil { latest, .. } if remote => {
                self.agenda.set(&mut task.remote_turn, latest.max(self.now))
            }
            Status::AsleepUntil { latest, .. } => {
                self.cores[core].timers.start(thread, latest, self.now, &mut self.agenda)
            }
            _ => self.self_propelled -= usize::from(!task.spec.background),
        }
        if !remote && !self.leave_alone(core, thread) {
            self.pass_core_on(core, thread, status == Status::Exited);
        }
    }

    #[inline(never)]
    fn pass_core_on(&mut self, core: usize, thread: ThreadId, exiting: bool) {
        self.fair.stop_running(core, self.now, exiting);
        self.count_out(core);
        self.leave(core, thread, false);
        if self.cores[core].runnable == 0 {
            self.cores[core].idle_since = self.now;
            self.balance_on_idle(core);
        }
        if let Some(next) = self.choose(core) {
            self.switch_to(core, next);
        }
    }

    #[inline(never)]
    pub(super) fn exit(&mut self, thread: ThreadId) {
        self.unfinished -= usize::from(!self.threads[thread as usize].spec.background);
        self.suspend(thread, Status::Exited);
        if !self.threads[thread as usize].spec.remote {
            self.emit(Event::Exited { thread });
        }
    }

    /// `sched_yield`: the scheduler runs once the call, which takes `call`, is over.
    pub(super) fn offer_core(&mut self, thread: ThreadId, call: Nanos) {
        let core = self.threads[thread as usize].core;
        if self.cores[core].runnable > 1 {
            self.fair.account(core, self.now);
            self.fair.defer_running(core);
            self.request_reschedule(core, call);
        }
    }

    fn choose(&mut self, core: usize) -> Option<ThreadId> {
        let any_ranked = !self.ranked.is_empty() || self.running_rank(core) != FAIR;
        let ranked = if any_ranked { self.choose_ranked(core) } else { None };
        let next = if ranked.is_some() { ranked } else { self.fair.pick(core) };
        (self.cores[core].reschedule_at, self.cores[core].claimed_by_rank) = (NEVER, FAIR);
        if next == self.cores[core].running {
            self.arm_scheduler(core);
        }
        next
    }

    fn leave(&mut self, core: usize, thread: ThreadId, runnable: bool) {
        self.threads[thread as usize].left_core_at = self.now;
        (self.cores[core].running, self.cores[core].slice_ends) = (None, NEVER);
        self.neighbours.core_stops(self.now);
        self.emit(Event::OffCore { thread, core: core as CoreId, runnable });
    }

    /// One thread straight after another. On an idle core, the wake-up's latency covers these costs.
    fn switch_to(&mut self, core: usize, thread: ThreadId) {
        let (task, costs) = (&mut self.threads[thread as usize], &self.costs);
        let away = (self.now - task.left_core_at).min(costs.cache_hot);
        let refill = (costs.cache_refill as f64 * away as f64 / costs.cache_hot.max(1) as f64) as Nanos;
        task.overhead += self.jitter.vary(costs.context_switch) + self.jitter.call(refill);
        self.enter(core, thread);
        self.resume(core, thread);
    }

    fn enter(&mut self, core: usize, thread: ThreadId) {
        self.cores[core].running = Some(thread);
        self.neighbours.core_starts(self.now);
        if self.rank_of(thread) != FAIR {
            self.cores[core].slice_ends = self.end_of_slice(thread);
            self.spread_ranked();
        }
        self.arm_scheduler(core);
        self.emit(Event::OnCore { thread, core: core as CoreId });
    }
}
