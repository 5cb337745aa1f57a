//! Arranges a draft's fields into a form, and puts each fault at its field. A field that is not mentioned here
//! still gets an input, among the less used ones.

use std::collections::BTreeSet;

use super::inputs::{Inputs, distribution_menu};
use super::names::SHARED;
use super::place::{Place, joined};
use super::{Draft, Form, Input, Panel, Part, Verb, Widget, wording};
use crate::analysis::findings::measures::counted;
use crate::scenario::{Diagnostic, Named, Shape, read};

/// A longer list is edited as JSON.
pub const MOST_ITEMS: usize = 200;

pub struct Layout<'a> {
    pub draft: &'a Draft,
    pub boxes: Inputs<'a>,
    pub open: &'a BTreeSet<String>,
    /// Those that no part has taken yet.
    faults: Vec<Diagnostic>,
}

impl Draft {
    /// Only the panels at the paths in `open` are filled in.
    pub fn form(&self, open: &BTreeSet<String>) -> Form {
        let faults = read(&self.0.to_string()).err().unwrap_or_default().listed;
        let mut layout = Layout { draft: self, boxes: Inputs::new(self), open, faults };
        let parts = layout.scenario(&Place::root(&self.0));
        Form { parts, faults: layout.faults.iter().map(|fault| wording::for_forms(&fault.message)).collect() }
    }
}

impl Layout<'_> {
    pub fn take_faults(&mut self, place: &Place) -> Vec<String> {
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

    pub fn all<'p>(&mut self, places: impl IntoIterator<Item = Place<'p>>) -> Vec<Part> {
        places.into_iter().flat_map(|place| self.parts(&place)).collect()
    }

    pub fn summary(&self, places: &[Place]) -> String {
        places.iter().map(|place| self.boxes.input(place).value).collect::<Vec<_>>().join(", ")
    }

    /// A closed one shows the faults of all that is in it.
    pub fn section(&mut self, path: &str, title: &str, summary: String, places: Vec<Place>) -> Part {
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

    pub fn parts(&mut self, place: &Place) -> Vec<Part> {
        let field = place.field;
        match place.shape {
            Shape::Record(_) => {
                let places: Vec<Place> = place.children().collect();
                let summary = match (field.key, place.value.as_object()) {
                    ("costs", None) => "the profile's".into(),
                    ("costs", Some(costs)) => format!("{} changed", costs.len()),
                    ("machine", _) => {
                        let cores = place.child("cores").and_then(|cores| cores.current().as_u64());
                        format!(
                            "{}, {}",
                            self.summary(&places[..1]),
                            counted(cores.unwrap_or(0) as u32, "core")
                        )
                    }
                    _ => self.summary(&places[..1]),
                };
                vec![self.section(&place.path, &field.label, summary, places)]
            }
            Shape::Steps => vec![Part::List(self.list(place))],
            Shape::List(item) if !item.fields().is_empty() => vec![Part::List(self.list(place))],
            Shape::Length => {
                let menu = distribution_menu(place, &format!("{} varies", field.label));
                let mut parts = self.inputs(place, self.boxes.length_inputs(place));
                parts.insert(if place.value.is_object() { 0 } else { 1 }, Part::Input(menu));
                parts
            }
            _ => self.inputs(place, vec![self.boxes.input(place)]),
        }
    }

    pub fn inputs(&mut self, place: &Place, inputs: Vec<Input>) -> Vec<Part> {
        inputs
            .into_iter()
            .map(|input| Part::Input(Input { faults: self.take_faults(place), ..input }))
            .collect()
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
