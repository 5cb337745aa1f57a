//! Linux's fair scheduler, EEVDF: of the threads that are owed time, the earliest deadline runs.
//!
//! A thread's virtual time advances as it runs, faster the lower its weight. It is *eligible* while
//! that is no later than its core's weighted average; the difference is its *lag*.

use super::line::{Line, Place};
use crate::events::ThreadId;
use crate::scenario::Costs;
use crate::time::Nanos;

/// The kernel's weights for nice -20 to 19.
const WEIGHTS: [u32; 40] = [
    88761, 71755, 56483, 46273, 36291, 29154, 23254, 18705, 14949, 11916, 9548, 7620, 6100, 4904, 3906, 3121,
    2501, 1991, 1586, 1277, 1024, 820, 655, 526, 423, 335, 272, 215, 172, 137, 110, 87, 70, 56, 45, 36, 29,
    23, 18, 15,
];
const NICE_0_WEIGHT: f64 = 1024.0;
/// Rounding must not make a thread that is exactly at the average ineligible.
const ROUNDING: f64 = 0.5;

#[derive(Clone, Default)]
struct Entity {
    weight: f64,
    /// Virtual time for each nanosecond of running.
    pace: f64,
    virtual_time: f64,
    deadline: f64,
    lag: f64,
    /// Asleep, but left on its queue until it has worked off the extra time that it had.
    lingering: bool,
}

#[derive(Default)]
struct Queue {
    /// Everyone but the running thread, by deadline.
    waiting: Line,
    running: Option<ThreadId>,
    /// While it is eligible, the running thread is safe from preemption up to this virtual time.
    protected_until: f64,
    weight: f64,
    lingering_weight: f64,
    average: f64,
    accounted_at: Nanos,
}

pub struct Fair {
    entities: Vec<Entity>,
    queues: Vec<Queue>,
    slice: f64,
    most_lag: f64,
}

impl Entity {
    fn new(nice: i8) -> Self {
        let weight = f64::from(WEIGHTS[(nice + 20) as usize]);
        Self { weight, pace: NICE_0_WEIGHT / weight, ..Self::default() }
    }

    #[inline(always)]
    fn place(&self, thread: ThreadId) -> Place {
        // A float's bits sort as it does, once the negative ones are turned round and put first.
        let bits = self.deadline.to_bits();
        Place { key: if self.deadline < 0.0 { !bits } else { bits | 1 << 63 }, thread }
    }
}

impl Fair {
    pub fn new(cores: usize, nice_values: impl Iterator<Item = i8>, costs: &Costs) -> Self {
        Self {
            entities: nice_values.map(Entity::new).collect(),
            queues: (0..cores).map(|_| Queue::default()).collect(),
            slice: costs.time_slice as f64,
            most_lag: costs.scheduler_tick.max(2 * costs.time_slice) as f64,
        }
    }

    /// For a thread that is on no queue. What it is owed stays the same in real time.
    pub fn set_nice(&mut self, thread: ThreadId, nice: i8) {
        let (old, new) = (&mut self.entities[thread as usize], Entity::new(nice));
        *old = Entity { lag: old.lag * new.pace / old.pace, ..new };
    }

    /// Takes on a thread that already has the core.
    pub fn adopt(&mut self, core: usize, thread: ThreadId) {
        self.enqueue(core, thread);
        self.remove(core, thread);
        let queue = &mut self.queues[core];
        (queue.running, queue.protected_until) = (Some(thread), f64::MIN);
    }

    /// A ranked thread is taking the core.
    pub fn put_running_aside(&mut self, core: usize) {
        if let Some(thread) = self.queues[core].running.take() {
            self.insert(core, thread);
        }
    }

    pub fn weight_of(&self, thread: ThreadId) -> f64 {
        self.entities[thread as usize].weight
    }

    /// The weight of the threads that want this core.
    pub fn load(&self, core: usize) -> f64 {
        self.queues[core].weight - self.queues[core].lingering_weight
    }

    pub fn lingers(&self, thread: ThreadId) -> bool {
        self.entities[thread as usize].lingering
    }

    pub fn has_rivals(&self, core: usize) -> bool {
        !self.queues[core].waiting.is_empty()
    }

    /// The threads that want this core and do not have it, the least urgent first.
    pub fn spare(&self, core: usize) -> impl Iterator<Item = ThreadId> {
        self.queues[core].waiting.backwards().filter(|&thread| !self.lingers(thread))
    }

    /// Charges the running thread up to `now`. True if its turn is over and it has rivals.
    pub fn account(&mut self, core: usize, now: Nanos) -> bool {
        let queue = &mut self.queues[core];
        let ran = (now - std::mem::replace(&mut queue.accounted_at, now)) as i64 as f64;
        let Some(thread) = queue.running else { return false };
        let entity = &mut self.entities[thread as usize];
        entity.virtual_time += ran * entity.pace;
        if entity.virtual_time >= entity.deadline {
            entity.deadline = entity.virtual_time + self.slice * entity.pace;
        }
        if queue.waiting.is_empty() {
            queue.average = entity.virtual_time;
            return false;
        }
        queue.average += ran * NICE_0_WEIGHT / queue.weight;
        entity.virtual_time >= queue.protected_until
    }

    /// Adds a thread that has woken or moved here, keeping the lag that it left with.
    pub fn enqueue(&mut self, core: usize, thread: ThreadId) {
        if self.enqueue_alone(core, thread) {
            return;
        }
        if self.lingers(thread) {
            if !self.is_eligible(core, thread) {
                let entity = &mut self.entities[thread as usize];
                entity.lingering = false;
                self.queues[core].lingering_weight -= entity.weight;
                return;
            }
            self.withdraw(core, thread);
            return self.enqueue(core, thread);
        }
        let (queue, entity) = (&mut self.queues[core], &mut self.entities[thread as usize]);
        // Joining moves the average towards the newcomer, so it starts further out.
        queue.average -= entity.lag * entity.weight / queue.weight;
        entity.virtual_time = queue.average - entity.lag;
        queue.weight += entity.weight;
        entity.deadline = entity.virtual_time + self.slice * entity.pace;
        self.insert(core, thread);
    }

    /// As `enqueue`, if the queue is empty.
    #[inline(always)]
    pub fn enqueue_alone(&mut self, core: usize, thread: ThreadId) -> bool {
        let (queue, entity) = (&mut self.queues[core], &mut self.entities[thread as usize]);
        if queue.weight > 0.0 {
            return false;
        }
        (queue.average, queue.weight) = (0.0, entity.weight);
        (entity.virtual_time, entity.deadline) = (0.0, self.slice * entity.pace);
        queue.waiting.insert(entity.place(thread));
        true
    }

    /// Removes a thread that is not running.
    pub fn withdraw(&mut self, core: usize, thread: ThreadId) {
        self.remove(core, thread);
        self.forget(core, thread);
    }

    /// The running thread sleeps. If it has had more than its share it lingers, unless it is `exiting`.
    pub fn stop_running(&mut self, core: usize, now: Nanos, exiting: bool) {
        if self.stop_alone(core) {
            return;
        }
        self.account(core, now);
        let Some(thread) = self.queues[core].running.take() else { return };
        if exiting || self.is_eligible(core, thread) {
            self.forget(core, thread);
        } else {
            self.entities[thread as usize].lingering = true;
            self.queues[core].lingering_weight += self.weight_of(thread);
            self.insert(core, thread);
        }
    }

    /// As `stop_running`, if it has no rivals. It is then the average, and so has no lag.
    #[inline(always)]
    pub fn stop_alone(&mut self, core: usize) -> bool {
        let queue = &mut self.queues[core];
        let Some(thread) = queue.running.filter(|_| queue.waiting.is_empty()) else { return false };
        (queue.running, queue.weight, self.entities[thread as usize].lag) = (None, 0.0, 0.0);
        true
    }

    /// The running thread gives up the rest of its turn.
    pub fn defer_running(&mut self, core: usize) {
        let queue = &mut self.queues[core];
        if let Some(thread) = queue.running {
            let entity = &mut self.entities[thread as usize];
            entity.deadline += self.slice * entity.pace;
            queue.protected_until = entity.virtual_time;
        }
    }

    /// Whether `thread`, newly queued, is the one that should now be running.
    pub fn preempts(&self, core: usize, thread: ThreadId) -> bool {
        self.challenger(core) == Some(thread)
    }

    /// As `account` and `pick` for an idle core, if just one thread wants it.
    #[inline(always)]
    pub fn pick_alone(&mut self, core: usize, now: Nanos) -> Option<ThreadId> {
        let queue = &mut self.queues[core];
        if queue.waiting.has_several() || queue.lingering_weight > 0.0 {
            return None;
        }
        let thread = queue.waiting.pop()?;
        (queue.running, queue.accounted_at) = (Some(thread), now);
        queue.protected_until = self.entities[thread as usize].deadline;
        Some(thread)
    }

    /// Decides who runs, which may be the thread that already does.
    pub fn pick(&mut self, core: usize) -> Option<ThreadId> {
        while let Some(thread) = self.challenger(core) {
            self.remove(core, thread);
            if self.lingers(thread) {
                self.forget(core, thread);
                continue;
            }
            self.queues[core].protected_until = self.entities[thread as usize].deadline;
            if let Some(previous) = self.queues[core].running.replace(thread) {
                self.insert(core, previous);
            }
            break;
        }
        self.queues[core].running
    }

    /// The waiting thread that should replace the running one, if any should.
    fn challenger(&self, core: usize) -> Option<ThreadId> {
        let (queue, entity) = (&self.queues[core], |thread: ThreadId| &self.entities[thread as usize]);
        let first = queue.waiting.first()?.thread;
        let defender = queue.running.filter(|&running| self.is_eligible(core, running)).map(entity);
        if defender.is_some_and(|defender| defender.virtual_time < queue.protected_until) {
            return None;
        }
        let best =
            queue.waiting.first_at_most(queue.average + ROUNDING, |thread| entity(thread).virtual_time);
        match defender {
            Some(defender) => best.filter(|&best| entity(best).deadline <= defender.deadline),
            None => best.or(Some(first)),
        }
    }

    #[inline]
    fn is_eligible(&self, core: usize, thread: ThreadId) -> bool {
        self.entities[thread as usize].virtual_time <= self.queues[core].average + ROUNDING
    }

    fn insert(&mut self, core: usize, thread: ThreadId) {
        self.queues[core].waiting.insert(self.entities[thread as usize].place(thread));
    }

    fn remove(&mut self, core: usize, thread: ThreadId) {
        self.queues[core].waiting.remove(self.entities[thread as usize].place(thread));
    }

    /// Takes a thread out of its core's average, and notes its lag.
    #[inline]
    fn forget(&mut self, core: usize, thread: ThreadId) {
        let (queue, entity) = (&mut self.queues[core], &mut self.entities[thread as usize]);
        let lag = queue.average - entity.virtual_time;
        queue.weight -= entity.weight;
        if queue.weight > 0.0 {
            queue.average += lag * entity.weight / queue.weight;
        }
        let most = self.most_lag * entity.pace;
        entity.lag = lag.clamp(-most, most);
        if std::mem::take(&mut entity.lingering) {
            queue.lingering_weight -= entity.weight;
        }
    }
}
