//! Arranges a draft's fields into a form, and puts each fault at its field. A field that is not mentioned here
//! still gets an input, among the less used ones.

use std::collections::BTreeSet;

use serde_json::json;

use super::inputs::{arrivals_menu, distribution_menu};
use super::names::SHARED;
use super::place::{Place, joined};
use super::{Draft, Form, Input, List, Panel, Part, Verb, Widget, wording};
use crate::scenario::{Client, Diagnostic, Group, Named, Shape, read, read_fields};
use crate::story::Member;

/// The fields of a thread or a client that are in view when it opens.
const UP_FRONT: [&str; 6] = ["name", "count", "think", "rate", "repeat", "steps"];
/// A longer list is edited as JSON.
const MOST_ITEMS: usize = 200;

struct Layout<'a> {
    draft: &'a Draft,
    open: &'a BTreeSet<String>,
    /// Those that no part has taken yet.
    faults: Vec<Diagnostic>,
}

impl Draft {
    /// Only the panels at the paths in `open` are filled in.
    pub fn form(&self, open: &BTreeSet<String>) -> Form {
        let faults = read(&self.0.to_string()).err().unwrap_or_default().listed;
        let mut layout = Layout { draft: self, open, faults };
        let parts = layout.scenario(&Place::root(&self.0));
        Form { parts, faults: layout.faults.iter().map(|fault| wording::for_forms(&fault.message)).collect() }
    }
}

impl Layout<'_> {
    fn take_faults(&mut self, place: &Place) -> Vec<String> {
        let taken = self.faults.extract_if(.., |fault| place.covers(&fault.path));
        taken.map(|fault| wording::for_forms(&fault.message)).collect()
    }

    fn scenario(&mut self, root: &Place) -> Vec<Part> {
        let first = ["title", "threads", "clients"];
        let mut parts = self.all(first.iter().filter_map(|key| root.child(key)));
        parts.extend(SHARED.into_iter().filter_map(|(named, key)| self.shared(named, key, root.child(key))));
        let (mut words, mut run) = (Vec::new(), Vec::new());
        for place in root.children().filter(|place| !first.contains(&place.field.key)) {
            match (place.field.key, place.shape) {
                ("version", _) | (_, Shape::Map(..)) => {}
                ("caption" | "notes", _) => words.push(place),
                (_, Shape::Record(_)) => parts.extend(self.parts(&place)),
                (_, Shape::List(_)) => {
                    let summary = if place.len() == 0 { "none".into() } else { place.len().to_string() };
                    parts.push(self.section(&place.path.clone(), &place.field.label, summary, vec![place]));
                }
                _ => run.push(place),
            }
        }
        parts.push(self.section("/run", "Run", self.summary(&run[..1]), run));
        if !words.is_empty() {
            parts.push(self.section("/words", "Caption and notes", String::new(), words));
        }
        parts
    }

    fn all<'p>(&mut self, places: impl IntoIterator<Item = Place<'p>>) -> Vec<Part> {
        places.into_iter().flat_map(|place| self.parts(&place)).collect()
    }

    fn summary(&self, places: &[Place]) -> String {
        places.iter().map(|place| self.draft.input(place).value).collect::<Vec<_>>().join(", ")
    }

    /// A closed one shows the faults of all that is in it.
    fn section(&mut self, path: &str, title: &str, summary: String, places: Vec<Place>) -> Part {
        let open = self.open.contains(path);
        let parts = if open { self.all(places.iter().cloned()) } else { Vec::new() };
        let faults = places.iter().flat_map(|place| self.take_faults(place)).collect();
        Part::Panel(Panel {
            path: path.into(),
            title: title.into(),
            summary,
            open,
            parts,
            faults,
            ..Panel::default()
        })
    }

    fn parts(&mut self, place: &Place) -> Vec<Part> {
        let field = place.field;
        match place.shape {
            Shape::Record(_) => {
                let places: Vec<Place> = place.children().collect();
                let summary = match (field.key, place.value.as_object()) {
                    ("costs", None) => "the profile's".into(),
                    ("costs", Some(costs)) => format!("{} changed", costs.len()),
                    _ => self.summary(&places[..1]),
                };
                vec![self.section(&place.path, &field.label, summary, places)]
            }
            Shape::Steps => vec![Part::List(self.list(place))],
            Shape::List(item) if !item.fields().is_empty() => vec![Part::List(self.list(place))],
            Shape::Length => {
                let menu = distribution_menu(place, &format!("{} varies", field.label));
                let mut parts = self.inputs(place, self.draft.length_inputs(place));
                parts.insert(if place.value.is_object() { 0 } else { 1 }, Part::Input(menu));
                parts
            }
            _ => self.inputs(place, vec![self.draft.input(place)]),
        }
    }

    fn inputs(&mut self, place: &Place, inputs: Vec<Input>) -> Vec<Part> {
        inputs
            .into_iter()
            .map(|input| Part::Input(Input { faults: self.take_faults(place), ..input }))
            .collect()
    }

    fn list(&mut self, list: &Place) -> List {
        let count = list.len();
        let item = |(index, place): (usize, Place)| {
            let mut panel = self.item(list, index, &place);
            panel.tools = [
                (index > 0, Verb::Up),
                (index + 1 < count, Verb::Down),
                (true, Verb::Duplicate),
                (true, Verb::Remove),
            ]
            .into_iter()
            .filter_map(|(possible, verb)| possible.then_some(verb))
            .collect();
            Panel { faults: self.take_faults(&place), ..panel }
        };
        let items = list.children().take(MOST_ITEMS).enumerate().map(item).collect();
        let mut faults = self.take_faults(list);
        if count > MOST_ITEMS {
            faults.push(format!(
                "Only the first {MOST_ITEMS} of {count} are shown. The JSON tab has them all."
            ));
        }
        List {
            path: list.path.clone(),
            title: list.field.label.clone(),
            help: list.field.help.clone(),
            items,
            adder: format!("Add a {}", list.field.key.trim_end_matches('s')),
            offers: self.draft.offers(list),
            faults,
        }
    }

    fn item(&mut self, list: &Place, index: usize, item: &Place) -> Panel {
        let panel =
            Panel { path: item.path.clone(), open: self.open.contains(&item.path), ..Panel::default() };
        if matches!(list.shape, Shape::Steps) {
            return self.step(item, panel);
        }
        if let Some(member) = member(list, index, item) {
            let parts = if panel.open { self.member_parts(list, item) } else { Vec::new() };
            let (title, summary) = (member.name.clone(), member.amount.clone());
            return Panel { title, summary, member: Some(member), parts, ..panel };
        }
        let title = format!("{} {}", list.field.label.trim_end_matches('s'), index + 1);
        let summary = self.summary(&item.children().take(1).collect::<Vec<_>>());
        Panel {
            title,
            summary,
            parts: if panel.open { self.all(item.children()) } else { Vec::new() },
            ..panel
        }
    }

    fn member_parts(&mut self, list: &Place, member: &Place) -> Vec<Part> {
        let is_client = list.field.key == "clients";
        let idle: &[&str] = if member.value["rate"].is_null() { &["rate"] } else { &["count", "think"] };
        let fields = member.children().filter(|place| !idle.contains(&place.field.key));
        let (front, rest): (Vec<_>, Vec<_>) = fields.partition(|place| UP_FRONT.contains(&place.field.key));
        let mut parts = self.all(front);
        if is_client {
            parts.insert(1, Part::Input(arrivals_menu(member)));
            parts.extend(self.all(rest));
        } else {
            parts.push(self.section(
                &joined(&member.path, "more"),
                "Process, priority and timing",
                String::new(),
                rest,
            ));
        }
        parts
    }

    /// Its own value and the steps within it are always in view.
    fn step(&mut self, step: &Place, mut panel: Panel) -> Panel {
        let mut fields = step.children();
        let Some(action) = fields.next() else { return panel };
        let (kind, label) = (&action.field.label, step.value["label"].as_str());
        panel.title = label.unwrap_or(kind).to_owned();
        panel.summary = label.map(|_| kind.clone()).unwrap_or_default();
        panel.help.clone_from(&action.field.help);
        let mut inputs = match action.shape {
            Shape::Length => self.draft.length_inputs(&action),
            _ => vec![self.draft.input(&action)],
        };
        for input in inputs.iter_mut().filter(|input| input.path == action.path) {
            (input.label, input.help, input.bare) = (panel.title.clone(), String::new(), true);
        }
        panel.lead = self.inputs(&action, inputs);
        if panel.open && matches!(action.shape, Shape::Length) {
            panel.parts.push(Part::Input(distribution_menu(&action, "Its length")));
        }
        for field in fields {
            match field.shape {
                Shape::Steps => panel.lead.extend(self.parts(&field)),
                _ if panel.open => panel.parts.extend(self.parts(&field)),
                _ => {}
            }
        }
        panel
    }

    /// The things of one kind that threads name, each with its options. There is no section if there are none.
    fn shared(&mut self, named: Named, key: &str, map: Option<Place>) -> Option<Part> {
        let (names, path) = (self.draft.names(named), format!("/{key}"));
        let options = |name: &str| map.as_ref()?.child(name);
        let summary = |name: &String| match options(name).and_then(|options| options.value["count"].as_u64())
        {
            Some(copies) => format!("{name} × {copies}"),
            None => name.clone(),
        };
        let mut panel = Panel {
            title: key[..1].to_uppercase() + &key[1..],
            summary: names.iter().take(MOST_ITEMS).map(summary).collect::<Vec<_>>().join(", "),
            help: map.as_ref().map(|map| map.field.help.clone()).unwrap_or_default(),
            open: self.open.contains(&path),
            ..Panel::default()
        };
        for name in names.iter().take(if panel.open { MOST_ITEMS } else { 0 }) {
            let label = format!("{named:?}");
            let rename = Input::new(Verb::Rename, &joined(&path, name), Widget::Name, &label, name.clone());
            panel.parts.push(Part::Input(rename));
            if let Some(options) = options(name) {
                panel.parts.extend(self.all(options.children()));
            }
        }
        panel.faults = map.iter().flat_map(|map| self.take_faults(map)).collect();
        (!names.is_empty()).then_some(Part::Panel(Panel { path, ..panel }))
    }
}

/// A thread or a client at a glance, even if it has no steps yet.
fn member(list: &Place, index: usize, item: &Place) -> Option<Member> {
    let (name, key) = (item.value["name"].as_str()?, list.field.key);
    let mut alone = json!({"threads": []});
    alone[key] = json!([item.value]);
    let mut alone = read_fields(&alone.to_string()).unwrap_or_default();
    Some(match key {
        "clients" => Member::of_client(&alone.clients.pop().unwrap_or_else(|| Client::named(name))),
        _ => match alone.threads.pop() {
            Some(group) => Member::of_group(index, &group),
            None => {
                Member { amount: String::new(), ..Member::of_group(index, &Group::new(name, Vec::new())) }
            }
        },
    })
}
