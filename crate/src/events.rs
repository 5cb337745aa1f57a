//! What a run tells its listeners: typed events from every layer, and each thread's resulting state.

use crate::time::Nanos;

/// An index into [`Cast::threads`].
pub type ThreadId = u16;
/// An index into [`Cast::gils`].
pub type GilId = u16;
pub type CoreId = u16;

/// Who takes part in a run. Events refer to these by index.
#[derive(Clone, Debug, Default)]
pub struct Cast {
    /// Python threads in listed order, then one thread for each client that is not remote.
    pub threads: Vec<CastThread>,
    /// The name of each GIL's process or subinterpreter. A free-threaded run has none.
    pub gils: Vec<String>,
    pub cores: usize,
    pub words: OwnWords,
}

/// What the scenario's author wants a chart to say.
#[derive(Clone, Debug, Default)]
pub struct OwnWords {
    /// For each group, the label of each of its `Scenario::steps_of`. It is empty if none has one.
    pub labels: Vec<Vec<Option<String>>>,
    pub notes: Vec<Pin>,
}

#[derive(Clone, Debug)]
pub struct Pin {
    /// `None` if the thread that the note names has no part in this run.
    pub thread: Option<usize>,
    pub at: Nanos,
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct CastThread {
    /// `server`, or `worker 3` in a group of several.
    pub name: String,
    pub role: Role,
    pub process: String,
    pub gil: Option<GilId>,
}

/// Where in the scenario a thread comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// An index into the scenario's `threads`.
    Group(usize),
    /// An index into the scenario's `clients`.
    Client(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The scheduler gave the thread a core.
    OnCore {
        thread: ThreadId,
        core: CoreId,
    },
    /// The thread left its core, either still `runnable` or to sleep.
    OffCore {
        thread: ThreadId,
        core: CoreId,
        runnable: bool,
    },
    /// The thread's sleep is over and it now needs a core.
    Woken {
        thread: ThreadId,
    },
    Exited {
        thread: ThreadId,
    },

    /// The thread cannot go on until the GIL changes hands.
    GilWanted {
        thread: ThreadId,
    },
    GilTaken {
        thread: ThreadId,
        gil: GilId,
    },
    GilDropped {
        thread: ThreadId,
        gil: GilId,
    },
    /// The thread that was told to drop the GIL saw a successor take it.
    SwitchAcknowledged {
        thread: ThreadId,
    },
    /// The holder is about to let go because it has to, not because it wants to.
    GilYielded {
        thread: ThreadId,
    },
    /// A waiter's switch interval ran out.
    GilTimedOut {
        thread: ThreadId,
    },
    /// A waiter asked the holder to drop the GIL.
    DropRequested {
        thread: ThreadId,
    },
    /// A waiter was woken by a release, and found the GIL taken again.
    FutileWake {
        thread: ThreadId,
    },

    /// The thread had asked for the drop, and another waiter got the GIL.
    HandOffLost {
        thread: ThreadId,
    },

    /// A Ctrl-C arrived for this main thread.
    SignalArrived {
        thread: ThreadId,
    },
    /// The thread wrote a counter or a reference count that had changed since it read it.
    UpdateLost {
        thread: ThreadId,
    },
    /// The thread freed an object that was still in use.
    FreedInUse {
        thread: ThreadId,
    },
    /// A periodic thread's next pass should be done `by` then, and `later` more follow it.
    PassDue {
        thread: ThreadId,
        by: Nanos,
        later: u32,
    },
    /// The pass that just ended was late.
    DeadlineMissed {
        thread: ThreadId,
    },
    /// What the thread is blocked on, should it sleep from now on.
    Awaits {
        thread: ThreadId,
        what: Blocker,
    },
    /// The thread `begins` or ends a call during which it keeps the GIL and cannot be made to drop it.
    HeldCall {
        thread: ThreadId,
        begins: bool,
    },
    /// The thread is about to sleep on a lock that `owner` has.
    LockBusy {
        thread: ThreadId,
        owner: ThreadId,
    },
    /// The thread completed a pass over its steps, which took `took`.
    LoopDone {
        thread: ThreadId,
        took: Nanos,
    },
    /// `client` is an index into the scenario's `clients`.
    RequestSent {
        client: u16,
    },
    ReplyRead {
        client: u16,
        latency: Nanos,
    },

    Detail {
        thread: ThreadId,
        detail: Detail,
    },
}

impl Event {
    /// The thread that it is about, unless it is about a client.
    pub fn thread(self) -> Option<ThreadId> {
        match self {
            Self::RequestSent { .. } | Self::ReplyRead { .. } => None,
            Self::OnCore { thread, .. }
            | Self::OffCore { thread, .. }
            | Self::Woken { thread, .. }
            | Self::Exited { thread, .. }
            | Self::GilWanted { thread, .. }
            | Self::GilTaken { thread, .. }
            | Self::GilDropped { thread, .. }
            | Self::SwitchAcknowledged { thread, .. }
            | Self::GilYielded { thread, .. }
            | Self::GilTimedOut { thread, .. }
            | Self::DropRequested { thread, .. }
            | Self::FutileWake { thread, .. }
            | Self::HandOffLost { thread, .. }
            | Self::SignalArrived { thread, .. }
            | Self::UpdateLost { thread, .. }
            | Self::FreedInUse { thread, .. }
            | Self::PassDue { thread, .. }
            | Self::DeadlineMissed { thread, .. }
            | Self::Awaits { thread, .. }
            | Self::HeldCall { thread, .. }
            | Self::LockBusy { thread, .. }
            | Self::LoopDone { thread, .. }
            | Self::Detail { thread, .. } => Some(thread),
        }
    }
}

/// What a thread is up to, in more detail than figures and charts need. Only a replay reports these,
/// apart from the steps of a group that has labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// It joined this core's run queue, or with `None` the machine's.
    Queued(Option<CoreId>),
    /// It began this one of `Scenario::steps_of` its group, or with `None` the reply that ends a `serve`.
    Step(Option<u32>),
    /// It is running bytecode.
    Evaluating,
    /// It joined the GIL's waiters, with a timeout that runs out then.
    SleepsForGilUntil(Nanos),
    SleepsForGil,
    /// It dropped the GIL on request, and may not go on until another thread has taken it.
    AwaitsSuccessor,
    RequestCleared,
    /// Ticks until the old GIL's next check.
    TicksLeft(u32),
    /// Locks are told apart by these numbers, which mean nothing else.
    WantsLock(usize),
    OwnsLock(usize),
    ReleasedLock(usize),
    /// It has just run this instruction of its statement.
    Instruction(u8),
    /// The value that it loaded from the counter, and the counter's value after it stored to it.
    Loaded(u64),
    Stored(u64),
}

/// Where a thread is in its GIL's protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Busy with something that needs no GIL.
    Outside,
    Approaching,
    Sleeping,
    TimedOut,
    Requesting,
    WokenInVain,
    Claiming,
    Evaluating,
    /// In a call, with the GIL.
    Calling,
    Yielding,
    Dropping,
    AwaitingSuccessor,
}

/// A GIL's algorithm: each line, and the stages at which a thread is on it.
pub type Pseudocode = &'static [(&'static str, &'static [Stage])];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocker {
    /// A sleep or a socket.
    Io,
    Lock,
    /// Another thread's progress: a queue, an event or a join.
    Peer,
}

/// At every instant a thread is in exactly one of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[repr(u8)]
pub enum ThreadState {
    /// Holds the GIL and runs.
    Holding,
    /// Holds the GIL, but the OS has given its core to someone else.
    HoldingNoCore,
    /// Holds the GIL while it sleeps.
    HoldingBlocked,
    WaitingGil,
    /// Runs without the GIL: native code, a system call, a client, or free-threaded Python.
    Running,
    WaitingCore,
    BlockedIo,
    BlockedLock,
    BlockedPeer,
    /// Finished, or not yet started.
    Absent,
}

impl ThreadState {
    pub const ALL: [Self; 10] = [
        Self::Holding,
        Self::HoldingNoCore,
        Self::HoldingBlocked,
        Self::WaitingGil,
        Self::Running,
        Self::WaitingCore,
        Self::BlockedIo,
        Self::BlockedLock,
        Self::BlockedPeer,
        Self::Absent,
    ];
}

/// A listener to a run. Times never go backwards, and several calls may share one instant.
pub trait Sink {
    fn event(&mut self, at: Nanos, event: Event);
    /// The thread's state changed. Every thread is `Absent` until told otherwise.
    fn state(&mut self, at: Nanos, thread: ThreadId, state: ThreadState);
}

/// Listens to nothing.
impl Sink for () {
    fn event(&mut self, _: Nanos, _: Event) {}
    fn state(&mut self, _: Nanos, _: ThreadId, _: ThreadState) {}
}
