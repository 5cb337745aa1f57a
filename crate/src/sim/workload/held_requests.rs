//! The requests that a thread has taken and not answered. It may pile up one client's while it answers another's.

use std::collections::VecDeque;

use super::socket::Request;
use crate::time::Nanos;

#[derive(Default)]
pub struct HeldRequests {
    /// For each client, by its index: every request's number in order of taking, and when it was sent.
    by_client: Vec<VecDeque<(u64, Nanos)>>,
    taken: u64,
}

impl HeldRequests {
    pub fn add(&mut self, Request { client, sent_at }: Request) {
        while self.by_client.len() <= usize::from(client) {
            self.by_client.push(VecDeque::new());
        }
        self.by_client[usize::from(client)].push_back((self.taken, sent_at));
        self.taken += 1;
    }

    pub fn take_oldest_from(&mut self, client: u16) -> Option<Request> {
        let (_, sent_at) = self.by_client.get_mut(usize::from(client))?.pop_front()?;
        Some(Request { client, sent_at })
    }

    pub fn take_oldest(&mut self) -> Option<Request> {
        let fronts =
            self.by_client.iter().zip(0..).filter_map(|(held, client)| Some((held.front()?.0, client)));
        self.take_oldest_from(fronts.min()?.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_leave_in_the_order_that_they_were_taken() {
        let mut held = HeldRequests::default();
        for (client, sent_at) in [(2, 40), (0, 30), (2, 20), (0, 10)] {
            held.add(Request { client, sent_at });
        }
        let taken =
            [held.take_oldest_from(1), held.take_oldest_from(0), held.take_oldest(), held.take_oldest()];
        assert_eq!(taken.map(|request| Some(request?.sent_at)), [None, Some(30), Some(40), Some(20)]);
    }
}
