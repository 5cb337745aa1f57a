//! The box, slider or menu for each shape of value.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::names::texts;
use super::place::{DISTRIBUTIONS, Place};
use super::{Draft, Input, Verb, Widget, typed};
use crate::controls::{COUNTS, logarithmic};
use crate::scenario::{CostOverrides, Duration, Keyword, Named, Profile, Shape, limits};
use crate::time::{MICROSECOND, MILLISECOND};

const PERCENTAGES: [u64; 10] = [0, 1, 2, 5, 8, 10, 20, 30, 50, 100];
/// A range with no more values than this gets a stop at each.
const MOST_STOPS: f64 = 100.0;

pub struct Inputs<'a> {
    draft: &'a Draft,
    /// Finding them takes a walk over the whole draft, which is too slow to repeat for each step.
    names: RefCell<BTreeMap<Named, Vec<String>>>,
}

impl<'a> Inputs<'a> {
    pub fn new(draft: &'a Draft) -> Self {
        Self { draft, names: RefCell::default() }
    }

    pub fn input(&self, place: &Place) -> Input {
        let (field, shape, value) = (place.field, place.shape, place.current());
        let known = |named| {
            let mut names =
                self.names.borrow_mut().entry(named).or_insert_with(|| self.draft.names(named)).clone();
            names.extend(texts(value).into_iter().filter(|name| !names.contains(name)).collect::<Vec<_>>());
            names
        };
        let (widget, words) = match *shape {
            Shape::Text | Shape::Label if ["title", "text"].contains(&field.key) => (Widget::Line, vec![]),
            Shape::Text => (Widget::Prose, vec![]),
            Shape::Flag => (Widget::Check, vec![]),
            Shape::Word(ref words) => (Widget::Menu, words.clone()),
            // A note can also name one thread of a group, which a menu of groups would not offer.
            Shape::Name(named) if place.path.starts_with("/notes/") => (Widget::Name, known(named)),
            Shape::Name(named @ (Named::Client | Named::Group)) => (Widget::Menu, known(named)),
            Shape::Names(Named::Client) => (Widget::Picks, known(Named::Client)),
            Shape::Name(named) | Shape::Names(named) => (Widget::Name, known(named)),
            Shape::Label | Shape::OwnName(_) => (Widget::Name, vec![]),
            _ => (Widget::Amount, vec![]),
        };
        let mut options: Vec<_> = words.into_iter().map(|word| (word.clone(), word)).collect();
        if widget == Widget::Menu && !field.required && field.default.is_null() {
            options.insert(0, (String::new(), "default".into()));
        }
        let fallback = self.fallback(place);
        let stops = stops(place);
        let size = size(if value.is_null() { &fallback } else { value });
        let distance = |&stop: &usize| (size - self::size(&stops[stop])).abs();
        Input {
            // A name or a title explains itself.
            help: match shape {
                _ if widget == Widget::Line => String::new(),
                Shape::OwnName(_) | Shape::Label => String::new(),
                _ => field.help.clone(),
            },
            placeholder: match typed::shown(shape, &fallback) {
                _ if matches!(shape, Shape::List(_)) => "all".into(),
                none if none.is_empty() && widget == Widget::Amount => "none".into(),
                usual => usual,
            },
            options,
            position: (0..stops.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0),
            stops: stops.iter().map(|stop| typed::shown(shape, stop)).collect(),
            eager: widget != Widget::Name,
            ..Input::new(Verb::Set, &place.path, widget, &field.label, typed::shown(shape, value))
        }
    }

    /// The profile's own cost, for one that is not overridden.
    fn fallback(&self, place: &Place) -> Value {
        if !place.path.starts_with("/machine/costs/") {
            return Value::Null;
        }
        let profile =
            self.draft.0["machine"]["profile"].as_str().and_then(Profile::from_word).unwrap_or_default();
        json!(CostOverrides::from(profile.costs()))[place.field.key].take()
    }

    /// One input for a fixed length, and one for each figure of a distribution.
    pub fn length_inputs(&self, length: &Place) -> Vec<Input> {
        let Some(drawn) = length.children().next() else { return vec![self.input(length)] };
        let part = |place: &Place, label: &str| Input {
            label: label.into(),
            help: String::new(),
            ..self.input(place)
        };
        // A half-typed end of a pair would drag the other end with it.
        let end = |input| Input { eager: false, ..input };
        match drawn.shape {
            Shape::List(_) => drawn
                .children()
                .zip(["Shortest", "Longest"])
                .map(|(place, label)| end(part(&place, label)))
                .collect(),
            Shape::Record(_) => drawn.children().map(|place| end(part(&place, &place.field.label))).collect(),
            _ => vec![part(&drawn, "Mean")],
        }
    }
}

pub fn distribution_menu(length: &Place, label: &str) -> Input {
    let drawn = length.children().next().map(|place| place.field);
    let options = DISTRIBUTIONS.iter().map(|field| (field.key.to_owned(), field.label.clone()));
    Input {
        options: [(String::new(), "Always the same".into())].into_iter().chain(options).collect(),
        help: drawn.map(|field| field.help.clone()).unwrap_or_default(),
        ..Input::new(
            Verb::Switch,
            &length.path,
            Widget::Menu,
            label,
            drawn.map_or("", |field| field.key).into(),
        )
    }
}

pub fn arrivals_menu(client: &Place) -> Input {
    let options = [("rate", "At a rate"), ("callers", "From callers that wait")];
    let value = options[usize::from(client.value["rate"].is_null())].0;
    Input {
        options: options.map(|(value, words)| (value.into(), words.into())).into(),
        ..Input::new(Verb::Switch, &client.path, Widget::Menu, "Requests come", value.into())
    }
}

/// A value's place on a logarithmic scale.
fn size(value: &Value) -> f64 {
    let amount = if value == "forever" {
        limits::WHOLE_NUMBER as f64
    } else {
        value.as_f64().unwrap_or(typed::time_in(value) as f64)
    };
    libm::asinh(amount * 1e3)
}

/// Round values within the field's range, over the part of it that people use.
fn stops(place: &Place) -> Vec<Value> {
    let with_zero = |stops: Vec<u64>| [0].into_iter().chain(stops);
    match *place.shape {
        Shape::Duration { .. } | Shape::Length => {
            let least = if let Shape::Duration { least } = *place.shape { least } else { 0 };
            let scale = match place.field.key {
                "duration" => logarithmic(MILLISECOND, 5),
                "each" => logarithmic(10, 5),
                _ if place.path.starts_with("/machine/") => logarithmic(10, 7),
                _ => logarithmic(MICROSECOND, 6),
            };
            with_zero(scale).filter(|&time| time >= least).map(|time| json!(Duration(time))).collect()
        }
        Shape::Passes { .. } => {
            logarithmic(1, 4).into_iter().map(Value::from).chain(["forever".into()]).collect()
        }
        _ if typed::is_share(place.shape) => PERCENTAGES.map(|percent| json!(percent as f64 / 100.0)).into(),
        Shape::Number { least, most, .. } if most - least <= MOST_STOPS => {
            (least as i64..=most as i64).map(Value::from).collect()
        }
        Shape::Number { least, most, .. } => {
            let scale = match place.field.key {
                "seed" | "max_events" => return Vec::new(),
                "count" | "cores" | "repeat" | "capacity" => COUNTS[1..].into(),
                "times" => logarithmic(1, 8),
                _ => logarithmic(1, 5),
            };
            with_zero(scale)
                .filter(|&stop| (least..=most).contains(&(stop as f64)))
                .map(Value::from)
                .collect()
        }
        _ => Vec::new(),
    }
}
