//! The format as data. It comes from the same declarations as the reader, and the forms and the JSON Schema come from it.

use serde_json::Value;

use crate::time::Nanos;

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Named {
    Group,
    Client,
    Process,
    Lock,
    Queue,
    Event,
    Object,
}

/// What a field may hold.
#[derive(Clone, Debug)]
pub enum Shape {
    Text,
    /// Short text that nothing refers to.
    Label,
    /// The name by which other fields refer to this record.
    OwnName(Named),
    Name(Named),
    /// One name, or a list of different ones.
    Names(Named),
    Flag,
    Number {
        least: f64,
        most: f64,
        whole: bool,
    },
    /// A whole number up to `most`, or `"forever"`.
    Passes {
        most: f64,
    },
    Duration {
        least: Nanos,
    },
    /// A duration, or a distribution of them.
    Length,
    Word(Vec<String>),
    Steps,
    Record(Vec<Field>),
    /// A record, or the value of its first field alone.
    Brief(Vec<Field>),
    List(Box<Shape>),
    /// Options for things, by their names.
    Map(Named, Box<Shape>),
}

#[derive(Clone, Debug)]
pub struct Field {
    pub key: &'static str,
    pub label: String,
    /// Code is between backticks.
    pub help: String,
    pub shape: Shape,
    /// Null where leaving it out means something that no value does.
    pub default: Value,
    pub required: bool,
}

impl Shape {
    /// A record's fields.
    pub fn fields(&self) -> &[Field] {
        if let Self::Record(fields) | Self::Brief(fields) = self { fields } else { &[] }
    }
}

impl Field {
    /// An optional field with no default.
    pub fn new(key: &'static str, label: &str, help: &str, shape: Shape) -> Self {
        let (label, help) = (label.to_owned(), help.trim().to_owned());
        Self { key, label, help, shape, default: Value::Null, required: false }
    }
}

/// Declares a struct of the format. Each field's doc comment is its help, and its label and its `Kind`, which
/// holds its range, follow its type. `from` gives the defaults.
macro_rules! record {
    (
        $(#[$meta:meta])*
        pub struct $name:ident from $blank:expr => {
            $(
                $(#[doc = $help:literal])+ $(#[serde $serde:tt])* $(#[cfg_attr $cfg:tt])*
                pub $field:ident: $type:ty => $label:literal, $kind:expr;
            )+
        }
        $(outside the format { $(#[$own_meta:meta])* pub $own:ident: $own_type:ty; })?
    ) => {
        $(#[$meta])*
        pub struct $name {
            $($(#[doc = $help])+ $(#[serde $serde])* $(#[cfg_attr $cfg])* pub $field: $type,)+
            $($(#[$own_meta])* #[serde(skip)] pub $own: $own_type,)?
        }

        impl $name {
            /// A field's label and help.
            pub fn words(key: &str) -> Option<(&'static str, &'static str)> {
                let all = [$((stringify!($field), $label, concat!($($help),+))),+];
                all.into_iter().find(|words| words.0 == key).map(|(_, label, help)| (label, help.trim()))
            }
        }

        impl $crate::scenario::read::Record for $name {
            fn read(fields: &mut $crate::scenario::read::Fields) -> Option<Self> {
                use $crate::scenario::read::kinds::*;
                let (mut record, mut sound) = ($blank, true);
                $(sound &= $kind.fill(fields, stringify!($field), &mut record.$field);)+
                sound.then_some(record)
            }

            fn fields() -> Vec<$crate::scenario::Field> {
                use $crate::scenario::read::kinds::*;
                let blank = $blank;
                vec![$($kind.field(stringify!($field), $label, concat!($($help),+), &blank.$field)),+]
            }
        }
    };
}

pub(super) use record;
