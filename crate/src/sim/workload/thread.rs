//! One Python thread, working through its steps.

use std::collections::VecDeque;

use super::program::Op;
use super::{Awaited, Request, World};
use crate::events::{Blocker, Event};
use crate::scenario::Repeat;
use crate::sim::gil::Gil;
use crate::sim::kernel::Os;
use crate::time::Nanos;

pub struct Thread<'a> {
    pub os: &'a Os,
    pub gil: &'a Gil,
    pub world: &'a World,
}

/// The thread raised an exception, which ends it.
struct Raised;

impl Thread<'_> {
    pub async fn run(&self, group: usize, passes: Repeat) {
        let Self { os, gil, world } = self;
        let passes = if let Repeat::Times(passes) = passes { passes } else { u64::MAX };
        let mut requests = VecDeque::new();
        let mut pass_started = os.now();
        gil.take(os).await;
        'passes: for _ in 0..passes {
            for op in &world.programs[group] {
                let mut python = os.costs.step;
                if let Op::Python(time) = op {
                    python += time;
                } else if self.perform(op, &mut requests).await.is_err() {
                    break 'passes;
                }
                gil.run_python(os, python).await;
            }
            let now = os.now();
            os.emit(Event::LoopDone { thread: os.thread, took: now - pass_started });
            pass_started = now;
        }
        gil.leave(os).await;
    }

    async fn perform(&self, op: &Op, requests: &mut VecDeque<Request>) -> Result<(), Raised> {
        let Self { os, world, .. } = self;
        match *op {
            Op::Python(time) => self.gil.run_python(os, time).await,
            Op::Native(time) => self.without_gil(async || os.work(time).await).await,
            Op::NativeHeld(time) => os.work(time).await,
            Op::Io(time) => self.without_gil(async || self.io(time).await).await,
            Op::Recv { client, timeout } => {
                requests.push_back(world.sockets[client].recv(self, timeout).await)
            }
            Op::Send { client, has_timeout } => {
                let held = requests.iter().position(|request| usize::from(request.client) == client);
                let Some(request) = held.and_then(|place| requests.remove(place)) else {
                    world.failed_send.update(|earlier| earlier.or(Some((os.thread, client))));
                    return Err(Raised);
                };
                world.sockets[client].send(self, request, has_timeout).await;
            }
            Op::Acquire(lock) => world.locks[lock].acquire(self, Some(Awaited::Lock(lock))).await,
            Op::Release(lock) => world.locks[lock].release(os).await,
            Op::Put(queue) => world.queues[queue].put(self, requests.pop_front()).await,
            Op::Get(queue) => requests.extend(world.queues[queue].get(self, Awaited::Queue(queue)).await),
        }
        Ok(())
    }

    async fn io(&self, time: Nanos) {
        if time == 0 {
            return self.os.spend(self.os.costs.syscall).await;
        }
        self.awaits(Blocker::Io);
        self.os.sleep(time).await;
    }

    /// `Py_BEGIN_ALLOW_THREADS`, the call, and `Py_END_ALLOW_THREADS`.
    #[inline]
    pub(super) async fn without_gil<T>(&self, call: impl AsyncFnOnce() -> T) -> T {
        self.gil.release(self.os).await;
        let result = call().await;
        self.gil.take(self.os).await;
        result
    }

    pub(super) fn awaits(&self, what: Blocker) {
        self.os.emit(Event::Awaits { thread: self.os.thread, what });
    }

    /// Awaits `wait`, on record as waiting for `awaited` in case that turns out to be a deadlock.
    pub(super) async fn blocked_on<T>(&self, awaited: Option<Awaited>, wait: impl Future<Output = T>) -> T {
        self.awaits(match awaited {
            None | Some(Awaited::Lock(_)) => Blocker::Lock,
            Some(Awaited::Queue(_)) => Blocker::Peer,
            Some(Awaited::Request(_)) => Blocker::Io,
        });
        self.world.set_awaited(self.os, awaited);
        let result = wait.await;
        self.world.set_awaited(self.os, None);
        result
    }
}
