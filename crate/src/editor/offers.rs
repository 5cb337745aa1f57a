//! What can be added to each list, named by what it is in Python.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::place::{Place, joined, slot};
use super::{Draft, Offer};
use crate::scenario::{Named, Shape};

pub const USUAL_RATE: u32 = 100;

/// For each list's key, and each heading: rows of a name, a line of help, and the items to add.
static CATALOGUE: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("offers.json")).expect("every offer is added in a test")
});

fn rows(list: &Place) -> impl Iterator<Item = (&'static String, &'static [Value])> + use<> {
    let headings = CATALOGUE[list.field.key].as_object().into_iter().flatten();
    headings.flat_map(|(heading, rows)| {
        rows.as_array().into_iter().flatten().filter_map(move |row| Some((heading, &row.as_array()?[..])))
    })
}

fn arrivals() -> Value {
    json!({"name": "requests", "rate": USUAL_RATE, "remote": true, "steps": [{"python": "1ms"}]})
}

impl Draft {
    /// There are none for a list with only one kind of item.
    pub(super) fn offers(&self, list: &Place) -> Vec<Offer> {
        let can_join = self.other_group(list).is_some();
        let fits = |item: &Value| {
            (item.get("serve").is_none() || !list.path.starts_with("/clients/"))
                && (item.get("join").is_none() || can_join)
        };
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        rows(list)
            .filter(|(_, row)| fits(&row[2]))
            .map(|(heading, row)| Offer {
                heading: heading.clone(),
                name: text(&row[0]),
                help: text(&row[1]),
            })
            .collect()
    }

    /// Gives the path of the first item that it adds.
    pub(super) fn add(&mut self, list: &Place, offer: &str) -> Option<String> {
        let items = match list.shape {
            Shape::List(item) if rows(list).next().is_none() => vec![self.least(item)],
            _ => rows(list).find(|(_, row)| row[0] == offer)?.1[2..].to_vec(),
        };
        for mut item in items {
            self.fill_in(&mut item, list);
            self.push(&list.path, item);
        }
        Some(joined(&list.path, &list.len().to_string()))
    }

    fn push(&mut self, list: &str, mut item: Value) {
        let named =
            [("/threads", Named::Group), ("/clients", Named::Client)].into_iter().find(|of| of.0 == list);
        if let Some((_, named)) = named {
            let name = self.free_name(named, item["name"].as_str().unwrap_or_default());
            if named == Named::Client {
                self.serve_too(&name, &self.names(named));
            }
            item["name"] = name.into();
        }
        match slot(&mut self.0, list) {
            Value::Array(items) => items.push(item),
            absent => *absent = json!([item]),
        }
    }

    /// Replaces each `$word` with a name that exists, or with a new one. A client that is needed is added.
    fn fill_in(&mut self, template: &mut Value, list: &Place) {
        let word = match template {
            Value::Array(items) => return items.iter_mut().for_each(|item| self.fill_in(item, list)),
            Value::Object(fields) => return fields.values_mut().for_each(|item| self.fill_in(item, list)),
            Value::String(text) if rows(list).next().is_some() => text.strip_prefix('$').unwrap_or_default(),
            _ => return,
        };
        if word.starts_with("client") && self.names(Named::Client).is_empty() {
            self.push("/clients", if word == "clients" { arrivals() } else { json!({"name": "web"}) });
        }
        let known = |named| json!(self.names(named).first().map_or(word, String::as_str));
        *template = match word {
            "arrivals" => arrivals(),
            "clients" => json!(self.names(Named::Client)),
            "client" => known(Named::Client),
            "lock" => known(Named::Lock),
            "queue" => known(Named::Queue),
            "event" => known(Named::Event),
            "object" => known(Named::Object),
            "group" => json!(self.other_group(list).as_deref().unwrap_or(word)),
            _ => return,
        };
    }

    /// A group other than the one that this list is in.
    fn other_group(&self, list: &Place) -> Option<String> {
        let mut groups = self.0["threads"].as_array()?.iter().enumerate();
        let (_, group) = groups.find(|(index, _)| !list.path.starts_with(&format!("/threads/{index}/")))?;
        group["name"].as_str().map(str::to_owned)
    }

    /// The least that a value of this shape must have.
    fn least(&self, shape: &Shape) -> Value {
        match shape {
            Shape::Record(fields) => {
                let required = fields.iter().filter(|field| field.required);
                Value::Object(
                    required.map(|field| (field.key.to_owned(), self.least(&field.shape))).collect(),
                )
            }
            Shape::Duration { .. } => "100ms".into(),
            Shape::Name(named) => self.names(*named).first().map_or("thread", String::as_str).into(),
            _ => "Look here".into(),
        }
    }
}
