//! Remedies that give threads another GIL by giving them another process.
//!
//! A lock, an event and the counter belong to one process. Parting threads that share one would look like a
//! gain, and be a different program.

use std::collections::BTreeSet;

use super::remedy::{MOST_GROUPS, Remedy};
use super::threads::{is_fed, is_pool, total_passes};
use crate::analysis::findings::measures::counted;
use crate::explore::metric::{feeds, has_clients, takes_work};
use crate::scenario::{Action, Group, Process, Repeat, Scenario, Statement};
use crate::time::readable;

const RUNNING: &str = "The processes are already running, and share no Python objects.";

pub fn remedies(scenario: &Scenario) -> Vec<Remedy> {
    let groups =
        || (0..scenario.threads.len().min(MOST_GROUPS)).filter(|&index| scenario.threads[index].count > 0);
    let moved = groups().filter_map(|index| moved(scenario, index));
    let pools = groups().flat_map(|index| separate_pools(scenario, index));
    let spread = groups().flat_map(|index| spread(scenario, index));
    moved.chain(pools).chain(spread).chain(groups().flat_map(|index| more_workers(scenario, index))).collect()
}

/// What it uses that cannot cross between processes.
fn ties<'a>(scenario: &'a Scenario, group: &'a Group) -> BTreeSet<(&'static str, &'a str)> {
    let tie = |action: &'a Action| match action {
        Action::Acquire(name) => Some(("lock", &**name)),
        Action::Set(name) | Action::Clear(name) | Action::Wait(name) => Some(("event", &**name)),
        Action::Statement { statement, .. } if *statement != Statement::Countdown => Some(("counter", "")),
        _ => None,
    };
    scenario.steps_of(group).filter_map(|step| tie(&step.action)).collect()
}

fn objects<'a>(scenario: &'a Scenario, group: &'a Group) -> impl Iterator<Item = &'a str> {
    let touches = scenario.steps_of(group).filter(|step| matches!(step.action, Action::Touch { .. }));
    touches.flat_map(|step| step.action.names()).map(String::as_str)
}

fn neighbours(scenario: &Scenario, index: usize) -> impl Iterator<Item = &Group> {
    let group = &scenario.threads[index];
    scenario
        .threads
        .iter()
        .filter(|other| other.process == group.process && other.name != group.name && other.count > 0)
}

fn is_tied(scenario: &Scenario, index: usize) -> bool {
    let shared = |group| {
        let objects = objects(scenario, group).map(|name| ("object", name));
        ties(scenario, group).into_iter().chain(objects).collect::<BTreeSet<_>>()
    };
    let own = shared(&scenario.threads[index]);
    neighbours(scenario, index).any(|other| !shared(other).is_disjoint(&own))
}

/// The main thread is the program, and is where its signals go.
fn is_main(scenario: &Scenario, group: &Group) -> bool {
    group.main || scenario.signal_handler(&group.process).is_some_and(|handler| handler.name == group.name)
}

fn unused(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let names = (2..).map(|number| format!("{wanted} {number}"));
    [wanted.to_owned()].into_iter().chain(names).find(|name| !is_taken(name)).unwrap_or_default()
}

fn set_copies(scenario: &mut Scenario, process: &str, copies: u32) {
    let entry = scenario.processes.get_or_insert(process.to_owned(), Process::Copies(1));
    let (Process::Copies(count) | Process::WithStartup { count, .. }) = entry;
    *count = copies;
    scenario.processes.retain(|name, kept| name != process || *kept != Process::Copies(1));
}

/// With the group alone in a process, of which there are `times` as many as it was in.
fn apart(scenario: &Scenario, index: usize, times: u32) -> Scenario {
    let (mut changed, group) = (scenario.clone(), &scenario.threads[index]);
    let process = match neighbours(scenario, index).next() {
        Some(_) => unused(&group.name, |name| scenario.threads.iter().any(|group| group.process == name)),
        None => group.process.clone(),
    };
    set_copies(&mut changed, &process, times * scenario.process(&group.process).copies());
    changed.threads[index].process = process;
    // A signal that names no process would follow the first group.
    for signal in changed.signals.iter_mut().filter(|_| index == 0) {
        signal.process.get_or_insert_with(|| group.process.clone());
    }
    changed
}

fn assumption(scenario: &Scenario, group: &Group) -> String {
    let queues =
        scenario.steps_of(group).filter(|step| matches!(step.action, Action::Put(_) | Action::Get(_)));
    let pickles = queues.flat_map(|step| step.action.names()).map(|name| {
        let own = scenario.queues.get(name).and_then(|queue| queue.pickle);
        own.map_or(scenario.machine.resolved_costs().pickle, |time| time.0)
    });
    let pickling = pickles.max().map(|time| {
        format!(
            " An item takes {} to pickle between processes; for large ones, raise the queue's `pickle`.",
            readable(time)
        )
    });
    RUNNING.to_owned() + &pickling.unwrap_or_default()
}

fn moved(scenario: &Scenario, index: usize) -> Option<Remedy> {
    let (group, others) = (&scenario.threads[index], neighbours(scenario, index).collect::<Vec<_>>());
    // Of two groups, moving either comes to the same. The main thread stays, or else a server, or the first.
    let stays = match others[..] {
        [] => true,
        [other] => {
            let place = |group: &Group| {
                let listed = scenario.threads.iter().position(|each| each.name == group.name);
                (!is_main(scenario, group), !has_clients(group), listed)
            };
            place(group) < place(other)
        }
        _ => false,
    };
    (!stays && !is_main(scenario, group) && !is_tied(scenario, index)).then(|| {
        let title = format!("Move {} to its own process", group.name);
        Remedy::new(title, assumption(scenario, group), apart(scenario, index, 1))
    })
}

/// For a pool that serves several clients: another like it, for one of them.
fn separate_pools(scenario: &Scenario, index: usize) -> Vec<Remedy> {
    let group = &scenario.threads[index];
    let Some(serve) = group.steps.iter().position(|step| matches!(step.action, Action::Serve(_))) else {
        return Vec::new();
    };
    let clients = group.steps[serve].action.names();
    let remedy = |client: &String| {
        let mut changed = scenario.clone();
        let is_taken = |name: &str| scenario.threads.iter().any(|group| group.name == name);
        let mut pool = Group { name: unused(&format!("{client} {}", group.name), is_taken), ..group.clone() };
        pool.steps[serve].action = Action::Serve(vec![client.clone()]);
        let rest = clients.iter().filter(|other| *other != client).cloned().collect();
        changed.threads[index].steps[serve].action = Action::Serve(rest);
        changed.threads.push(pool);
        let (added, title) = (changed.threads.len() - 1, format!("Serve {client} from processes of its own"));
        let assumption =
            format!("A proxy routes its requests to a second pool, as large as this one. {RUNNING}");
        (!is_tied(&changed, added)).then(|| Remedy::new(title, assumption, apart(&changed, added, 1)))
    };
    // Of two clients, parting either comes to the same.
    let parted = clients.iter().skip(usize::from(clients.len() <= 2)).take(MOST_GROUPS);
    parted.filter(|_| group.repeat == Repeat::Forever && !group.main).filter_map(remedy).collect()
}

/// The same work in more processes, as with `ProcessPoolExecutor`.
fn spread(scenario: &Scenario, index: usize) -> Vec<Remedy> {
    let (group, cores) = (&scenario.threads[index], scenario.machine.cores);
    let (copies, passes) = (scenario.process(&group.process).copies(), total_passes(group));
    let is_bound = !ties(scenario, group).is_empty() || is_tied(scenario, index) || is_main(scenario, group);
    if !is_pool(group) || has_clients(group) || is_bound {
        return Vec::new();
    }
    let remedy = |times: u32| {
        let mut changed = apart(scenario, index, times);
        let spread = &mut changed.threads[index];
        spread.count = group.count.div_ceil(times);
        if let Some(passes) = passes {
            (spread.repeat, spread.split) = (Repeat::Times(passes / u64::from(times)), true);
        }
        let (processes, threads) = (copies * times, counted(spread.count, "thread"));
        let title = format!("Spread {} over {processes} processes of {threads}", group.name);
        let copied = objects(scenario, group).next().map(|name| format!(" Each has its own copy of {name}."));
        let assumption = format!(
            "Its passes can run side by side. {}{}",
            assumption(scenario, group),
            copied.unwrap_or_default()
        );
        Remedy::new(title, assumption, changed).of_family(format!("spread {index}"))
    };
    // The work must divide exactly, or a process would do less of it, or wait for an item that never comes.
    let divides = |&times: &u32| match passes {
        Some(passes) => passes % u64::from(times) == 0,
        None => is_fed(group) || group.count % times == 0,
    };
    let most = (cores / copies.max(1)).max(2);
    let sizes: BTreeSet<u32> =
        [(2..=2 * most).find(divides), (2..=most).rev().find(divides)].into_iter().flatten().collect();
    sizes.into_iter().map(remedy).collect()
}

/// More copies of a process that serves clients, as with gunicorn's `--workers`.
fn more_workers(scenario: &Scenario, index: usize) -> Vec<Remedy> {
    let group = &scenario.threads[index];
    let members = || neighbours(scenario, index).chain([group]);
    if !has_clients(group) || members().any(|member| member.repeat != Repeat::Forever) {
        return Vec::new();
    }
    let now = scenario.process(&group.process).copies();
    let mut assumption =
        format!("Each is a whole copy of {}, with all its threads. {RUNNING}", group.process);
    if members().any(|member| !ties(scenario, member).is_empty()) {
        assumption += " Each has its own locks, so what they guard must not be shared.";
    }
    if scenario.steps_of(group).any(|step| matches!(step.action, Action::Io(_))) {
        assumption += " The database is no slower under the extra connections.";
    }
    // Requests may travel on through queues, but only what the process makes by itself is made again.
    let makes_work = |member: &&Group| !takes_work(member);
    let feeds_itself = members().filter(makes_work).any(feeds);
    let is_copied = |member: &&Group| makes_work(member) || feeds_itself && !has_clients(member);
    let copied: Vec<String> = members().filter(is_copied).map(|member| member.name.clone()).collect();
    let sizes = BTreeSet::from([2 * now, 4 * now, scenario.machine.cores.max(2 * now)]);
    let remedy = |copies: u32| {
        let mut changed = scenario.clone();
        set_copies(&mut changed, &group.process, copies);
        let title = format!("Run {copies} worker processes, not {now}");
        let remedy = Remedy::new(title, &assumption, changed).of_family(format!("workers {}", group.process));
        Remedy { copied: copied.clone(), ..remedy }
    };
    sizes.into_iter().map(remedy).collect()
}
