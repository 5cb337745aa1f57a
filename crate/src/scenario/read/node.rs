//! A JSON value that knows its path. Asked for the wrong thing, it records a fault and gives `None`.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use jsonc_parser::ast::{ObjectProp, Value};

use crate::order::{SmallMap, map_of};
use crate::scenario::diagnostics::{quoted, suggestion};
use crate::scenario::{Diagnostics, Duration, Keyword, limits, parse_duration};
use crate::text::decimal;
use crate::time::Nanos;

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub value: &'a Value<'a>,
    within: Option<(&'a Node<'a>, Key<'a>)>,
    faults: &'a RefCell<Diagnostics>,
}

#[derive(Clone, Copy)]
enum Key<'a> {
    Field(&'a str),
    Item(usize),
}

/// An object being read. The keys that were asked for are the ones it may have.
pub struct Fields<'a> {
    object: &'a Node<'a>,
    entries: &'a [ObjectProp<'a>],
    known: Vec<&'static str>,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value<'a>, faults: &'a RefCell<Diagnostics>) -> Self {
        Self { value, within: None, faults }
    }

    pub fn fault<T>(&self, message: impl AsRef<str>) -> Option<T> {
        self.record(message.as_ref());
        None
    }

    fn record(&self, message: &str) {
        self.faults.borrow_mut().add(&self.path(), message);
    }

    pub fn expected<T>(&self, wanted: &str) -> Option<T> {
        self.record_mismatch(wanted);
        None
    }

    fn record_mismatch(&self, wanted: &str) {
        let found = match self.value {
            Value::StringLit(text) => format!("the text {}", quoted(&text.value)),
            Value::NumberLit(number) => format!("the number {:.30}", number.value),
            Value::BooleanLit(flag) => flag.value.to_string(),
            Value::Object(_) => "an object".to_owned(),
            Value::Array(_) => "a list".to_owned(),
            Value::NullKeyword(_) => "null".to_owned(),
        };
        self.record(&format!("Expected {wanted}, but found {found}."));
    }

    fn path(&self) -> String {
        match self.within {
            None => String::new(),
            Some((list, Key::Item(index))) => format!("{}[{index}]", list.path()),
            Some((object, Key::Field(key))) => {
                let (path, key) = (object.path(), quoted(key));
                let dot = if path.is_empty() { "" } else { "." };
                format!("{path}{dot}{}", &key[1..key.len() - 1])
            }
        }
    }

    fn inner(&'a self, key: Key<'a>, value: &'a Value<'a>) -> Self {
        Self { value, within: Some((self, key)), faults: self.faults }
    }

    fn field(&'a self, entry: &'a ObjectProp<'a>) -> Self {
        self.inner(Key::Field(entry.name.as_str()), &entry.value)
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
        match decimal(written).unwrap_or(f64::INFINITY) {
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
        T::try_from(self.integer(least..=most)?).ok()
    }

    fn integer(&self, range: RangeInclusive<f64>) -> Option<i64> {
        match self.number(range)? {
            number if number.fract() == 0.0 => Some(number as i64),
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
            let advice = suggestion(word, K::words());
            self.fault(format!("{} is not known. {advice}", quoted(word)))
        })
    }

    /// Reads every item, so that all their faults are found, and succeeds only if each did.
    pub fn list<T>(&self, read: impl Fn(&Node) -> Option<T>) -> Option<Vec<T>> {
        let Value::Array(array) = self.value else { return self.expected("a list in square brackets") };
        let mut items = Vec::new();
        for (index, value) in array.elements.iter().enumerate() {
            if let Some(item) = read(&self.inner(Key::Item(index), value)) {
                items.push(item);
            }
        }
        (items.len() == array.elements.len()).then_some(items)
    }

    fn entries(&self) -> Option<&'a [ObjectProp<'a>]> {
        let Value::Object(object) = self.value else { return self.expected("an object in curly brackets") };
        let mut seen = BTreeSet::new();
        for repeated in object.properties.iter().filter(|entry| !seen.insert(entry.name.as_str().trim())) {
            self.field(repeated).record("Duplicate key: this field is given twice. Keep one.");
        }
        Some(&object.properties)
    }

    /// Reads an object whose keys are the user's own names. An entry with a fault is left out.
    pub fn map<T: Copy>(&self, read: impl Fn(&Node) -> Option<T>) -> Option<SmallMap<String, T>> {
        let named = |entry: &'a ObjectProp<'a>| Some((entry.name.as_str().trim(), read(&self.field(entry))?));
        let sound: Vec<(&str, T)> = self.entries()?.iter().filter_map(named).collect();
        // There can be very many, so they go in by the order of their names.
        let mut map = SmallMap::default();
        for (&name, &index) in &map_of(sound.iter().map(|&(name, _)| name).zip(0_usize..)) {
            map.get_or_insert(name.to_owned(), sound[index].1);
        }
        Some(map)
    }

    /// For reading some of an object's keys, and letting the rest be.
    pub fn fields(&self) -> Option<Fields<'_>> {
        Some(Fields { object: self, entries: self.entries()?, known: Vec::new() })
    }

    /// Reads an object with fixed keys, and reports any that `read` did not ask for.
    pub fn object<T>(&self, read: impl FnOnce(&mut Fields) -> Option<T>) -> Option<T> {
        let mut fields = self.fields()?;
        let value = read(&mut fields);
        fields.refuse_others();
        value
    }
}

impl<'a> Fields<'a> {
    pub fn get(&mut self, key: &'static str) -> Option<Node<'a>> {
        self.known.push(key);
        self.entries.iter().find(|entry| entry.name.as_str() == key).map(|entry| self.object.field(entry))
    }

    /// As `get`, but it is a fault if the field is missing.
    pub fn demand(&mut self, key: &'static str) -> Option<Node<'a>> {
        let missing = self.object.inner(Key::Field(key), self.object.value);
        self.get(key).or_else(|| missing.fault("This field is required. Add it."))
    }

    fn refuse_others(self) {
        for unknown in self.entries.iter().filter(|entry| !self.known.contains(&entry.name.as_str())) {
            let known = self.known.iter().copied().filter(|_| self.object.faults.borrow().has_room());
            let advice = suggestion(unknown.name.as_str(), known);
            self.object.field(unknown).record(&format!("Unknown field. {advice}"));
        }
    }
}
