//! Steps made ready to run: each name has become the index of the thing that it names.

use super::object::Touch;
use super::statement::Code;
use crate::scenario::Length;
use crate::time::Nanos;

pub struct Program {
    pub ops: Vec<Line>,
    /// For each client that the group serves: its steps, and then the reply.
    pub handlers: Vec<(u16, Vec<Line>)>,
    /// How long a nanosecond of Python work takes on this build.
    pub pace: f64,
    /// The chart shows its author's labels, so it must hear of every step.
    pub labelled: bool,
}

pub struct Line {
    /// Its place in `Scenario::steps_of`. The reply that ends a `serve` has none.
    pub step: Option<u32>,
    pub op: Op,
}

pub enum Op {
    Python(Length),
    Call(Call),
    Repeat { times: u64, body: Vec<Line> },
    Serve { pool: usize, timeout: Option<Nanos> },
}

/// A step that has no steps inside it.
pub enum Call {
    Native(Length),
    NativeHeld(Length),
    Io(Length),
    IoHeld(Length),
    Sleep(Length),
    Recv {
        pool: usize,
        timeout: Option<Nanos>,
    },
    Send {
        client: u16,
        has_timeout: bool,
    },
    /// Answers the request being served.
    Reply,
    Acquire(usize),
    Release(usize),
    Put(QueueId),
    Get(QueueId),
    Set(usize),
    Clear(usize),
    Wait {
        event: usize,
        timeout: Option<Nanos>,
    },
    /// A group in another process is waited for in every copy of it.
    Join {
        group: usize,
        same_process: bool,
    },
    Statement {
        code: Code,
        times: u64,
    },
    Touch(Touch),
    /// Python work that is all touches of one object.
    OnHotObject(Length, Touch),
}

#[derive(Clone, Copy)]
pub enum QueueId {
    Own(usize),
    Pipe(usize),
}
