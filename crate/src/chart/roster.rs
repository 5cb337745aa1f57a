//! The order of the threads' lanes: by process, with each pool as one entry.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::events::{Cast, Role};
use crate::time::grouped;
use crate::timeline::pools;

/// Copies of a process get a heading each only if they are this few.
const MOST_COPIES_HEADED: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Process(String),
    Thread(usize),
    Pool(Pool),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    /// Its place among the timeline's pools.
    pub index: usize,
    /// Its place in the scenario, which stays the same as groups grow and shrink.
    pub group: usize,
    pub threads: Range<usize>,
}

impl Entry {
    pub fn threads(&self) -> Range<usize> {
        match self {
            Self::Process(_) => 0..0,
            &Self::Thread(thread) => thread..thread + 1,
            Self::Pool(pool) => pool.threads.clone(),
        }
    }
}

/// What the first of several is called, without its number.
pub fn unnumbered(first: &str) -> &str {
    first.strip_suffix(" 1").unwrap_or(first)
}

pub fn roster(cast: &Cast) -> Vec<Entry> {
    let pools = pools(cast);
    let pool_of = |thread: usize| {
        let index = pools.partition_point(|pool| pool.end <= thread);
        pools.get(index).filter(|pool| pool.contains(&thread)).map(|pool| (index, pool.clone()))
    };
    let entry = |thread: usize| match (pool_of(thread), cast.threads[thread].role) {
        (Some((index, threads)), Role::Group(group)) => {
            (threads.start == thread).then_some(Entry::Pool(Pool { index, group, threads }))
        }
        _ => Some(Entry::Thread(thread)),
    };
    let (processes, clients) = processes(cast);
    let headed = processes.len() > 1;
    let name = |process: &[usize]| &cast.threads[process[0]].process;
    let mut roster = Vec::new();
    let mut add_section = |heading: String, threads: &[usize]| {
        if headed {
            roster.push(Entry::Process(heading));
        }
        roster.extend(threads.iter().copied().filter_map(entry));
    };
    // Copies begin with threads of the same group.
    for copies in processes.chunk_by(|a, b| cast.threads[a[0]].role == cast.threads[b[0]].role) {
        let pooled = copies[0].iter().any(|&thread| pool_of(thread).is_some());
        if copies.len() == 1 || (copies.len() <= MOST_COPIES_HEADED && copies[0].len() > 1 && !pooled) {
            copies.iter().for_each(|copy| add_section(format!("process {}", name(copy)), copy));
        } else {
            let heading = format!("{} processes: {}", grouped(copies.len()), unnumbered(name(&copies[0])));
            add_section(heading, &copies.concat());
        }
    }
    if !clients.is_empty() {
        add_section("clients".into(), &clients);
    }
    roster
}

/// The threads of each copy of each process, and then the clients.
fn processes(cast: &Cast) -> (Vec<Vec<usize>>, Vec<usize>) {
    let (mut processes, mut places, mut clients) = (Vec::<Vec<usize>>::new(), BTreeMap::new(), Vec::new());
    for (index, thread) in cast.threads.iter().enumerate() {
        if matches!(thread.role, Role::Client(_)) {
            clients.push(index);
            continue;
        }
        let place = *places.entry(&*thread.process).or_insert(processes.len());
        processes.resize_with(processes.len().max(place + 1), Vec::new);
        processes[place].push(index);
    }
    (processes, clients)
}
