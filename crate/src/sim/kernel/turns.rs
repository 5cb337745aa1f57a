//! Polls the threads in the order that the kernel gives.
//!
//! Resuming a future means finding the way back down through every call that it is in. So a thread that must
//! wait stays where it is if it can, and polls the others from there until its own turn comes.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use super::{Kernel, Next, Stop};
use crate::events::ThreadId;

/// How many threads may be in the middle of a poll, each on top of the last. More are no faster.
const DEEPEST: u32 = 2;

pub type Life = Pin<Box<dyn Future<Output = ()>>>;

pub struct Turns {
    kernel: Rc<RefCell<Kernel>>,
    lives: Vec<RefCell<Life>>,
    /// Whether something outside the threads, such as a client, will yet wake one of them.
    expects_news: Box<dyn Fn() -> bool>,
    pause_at: Cell<u64>,
    polled: Cell<ThreadId>,
    depth: Cell<u32>,
    /// What comes next, while the threads on top of it are being suspended.
    due: Cell<Option<Next>>,
}

thread_local! {
    /// How a `Call` finds its way here, since a future's context has no room for that.
    static RUNNING: RefCell<Option<Rc<Turns>>> = const { RefCell::new(None) };
}

impl Turns {
    pub fn new(
        kernel: Rc<RefCell<Kernel>>,
        lives: impl Iterator<Item = Life>,
        expects_news: Box<dyn Fn() -> bool>,
    ) -> Rc<Self> {
        let lives = lives.map(RefCell::new).collect();
        let (pause_at, polled, depth, due) = Default::default();
        Rc::new(Self { kernel, lives, expects_news, pause_at, polled, depth, due })
    }

    /// Runs until `pause_at` events have been done, or the run is over.
    pub fn run(self: &Rc<Self>, pause_at: u64) -> Stop {
        self.pause_at.set(pause_at);
        RUNNING.set(Some(self.clone()));
        let Next::Stop(stop) = self.poll_threads() else {
            unreachable!("no thread is in the middle of a poll")
        };
        RUNNING.set(None);
        stop
    }

    /// Returns the first thing to come that cannot be done from this depth.
    #[inline(never)]
    fn poll_threads(&self) -> Next {
        loop {
            let next = self.due.take().unwrap_or_else(|| self.ask_kernel());
            let Next::Poll(thread) = next else { return next };
            let (depth, life) = (self.depth.get(), self.lives[thread as usize].try_borrow_mut());
            let Some(mut life) = life.ok().filter(|_| depth < DEEPEST) else { return next };
            self.polled.set(thread);
            self.depth.set(depth + 1);
            let done = life.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
            self.depth.set(depth);
            if done {
                self.kernel.borrow_mut().exit(thread);
            } else if self.due.get().is_none() {
                return Next::Stop(Stop::Halted);
            }
        }
    }

    #[inline(always)]
    fn ask_kernel(&self) -> Next {
        let mut kernel = self.kernel.borrow_mut();
        match kernel.all_blocked() {
            true if kernel.all_finished() => Next::Stop(Stop::Finished),
            true if !(self.expects_news)() => Next::Stop(Stop::Stuck),
            _ => kernel.next(self.pause_at.get()),
        }
    }
}

/// For the thread being polled. True once its turn has come, and false if it has to be suspended.
#[inline(never)]
pub(super) fn wait_in_place() -> bool {
    RUNNING.with_borrow(|turns| {
        let turns = turns.as_ref().expect("threads are polled only by `Turns::run`");
        let thread = turns.polled.get();
        let next = turns.poll_threads();
        turns.polled.set(thread);
        turns.due.set(Some(next).filter(|&next| next != Next::Poll(thread)));
        turns.due.get().is_none()
    })
}
