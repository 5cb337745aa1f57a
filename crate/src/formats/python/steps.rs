//! A group's steps, as the function that each of its threads runs.

use super::shared::{Shared, scope};
use super::text::{self, seconds, string};
use crate::scenario::{Action, Duration, Group, Length, Scenario, Statement, Step};
use crate::time::{MILLISECOND, Nanos};

/// Longer native work would need more data to hash than the script keeps.
const LONGEST_HASH: Nanos = 10 * MILLISECOND;
/// A touch this short is a bare store in a loop. A longer one has room for other work too.
const LONGEST_BARE_TOUCH: Nanos = 200;

pub struct Function<'a, 's> {
    scenario: &'a Scenario,
    group: &'a Group,
    shared: &'s mut Shared<'a>,
    lines: Vec<String>,
    depth: usize,
    /// It may hold several requests at once, or pass them on, so it keeps a list of them.
    holds_many: bool,
    /// Some requests travel through queues.
    queues_carry: bool,
}

/// Whether each `recv` is answered before the next, in the same list of steps.
fn answers_in_turn(steps: &[Step]) -> bool {
    let mut held = None;
    let in_turn = steps.iter().all(|step| match &step.action {
        Action::Recv(client) => held.replace(client).is_none(),
        Action::Send(client) => held.take() == Some(client),
        Action::Repeat { steps, .. } if held.is_none() => answers_in_turn(steps),
        Action::Repeat { steps, .. } => !crate::scenario::all_steps(steps)
            .any(|step| matches!(step.action, Action::Recv(_) | Action::Send(_))),
        _ => true,
    });
    in_turn && held.is_none()
}

/// Whether any requests travel through queues.
pub fn queues_carry(scenario: &Scenario) -> bool {
    let does = |group, key| scenario.steps_of(group).any(|step| step.action.key() == key);
    scenario.threads.iter().any(|group| does(group, "recv") && does(group, "put"))
}

impl<'a, 's> Function<'a, 's> {
    /// The function's name and its text.
    pub fn write(
        scenario: &'a Scenario,
        group: &'a Group,
        shared: &'s mut Shared<'a>,
        queues_carry: bool,
    ) -> (String, String) {
        let does = |keys: &[&str]| scenario.steps_of(group).any(|step| keys.contains(&step.action.key()));
        let holds_many = (queues_carry && does(&["put", "get"]))
            || (does(&["serve"]) && does(&["recv", "send"]))
            || !answers_in_turn(&group.steps);
        let (name, _) = shared.variables.name(&group.name, "thread");
        let mut function =
            Self { scenario, group, shared, lines: Vec::new(), depth: 0, holds_many, queues_carry };
        function.block(format!("def {name}(me):"), |function| {
            if holds_many {
                function.line("held = []  # The requests that it has taken and not answered.".to_owned());
            }
            function.block("for lap in me.passes:".to_owned(), |function| {
                if group.period.is_some() {
                    function.line("sleep_until(me.begin + lap * me.period)".to_owned());
                }
                function.steps(&group.steps);
                function.line("me.laps[lap] = clock()".to_owned());
            });
        });
        (name, function.lines.join("\n"))
    }

    fn line(&mut self, line: String) {
        self.lines.push("    ".repeat(self.depth) + &line);
    }

    fn block(&mut self, head: String, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        let before = self.lines.len();
        body(self);
        if self.lines.len() == before {
            self.line("pass".to_owned());
        }
        self.depth -= 1;
    }

    /// A call to one of the template's helpers.
    fn call(&mut self, helper: &'static str, argument: &str) {
        self.shared.needs.insert(helper);
        self.line(format!("{helper}({argument})"));
    }

    fn timed(&mut self, helper: &'static str, length: Length) {
        if !matches!(length, Length::Fixed(_)) {
            self.shared.needs.insert("random");
        }
        self.call(helper, &text::length(length));
    }

    fn steps(&mut self, steps: &'a [Step]) {
        for step in steps {
            let first = self.lines.len();
            self.step(step);
            if let Some((label, line)) = step.label.as_ref().zip(self.lines.get_mut(first)) {
                *line += &format!("  # {}", &string(label)[1..]);
            }
        }
    }

    fn step(&mut self, step: &'a Step) {
        match &step.action {
            Action::Python(length) => self.timed("python", *length),
            Action::Native(length) => {
                let is_short = matches!(length, Length::Fixed(most) | Length::Uniform(_, most) if most.0 <= LONGEST_HASH);
                self.shared.needs.insert(if is_short { "short_native" } else { "long_native" });
                self.timed("native", *length);
            }
            Action::NativeHeld(length) => self.timed("native_held", *length),
            Action::Io(Length::Fixed(Duration(0))) => self.call("instant_io", ""),
            Action::Io(length) | Action::Sleep(length) => self.timed("sleep", *length),
            Action::IoHeld(length) => self.timed("io_held", *length),
            Action::Recv(_) => {
                let receive = self.receive(step);
                self.line(if self.holds_many {
                    format!("held.append({receive})")
                } else {
                    format!("request = {receive}")
                });
            }
            Action::Send(name) => {
                let client = self.shared.client(name);
                let request = match (self.holds_many, self.scenario.clients.len()) {
                    (false, _) => "request".to_owned(),
                    (true, 1) => "held.pop(0)".to_owned(),
                    (true, _) => {
                        self.shared.needs.extend(["oldest", "sender"]);
                        format!("oldest(held, client={client})")
                    }
                };
                self.send(client, &request, step.timeout);
            }
            Action::Serve(names) => self.serve(names, step),
            Action::Acquire(name) | Action::Release(name) => {
                self.shared.needs.insert("locks");
                let lock = self.shared.local(name, "lock", "threading.Lock()");
                self.line(format!("{lock}.{}()", step.action.key()));
            }
            Action::Put(name) => {
                let queue = self.shared.queue(name);
                let item = if self.queues_carry { "held.pop(0) if held else ITEM" } else { "ITEM" };
                self.line(format!("{queue}.put({item})"));
            }
            Action::Get(name) => {
                let get = format!("{}.get()", self.shared.queue(name));
                if self.queues_carry { self.call("keep", &format!("held, {get}")) } else { self.line(get) }
            }
            Action::Set(name) | Action::Clear(name) | Action::Wait(name) => {
                self.shared.needs.insert("events");
                let event = self.shared.local(name, "event", "threading.Event()");
                self.line(format!(
                    "{event}.{}({})",
                    step.action.key(),
                    step.timeout.map(seconds).unwrap_or_default()
                ));
            }
            Action::Join(name) => self.join(name),
            Action::Repeat { repeat, steps } => {
                self.block(format!("for _ in range({repeat}):"), |function| function.steps(steps))
            }
            Action::Statement { statement, times } => {
                let helper = match statement {
                    Statement::Countdown => "count_down",
                    Statement::Increment => "add",
                    Statement::IncrementByCall => "add_by_call",
                };
                self.shared.needs.extend((*statement != Statement::Countdown).then_some("counter"));
                self.call(helper, &times.to_string());
            }
            Action::Touch { touch, times, each } => self.touch(touch, *times, *each),
        }
    }

    /// A call on a socket, through a copy of it that has the timeout if there is one.
    fn on_socket(&mut self, socket: &str, method: &str, argument: &str, timeout: Option<Duration>) -> String {
        match timeout {
            None => format!("{socket}.{method}({argument})"),
            Some(timeout) => {
                format!("keep_trying({}.{method}, {argument})", self.shared.with_timeout(socket, timeout))
            }
        }
    }

    fn receive(&mut self, step: &Step) -> String {
        let pool = self.shared.pool(step.action.names());
        if let Some(inbox) = self.shared.inbox(&pool) {
            return self.on_socket(&inbox, "recv", "SIZE", step.timeout);
        }
        self.shared.needs.insert("recv_any");
        let sockets: Vec<String> = pool.iter().map(|&client| self.shared.socket(client)).collect();
        format!("recv_any({})", sockets.join(", "))
    }

    fn send(&mut self, client: usize, request: &str, timeout: Option<Duration>) {
        let socket = self.shared.socket(client);
        let send = self.on_socket(&socket, "send", request, timeout);
        self.line(send);
    }

    fn serve(&mut self, names: &[String], step: &Step) {
        let (receive, pool) = (self.receive(step), self.shared.pool(names));
        self.line(format!("request = {receive}"));
        for (nth, &client) in pool.iter().enumerate() {
            let answer = |function: &mut Self| {
                function.steps(&function.scenario.clients[client].steps);
                function.send(client, "request", step.timeout);
            };
            if pool.len() == 1 {
                return answer(self);
            }
            self.shared.needs.insert("sender");
            self.block(
                format!("{} sender(request) == {client}:", if nth == 0 { "if" } else { "elif" }),
                answer,
            );
        }
    }

    fn join(&mut self, name: &str) {
        let scenario = self.scenario;
        let other = scenario.threads.iter().find(|group| group.name == name).expect("names are checked");
        let is_main = scenario.signal_handler(&other.process).is_some_and(|main| main.name == name);
        let is_within_reach = (other.process.as_str(), None) == scope(self.group) && !is_main;
        if is_within_reach || other.count == 0 || scenario.process(&other.process).copies() == 0 {
            self.call("join", &string(name));
        } else {
            let finished = self.shared.finished(name);
            self.call("join_elsewhere", &finished);
        }
    }

    fn touch(&mut self, names: &[String], times: u64, each: Duration) {
        let lists: Vec<String> = names.iter().map(|name| self.shared.local(name, "list", "[None]")).collect();
        if each.0 <= LONGEST_BARE_TOUCH {
            let share = if lists.len() > 1 { format!(" / {}", lists.len()) } else { String::new() };
            for list in lists {
                self.call("touch", &format!("{times} * {}{share}, {list}", seconds(each)));
            }
            return;
        }
        self.block(format!("for n in range({times}):"), |function| {
            lists.iter().for_each(|list| function.line(format!("{list}[0] = n")));
            function.call("python", &seconds(each));
        });
    }
}
