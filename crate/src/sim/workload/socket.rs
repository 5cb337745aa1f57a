//! The sockets between clients and the threads that serve them.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use super::{Awaited, Thread};
use crate::scenario::{Client, limits};
use crate::sim::kernel::{Os, WaitQueue, Woke};
use crate::time::Nanos;

#[derive(Clone, Copy)]
pub struct Request {
    pub client: u16,
    pub sent_at: Nanos,
}

pub struct Socket {
    pub client: Client,
    requests: RefCell<VecDeque<Request>>,
    pub replies: RefCell<VecDeque<Request>>,
    pub caller: WaitQueue,
    /// Requests that have reached the socket and have not been answered.
    with_server: Cell<u64>,
    /// The pools that listen to it, in the order in which they are next offered a request.
    pools: RefCell<VecDeque<usize>>,
}

/// The threads that wait on the same set of clients.
struct Pool {
    clients: Vec<u16>,
    receivers: WaitQueue,
}

pub struct Sockets {
    sockets: Vec<Socket>,
    pools: Vec<Pool>,
}

impl Sockets {
    pub fn new(clients: &[Client], pools: &[Vec<u16>]) -> Self {
        let pools: Vec<Pool> = pools
            .iter()
            .map(|clients| Pool { clients: clients.clone(), receivers: WaitQueue::default() })
            .collect();
        let sockets = clients.iter().zip(0..).map(|(client, index)| Socket {
            client: client.clone(),
            requests: RefCell::default(),
            replies: RefCell::default(),
            caller: WaitQueue::default(),
            with_server: Cell::new(0),
            pools: RefCell::new(
                (0..pools.len()).filter(|&pool| pools[pool].clients.contains(&index)).collect(),
            ),
        });
        Self { sockets: sockets.collect(), pools }
    }

    pub fn socket(&self, client: u16) -> &Socket {
        &self.sockets[usize::from(client)]
    }

    pub fn client(&self, client: u16) -> &Client {
        &self.socket(client).client
    }

    pub fn clients_of(&self, pool: usize) -> impl Iterator<Item = &Client> {
        self.pools[pool].clients.iter().map(|&client| self.client(client))
    }

    pub fn will_wake_receiver(&self) -> bool {
        let will_send = |&client: &u16| {
            let Socket { client, with_server, .. } = self.socket(client);
            let most_outstanding = match client.rate {
                None => client.count.into(),
                Some(rate) if rate > 0.0 => limits::BACKLOG,
                Some(_) => 0,
            };
            with_server.get() < most_outstanding
        };
        self.pools.iter().any(|pool| !pool.receivers.is_empty() && pool.clients.iter().any(will_send))
    }

    /// A client's request arrives, unless the backlog is full.
    pub async fn deliver(&self, os: &Os, request: Request) {
        let socket = self.socket(request.client);
        if socket.with_server.get() < limits::BACKLOG {
            socket.with_server.update(|count| count + 1);
            socket.requests.borrow_mut().push_back(request);
            self.wake_receiver(os, socket).await;
        }
    }

    async fn wake_receiver(&self, os: &Os, socket: &Socket) {
        let waiting = socket.pools.borrow().iter().position(|&pool| !self.pools[pool].receivers.is_empty());
        if let Some(place) = waiting {
            let pool = socket.pools.borrow()[place];
            socket.pools.borrow_mut().rotate_left(place + 1);
            self.pools[pool].receivers.hand_over(os).await;
        }
    }

    /// The socket with the pool's oldest request.
    fn oldest(&self, pool: usize) -> Option<&Socket> {
        let sockets = self.pools[pool].clients.iter().map(|&client| self.socket(client));
        let fronts = sockets.filter_map(|socket| Some((socket.requests.borrow().front()?.sent_at, socket)));
        fronts.min_by_key(|&(sent_at, _)| sent_at).map(|(_, socket)| socket)
    }

    /// With a timeout the socket is polled first, and the thread tries again whenever that runs out.
    pub async fn recv(&self, thread: &Thread<'_>, pool: usize, timeout: Option<Nanos>) -> Request {
        let os = thread.os;
        let polls_first = timeout.is_some() && thread.world.python.polls_sockets_separately();
        loop {
            let deadline = timeout.map(|timeout| os.now() + timeout);
            let ready = self.oldest(pool).is_some();
            let poll = async || self.readable(thread, pool, deadline, !thread.keeps_gil(ready)).await;
            let receive = async || {
                let readable = polls_first || poll().await;
                let request = self.oldest(pool).filter(|_| readable)?.requests.borrow_mut().pop_front();
                os.spend_about(os.costs.socket_call).await;
                request
            };
            if (!polls_first || thread.system_call(ready, &poll).await)
                && let Some(request) = thread.system_call(polls_first || ready, receive).await
            {
                self.pass_on_wake_ups(os, pool, request).await;
                return request;
            }
            thread.python(os.costs.step).await;
        }
    }

    /// A thread that was woken for one client and took another's request must not strand the first.
    async fn pass_on_wake_ups(&self, os: &Os, pool: usize, taken: Request) {
        for socket in self.pools[pool]
            .clients
            .iter()
            .filter(|&&client| client != taken.client)
            .map(|&client| self.socket(client))
        {
            if socket.pools.borrow().len() > 1 && !socket.requests.borrow().is_empty() {
                self.wake_receiver(os, socket).await;
            }
        }
    }

    /// Another process may take the request meanwhile, and a call that has kept the GIL must not then block.
    async fn readable(
        &self,
        thread: &Thread<'_>,
        pool: usize,
        deadline: Option<Nanos>,
        blocks: bool,
    ) -> bool {
        let os = thread.os;
        if deadline.is_some() {
            os.spend(os.costs.syscall).await;
        }
        while self.oldest(pool).is_none() {
            let wait = async || self.pools[pool].receivers.wait(os, deadline).await;
            if !blocks || thread.blocked_on(Awaited::Request { pool }, wait).await == Woke::TimedOut {
                return false;
            }
        }
        true
    }

    pub async fn send(&self, thread: &Thread<'_>, reply: Request, has_timeout: bool) {
        let (os, socket) = (thread.os, self.socket(reply.client));
        if has_timeout && thread.world.python.polls_sockets_separately() {
            thread.system_call(true, async || os.spend(os.costs.syscall).await).await;
        }
        let deliver = async || {
            os.spend_about(os.costs.socket_call).await;
            socket.with_server.update(|count| count - 1);
            socket.replies.borrow_mut().push_back(reply);
            socket.caller.hand_over(os).await;
        };
        thread.system_call(true, deliver).await;
    }
}
