//! What threads do: their steps, and the clients, locks, queues and signals that those use.

mod calls;
mod client;
mod deadlock;
mod flag;
mod held_requests;
mod link;
mod lock;
mod object;
mod object_set;
mod program;
mod queue;
mod signal;
mod socket;
mod statement;
mod thread;
mod world;

pub use client::run_client;
pub use signal::send_signals;
pub use thread::Thread;
pub use world::World;
use world::{Awaited, Interpreter};
