//! A form as the page draws it. It holds every word and value, so the page needs to know nothing of the format.

use serde::Serialize;

use super::Verb;
use crate::story::Member;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Form {
    pub parts: Vec<Part>,
    /// Those that belong to no part.
    pub faults: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "FormPart"))]
#[serde(tag = "part", rename_all = "snake_case")]
pub enum Part {
    Input(Input),
    Panel(Panel),
    List(List),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Widget {
    /// A number or a duration.
    #[default]
    Amount,
    Name,
    Line,
    Prose,
    Check,
    Menu,
    /// Several of the options. The value is a JSON list.
    Picks,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "FormInput"))]
pub struct Input {
    pub verb: Verb,
    pub path: String,
    pub widget: Widget,
    pub label: String,
    /// Code is between backticks.
    pub help: String,
    pub value: String,
    /// What an empty one means.
    pub placeholder: String,
    /// Each value, with what the reader sees for it. For a name, they are only suggestions.
    pub options: Vec<(String, String)>,
    /// The values that its slider stops at, if it has one.
    pub stops: Vec<String>,
    pub position: usize,
    /// A half-typed value does no harm, so it can be applied at each key.
    pub eager: bool,
    /// Its panel's title is its label.
    pub bare: bool,
    pub faults: Vec<String>,
}

/// Something that opens and closes.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "FormPanel"))]
pub struct Panel {
    pub path: String,
    pub title: String,
    pub summary: String,
    pub help: String,
    /// If it is a group of threads or a client.
    pub member: Option<Member>,
    /// What can be done to it as an item of a list.
    pub tools: Vec<Verb>,
    pub open: bool,
    /// What is in view even while it is closed.
    pub lead: Vec<Part>,
    /// Empty while it is closed.
    pub parts: Vec<Part>,
    pub faults: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "FormList"))]
pub struct List {
    pub path: String,
    pub title: String,
    pub help: String,
    pub items: Vec<Panel>,
    /// The words on the button that adds one.
    pub adder: String,
    pub offers: Vec<Offer>,
    pub faults: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Offer {
    pub heading: String,
    pub name: String,
    pub help: String,
}

impl Input {
    pub(super) fn new(verb: Verb, path: &str, widget: Widget, label: &str, value: String) -> Self {
        Self {
            verb,
            path: path.into(),
            widget,
            label: label.into(),
            help: String::new(),
            value,
            placeholder: String::new(),
            options: Vec::new(),
            stops: Vec::new(),
            position: 0,
            eager: false,
            bare: false,
            faults: Vec::new(),
        }
    }
}
