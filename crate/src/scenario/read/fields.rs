//! Each field of a scenario, with its range. Rules that span several fields are in `check`.

use jsonc_parser::ast::Value;

use super::node::Node;
use super::steps::{length, steps};
use crate::scenario::{
    Client, CostOverrides, Duration, Group, Interpreter, LockOptions, Machine, Process, Python, QueueOptions,
    Repeat, Scenario, Signal, limits,
};
use crate::time::MICROSECOND;

/// `None` when too much is missing to check the rest without false alarms.
pub fn scenario(node: &Node) -> Option<Scenario> {
    // A newer format's fields would all be reported as unknown, which hides the real cause.
    let version =
        node.value.as_object().and_then(|object| object.get_number("version")?.value.parse::<u64>().ok());
    if let Some(newer) = version.filter(|&version| version > Scenario::FORMAT_VERSION.into()) {
        return node.fault(format!(
            "version: This scenario is in format version {newer}, from a newer gilscope. This one reads version {}.",
            Scenario::FORMAT_VERSION
        ));
    }
    node.object(|fields| {
        let mut scenario = Scenario::default();
        fields.set("version", &mut scenario.version, |node| node.whole(1..=Scenario::FORMAT_VERSION));
        scenario.title = fields.optional("title", |node| node.text().map(str::to_owned));
        fields.set("duration", &mut scenario.duration, |node| node.duration_from(1));
        fields.set("max_events", &mut scenario.max_events, |node| node.whole(1..=limits::EVENTS));
        fields.set("seed", &mut scenario.seed, |node| node.whole(0..=limits::WHOLE_NUMBER));
        fields.set("interpreter", &mut scenario.interpreter, interpreter);
        fields.set("machine", &mut scenario.machine, machine);
        fields.set("processes", &mut scenario.processes, |node| node.map(process));
        fields.set("locks", &mut scenario.locks, |node| node.map(lock));
        fields.set("queues", &mut scenario.queues, |node| node.map(queue));
        fields.set("signals", &mut scenario.signals, |node| node.list(signal));
        let clients = fields.get("clients").map_or(Some(Vec::new()), |node| node.list(client));
        let threads = fields.required("threads", |node| node.list(group));
        Some(Scenario { clients: clients?, threads: threads?, ..scenario })
    })
}

fn interpreter(node: &Node) -> Option<Interpreter> {
    node.object(|fields| {
        let mut interpreter = Interpreter::default();
        fields.set("python", &mut interpreter.python, python);
        fields
            .set("switch_interval", &mut interpreter.switch_interval, |node| node.duration_from(MICROSECOND));
        fields.set("check_interval", &mut interpreter.check_interval, |node| node.whole(0..=i32::MAX as u32));
        interpreter.gil = fields.optional("gil", Node::keyword);
        interpreter.refcounts = fields.optional("refcounts", Node::keyword);
        fields.set("free_threading_slowdown", &mut interpreter.free_threading_slowdown, |node| {
            node.number(0.0..=1.0)
        });
        Some(interpreter)
    })
}

fn python(node: &Node) -> Option<Python> {
    if node.value.as_number_lit().is_some() {
        return node
            .fault("Put the version in quotes, such as \"3.10\". As a number, 3.10 is the same as 3.1.");
    }
    Python::parse(node.text()?).map_or_else(|message| node.fault(message), Some)
}

fn machine(node: &Node) -> Option<Machine> {
    node.object(|fields| {
        let mut machine = Machine::default();
        fields.set("profile", &mut machine.profile, Node::keyword);
        fields.set("cores", &mut machine.cores, |node| node.whole(1..=limits::CORES));
        machine.scheduler = fields.optional("scheduler", Node::keyword);
        machine.old_lock = fields.optional("old_lock", Node::keyword);
        fields.set("costs", &mut machine.costs, |node| node.object(|costs| Some(CostOverrides::read(costs))));
        Some(machine)
    })
}

fn process(node: &Node) -> Option<Process> {
    let copies = |node: &Node| node.whole(0..=limits::THREADS);
    if node.value.as_object().is_none() {
        return copies(node).map(Process::Copies);
    }
    node.object(|fields| {
        let count = fields.optional("count", copies).unwrap_or(1);
        Some(match fields.optional("startup", Node::duration) {
            None | Some(Duration(0)) => Process::Copies(count),
            Some(startup) => Process::WithStartup { count, startup },
        })
    })
}

fn lock(node: &Node) -> Option<LockOptions> {
    node.object(|fields| {
        Some(LockOptions { inherit: fields.optional("inherit", Node::flag).unwrap_or(false) })
    })
}

fn queue(node: &Node) -> Option<QueueOptions> {
    node.object(|fields| {
        let capacity = fields.optional("capacity", |node| node.whole(1..=u32::MAX));
        Some(QueueOptions { capacity, pickle: fields.optional("pickle", Node::duration) })
    })
}

fn signal(node: &Node) -> Option<Signal> {
    node.object(|fields| {
        let (at, process) = (fields.required("at", Node::duration), fields.optional("process", Node::name));
        Some(Signal { at: at?, process })
    })
}

fn client(node: &Node) -> Option<Client> {
    node.object(|fields| {
        let name = fields.required("name", Node::name);
        let mut client = Client::named("");
        fields.set("count", &mut client.count, |node| node.whole(0..=limits::CALLERS));
        fields.set("think", &mut client.think, length);
        client.rate = fields.optional("rate", |node| node.number(0.0..=limits::RATE));
        fields.set("remote", &mut client.remote, Node::flag);
        fields.set("steps", &mut client.steps, steps);
        Some(Client { name: name?, ..client })
    })
}

fn group(node: &Node) -> Option<Group> {
    node.object(|fields| {
        let name = fields.required("name", Node::name);
        let mut group = Group::new("", Vec::new());
        fields.set("count", &mut group.count, |node| node.whole(0..=limits::THREADS));
        fields.set("repeat", &mut group.repeat, repeat);
        fields.set("split", &mut group.split, Node::flag);
        fields.set("process", &mut group.process, Node::name);
        fields.set("nice", &mut group.nice, |node| node.whole(-20..=19));
        group.realtime = fields.optional("realtime", |node| node.whole(1..=99));
        fields
            .set("affinity", &mut group.affinity, |node| node.list(|core| core.whole(0..=limits::CORES - 1)));
        fields.set("main", &mut group.main, Node::flag);
        fields.set("subinterpreter", &mut group.subinterpreter, Node::flag);
        fields.set("start", &mut group.start, Node::duration);
        group.period = fields.optional("period", |node| node.duration_from(1));
        group.deadline = fields.optional("deadline", |node| node.duration_from(1));
        let steps = fields.required("steps", steps);
        Some(Group { name: name?, steps: steps?, ..group })
    })
}

fn repeat(node: &Node) -> Option<Repeat> {
    match node.value {
        Value::StringLit(word) if word.value.trim().eq_ignore_ascii_case("forever") => Some(Repeat::Forever),
        Value::NumberLit(_) => node.whole(0..=limits::WHOLE_NUMBER).map(Repeat::Times),
        _ => node.expected("a whole number or \"forever\""),
    }
}
