//! Works out each thread's one state from what the kernel, the GIL and the workload each said.

use crate::events::{Blocker, Event, Sink, ThreadId, ThreadState};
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

#[derive(Clone, Copy)]
struct Facts {
    cpu: Cpu,
    gil: Gil,
    blocker: Blocker,
    told: ThreadState,
    touched: bool,
}

/// Holds changes back until time moves on, so that no state lasts for zero time.
#[derive(Clone)]
pub struct States {
    threads: Vec<Facts>,
    touched: Vec<ThreadId>,
    now: Nanos,
}

impl States {
    pub fn new(threads: usize) -> Self {
        let absent = Facts {
            cpu: Cpu::Absent,
            gil: Gil::Without,
            blocker: Blocker::Io,
            told: ThreadState::Absent,
            touched: false,
        };
        Self { threads: vec![absent; threads], touched: Vec::new(), now: 0 }
    }

    /// Kept out of the simulator's loop, so that each has the registers to itself.
    #[inline(never)]
    pub fn pass_on_all(&mut self, events: &[(Nanos, Event)], sink: &mut impl Sink) {
        events.iter().for_each(|(at, event)| self.pass_on(*at, event, sink));
    }

    #[inline(always)]
    pub fn pass_on(&mut self, at: Nanos, event: &Event, sink: &mut impl Sink) {
        if at != self.now {
            self.flush(sink);
            self.now = at;
        }
        match *event {
            Event::OnCore { thread, .. } => self.touch(thread).cpu = Cpu::Running,
            Event::OffCore { thread, runnable: false, .. } => self.touch(thread).cpu = Cpu::Asleep,
            Event::OffCore { thread, .. } | Event::Woken { thread } => self.touch(thread).cpu = Cpu::Runnable,
            Event::Exited { thread } => self.touch(thread).cpu = Cpu::Absent,
            Event::GilWanted { thread } => self.touch(thread).gil = Gil::Wants,
            Event::GilTaken { thread, .. } => self.touch(thread).gil = Gil::Holds,
            Event::GilDropped { thread, .. } | Event::SwitchAcknowledged { thread } => {
                self.touch(thread).gil = Gil::Without;
            }
            Event::Awaits { thread, what } => self.threads[thread as usize].blocker = what,
            _ => {}
        }
        sink.event(at, *event);
    }

    /// The thread's state after every event so far.
    pub fn of(&self, thread: ThreadId) -> ThreadState {
        self.threads[thread as usize].state()
    }

    #[inline(always)]
    pub fn flush(&mut self, sink: &mut impl Sink) {
        while let Some(thread) = self.touched.pop() {
            let facts = &mut self.threads[thread as usize];
            facts.touched = false;
            let state = facts.state();
            if std::mem::replace(&mut facts.told, state) != state {
                sink.state(self.now, thread, state);
            }
        }
    }

    #[inline]
    fn touch(&mut self, thread: ThreadId) -> &mut Facts {
        let facts = &mut self.threads[thread as usize];
        if !std::mem::replace(&mut facts.touched, true) {
            self.touched.push(thread);
        }
        facts
    }
}

impl Facts {
    #[inline]
    fn state(&self) -> ThreadState {
        match (self.cpu, self.gil, self.blocker) {
            (Cpu::Absent, ..) => ThreadState::Absent,
            (_, Gil::Wants, _) => ThreadState::WaitingGil,
            (Cpu::Running, Gil::Holds, _) => ThreadState::Holding,
            (Cpu::Runnable, Gil::Holds, _) => ThreadState::HoldingNoCore,
            (Cpu::Asleep, Gil::Holds, _) => ThreadState::HoldingBlocked,
            (Cpu::Running, Gil::Without, _) => ThreadState::Running,
            (Cpu::Runnable, Gil::Without, _) => ThreadState::WaitingCore,
            (Cpu::Asleep, Gil::Without, Blocker::Io) => ThreadState::BlockedIo,
            (Cpu::Asleep, Gil::Without, Blocker::Lock) => ThreadState::BlockedLock,
            (Cpu::Asleep, Gil::Without, Blocker::Peer) => ThreadState::BlockedPeer,
        }
    }
}
