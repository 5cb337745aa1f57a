//! A condition variable, in the form that the machine's C library gives it.

use std::cell::Cell;

use super::grouped_waiters::GroupedWaiters;
use super::mutex::Mutex;
use super::os::Os;
use super::wait_queue::{WaitQueue, Woke};
use crate::scenario::WakeOrder;
use crate::time::Nanos;

#[derive(Default)]
pub struct Condvar {
    in_order: WaitQueue,
    /// Waiters in order that have not yet run again. While there are any, each signal is a system call.
    registered: Cell<u32>,
    grouped: GroupedWaiters,
}

impl Condvar {
    #[inline]
    pub fn has_waiters(&self) -> bool {
        self.grouped.any_unsignalled() || !self.in_order.is_empty()
    }

    /// What a signal costs if it would wake nobody.
    pub fn cost_of_waking_nobody(&self, os: &Os) -> Option<Nanos> {
        (!self.has_waiters()).then_some(if self.registered.get() > 0 { os.costs.syscall } else { 0 })
    }

    /// Unlocks `mutex`, sleeps until signalled or until `deadline`, and locks it again.
    pub fn wait(&self, os: &Os, mutex: &Mutex, deadline: Option<Nanos>) -> impl Future<Output = Woke> {
        async move {
            let woke = match os.wake_order {
                WakeOrder::Arrival => {
                    self.registered.update(|count| count + 1);
                    self.in_order.enrol(os);
                    mutex.unlock(os).await;
                    let woke = self.in_order.sleep(os, deadline).await;
                    self.registered.update(|count| count - 1);
                    woke
                }
                WakeOrder::Glibc => {
                    let ticket = self.grouped.join();
                    mutex.unlock(os).await;
                    self.grouped.wait(os, ticket, deadline).await
                }
            };
            mutex.relock(os).await;
            woke
        }
    }

    /// Costs nothing when nobody waits.
    pub fn signal(&self, os: &Os) -> impl Future<Output = ()> {
        #[inline(always)]
        async move {
            if self.grouped.any_unsignalled() {
                self.grouped.signal(os).await;
            } else if self.registered.get() > 0 {
                self.in_order.wake_one(os).await;
            }
        }
    }
}
