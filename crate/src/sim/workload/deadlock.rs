//! Names the threads that can never run again, and what each is waiting for.

use super::{Awaited, World};
use crate::analysis::{Deadlock, Stuck};
use crate::events::{Cast, Role, ThreadId};

/// A longer list of stuck threads is cut short in the text.
const MOST_NAMED: usize = 8;

impl World {
    /// A cycle of waits, which is a deadlock even while other threads run on. Failing that, and
    /// only if `all_stuck`, every waiting thread.
    pub fn deadlock(&self, cast: &Cast, all_stuck: bool) -> Option<Deadlock> {
        let stuck = |thread: usize| self.stuck(cast, thread);
        let cycle: Vec<Stuck> = self.cycle(cast).into_iter().filter_map(stuck).collect();
        let text = match cycle.is_empty() {
            false => describe(&cycle),
            true if all_stuck => describe(&(0..self.threads.len()).filter_map(stuck).collect::<Vec<_>>()),
            true => return None,
        };
        Some(Deadlock { cycle, text })
    }

    /// The thread that this one cannot go on without.
    fn blocker_of(&self, cast: &Cast, thread: usize) -> Option<usize> {
        let interpreter = self.interpreter_of(thread as ThreadId);
        let lock = match self.threads[thread].awaited.get()? {
            Awaited::Lock(lock) => &interpreter.locks[lock],
            Awaited::Object(object) => &interpreter.objects[object].lock,
            Awaited::Group(group) => {
                let is_awaited = |&other: &usize| {
                    let (member, joiner) = (&cast.threads[other], &cast.threads[thread]);
                    member.role == Role::Group(group) && member.process == joiner.process
                };
                return (0..self.threads.len())
                    .filter(is_awaited)
                    .find(|&other| self.threads[other].awaited.get().is_some());
            }
            _ => return None,
        };
        lock.blocks(thread as ThreadId).map(usize::from)
    }

    fn cycle(&self, cast: &Cast) -> Vec<usize> {
        let mut reached_from = vec![None; self.threads.len()];
        for start in 0..self.threads.len() {
            let mut chain = Vec::new();
            let mut next = Some(start);
            while let Some(thread) = next.filter(|&thread| reached_from[thread].is_none()) {
                reached_from[thread] = Some(start);
                chain.push(thread);
                next = self.blocker_of(cast, thread);
            }
            if let Some(closes) = chain.iter().position(|&thread| Some(thread) == next) {
                return chain.split_off(closes);
            }
        }
        Vec::new()
    }

    fn stuck(&self, cast: &Cast, thread: usize) -> Option<Stuck> {
        let interpreter = self.interpreter_of(thread as ThreadId);
        let waits_for = match self.threads[thread].awaited.get()? {
            Awaited::Timer | Awaited::Internal => return None,
            Awaited::Lock(lock) => format!("lock \"{}\"", interpreter.locks[lock].name),
            Awaited::Object(object) => {
                format!("the lock of object \"{}\"", interpreter.objects[object].lock.name)
            }
            Awaited::Item(queue) => format!("an item on queue \"{}\"", self.queue(interpreter, queue).name),
            Awaited::Room(queue) => format!("room on queue \"{}\"", self.queue(interpreter, queue).name),
            Awaited::Event(event) => format!("event \"{}\"", interpreter.events[event].name),
            Awaited::Group(group) => format!("the end of \"{}\"", self.crews[group].first()?.finished.name),
            Awaited::Request { pool } => {
                let clients: Vec<&str> = self.sockets.clients_of(pool).map(|client| &*client.name).collect();
                format!("a request from \"{}\"", clients.join("\" or \""))
            }
        };
        let name = |thread: usize| cast.threads[thread].name.clone();
        Some(Stuck { thread: name(thread), waits_for, held_by: self.blocker_of(cast, thread).map(name) })
    }
}

fn describe(stuck: &[Stuck]) -> String {
    let clause = |Stuck { thread, waits_for, held_by }: &Stuck| match held_by {
        Some(holder) => format!("{thread} waits for {waits_for}, held by {holder}"),
        None => format!("{thread} waits for {waits_for}, which will never come"),
    };
    let mut clauses: Vec<String> = stuck.iter().take(MOST_NAMED).map(clause).collect();
    if stuck.len() > MOST_NAMED {
        clauses.push(format!("{} more wait too", stuck.len() - MOST_NAMED));
    }
    clauses.join("; ") + "."
}
