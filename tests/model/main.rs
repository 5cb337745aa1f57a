//! Tests of the simulator's behaviour, through its public interface and its command line.

mod cli;
mod deadlock;
mod gils;
mod invariants;
mod links;
mod random_scenarios;
mod reading;
mod reference;
mod scheduler;
mod story;
mod support;
mod workload;
