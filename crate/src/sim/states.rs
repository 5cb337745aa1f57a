//! Works out each thread's one state from what the kernel, the GIL and the workload each said.

use crate::events::{Event, Sink, ThreadId, ThreadState};
use crate::time::Nanos;

#[derive(Clone, Copy)]
enum Cpu {
    Absent,
    Running,
    Runnable,
    Asleep,
}

#[derive(Clone, Copy)]
enum Gil {
    Without,
    Wants,
    Holds,
}

/// Where each of a thread's three facts lies in its byte. Each takes two bits.
const CPU: u8 = 0;
const GIL: u8 = 2;
const BLOCKER: u8 = 4;

#[derive(Clone, Copy)]
struct Thread {
    facts: u8,
    told: ThreadState,
    touched: bool,
}

impl Thread {
    #[inline(always)]
    fn set(&mut self, fact: u8, value: u8) {
        self.facts = self.facts & !(0b11 << fact) | value << fact;
    }
}

/// Holds changes back until time moves on, so that no state lasts for zero time.
#[derive(Clone)]
pub struct States {
    threads: Vec<Thread>,
    /// The instant at which some threads' facts changed, or else `SETTLED`.
    touched_at: Nanos,
    /// Which threads those are. There is seldom more than one.
    last_touched: ThreadId,
    others_touched: Vec<ThreadId>,
}

const SETTLED: Nanos = Nanos::MAX;

impl States {
    pub fn new(threads: usize) -> Self {
        let threads = vec![Thread { facts: 0, told: ThreadState::Absent, touched: false }; threads];
        Self { threads, touched_at: SETTLED, last_touched: 0, others_touched: Vec::new() }
    }

    /// Kept out of the simulator's loop, so that each has the registers to itself.
    #[inline(never)]
    pub fn pass_on_all(&mut self, events: &[(Nanos, Event)], sink: &mut impl Sink) {
        events.iter().for_each(|(at, event)| self.pass_on(*at, event, sink));
    }

    /// Each arm tells the sink itself, so that the compiler merges the sink's own `match` with this one.
    #[inline(always)]
    pub fn pass_on(&mut self, at: Nanos, event: &Event, sink: &mut impl Sink) {
        if at > self.touched_at {
            self.flush(sink);
        }
        match *event {
            Event::OnCore { thread, core } => {
                sink.event(at, Event::OnCore { thread, core });
                self.note(at, thread, CPU, Cpu::Running as u8);
            }
            Event::OffCore { thread, core, runnable } => {
                sink.event(at, Event::OffCore { thread, core, runnable });
                self.note(at, thread, CPU, (if runnable { Cpu::Runnable } else { Cpu::Asleep }) as u8);
            }
            Event::Woken { thread } => {
                sink.event(at, Event::Woken { thread });
                self.note(at, thread, CPU, Cpu::Runnable as u8);
            }
            Event::Exited { thread } => {
                sink.event(at, Event::Exited { thread });
                self.note(at, thread, CPU, Cpu::Absent as u8);
            }
            Event::GilWanted { thread } => {
                sink.event(at, Event::GilWanted { thread });
                self.note(at, thread, GIL, Gil::Wants as u8);
            }
            Event::GilTaken { thread, gil } => {
                sink.event(at, Event::GilTaken { thread, gil });
                self.note(at, thread, GIL, Gil::Holds as u8);
            }
            Event::GilDropped { thread, gil } => {
                sink.event(at, Event::GilDropped { thread, gil });
                self.note(at, thread, GIL, Gil::Without as u8);
            }
            Event::SwitchAcknowledged { thread } => {
                sink.event(at, Event::SwitchAcknowledged { thread });
                self.note(at, thread, GIL, Gil::Without as u8);
            }
            Event::Awaits { thread, what } => {
                sink.event(at, Event::Awaits { thread, what });
                self.threads[thread as usize].set(BLOCKER, what as u8);
            }
            other => sink.event(at, other),
        }
    }

    #[inline(always)]
    fn note(&mut self, at: Nanos, thread: ThreadId, fact: u8, value: u8) {
        let noted = &mut self.threads[thread as usize];
        noted.set(fact, value);
        if !std::mem::replace(&mut noted.touched, true) {
            let before = std::mem::replace(&mut self.last_touched, thread);
            if std::mem::replace(&mut self.touched_at, at) != SETTLED {
                self.others_touched.push(before);
            }
        }
    }

    /// The thread's state after every event so far.
    pub fn of(&self, thread: ThreadId) -> ThreadState {
        state_from(self.threads[thread as usize].facts)
    }

    #[inline(always)]
    pub fn flush(&mut self, sink: &mut impl Sink) {
        let at = std::mem::replace(&mut self.touched_at, SETTLED);
        let mut next = (at != SETTLED).then_some(self.last_touched);
        while let Some(thread) = next {
            let Thread { facts, told, touched } = &mut self.threads[thread as usize];
            *touched = false;
            let state = state_from(*facts);
            if std::mem::replace(told, state) != state {
                sink.state(at, thread, state);
            }
            next = self.others_touched.pop();
        }
    }
}

#[inline(always)]
fn state_from(facts: u8) -> ThreadState {
    use ThreadState::*;
    const WANTING: [ThreadState; 4] = [Absent, WaitingGil, WaitingGil, WaitingGil];
    const HOLDING: [ThreadState; 4] = [Absent, Holding, HoldingNoCore, HoldingBlocked];
    /// By `Gil`, then by `Cpu`. No `Gil` leads to the last row.
    const fn when(blocked: ThreadState) -> [[ThreadState; 4]; 4] {
        [[Absent, Running, WaitingCore, blocked], WANTING, HOLDING, HOLDING]
    }
    static BY_BLOCKER: [[[ThreadState; 4]; 4]; 3] = [when(BlockedIo), when(BlockedLock), when(BlockedPeer)];
    BY_BLOCKER.as_flattened().as_flattened()[usize::from(facts)]
}
