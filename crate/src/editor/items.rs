//! The lists in a form, and their items: threads, clients, steps and the rest.

use serde_json::json;

use super::inputs::{arrivals_menu, distribution_menu};
use super::layout::{Layout, MOST_ITEMS};
use super::place::{Place, joined};
use super::{Input, List, Panel, Part, Verb};
use crate::scenario::{Client, Group, Shape, read_fields};
use crate::story::Member;

/// The fields of a thread or a client that are in view when it opens.
const UP_FRONT: [&str; 6] = ["name", "count", "think", "rate", "repeat", "steps"];

impl Layout<'_> {
    pub fn list(&mut self, list: &Place) -> List {
        let count = list.len();
        let item = |(index, place): (usize, Place)| {
            let mut panel = self.item(list, index, &place);
            let moves = [Verb::Up, Verb::Down]
                .into_iter()
                .filter(|&verb| self.draft.destination(verb, &place).is_some());
            panel.tools = moves.chain([Verb::Duplicate, Verb::Remove]).collect();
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
            parts.splice(2..2, self.copies(member).map(Part::Input));
            parts.push(self.section(
                &joined(&member.path, "more"),
                "Process, priority and timing",
                String::new(),
                rest,
            ));
        }
        parts
    }

    /// Workers and threads are chosen together, so a group shows its process's copies too.
    fn copies(&self, group: &Place) -> Option<Input> {
        let process = group.child("process")?.current().as_str()?;
        let copies = Place::root(&self.draft.0).child("processes")?.child(process)?.child("count")?;
        let help = format!("Copies of `{process}`, each with its own GIL: gunicorn's workers.");
        Some(Input { label: "Processes".into(), help, ..self.boxes.input(&copies) })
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
            Shape::Length => self.boxes.length_inputs(&action),
            _ => vec![self.boxes.input(&action)],
        };
        for input in inputs.iter_mut().filter(|input| input.path == action.path) {
            (input.label, input.help, input.bare) = (panel.title.clone(), String::new(), true);
        }
        if action.field.key == "serve" {
            inputs[0].help = "The work for each request is under its client.".into();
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
