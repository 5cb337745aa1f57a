//! Uses the forms as the page does.

use std::collections::BTreeSet;

use gilscope::editor::{Change, Draft, Input, List, Panel, Part, Verb};
use gilscope::scenario::{Scenario, read};
use serde_json::Value;

/// A form with every panel open, as flat lists.
#[derive(Default)]
pub struct Opened {
    pub inputs: Vec<Input>,
    pub panels: Vec<Panel>,
    pub lists: Vec<List>,
    /// Each with the path of the part that shows it.
    pub faults: Vec<(String, String)>,
}

impl Opened {
    pub fn of(draft: &Draft) -> Self {
        let mut open = BTreeSet::new();
        loop {
            let (form, mut opened) = (draft.form(&open), Self::default());
            opened.note("", &form.faults);
            opened.gather(form.parts);
            if opened.panels.iter().all(|panel| panel.open) {
                return opened;
            }
            open.extend(opened.panels.into_iter().map(|panel| panel.path));
        }
    }

    fn note(&mut self, path: &str, faults: &[String]) {
        self.faults.extend(faults.iter().map(|fault| (path.to_owned(), fault.clone())));
    }

    fn gather(&mut self, parts: Vec<Part>) {
        for part in parts {
            match part {
                Part::Input(input) => {
                    self.note(&input.path, &input.faults);
                    self.inputs.push(input);
                }
                Part::Panel(mut panel) => {
                    self.note(&panel.path, &panel.faults);
                    self.gather(panel.lead.drain(..).chain(panel.parts.drain(..)).collect());
                    self.panels.push(panel);
                }
                Part::List(mut list) => {
                    self.note(&list.path, &list.faults);
                    self.gather(list.items.drain(..).map(Part::Panel).collect());
                    self.lists.push(list);
                }
            }
        }
    }
}

pub fn draft_of(scenario: &Scenario) -> Draft {
    Draft::new(&scenario.to_json()).unwrap()
}

pub fn attempt(draft: &Draft, verb: Verb, path: &str, text: &str) -> Result<Draft, String> {
    let changed = draft.changed(&Change { verb, path: path.into(), text: text.into() }, &BTreeSet::new())?;
    Ok(Draft::new(&changed.json).unwrap())
}

pub fn edited(draft: &Draft, changes: &[(Verb, &str, &str)]) -> Draft {
    changes.iter().fold(draft.clone(), |draft, &(verb, path, text)| {
        attempt(&draft, verb, path, text).unwrap_or_else(|refusal| panic!("{path} = {text}: {refusal}"))
    })
}

pub fn runnable(draft: &Draft) -> Scenario {
    read(&draft.to_json()).unwrap_or_else(|faults| panic!("{faults}\n{}", draft.to_json()))
}

/// The path of every plain value, and of every list of them.
pub fn leaves(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, value)| leaves(value, &format!("{path}/{key}"))).collect()
        }
        Value::Array(items) if items.iter().any(Value::is_object) || path.ends_with("uniform") => {
            items.iter().enumerate().flat_map(|(at, value)| leaves(value, &format!("{path}/{at}"))).collect()
        }
        _ => vec![path.to_owned()],
    }
}
