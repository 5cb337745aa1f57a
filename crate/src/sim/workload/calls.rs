//! What each kind of step does.

use super::program::Call;
use super::thread::Raised;
use super::{Awaited, Thread};
use crate::analysis::Failure;
use crate::events::{Blocker, Event};

impl Thread<'_> {
    #[inline]
    pub(super) async fn call(&self, call: &Call) -> Result<(), Raised> {
        let Self { os, world, interpreter, .. } = *self;
        match *call {
            Call::Native(length) => {
                let work = self.draw(length);
                self.without_gil(async || os.work(work).await).await;
            }
            Call::NativeHeld(length) => self.held_call(async || os.work(self.draw(length)).await).await,
            Call::Io(length) | Call::Sleep(length) => {
                let time = self.draw(length);
                let is_sleep = matches!(call, Call::Sleep(_));
                if time > 0 || is_sleep && world.python.really_sleeps_for_zero() {
                    let sleep = async || os.sleep_until(os.now() + time).await;
                    self.without_gil(async || self.blocked_on(Awaited::Timer, sleep).await).await;
                } else {
                    self.system_call(!is_sleep, async || os.spend(os.costs.syscall).await).await;
                }
            }
            Call::IoHeld(length) => {
                os.emit(Event::Awaits { thread: os.thread, what: Blocker::Io });
                let block = async || match self.draw(length) {
                    0 => os.spend(os.costs.syscall).await,
                    time => os.sleep_until(os.now() + time).await,
                };
                self.held_call(block).await;
            }
            Call::Recv { pool, timeout } => {
                let request = world.sockets.recv(self, pool, timeout).await;
                self.requests.borrow_mut().add(request);
            }
            Call::Send { client, has_timeout } => {
                let Some(request) = self.requests.borrow_mut().take_oldest_from(client) else {
                    let client = &world.sockets.client(client).name;
                    return self.fail(format!("a send: it held no request from \"{client}\" to answer"));
                };
                world.sockets.send(self, request, has_timeout).await;
            }
            Call::Reply => {
                if let Some((request, has_timeout)) = self.serving.take() {
                    world.sockets.send(self, request, has_timeout).await;
                }
            }
            Call::Acquire(lock) => interpreter.locks[lock].acquire(self, Awaited::Lock(lock)).await,
            Call::Release(lock) => {
                let lock = &interpreter.locks[lock];
                if !lock.is_owned_by(os.thread) {
                    return self.fail(format!("a release: it did not hold lock \"{}\"", lock.name));
                }
                lock.release(os).await;
            }
            Call::Put(queue) => {
                let request = self.requests.borrow_mut().take_oldest();
                world.queue(interpreter, queue).put(self, queue, request).await;
            }
            Call::Get(queue) => {
                if let Some(request) = world.queue(interpreter, queue).get(self, queue).await {
                    self.requests.borrow_mut().add(request);
                }
            }
            Call::Set(event) => interpreter.events[event].set(os).await,
            Call::Clear(event) => interpreter.events[event].clear(),
            Call::Wait { event, timeout } => {
                let deadline = timeout.map(|timeout| os.now() + timeout);
                // Up to 3.1 a wait with a timeout polls in short sleeps, and a signal ends those.
                let awaited = if timeout.is_some() { Awaited::Timer } else { Awaited::Event(event) };
                interpreter.events[event].wait_in_python(self, awaited, deadline).await;
            }
            Call::Join { group, same_process } => {
                let crews = world.crews[group].iter().enumerate();
                for (_, crew) in crews.filter(|&(copy, _)| !same_process || copy == self.part.copy) {
                    crew.finished.wait_in_python(self, Awaited::Group(group), None).await;
                }
            }
            Call::Statement { ref code, times } => code.run(self, times).await,
            Call::Touch(ref touch) => touch.run(self).await,
            Call::OnHotObject(length, ref touch) => touch.run_for(self, self.draw(length)).await,
        }
        Ok(())
    }

    fn fail(&self, what: String) -> Result<(), Raised> {
        let (thread, at) = (self.os.thread.into(), self.os.now());
        self.world.failure.borrow_mut().get_or_insert(Failure { thread, at, what, threads: 0 }).threads += 1;
        Err(Raised)
    }
}
