//! One Python thread: its life, its passes over its steps, and its dealings with the GIL.

use std::cell::{Cell, RefCell};

use super::held_requests::HeldRequests;
use super::program::{Line, Op, Program};
use super::socket::Request;
use super::world::Process;
use super::{Awaited, Interpreter, World};
use crate::events::{Blocker, Detail, Event};
use crate::scenario::Length;
use crate::sim::cast::PythonPart;
use crate::sim::gil::Reason;
use crate::sim::kernel::{Call, Os};
use crate::sim::random::Stream;
use crate::time::Nanos;

pub struct Thread<'a> {
    pub(super) os: &'a Os,
    pub(super) world: &'a World,
    pub(super) part: PythonPart,
    pub(super) interpreter: &'a Interpreter,
    process: &'a Process,
    program: &'a Program,
    pub(super) stream: RefCell<Stream>,
    pub(super) requests: RefCell<HeldRequests>,
    /// The request whose client's steps it is running, and whether its socket has a timeout.
    pub(super) serving: Cell<Option<(Request, bool)>>,
}

/// The thread raised an exception, which ends it.
pub(super) struct Raised;

/// A list of steps that is being run, and how often more.
struct Frame<'a> {
    body: &'a [Line],
    next: usize,
    passes_left: u64,
    pass_started: Nanos,
}

impl<'a> Thread<'a> {
    pub fn new(os: &'a Os, world: &'a World, part: PythonPart, stream: Stream) -> Self {
        Self {
            os,
            world,
            part,
            interpreter: &world.interpreters[part.interpreter],
            process: &world.processes[part.process],
            program: &world.programs[part.group],
            stream: RefCell::new(stream),
            requests: RefCell::default(),
            serving: Cell::new(None),
        }
    }

    pub async fn run(&self) {
        let (os, PythonPart { passes, period, .. }) = (self.os, self.part);
        self.start_process().await;
        let mut frames = Vec::new();
        let mut due = os.now();
        let announce = |due: Nanos, later: u64| {
            if let Some((_, deadline)) = period.filter(|_| passes > 0) {
                os.emit(Event::PassDue {
                    thread: os.thread,
                    by: due + deadline,
                    later: later.try_into().unwrap_or(u32::MAX),
                });
            }
        };
        announce(due, passes.saturating_sub(1));
        self.interpreter.gil.take(os).await;
        for later in (0..passes).rev() {
            if self.pass(&mut frames).await.is_err() {
                break;
            }
            let took = os.now() - due;
            os.emit(Event::LoopDone { thread: os.thread, took });
            let Some((period, deadline)) = period else {
                if later > 0 {
                    self.ensure_progress(due).await;
                }
                due = os.now();
                continue;
            };
            if took > deadline {
                os.emit(Event::DeadlineMissed { thread: os.thread });
            }
            due += period;
            if later > 0 {
                announce(due, later - 1);
                if due > os.now() {
                    self.sleep_until(due).await;
                }
            }
        }
        self.interpreter.gil.release(os, Reason::Exit).await;
        let crew = &self.world.crews[self.part.group][self.part.copy];
        if crew.unfinished.replace(crew.unfinished.get() - 1) == 1 {
            crew.finished.set(os).await;
        }
    }

    async fn start_process(&self) {
        let startup = self.process.startup.take();
        if startup > 0 {
            self.os.work(startup).await;
            self.process.started.set(self.os).await;
        }
        if !self.process.started.is_set() {
            self.os.emit(Event::Awaits { thread: self.os.thread, what: Blocker::Peer });
            self.process.started.wait(self.os, None).await;
        }
    }

    fn pass(&self, frames: &mut Vec<Frame<'a>>) -> impl Future<Output = Result<(), Raised>> {
        #[inline(always)]
        async move {
            let os = self.os;
            let enter = |body, passes_left| Frame { body, next: 0, passes_left, pass_started: os.now() };
            let mut frame = enter(&self.program.ops, 1);
            loop {
                let Some(Line { step, op }) = frame.body.get(frame.next) else {
                    frame = match frame.passes_left {
                        1 => match frames.pop() {
                            Some(outer) => outer,
                            None => return Ok(()),
                        },
                        more => {
                            self.ensure_progress(frame.pass_started).await;
                            enter(frame.body, more - 1)
                        }
                    };
                    continue;
                };
                frame.next += 1;
                if self.program.labelled {
                    os.emit(Event::Detail { thread: os.thread, detail: Detail::Step(*step) });
                } else {
                    os.tell(|| Detail::Step(*step));
                }
                let mut python = os.costs.step;
                match op {
                    Op::Python(length) => python += self.paced(self.draw(*length)),
                    Op::Call(call) => self.call(call).await?,
                    Op::Repeat { times: 0, .. } => {}
                    Op::Repeat { times, body } => {
                        frames.push(std::mem::replace(&mut frame, enter(body, *times)))
                    }
                    Op::Serve { pool, timeout } => {
                        let request = self.world.sockets.recv(self, *pool, *timeout).await;
                        self.serving.set(Some((request, timeout.is_some())));
                        let handlers = &self.program.handlers;
                        let (_, handler) =
                            &handlers[handlers.partition_point(|&(client, _)| client < request.client)];
                        frames.push(std::mem::replace(&mut frame, enter(handler, 1)));
                    }
                }
                if python == 0 {
                    // A step that takes no time is still work for the simulator, and counts against its budget.
                    os.spend(0).await;
                }
                self.python(python).await;
            }
        }
    }

    /// On a machine with no costs, this is all that keeps a loop from going round in no time.
    #[inline]
    fn ensure_progress(&self, pass_started: Nanos) -> Call {
        if self.os.now() == pass_started { self.os.spend(1) } else { Call::DONE }
    }

    #[inline]
    pub(super) fn draw(&self, length: Length) -> Nanos {
        self.stream.borrow_mut().draw(length)
    }

    #[inline]
    fn paced(&self, work: Nanos) -> Nanos {
        (work as i64 as f64 * self.program.pace) as i64 as Nanos
    }

    /// The evaluation loop: runs `work` of bytecode, with a poll point before, after and wherever needed.
    pub(super) fn python(&self, mut work: Nanos) -> impl Future<Output = ()> {
        async move {
            let (os, gil) = (self.os, &self.interpreter.gil);
            loop {
                if self.has_signal() {
                    raise_keyboard_interrupt().await;
                } else if gil.must_yield(os) {
                    os.emit(Event::GilYielded { thread: os.thread });
                    gil.release(os, Reason::Forced).await;
                    gil.take(os).await;
                } else if work == 0 {
                    return;
                } else {
                    os.tell(|| Detail::Evaluating);
                    work = gil.run(os, work).await;
                }
            }
        }
    }

    #[inline]
    fn has_signal(&self) -> bool {
        self.process.signal_pending.get() && self.process.main == self.os.thread
    }

    /// `Py_BEGIN_ALLOW_THREADS`, the call, and `Py_END_ALLOW_THREADS`.
    #[inline]
    pub(super) fn without_gil<T>(&self, call: impl AsyncFnOnce() -> T) -> impl Future<Output = T> {
        self.system_call(false, call)
    }

    #[inline]
    pub(super) fn keeps_gil(&self, instant: bool) -> bool {
        instant && self.interpreter.gil.is_kept_for_instant_calls()
    }

    /// As `without_gil`, but some designs keep the GIL for a call that is `instant`: it will not block.
    pub(super) fn system_call<T>(
        &self,
        instant: bool,
        call: impl AsyncFnOnce() -> T,
    ) -> impl Future<Output = T> {
        #[inline(always)]
        async move {
            let gil = &self.interpreter.gil;
            let releases = !self.keeps_gil(instant);
            if releases {
                gil.release(self.os, Reason::Voluntary).await;
            }
            let result = call().await;
            if releases {
                gil.take(self.os).await;
            }
            result
        }
    }

    /// A call into C that keeps the GIL, and looks at no request until it returns.
    pub(super) async fn held_call(&self, call: impl AsyncFnOnce()) {
        self.os.emit(Event::HeldCall { thread: self.os.thread, begins: true });
        call().await;
        self.os.emit(Event::HeldCall { thread: self.os.thread, begins: false });
    }

    pub(super) async fn sleep_until(&self, expiry: Nanos) {
        let sleep =
            async || self.blocked_on(Awaited::Timer, async || self.os.sleep_until(expiry).await).await;
        self.without_gil(sleep).await;
    }

    /// Makes a wait, without the GIL and on record, so that a signal can end it or a deadlock be named.
    pub(super) fn blocked_on<T>(
        &self,
        awaited: Awaited,
        wait: impl AsyncFnOnce() -> T,
    ) -> impl Future<Output = T> {
        #[inline(always)]
        async move {
            let (os, record) = (self.os, &self.world.threads[self.os.thread as usize].awaited);
            let what = match awaited {
                Awaited::Timer | Awaited::Request { .. } => Blocker::Io,
                Awaited::Lock(_) | Awaited::Object(_) | Awaited::Internal => Blocker::Lock,
                Awaited::Item(_) | Awaited::Room(_) | Awaited::Event(_) | Awaited::Group(_) => Blocker::Peer,
            };
            os.emit(Event::Awaits { thread: os.thread, what });
            record.set(Some(awaited));
            let signalled = || self.has_signal() && self.world.wakes_for_signals(os.thread);
            if signalled() {
                os.alert(os.thread);
            }
            let result = wait().await;
            let signalled = signalled();
            record.set(None);
            if signalled {
                Box::pin(self.handle_signal()).await;
            }
            result
        }
    }

    /// A handler is Python code, so it needs the GIL like any other.
    #[cold]
    async fn handle_signal(&self) {
        self.os.clear_alert();
        self.interpreter.gil.take(self.os).await;
        raise_keyboard_interrupt().await;
    }
}

/// Every thread is a daemon, so this ends the run and never returns.
fn raise_keyboard_interrupt() -> std::future::Pending<()> {
    std::future::pending()
}
