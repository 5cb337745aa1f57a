//! Requests that have been sent and not answered, for each pool of threads that answers them.

use crate::events::{Cast, Role};
use crate::scenario::{Action, Scenario, all_steps};
use crate::time::Nanos;

/// Clients, and the groups that answer them, that have no dealings with any others.
#[derive(Clone, Default)]
pub struct Pool {
    pub clients: Vec<usize>,
    pub groups: Vec<usize>,
    pub workers: u64,
    pub open: u64,
    /// The last reply, or the request that found none open.
    pub last_progress: Nanos,
    /// The time that requests have been open, summed over them.
    pub open_time: f64,
    /// The part of that for which there were more requests than workers.
    pub queued_time: f64,
    /// The most requests that were ever open, and when there first were.
    pub peak: (u64, Nanos),
    counted_to: Nanos,
}

impl Pool {
    #[inline]
    fn count_to(&mut self, now: Nanos) {
        let time = (now - std::mem::replace(&mut self.counted_to, now)) as f64;
        self.open_time += time * self.open as f64;
        self.queued_time += time * self.open.saturating_sub(self.workers) as f64;
    }
}

pub struct Backlogs {
    pools: Vec<Pool>,
    pool_of_client: Vec<usize>,
}

impl Backlogs {
    pub fn new(scenario: &Scenario, cast: &Cast) -> Self {
        let mut sizes = vec![0; scenario.threads.len()];
        for thread in &cast.threads {
            if let Role::Group(group) = thread.role {
                sizes[group] += 1;
            }
        }
        let mut pool_of_client: Vec<usize> = (0..scenario.clients.len()).collect();
        let mut answerers = Vec::new();
        for (index, group) in scenario.threads.iter().enumerate().filter(|&(index, _)| sizes[index] > 0) {
            let answers = all_steps(&group.steps)
                .filter(|step| matches!(step.action, Action::Send(_) | Action::Serve(_)));
            let mut clients = answers
                .flat_map(|step| step.action.names())
                .filter_map(|name| scenario.clients.iter().position(|client| client.name == *name));
            let Some(first) = clients.next() else { continue };
            for client in clients {
                let (from, to) = (pool_of_client[client], pool_of_client[first]);
                pool_of_client.iter_mut().filter(|pool| **pool == from).for_each(|pool| *pool = to);
            }
            answerers.push((index, first));
        }
        let mut pools = vec![Pool::default(); scenario.clients.len()];
        for (client, &pool) in pool_of_client.iter().enumerate() {
            pools[pool].clients.push(client);
        }
        for (group, client) in answerers {
            let pool = &mut pools[pool_of_client[client]];
            pool.groups.push(group);
            pool.workers += sizes[group];
        }
        Self { pools, pool_of_client }
    }

    #[inline]
    pub fn sent(&mut self, at: Nanos, client: u16) {
        let pool = &mut self.pools[self.pool_of_client[client as usize]];
        pool.count_to(at);
        if pool.open == 0 {
            pool.last_progress = at;
        }
        pool.open += 1;
        if pool.open > pool.peak.0 {
            pool.peak = (pool.open, at);
        }
    }

    #[inline]
    pub fn answered(&mut self, at: Nanos, client: u16) {
        let pool = &mut self.pools[self.pool_of_client[client as usize]];
        pool.count_to(at);
        (pool.open, pool.last_progress) = (pool.open - 1, at);
    }

    /// Those that have had any request.
    pub fn up_to(&self, now: Nanos) -> Vec<Pool> {
        let mut pools = self.pools.clone();
        pools.iter_mut().for_each(|pool| pool.count_to(now));
        pools.retain(|pool| pool.open_time > 0.0);
        pools
    }
}
