//! Names the threads that can never run again, and what each is waiting for.

use super::{Awaited, World};
use crate::analysis::{Deadlock, Stuck};
use crate::events::Cast;

/// A longer list of stuck threads is cut short in the text.
const MOST_NAMED: usize = 8;

impl World {
    /// A cycle of lock waits, which is a deadlock even while other threads run on. Failing that, and
    /// only if `all_stuck`, every waiting thread.
    pub fn deadlock(&self, cast: &Cast, all_stuck: bool) -> Option<Deadlock> {
        let stuck = |thread: usize| self.stuck(cast, thread);
        let cycle: Vec<Stuck> = self.lock_cycle().into_iter().filter_map(stuck).collect();
        let text = match cycle.is_empty() {
            false => describe(&cycle),
            true if all_stuck => describe(&(0..cast.threads.len()).filter_map(stuck).collect::<Vec<_>>()),
            true => return None,
        };
        Some(Deadlock { cycle, text })
    }

    /// Why a thread ended early, if one did.
    pub fn failure(&self, cast: &Cast) -> Option<String> {
        let (thread, client) = self.failed_send.get()?;
        let (thread, client) = (&cast.threads[thread as usize].name, &self.sockets[client].client.name);
        Some(format!(
            "{thread} ended with an error at a send: it held no request from \"{client}\" to answer."
        ))
    }

    fn blocker_of(&self, thread: usize) -> Option<usize> {
        let Awaited::Lock(lock) = self.awaited[thread].get()? else { return None };
        self.locks[lock].blocks(thread as _).map(usize::from)
    }

    fn lock_cycle(&self) -> Vec<usize> {
        let mut reached_from = vec![None; self.awaited.len()];
        for start in 0..self.awaited.len() {
            let mut chain = Vec::new();
            let mut next = Some(start);
            while let Some(thread) = next.filter(|&thread| reached_from[thread].is_none()) {
                reached_from[thread] = Some(start);
                chain.push(thread);
                next = self.blocker_of(thread);
            }
            if let Some(closes) = chain.iter().position(|&thread| Some(thread) == next) {
                return chain.split_off(closes);
            }
        }
        Vec::new()
    }

    fn stuck(&self, cast: &Cast, thread: usize) -> Option<Stuck> {
        let waits_for = match self.awaited[thread].get()? {
            Awaited::Lock(lock) => format!("lock \"{}\"", self.locks[lock].name),
            Awaited::Queue(queue) => format!("an item on queue \"{}\"", self.queues[queue].name),
            Awaited::Request(client) => format!("a request from \"{}\"", self.sockets[client].client.name),
        };
        let name = |thread: usize| cast.threads[thread].name.clone();
        Some(Stuck { thread: name(thread), waits_for, held_by: self.blocker_of(thread).map(name) })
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
