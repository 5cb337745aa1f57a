//! Polls the threads in the order that the kernel gives.
//!
//! Resuming a future means finding the way back down through every call that it is in. So a thread that must
//! wait stays where it is if it can, and polls the others from there until its own turn comes.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use super::{Kernel, Stop};
use crate::events::ThreadId;

/// More threads than this in the middle of a poll are no faster.
const DEEPEST: u32 = 2;

pub type Life = Pin<Box<dyn Future<Output = ()>>>;
/// Every thread's life, by its id.
pub type Lives = Vec<RefCell<Life>>;

pub struct Turns {
    pub kernel: RefCell<Kernel>,
    /// Only on loan during `run`, because each of them keeps this alive.
    lives: RefCell<Lives>,
    /// How many threads are in the middle of a poll, each on top of the last.
    depth: Cell<u32>,
    /// Whose turn it is, while the thread before is being suspended.
    due: Cell<Option<ThreadId>>,
}

impl Turns {
    pub fn new(kernel: Kernel) -> Self {
        let (lives, depth, due) = Default::default();
        Self { kernel: RefCell::new(kernel), lives, depth, due }
    }

    /// Runs until `pause_at` events have been done, or the run is over.
    pub fn run(&self, lives: &mut Lives, pause_at: u64) -> Stop {
        std::mem::swap(lives, &mut self.lives.borrow_mut());
        self.kernel.borrow_mut().run_up_to(pause_at);
        self.wait(ThreadId::MAX);
        std::mem::swap(lives, &mut self.lives.borrow_mut());
        self.kernel.borrow().stop
    }

    /// Lets others run. True once the turn of `waiter` has come, and false if it has to be suspended.
    #[inline(never)]
    pub(super) fn wait(&self, waiter: ThreadId) -> bool {
        loop {
            let mut next = self.kernel.borrow_mut().next_turn();
            let ended = loop {
                match next {
                    Some(thread) if thread == waiter => return true,
                    Some(thread) if self.depth.get() < DEEPEST => match self.poll(thread) {
                        Poll::Pending => next = self.due.take(),
                        Poll::Ready(()) => break thread,
                    },
                    _ => {
                        self.due.set(next);
                        return false;
                    }
                }
            };
            self.kernel.borrow_mut().exit(ended);
        }
    }

    #[inline(always)]
    fn poll(&self, thread: ThreadId) -> Poll<()> {
        let lives = self.lives.borrow();
        self.depth.update(|depth| depth + 1);
        let polled =
            lives[thread as usize].borrow_mut().as_mut().poll(&mut Context::from_waker(Waker::noop()));
        self.depth.update(|depth| depth - 1);
        polled
    }
}
