//! Steps: one key that names the action, and sibling keys for its options.

use super::node::Node;
use crate::scenario::{Action, Step};

type ReadAction = fn(&Node) -> Option<Action>;

const ACTIONS: &[(&str, ReadAction)] = &[
    ("python", |node| node.duration().map(Action::Python)),
    ("native", |node| node.duration().map(Action::Native)),
    ("native_held", |node| node.duration().map(Action::NativeHeld)),
    ("io", |node| node.duration().map(Action::Io)),
    ("recv", |node| node.name().map(Action::Recv)),
    ("send", |node| node.name().map(Action::Send)),
    ("acquire", |node| node.name().map(Action::Acquire)),
    ("release", |node| node.name().map(Action::Release)),
    ("put", |node| node.name().map(Action::Put)),
    ("get", |node| node.name().map(Action::Get)),
];

pub fn steps(node: &Node) -> Option<Vec<Step>> {
    match node.list(step)? {
        steps if steps.is_empty() => {
            node.fault("There are no steps. Add one, such as {\"python\": \"1ms\"}.")
        }
        steps => Some(steps),
    }
}

fn step(node: &Node) -> Option<Step> {
    node.object(|fields| {
        let named: Vec<_> =
            ACTIONS.iter().filter_map(|&(key, read)| Some((key, read(&fields.get(key)?)))).collect();
        let timeout = fields.get("timeout");
        let label = fields.optional("label", Node::name);
        let (key, action) = match &named[..] {
            [only] => only.clone(),
            [] => return node.fault("This step has no action. Give it one, such as {\"python\": \"1ms\"}."),
            [(first, _), (second, _), ..] => {
                return node.fault(format!(
                    "A step has one action. Put \"{first}\" and \"{second}\" in separate steps."
                ));
            }
        };
        let timeout = timeout.and_then(|node| match key {
            "recv" | "send" => node.duration_from(1),
            _ => node.fault(format!("A \"{key}\" step has no timeout. Only \"recv\" and \"send\" do.")),
        });
        Some(Step { action: action?, timeout, label })
    })
}
