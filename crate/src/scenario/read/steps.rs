//! Steps: one key that names the action, and sibling keys for its options.

use jsonc_parser::ast::Value;

use super::kinds::{Drawn, Kind, Label, List, Name, Names, Optional, Required, Steps, TimeFrom, Whole, word};
use super::node::Node;
use crate::scenario::{Action, Duration, Field, Length, Named, Shape, Statement, Step, limits};

const TAKE_TIMEOUT: [&str; 4] = ["recv", "send", "serve", "wait"];
const TIMEOUT: Optional<TimeFrom> = Optional(TimeFrom(1));
const LOOPS: Whole<u64> = Whole(0..=limits::WHOLE_NUMBER);
const TIMES: Whole<u64> = Whole(0..=limits::TIMES);
const DEFAULT_TIMES: u64 = 1;
const EACH: TimeFrom = TimeFrom(1);
const BOUND: TimeFrom = TimeFrom(0);
const PERCENTILE: Required<TimeFrom> = Required(TimeFrom(1));

/// The option keys that a step has. Each action takes the ones that it uses.
struct Options<'a> {
    depth: usize,
    steps: Option<Node<'a>>,
    times: Option<Node<'a>>,
    each: Option<Node<'a>>,
}

/// What follows an action's key.
#[derive(Clone, Copy)]
enum Operand {
    Time(fn(Length) -> Action),
    Name(Named, fn(String) -> Action),
    Serve,
    Repeat,
    Statement,
    Touch,
}

/// The words are a list of their own so that a build that only reads leaves them out.
macro_rules! actions {
    ($(#[doc = $help:literal] $key:literal, $label:literal => $operand:expr;)+) => {
        const ACTIONS: &[(&str, Operand)] = &[$(($key, $operand)),+];
        const WORDS: &[(&str, &str)] = &[$(($label, $help)),+];
    };
}

actions! {
    /// Needs this long on a core with the GIL, and can be switched out.
    "python", "Python code" => Operand::Time(Action::Python);
    /// Releases the GIL, needs this long on a core, and retakes it.
    "native", "C without the GIL" => Operand::Time(Action::Native);
    /// Needs this long on a core, and keeps the GIL throughout.
    "native_held", "C with the GIL" => Operand::Time(Action::NativeHeld);
    /// Releases the GIL, blocks for this long, and retakes it. `0ms` is a system call that returns at once.
    "io", "Wait for I/O" => Operand::Time(Action::Io);
    /// Blocks for this long, and keeps the GIL throughout.
    "io_held", "I/O with the GIL" => Operand::Time(Action::IoHeld);
    /// `time.sleep`. From 3.11, even `0ms` sets a real timer.
    "sleep", "Sleep" => Operand::Time(Action::Sleep);
    /// Takes this client's oldest request, and blocks if there is none.
    "recv", "Receive from" => Operand::Name(Named::Client, Action::Recv);
    /// Answers the oldest request from this client that the thread holds.
    "send", "Reply to" => Operand::Name(Named::Client, Action::Send);
    /// Takes the oldest request of any of these clients, runs that client's steps, and answers it.
    "serve", "Serve a request" => Operand::Serve;
    /// `threading.Lock.acquire`. A lock belongs to one interpreter.
    "acquire", "Acquire lock" => Operand::Name(Named::Lock, Action::Acquire);
    /// `threading.Lock.release`. Only the lock's owner may.
    "release", "Release lock" => Operand::Name(Named::Lock, Action::Release);
    /// `Queue.put`. The oldest request that the thread holds travels with the item.
    "put", "Put on queue" => Operand::Name(Named::Queue, Action::Put);
    /// `Queue.get`. It blocks while the queue is empty.
    "get", "Get from queue" => Operand::Name(Named::Queue, Action::Get);
    /// `Event.set`, which wakes all that wait for it.
    "set", "Set event" => Operand::Name(Named::Event, Action::Set);
    /// `Event.clear`.
    "clear", "Clear event" => Operand::Name(Named::Event, Action::Clear);
    /// `Event.wait`.
    "wait", "Wait for event" => Operand::Name(Named::Event, Action::Wait);
    /// `Thread.join`: waits for all of this group's threads to finish.
    "join", "Join" => Operand::Name(Named::Group, Action::Join);
    /// Runs its steps this many times.
    "repeat", "Repeat" => Operand::Repeat;
    /// Runs a statement in a countdown loop, as its real instructions.
    "statement", "Statement" => Operand::Statement;
    /// Takes a reference to each of these objects, works on them, and drops it.
    "touch", "Use objects" => Operand::Touch;
}

impl Operand {
    fn read(self, node: &Node, options: &mut Options) -> Option<Action> {
        match self {
            Self::Time(action) => length(node).map(action),
            Self::Name(named, action) => Name(named).read(node).map(action),
            Self::Serve => Names(Named::Client).read(node).map(Action::Serve),
            Self::Repeat => repeat(node, options),
            Self::Statement => {
                let times = options.times();
                Some(Action::Statement { statement: node.keyword()?, times: times? })
            }
            Self::Touch => {
                let each = options.each.take().map_or(Some(Action::DEFAULT_TOUCH), |each| EACH.read(&each));
                let times = options.times();
                Some(Action::Touch { touch: Names(Named::Object).read(node)?, times: times?, each: each? })
            }
        }
    }

    /// Its own shape, and the sibling keys that it reads.
    fn describe(self) -> (Shape, Vec<Field>) {
        let times = TIMES.field("times", "Times", "How many times it does so.", &DEFAULT_TIMES);
        match self {
            Self::Time(_) => (Drawn.shape(), vec![]),
            Self::Name(named, _) => (Name(named).shape(), vec![]),
            Self::Serve => (Names(Named::Client).shape(), vec![]),
            Self::Repeat => {
                (LOOPS.shape(), vec![Required(Steps).field("steps", "Steps", "What is repeated.", &vec![])])
            }
            Self::Statement => (word::<Statement>().shape(), vec![times]),
            Self::Touch => {
                let each = EACH.field("each", "Each time", "The work on them.", &Action::DEFAULT_TOUCH);
                (Names(Named::Object).shape(), vec![times, each])
            }
        }
    }
}

/// The fields of each kind of step. The first is its action.
pub fn step_kinds() -> Vec<Vec<Field>> {
    let kind = |(&(key, operand), &(label, help)): (&(&'static str, Operand), &(&str, &str))| {
        let (shape, options) = operand.describe();
        let timeout_help = match key {
            "wait" => "The thread goes on after this long.",
            _ => "`socket.settimeout`. From 3.5, each call then releases the GIL twice.",
        };
        let timeout = TIMEOUT.field("timeout", "Timeout", timeout_help, &None);
        let own_words = Optional(Label).field("label", "Label", "Your own name for this step.", &None);
        let action = Field { required: true, ..Field::new(key, label, help, shape) };
        let timeout = TAKE_TIMEOUT.contains(&key).then_some(timeout);
        [action].into_iter().chain(options).chain(timeout).chain([own_words]).collect()
    };
    ACTIONS.iter().zip(WORDS).map(kind).collect()
}

/// The keys that a drawn length has one of. A list in one has two items.
pub fn distributions() -> Vec<Field> {
    let percentiles = vec![
        PERCENTILE.field("median", "Median", "Half take less than this.", &Duration(0)),
        PERCENTILE.field("p99", "p99", "One in a hundred takes longer.", &Duration(0)),
    ];
    vec![
        Field::new("exponential", "Exponential", "At random, with this mean.", BOUND.shape()),
        Field::new("uniform", "Uniform", "Anywhere from a shortest to a longest.", List(BOUND).shape()),
        Field::new(
            "lognormal",
            "Long-tailed",
            "Log-normal, as latencies often are.",
            Shape::Record(percentiles),
        ),
    ]
}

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
            ACTIONS.iter().filter_map(|&(key, operand)| Some((key, operand, fields.get(key)?))).collect();
        let mut options = Options {
            depth,
            steps: fields.get("steps"),
            times: fields.get("times"),
            each: fields.get("each"),
        };
        let mut timeout_option = fields.get("timeout");
        let label = fields.get("label").and_then(|label| Label.read(&label));
        let (key, action) = match &named[..] {
            [(key, operand, value)] => (*key, operand.read(value, &mut options)),
            [] => return node.fault("This step has no action. Give it one, such as {\"python\": \"1ms\"}."),
            [(first, ..), (second, ..), ..] => {
                return node.fault(format!(
                    "A step has one action. Put \"{first}\" and \"{second}\" in separate steps."
                ));
            }
        };
        let timeout = timeout_option.take_if(|_| TAKE_TIMEOUT.contains(&key));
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
        let timeout = timeout.and_then(|node| TIMEOUT.read(&node)?);
        Some(Step { action: action?, timeout, label })
    })
}

impl Options<'_> {
    fn times(&mut self) -> Option<u64> {
        self.times.take().map_or(Some(DEFAULT_TIMES), |times| TIMES.read(&times))
    }
}

fn repeat(node: &Node, options: &mut Options) -> Option<Action> {
    let Some(body) = options.steps.take() else {
        return node.fault("There is nothing to repeat. Add \"steps\" beside it.");
    };
    if options.depth == limits::NESTING {
        return node.fault(format!("Repeats are nested more than the limit of {} deep.", limits::NESTING));
    }
    let (repeat, steps) = (LOOPS.read(node), steps_at(&body, options.depth + 1));
    Some(Action::Repeat { repeat: repeat?, steps: steps? })
}

pub fn length(node: &Node) -> Option<Length> {
    if !matches!(node.value, Value::Object(_)) {
        return node.duration().map(Length::Fixed);
    }
    node.object(|fields| match (fields.get("exponential"), fields.get("uniform"), fields.get("lognormal")) {
        (Some(mean), None, None) => BOUND.read(&mean).map(Length::Exponential),
        (None, Some(range), None) => match List(BOUND).read(&range)?[..] {
            [least, most] if least <= most => Some(Length::Uniform(least, most)),
            _ => range.fault("Give the shortest and then the longest, such as [\"1ms\", \"3ms\"]."),
        },
        (None, None, Some(shape)) => shape.object(|fields| {
            let [median, p99]: [Option<Duration>; 2] =
                ["median", "p99"].map(|key| PERCENTILE.read(&fields.demand(key)?));
            match (median?, p99?) {
                (median, p99) if median <= p99 => Some(Length::Lognormal { median, p99 }),
                _ => shape.fault("The \"p99\" is below the \"median\". Swap them."),
            }
        }),
        _ => node.fault("A distribution has one of \"exponential\", \"uniform\" and \"lognormal\"."),
    })
}
