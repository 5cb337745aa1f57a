//! A JSON value that knows its path. Asked for the wrong thing, it records a fault and gives `None`.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use jsonc_parser::ast::{ObjectProp, Value};

use crate::scenario::diagnostics::{quoted, suggestion};
use crate::scenario::{Diagnostics, Duration, Keyword, limits, parse_duration};
use crate::time::Nanos;

pub struct Node<'a> {
    pub value: &'a Value<'a>,
    path: String,
    faults: &'a RefCell<Diagnostics>,
}

/// An object being read. The keys that were asked for are the ones it may have.
pub struct Fields<'a, 'n> {
    object: &'n Node<'a>,
    entries: &'a [ObjectProp<'a>],
    known: Vec<&'static str>,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value<'a>, faults: &'a RefCell<Diagnostics>) -> Self {
        Self { value, path: String::new(), faults }
    }

    pub fn fault<T>(&self, message: impl Into<String>) -> Option<T> {
        self.faults.borrow_mut().add(&self.path, message);
        None
    }

    pub fn expected<T>(&self, wanted: &str) -> Option<T> {
        let found = match self.value {
            Value::StringLit(text) => format!("the text {}", quoted(&text.value)),
            Value::NumberLit(number) => format!("the number {:.30}", number.value),
            Value::BooleanLit(flag) => flag.value.to_string(),
            Value::Object(_) => "an object".to_owned(),
            Value::Array(_) => "a list".to_owned(),
            Value::NullKeyword(_) => "null".to_owned(),
        };
        self.fault(format!("Expected {wanted}, but found {found}."))
    }

    fn path_to(&self, key: &str) -> String {
        let key = quoted(key);
        let dot = if self.path.is_empty() { "" } else { "." };
        format!("{}{dot}{}", self.path, &key[1..key.len() - 1])
    }

    fn field(&self, entry: &'a ObjectProp<'a>) -> Self {
        Self { value: &entry.value, path: self.path_to(entry.name.as_str()), faults: self.faults }
    }

    pub fn text(&self) -> Option<&'a str> {
        match self.value {
            Value::StringLit(text) => Some(&text.value),
            _ => self.expected("text in double quotes"),
        }
    }

    pub fn name(&self) -> Option<String> {
        let name = self.text()?.trim();
        if name.is_empty() {
            self.fault("This is empty. Give it a name.")
        } else if name.chars().count() > limits::NAME_CHARS {
            self.fault(format!("This is over the limit of {} characters.", limits::NAME_CHARS))
        } else {
            Some(name.to_owned())
        }
    }

    pub fn flag(&self) -> Option<bool> {
        match self.value {
            Value::BooleanLit(flag) => Some(flag.value),
            _ => self.expected("true or false"),
        }
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Option<f64> {
        let (least, most) = (range.start(), range.end());
        let Some(written) = self.value.as_number_lit().map(|number| number.value) else {
            return self.expected(&format!("a number from {least} to {most}"));
        };
        match written.parse().unwrap_or(f64::INFINITY) {
            number if number > *most => {
                self.fault(format!("{written:.30} is over the limit of {most}. Use {least} to {most}."))
            }
            number if number < *least => {
                self.fault(format!("{written:.30} is too low. Use {least} to {most}."))
            }
            number => Some(number),
        }
    }

    pub fn whole<T: Copy + Into<i128> + TryFrom<i64>>(&self, range: RangeInclusive<T>) -> Option<T> {
        let [least, most] = [range.start(), range.end()].map(|end| (*end).into() as f64);
        match self.number(least..=most)? {
            number if number.fract() == 0.0 => T::try_from(number as i64).ok(),
            _ => self.expected("a whole number"),
        }
    }

    pub fn duration(&self) -> Option<Duration> {
        let text = match self.value {
            Value::StringLit(text) => &text.value,
            Value::NumberLit(bare) => bare.value,
            _ => return self.expected("a duration, such as \"5ms\""),
        };
        parse_duration(text).map_or_else(|message| self.fault(message), Some)
    }

    pub fn duration_from(&self, least: Nanos) -> Option<Duration> {
        match self.duration()? {
            time if time.0 < least => {
                self.fault(format!("{time} is too short. Use {} or more.", Duration(least)))
            }
            time => Some(time),
        }
    }

    pub fn keyword<K: Keyword>(&self) -> Option<K> {
        let word = self.text()?;
        K::from_word(word).or_else(|| {
            let advice = suggestion(word, K::ALL.iter().map(|choice| choice.word()));
            self.fault(format!("{} is not known. {advice}", quoted(word)))
        })
    }

    /// Reads every item, so that all their faults are found, and succeeds only if each did.
    pub fn list<T>(&self, read: impl Fn(&Node<'a>) -> Option<T>) -> Option<Vec<T>> {
        let Value::Array(array) = self.value else { return self.expected("a list in square brackets") };
        let item =
            |(index, value)| Self { value, path: format!("{}[{index}]", self.path), faults: self.faults };
        let items: Vec<Option<T>> =
            array.elements.iter().enumerate().map(|entry| read(&item(entry))).collect();
        items.into_iter().collect()
    }

    fn entries(&self) -> Option<&'a [ObjectProp<'a>]> {
        let Value::Object(object) = self.value else { return self.expected("an object in curly brackets") };
        let mut seen = BTreeSet::new();
        for repeated in object.properties.iter().filter(|entry| !seen.insert(entry.name.as_str().trim())) {
            self.field(repeated).fault::<()>("Duplicate key: this field is given twice. Keep one.");
        }
        Some(&object.properties)
    }

    /// Reads an object whose keys are the user's own names. An entry with a fault is left out.
    pub fn map<T>(&self, read: impl Fn(&Node<'a>) -> Option<T>) -> Option<BTreeMap<String, T>> {
        let named = |entry: &'a ObjectProp<'a>| {
            Some((entry.name.as_str().trim().to_owned(), read(&self.field(entry))?))
        };
        Some(self.entries()?.iter().filter_map(named).collect())
    }

    /// Reads some of an object's keys, and lets the rest be.
    pub fn among_others<T>(&self, read: impl FnOnce(&mut Fields<'a, '_>) -> Option<T>) -> Option<T> {
        read(&mut Fields { object: self, entries: self.entries()?, known: Vec::new() })
    }

    /// Reads an object with fixed keys, and reports any that `read` did not ask for.
    pub fn object<T>(&self, read: impl FnOnce(&mut Fields<'a, '_>) -> Option<T>) -> Option<T> {
        let mut fields = Fields { object: self, entries: self.entries()?, known: Vec::new() };
        let value = read(&mut fields);
        for unknown in fields.entries.iter().filter(|entry| !fields.known.contains(&entry.name.as_str())) {
            let known = fields.known.iter().copied().filter(|_| self.faults.borrow().has_room());
            let advice = suggestion(unknown.name.as_str(), known);
            self.field(unknown).fault::<()>(format!("Unknown field. {advice}"));
        }
        value
    }
}

impl<'a> Fields<'a, '_> {
    pub fn get(&mut self, key: &'static str) -> Option<Node<'a>> {
        self.known.push(key);
        self.entries.iter().find(|entry| entry.name.as_str() == key).map(|entry| self.object.field(entry))
    }

    /// As `get`, but it is a fault if the field is missing.
    pub fn demand(&mut self, key: &'static str) -> Option<Node<'a>> {
        let found = self.get(key);
        if found.is_none() {
            self.object.faults.borrow_mut().add(&self.object.path_to(key), "This field is required. Add it.");
        }
        found
    }
}
