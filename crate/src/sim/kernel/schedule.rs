//! Giving cores to threads and taking them away.

use super::agenda::NEVER;
use super::ranked::FAIR;
use super::{BIRTH_SLOT, Kernel, Slot, Status};
use crate::events::{CoreId, Event, ThreadId};
use crate::time::Nanos;

impl Kernel {
    /// Makes the thread a candidate for the core. True if the running thread's turn is over anyway.
    #[inline(always)]
    pub(super) fn enqueue(&mut self, core: usize, thread: ThreadId) -> bool {
        let turn_over = self.fair.account(core, self.now);
        self.fair.enqueue(core, thread);
        self.count_in(core, thread);
        self.tell_queued(thread, Some(core));
        turn_over
    }

    /// Starts the threads that are due, in listed order.
    pub(super) fn on_births(&mut self) {
        while let Some(thread) =
            self.unborn.pop_if(|thread| self.threads[*thread as usize].spec.start <= self.now)
        {
            let task = &mut self.threads[thread as usize];
            task.status = Status::Awake;
            if task.spec.remote {
                self.agenda.set(task.core, self.now);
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
        self.agenda.set(BIRTH_SLOT, next);
    }

    #[inline(always)]
    pub(super) fn count_in(&mut self, core: usize, thread: ThreadId) {
        self.threads[thread as usize].core = core;
        self.cores[core].runnable += 1;
        if self.cores[core].runnable == 1 { self.unwanted.remove(core) } else { self.crowded.insert(core) }
    }

    #[inline(always)]
    pub(super) fn count_out(&mut self, core: usize) {
        self.cores[core].runnable -= 1;
        match self.cores[core].runnable {
            0 => self.unwanted.insert(core),
            1 => self.crowded.remove(core),
            _ => {}
        }
    }

    #[inline]
    pub(super) fn request_reschedule(&mut self, core: usize, after: Nanos) {
        let reschedule_at = &mut self.cores[core].reschedule_at;
        *reschedule_at = (self.now + after).min(*reschedule_at);
        self.arm_scheduler(core);
    }

    /// Ticks are simulated only while there is a choice to make.
    #[inline(always)]
    pub(super) fn arm_scheduler(&mut self, core: usize) {
        let state = &self.cores[core];
        let mut due = state.reschedule_at.min(state.slice_ends);
        if state.running.is_some() && self.fair.has_rivals(core) {
            due = due.min(self.next_tick(core));
        }
        self.set_slot(core, Slot::Scheduler, due);
    }

    #[inline(never)]
    fn next_tick(&mut self, core: usize) -> Nanos {
        if self.cores[core].next_tick <= self.now {
            self.cores[core].next_tick = self.tick_after_now();
        }
        self.cores[core].next_tick
    }

    /// The thread to poll, if there is one.
    #[inline(always)]
    pub(super) fn on_scheduler(&mut self, core: usize) -> Option<ThreadId> {
        match self.cores[core].running {
            None => self.end_idle(core),
            Some(running) => self.reconsider(core, running),
        }
    }

    /// Returns the thread that gets the core, unless it has something to finish first.
    #[inline(always)]
    fn end_idle(&mut self, core: usize) -> Option<ThreadId> {
        self.fair.account(core, self.now);
        let thread = self.choose(core)?;
        self.enter(core, thread);
        let task = &mut self.threads[thread as usize];
        if task.overhead + task.work == 0 {
            task.interruptible = false;
            return Some(thread);
        }
        self.resume(core, thread);
        None
    }

    /// At a tick, or because a wake-up asked for it.
    #[inline(never)]
    fn reconsider(&mut self, core: usize, running: ThreadId) -> Option<ThreadId> {
        // As on paper, work that ends at this very instant is done, and does not queue again to say so.
        if self.rank_of(running) != FAIR && self.agenda.due(self.slot_index(core, Slot::Compute)) == self.now
        {
            return self.on_compute(core);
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
        self.settle(core, running);
        self.leave(core, running, true);
        self.switch_to(core, next);
        None
    }

    /// The calling thread sleeps, or exits, and its core moves on.
    #[inline(always)]
    pub(super) fn suspend(&mut self, thread: ThreadId, status: Status) {
        let task = &mut self.threads[thread as usize];
        task.status = status;
        let (core, background, remote) = (task.core, task.spec.background, task.spec.remote);
        if let Status::AsleepUntil { latest, .. } = status {
            self.start_timer(thread, latest);
        } else if !background {
            self.self_propelled -= 1;
        }
        if remote {
            return;
        }
        self.fair.stop_running(core, self.now, status == Status::Exited);
        self.count_out(core);
        self.leave(core, thread, false);
        if self.cores[core].runnable == 0 {
            self.cores[core].idle_since = self.now;
            if !self.crowded.is_empty() {
                self.balance_on_idle(core);
            }
        }
        if self.ranked.is_empty() && !self.fair.has_rivals(core) {
            (self.cores[core].reschedule_at, self.cores[core].claimed_by_rank) = (NEVER, FAIR);
            self.set_slot(core, Slot::Scheduler, NEVER);
        } else {
            self.pass_core_on(core);
        }
    }

    #[inline(never)]
    fn pass_core_on(&mut self, core: usize) {
        if let Some(next) = self.choose(core) {
            self.switch_to(core, next);
        }
    }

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

    #[inline(always)]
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

    #[inline(always)]
    fn leave(&mut self, core: usize, thread: ThreadId, runnable: bool) {
        self.threads[thread as usize].left_core_at = self.now;
        (self.cores[core].running, self.cores[core].slice_ends) = (None, NEVER);
        self.set_busy_cores(self.busy_cores - 1);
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

    #[inline(always)]
    fn enter(&mut self, core: usize, thread: ThreadId) {
        self.cores[core].running = Some(thread);
        self.set_busy_cores(self.busy_cores + 1);
        if self.rank_of(thread) != FAIR {
            self.cores[core].slice_ends = self.end_of_slice(thread);
            self.spread_ranked();
        }
        self.arm_scheduler(core);
        self.emit(Event::OnCore { thread, core: core as CoreId });
    }
}
