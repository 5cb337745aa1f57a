//! Tests of the simulator's behaviour, through its public interface and its command line.

mod cli;
mod deadlock;
mod explaining;
mod findings;
mod gils;
mod invariants;
mod links;
mod plots;
mod priorities;
mod published;
mod races;
mod random_scenarios;
mod reading;
mod recording;
mod reference;
mod scheduler;
mod services;
mod signals;
mod stepping;
mod story;
mod support;
mod textbook;
mod ways_out;
mod workload;
