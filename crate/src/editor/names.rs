//! Keeps the names in a draft joined up as things are renamed, copied and removed.

use serde_json::{Value, json};

use super::Draft;
use super::place::{Place, joined, leave_out, slot};
use crate::scenario::{Named, Shape};

/// The things that exist by being named, with the field that holds their options, if they have any.
pub const SHARED: [(Named, &str); 5] = [
    (Named::Process, "processes"),
    (Named::Lock, "locks"),
    (Named::Queue, "queues"),
    (Named::Event, "events"),
    (Named::Object, "objects"),
];

/// One name, or each of a list of them.
pub fn texts(value: &Value) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}

fn options_path(named: Named, name: &str) -> Option<String> {
    SHARED.iter().find(|shared| shared.0 == named).map(|(_, key)| joined(&format!("/{key}"), name))
}

impl Draft {
    fn mentions(&self, named: Named) -> Vec<Place<'_>> {
        let mut places = Vec::new();
        Place::root(&self.0).visit(&mut |place| match *place.shape {
            Shape::OwnName(kind) | Shape::Name(kind) | Shape::Names(kind) if kind == named => {
                places.push(place.clone());
            }
            _ => {}
        });
        places
    }

    /// The names that exist, in the order in which they first appear.
    pub(super) fn names(&self, named: Named) -> Vec<String> {
        let is_declared = matches!(named, Named::Group | Named::Client);
        // A signal's process must be one that a thread is in.
        let makes_exist = |place: &&Place| match is_declared {
            true => matches!(place.shape, Shape::OwnName(_)),
            false => !place.path.starts_with("/signals/"),
        };
        let mut seen = std::collections::BTreeSet::new();
        let mentions = self.mentions(named);
        let all = mentions.iter().filter(makes_exist).flat_map(|place| texts(place.current()));
        all.filter(|name| seen.insert(name.clone())).collect()
    }

    /// `wanted`, with a number if it is taken.
    pub(super) fn free_name(&self, named: Named, wanted: &str) -> String {
        let taken = self.names(named);
        let stem = wanted.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
        let stem: String = stem.map_or(wanted, |(stem, _)| stem).chars().take(190).collect();
        let numbered = (2..).map(|number| format!("{stem} {number}"));
        [wanted.to_owned()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
    }

    /// `rewrite` gets each mention's names and whether it is a list, and gives the names to replace them with.
    fn rewrite(&mut self, named: Named, rewrite: impl Fn(&[String], bool) -> Option<Vec<String>>) {
        let rewritten = |place: &Place| {
            let is_list = matches!(place.shape, Shape::Names(_));
            let mut names = rewrite(&texts(place.current()), is_list)?;
            let mut seen = std::collections::BTreeSet::new();
            names.retain(|name| seen.insert(name.clone()));
            Some((place.path.clone(), if is_list { json!(names) } else { json!(names[0]) }))
        };
        let changes: Vec<_> = self.mentions(named).iter().filter_map(rewritten).collect();
        for (path, value) in changes {
            *slot(&mut self.0, &path) = value;
        }
    }

    pub(super) fn rename(&mut self, named: Named, old: &str, new: &str) -> Result<(), String> {
        let known = self.names(named);
        if old != new && known.iter().any(|name| name == new) {
            return Err("That name is taken. Choose another.".into());
        }
        // A note can be pinned to one of a group's threads, such as `worker 3`.
        let is_member = |name: &String, rest: &str| {
            let is_numbered = rest.strip_prefix(' ').is_some_and(|number| number.parse::<u32>().is_ok());
            named == Named::Group && is_numbered && !known.contains(name)
        };
        self.rewrite(named, |names, _| {
            let renamed = |name: &String| match name.strip_prefix(old) {
                Some(rest) if rest.is_empty() || is_member(name, rest) => format!("{new}{rest}"),
                _ => name.clone(),
            };
            Some(names.iter().map(renamed).collect::<Vec<_>>()).filter(|renamed| renamed != names)
        });
        self.carry_options(named, old, new);
        Ok(())
    }

    /// Once nothing is called `old`, its options go to `new`, unless that has its own.
    pub(super) fn carry_options(&mut self, named: Named, old: &str, new: &str) {
        let (Some(from), Some(to)) = (options_path(named, old), options_path(named, new)) else { return };
        if self.0.pointer(&to).is_none()
            && !self.names(named).iter().any(|name| name == old)
            && let Some(options) = leave_out(&mut self.0, &from)
        {
            *slot(&mut self.0, &to) = options;
        }
    }

    /// A new client joins every pool that serves all of `peers`.
    pub(super) fn serve_too(&mut self, client: &str, peers: &[String]) {
        self.rewrite(Named::Client, |served, is_list| {
            let serves_peers = is_list && peers.iter().all(|peer| served.contains(peer));
            serves_peers.then(|| [served, &[client.to_owned()]].concat())
        });
    }

    /// Takes a client that is gone out of the pools that have others. Any other step that names it shows a fault.
    pub(super) fn stop_serving(&mut self, client: &str) {
        self.rewrite(Named::Client, |served, _| {
            let others: Vec<String> = served.iter().filter(|name| *name != client).cloned().collect();
            (!others.is_empty()).then_some(others)
        });
    }

    /// Options for something that nothing names would be a fault, with no form left to mend it in.
    pub(super) fn drop_unused_options(&mut self) {
        for (named, key) in SHARED {
            let Some(options) = self.0[key].as_object() else { continue };
            let used = self.names(named);
            let unused: Vec<String> = options.keys().filter(|name| !used.contains(name)).cloned().collect();
            for path in unused.iter().filter_map(|name| options_path(named, name)) {
                leave_out(&mut self.0, &path);
            }
        }
    }
}
