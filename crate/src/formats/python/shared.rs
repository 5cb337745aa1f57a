//! The sockets, locks, queues and events that threads share, declared as the steps first name them.

use std::collections::{BTreeMap, BTreeSet};

use super::template::Needs;
use super::text::{Variables, seconds, string};
use crate::scenario::{Action, Duration, Group, Scenario};

/// The script's own two socket pairs come first.
const FIRST_PAIR: usize = 2;
/// A socket holds few more messages than this. With more places, those coming back would fill it in one
/// direction while the items fill it in the other, and both ends would wait for ever.
const MOST_PLACES: u32 = 256;

/// Clients that some thread waits on together, by index.
pub type Pool = BTreeSet<usize>;

pub struct Shared<'a> {
    scenario: &'a Scenario,
    pub needs: Needs,
    pub variables: Variables,
    /// Statements that make what each interpreter has its own of.
    pub own: Vec<String>,
    /// Variables that are made from socket pairs, and how.
    pub connected: Vec<(String, String)>,
    pub pairs: usize,
    /// Entries for the script's tables.
    pub free_places: Vec<String>,
    pub joined: Vec<String>,
    /// The pair that each client sends on, where several send on one so that the oldest request is first.
    inboxes: BTreeMap<usize, usize>,
    pools: BTreeSet<Pool>,
    /// Queues that more than one interpreter uses.
    pipes: BTreeSet<&'a str>,
}

/// Equal for groups whose threads can be in the same interpreter.
pub fn scope(group: &Group) -> (&str, Option<&str>) {
    (&group.process, group.subinterpreter.then_some(&group.name))
}

impl<'a> Shared<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let mut shared = Self {
            scenario,
            needs: Needs::new(),
            variables: Variables::default(),
            own: Vec::new(),
            connected: Vec::new(),
            pairs: FIRST_PAIR + scenario.clients.len(),
            free_places: Vec::new(),
            joined: Vec::new(),
            inboxes: BTreeMap::new(),
            pools: BTreeSet::new(),
            pipes: BTreeSet::new(),
        };
        let mut first_users = BTreeMap::new();
        for group in &scenario.threads {
            for step in scenario.steps_of(group) {
                match &step.action {
                    Action::Recv(_) | Action::Serve(_) => {
                        shared.pools.insert(shared.pool(step.action.names()));
                    }
                    Action::Put(name) | Action::Get(name)
                        if *first_users.entry(name).or_insert(scope(group)) != scope(group) =>
                    {
                        shared.pipes.insert(name);
                    }
                    _ => {}
                }
            }
        }
        shared
    }

    pub fn client(&self, name: &str) -> usize {
        self.scenario.clients.iter().position(|client| client.name == name).expect("names are checked")
    }

    pub fn pool(&self, names: &[String]) -> Pool {
        names.iter().map(|name| self.client(name)).collect()
    }

    /// The pairs that a client sends and reads on.
    pub fn pairs_of(&self, client: usize) -> (usize, usize) {
        (self.inboxes.get(&client).copied().unwrap_or(FIRST_PAIR + client), FIRST_PAIR + client)
    }

    fn new_pair(&mut self) -> usize {
        self.pairs += 1;
        self.pairs - 1
    }

    fn connect(&mut self, name: &str, kind: &'static str, make: impl FnOnce(&mut Self) -> String) -> String {
        let (variable, is_new) = self.variables.name(name, kind);
        if is_new {
            let value = make(self);
            self.connected.push((variable.clone(), value));
        }
        variable
    }

    pub fn local(&mut self, name: &str, kind: &'static str, value: &str) -> String {
        let (variable, is_new) = self.variables.name(name, kind);
        self.own.extend(is_new.then(|| format!("{variable} = {value}")));
        variable
    }

    pub fn socket(&mut self, client: usize) -> String {
        let scenario = self.scenario;
        self.connect(&scenario.clients[client].name, "socket", |_| {
            format!("pairs[{}][0]", FIRST_PAIR + client)
        })
    }

    /// The one socket that all of a pool's requests arrive on, unless another pool wants some of them.
    pub fn inbox(&mut self, pool: &Pool) -> Option<String> {
        if pool.len() == 1 {
            return pool.first().map(|&client| self.socket(client));
        }
        if self.pools.iter().any(|other| other != pool && !other.is_disjoint(pool)) {
            return None;
        }
        // No name of the author's is this long, so none is mistaken for it.
        let names: Vec<&str> = pool.iter().map(|&client| &*self.scenario.clients[client].name).collect();
        let name = format!("{}{:200}", names.join(" or "), "");
        Some(self.connect(&name, "socket", |shared| {
            let pair = shared.new_pair();
            shared.inboxes.extend(pool.iter().map(|&client| (client, pair)));
            format!("pairs[{pair}][0]")
        }))
    }

    pub fn with_timeout(&mut self, socket: &str, timeout: Duration) -> String {
        self.needs.extend(["with_timeout", "keep_trying"]);
        let name = format!("{} {timeout}", socket.strip_suffix("_socket").unwrap_or(socket));
        self.connect(&name, "timeout_socket", |_| format!("with_timeout({socket}, {})", seconds(timeout)))
    }

    pub fn queue(&mut self, name: &str) -> String {
        self.needs.insert("queues");
        let options = self.scenario.queues.get(name).copied().unwrap_or_default();
        if !self.pipes.contains(name) {
            self.needs.insert("local_queues");
            let size = options.capacity.map_or(String::new(), |capacity| format!("maxsize={capacity}"));
            return self.local(name, "queue", &format!("Queue({size})"));
        }
        self.needs.extend(["pipes", "native_held"]);
        let pickling =
            seconds(options.pickle.unwrap_or(Duration(self.scenario.machine.resolved_costs().pickle)));
        self.connect(name, "queue", |shared| {
            let (pair, places) = (shared.new_pair(), options.capacity.filter(|&room| room <= MOST_PLACES));
            shared.free_places.extend(places.map(|room| format!("{pair}: {room}")));
            let bounded = if places.is_some() { ", bounded=True" } else { "" };
            format!("Pipe(pairs[{pair}], pickling={pickling}{bounded})")
        })
    }

    /// A socket that becomes readable once all of the group's threads have finished.
    pub fn finished(&mut self, group: &str) -> String {
        self.connect(group, "finished", |shared| {
            let pair = shared.new_pair();
            shared.joined.push(format!("{}: {pair}", string(group)));
            format!("pairs[{pair}][0]")
        })
    }
}
