//! Steps: one key that names the action, and sibling keys for its options.

use jsonc_parser::ast::Value;

use super::node::Node;
use crate::scenario::{Action, Duration, Length, Step, limits};

/// The option keys that a step has. Each action takes the ones that it uses.
struct Options<'a> {
    depth: usize,
    steps: Option<Node<'a>>,
    times: Option<Node<'a>>,
    each: Option<Node<'a>>,
}

type ReadAction = fn(&Node, &mut Options) -> Option<Action>;

const ACTIONS: &[(&str, ReadAction)] = &[
    ("python", |node, _| length(node).map(Action::Python)),
    ("native", |node, _| length(node).map(Action::Native)),
    ("native_held", |node, _| length(node).map(Action::NativeHeld)),
    ("io", |node, _| length(node).map(Action::Io)),
    ("io_held", |node, _| length(node).map(Action::IoHeld)),
    ("sleep", |node, _| length(node).map(Action::Sleep)),
    ("recv", |node, _| node.name().map(Action::Recv)),
    ("send", |node, _| node.name().map(Action::Send)),
    ("serve", |node, _| names(node).map(Action::Serve)),
    ("acquire", |node, _| node.name().map(Action::Acquire)),
    ("release", |node, _| node.name().map(Action::Release)),
    ("put", |node, _| node.name().map(Action::Put)),
    ("get", |node, _| node.name().map(Action::Get)),
    ("set", |node, _| node.name().map(Action::Set)),
    ("clear", |node, _| node.name().map(Action::Clear)),
    ("wait", |node, _| node.name().map(Action::Wait)),
    ("join", |node, _| node.name().map(Action::Join)),
    ("repeat", repeat),
    ("statement", |node, options| {
        let times = options.times();
        Some(Action::Statement { statement: node.keyword()?, times: times? })
    }),
    ("touch", |node, options| {
        let each = options.each.take().map_or(Some(Action::DEFAULT_TOUCH), |each| each.duration_from(1));
        let times = options.times();
        Some(Action::Touch { touch: names(node)?, times: times?, each: each? })
    }),
];

pub fn steps(node: &Node) -> Option<Vec<Step>> {
    steps_at(node, 0)
}

fn steps_at(node: &Node, depth: usize) -> Option<Vec<Step>> {
    match node.list(|node| step(node, depth))? {
        steps if steps.is_empty() => {
            node.fault("There are no steps. Add one, such as {\"python\": \"1ms\"}.")
        }
        steps => Some(steps),
    }
}

fn step(node: &Node, depth: usize) -> Option<Step> {
    node.object(|fields| {
        let named: Vec<_> =
            ACTIONS.iter().filter_map(|&(key, read)| Some((key, read, fields.get(key)?))).collect();
        let mut options = Options {
            depth,
            steps: fields.get("steps"),
            times: fields.get("times"),
            each: fields.get("each"),
        };
        let mut timeout_option = fields.get("timeout");
        let label = fields.optional("label", Node::name);
        let (key, action) = match &named[..] {
            [(key, read, value)] => (*key, read(value, &mut options)),
            [] => return node.fault("This step has no action. Give it one, such as {\"python\": \"1ms\"}."),
            [(first, ..), (second, ..), ..] => {
                return node.fault(format!(
                    "A step has one action. Put \"{first}\" and \"{second}\" in separate steps."
                ));
            }
        };
        let timeout = timeout_option.take_if(|_| ["recv", "send", "serve", "wait"].contains(&key));
        let unused = [
            (timeout_option, "timeout", "\"recv\", \"send\", \"serve\" and \"wait\""),
            (options.steps, "steps", "\"repeat\""),
            (options.times, "times", "\"statement\" and \"touch\""),
            (options.each, "each", "\"touch\""),
        ];
        for (option, name, users) in unused {
            option.and_then(|node| {
                node.fault::<()>(format!("A \"{key}\" step has no {name}. That is for {users}."))
            });
        }
        let timeout = timeout.and_then(|node| node.duration_from(1));
        Some(Step { action: action?, timeout, label })
    })
}

impl Options<'_> {
    fn times(&mut self) -> Option<u64> {
        self.times.take().map_or(Some(1), |times| times.whole(0..=limits::TIMES))
    }
}

fn repeat(node: &Node, options: &mut Options) -> Option<Action> {
    let Some(body) = options.steps.take() else {
        return node.fault("There is nothing to repeat. Add \"steps\" beside it.");
    };
    if options.depth == limits::NESTING {
        return node.fault(format!("Repeats are nested more than the limit of {} deep.", limits::NESTING));
    }
    let (repeat, steps) = (node.whole(0..=limits::WHOLE_NUMBER), steps_at(&body, options.depth + 1));
    Some(Action::Repeat { repeat: repeat?, steps: steps? })
}

/// One name, or a list of different ones.
fn names(node: &Node) -> Option<Vec<String>> {
    let names = if node.value.as_array().is_some() { node.list(Node::name)? } else { vec![node.name()?] };
    let distinct: std::collections::BTreeSet<&String> = names.iter().collect();
    match distinct.len() {
        0 => node.fault("The list is empty. Name at least one."),
        count if count < names.len() => node.fault("The list has a name twice. Keep one."),
        _ => Some(names),
    }
}

pub fn length(node: &Node) -> Option<Length> {
    if !matches!(node.value, Value::Object(_)) {
        return node.duration().map(Length::Fixed);
    }
    node.object(|fields| match (fields.get("exponential"), fields.get("uniform"), fields.get("lognormal")) {
        (Some(mean), None, None) => mean.duration().map(Length::Exponential),
        (None, Some(range), None) => match range.list(Node::duration)?[..] {
            [least, most] if least <= most => Some(Length::Uniform(least, most)),
            _ => range.fault("Give the shortest and then the longest, such as [\"1ms\", \"3ms\"]."),
        },
        (None, None, Some(shape)) => shape.object(|fields| {
            let [median, p99]: [Option<Duration>; 2] =
                ["median", "p99"].map(|key| fields.required(key, |node| node.duration_from(1)));
            match (median?, p99?) {
                (median, p99) if median <= p99 => Some(Length::Lognormal { median, p99 }),
                _ => shape.fault("The \"p99\" is below the \"median\". Swap them."),
            }
        }),
        _ => node.fault("A distribution has one of \"exponential\", \"uniform\" and \"lognormal\"."),
    })
}
