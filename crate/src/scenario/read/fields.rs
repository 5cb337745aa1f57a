//! Each field of a scenario, with its range. Rules that span several fields are in `check`.

use jsonc_parser::ast::Value;

use super::node::Node;
use super::steps::steps;
use crate::scenario::{Client, CostOverrides, Group, Interpreter, Machine, Python, Repeat, Scenario, limits};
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
        machine.old_lock = fields.optional("old_lock", Node::keyword);
        fields.set("costs", &mut machine.costs, |node| node.object(|costs| Some(CostOverrides::read(costs))));
        Some(machine)
    })
}

fn client(node: &Node) -> Option<Client> {
    node.object(|fields| {
        let name = fields.required("name", Node::name);
        let mut client = Client::named("");
        fields.set("count", &mut client.count, |node| node.whole(0..=limits::CALLERS));
        fields.set("think", &mut client.think, Node::duration);
        client.rate = fields.optional("rate", |node| node.number(0.0..=limits::RATE));
        fields.set("remote", &mut client.remote, Node::flag);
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
