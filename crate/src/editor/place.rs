//! A value in a draft, with what the format says about it.

use std::sync::LazyLock;

use serde_json::Value;

use crate::scenario::{Field, Shape, distributions, format, step_kinds};

static ROOT: LazyLock<Field> = LazyLock::new(|| Field::new("", "", "", Shape::Record(format())));
static STEPS: LazyLock<Vec<Shape>> = LazyLock::new(|| step_kinds().into_iter().map(Shape::Record).collect());
pub static DISTRIBUTIONS: LazyLock<Vec<Field>> = LazyLock::new(distributions);

#[derive(Clone)]
pub struct Place<'a> {
    /// A JSON Pointer.
    pub path: String,
    /// The same, as a `Diagnostic` spells it.
    pub address: String,
    /// For an item, the field that holds its list.
    pub field: &'static Field,
    pub shape: &'static Shape,
    /// Null if it is left out.
    pub value: &'a Value,
}

impl<'a> Place<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { path: String::new(), address: String::new(), field: &ROOT, shape: &ROOT.shape, value }
    }

    pub fn find(root: &'a Value, path: &str) -> Option<Self> {
        keys(path).try_fold(Self::root(root), |place, key| place.child(&key))
    }

    pub fn child(&self, key: &str) -> Option<Self> {
        let named = |fields: &'static [Field]| fields.iter().find(|field| field.key == key);
        let item = || self.value.get(key.parse::<usize>().ok()?);
        let (field, shape, value) = match self.shape {
            Shape::Record(fields) | Shape::Brief(fields) => {
                named(fields).map(|field| (field, &field.shape, &self.value[key]))?
            }
            Shape::Length => named(&DISTRIBUTIONS).map(|field| (field, &field.shape, &self.value[key]))?,
            Shape::Map(_, entry) => (self.field, &**entry, &self.value[key]),
            Shape::List(shape) => (self.field, &**shape, item()?),
            Shape::Steps => {
                let step = item()?;
                (self.field, STEPS.iter().find(|kind| step.get(kind.fields()[0].key).is_some())?, step)
            }
            _ => return None,
        };
        let address = match self.shape {
            Shape::List(_) | Shape::Steps => format!("{}[{key}]", self.address),
            _ if self.address.is_empty() => key.to_owned(),
            _ => format!("{}.{key}", self.address),
        };
        Some(Self { path: joined(&self.path, key), address, field, shape, value })
    }

    /// Every field of a record, given or not, or else what a list, a map or a distribution holds.
    pub fn children(&self) -> impl Iterator<Item = Self> {
        let keys: Vec<String> = match (self.shape.fields(), self.value) {
            ([], Value::Array(items)) => (0..items.len()).map(|index| index.to_string()).collect(),
            ([], Value::Object(entries)) => entries.keys().cloned().collect(),
            (fields, _) => fields.iter().map(|field| field.key.to_owned()).collect(),
        };
        keys.into_iter().filter_map(|key| self.child(&key))
    }

    /// Visits it and all that is within it.
    pub fn visit(&self, visitor: &mut impl FnMut(&Self)) {
        visitor(self);
        self.children().for_each(|child| child.visit(visitor));
    }

    /// Its value, or else its default.
    pub fn current(&self) -> &'a Value {
        if self.value.is_null() { &self.field.default } else { self.value }
    }

    pub fn len(&self) -> usize {
        self.value.as_array().map_or(0, Vec::len)
    }

    /// Whether a fault at `address` is here or within.
    pub fn covers(&self, address: &str) -> bool {
        address
            .strip_prefix(&self.address)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    }
}

/// The action of every kind of step.
pub fn actions() -> impl Iterator<Item = &'static Field> {
    STEPS.iter().map(|kind| &kind.fields()[0])
}

pub fn joined(path: &str, key: &str) -> String {
    format!("{path}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// A path's parent, and its last key.
pub fn split(path: &str) -> (&str, String) {
    (path.rsplit_once('/').map_or("", |(parent, _)| parent), keys(path).last().unwrap_or_default())
}

fn keys(path: &str) -> impl Iterator<Item = String> {
    path.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"))
}

/// The value at a path that `Place::find` knows, with any objects that were left out on the way to it.
pub fn slot<'a>(root: &'a mut Value, path: &str) -> &'a mut Value {
    keys(path).fold(root, |value, key| match key.parse::<usize>() {
        Ok(index) if value.is_array() => &mut value[index],
        _ => &mut value[key],
    })
}

/// Takes out a field, and the objects of options that are empty without it.
pub fn leave_out(root: &mut Value, path: &str) -> Option<Value> {
    let (parent, key) = split(path);
    let fields = root.pointer_mut(parent)?.as_object_mut()?;
    let taken = fields.shift_remove(&key);
    if fields.is_empty() && !parent.is_empty() {
        leave_out(root, parent);
    }
    taken
}
