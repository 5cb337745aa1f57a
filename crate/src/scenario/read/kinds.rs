//! The kinds of value that a field can hold. Each both reads its values and describes them, so the two agree.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use jsonc_parser::ast::Value;
use serde::Serialize;

use super::node::{Fields, Node};
use super::{Record, steps};
use crate::order::{SmallMap, set_of};
use crate::scenario::{self, Duration, Field, Keyword, Length, Named, Python, Repeat, Shape, Step, limits};
use crate::time::Nanos;

pub trait Kind {
    type Value: Serialize;
    const REQUIRED: bool = false;
    /// Without it, the rest of its record cannot be checked without false alarms.
    const VITAL: bool = Self::REQUIRED;

    fn read(&self, node: &Node) -> Option<Self::Value>;

    fn shape(&self) -> Shape;

    /// Overwrites `target`, which holds the default, if the field is there and sound. False spoils the record.
    #[inline(never)]
    fn fill(&self, fields: &mut Fields, key: &'static str, target: &mut Self::Value) -> bool {
        let found = if Self::REQUIRED { fields.demand(key) } else { fields.get(key) };
        let Some(node) = found else { return !Self::REQUIRED };
        self.read(&node).map(|value| *target = value).is_some() || !Self::VITAL
    }

    fn field(&self, key: &'static str, label: &str, help: &str, default: &Self::Value) -> Field {
        let default = serde_json::json!((!Self::REQUIRED).then_some(default));
        Field { default, required: Self::REQUIRED, ..Field::new(key, label, help, self.shape()) }
    }
}

macro_rules! kinds {
    ($($kind:ty $([$($generics:tt)+])? => $value:ty {
        $(const $flag:ident;)? |$this:pat_param, $node:ident| $read:expr, $shape:expr
    })+) => {
        $(impl$(<$($generics)+>)? Kind for $kind {
            type Value = $value;
            $(const $flag: bool = true;)?

            fn read(&self, $node: &Node) -> Option<Self::Value> {
                let $this = self;
                $read
            }

            #[allow(unused_variables)]
            fn shape(&self) -> Shape {
                let $this = self;
                $shape
            }
        })+
    };
}

pub struct Required<K>(pub K);
/// It can be left out, but a fault in it hides faults that would only follow from it.
pub struct Vital<K>(pub K);
/// Leaving it out means something that no value does.
pub struct Optional<K>(pub K);
pub struct Text;
pub struct Label;
pub struct OwnName(pub Named);
pub struct Name(pub Named);
pub struct Names(pub Named);
pub struct Flag;
pub struct Whole<T>(pub RangeInclusive<T>);
pub struct Number(pub RangeInclusive<f64>);
pub struct Passes;
/// A duration of at least this.
pub struct TimeFrom(pub Nanos);
pub struct Drawn;
pub struct Version;
pub struct Steps;
pub struct Copies;
pub struct List<K>(pub K);
pub struct Map<K>(pub Named, pub K);
pub struct Word<K>(PhantomData<K>);
pub struct Nested<R>(PhantomData<R>);

pub const fn word<K>() -> Word<K> {
    Word(PhantomData)
}

pub const fn nested<R>() -> Nested<R> {
    Nested(PhantomData)
}

kinds! {
    Required<K> [K: Kind] => K::Value { const REQUIRED; |Self(kind), node| kind.read(node), kind.shape() }
    Vital<K> [K: Kind] => K::Value { const VITAL; |Self(kind), node| kind.read(node), kind.shape() }
    Optional<K> [K: Kind] => Option<K::Value> { |Self(kind), node| kind.read(node).map(Some), kind.shape() }
    Text => String { |_, node| node.text().map(str::to_owned), Shape::Text }
    Label => String { |_, node| node.name(), Shape::Label }
    OwnName => String { |_this, node| node.name(), Shape::OwnName(_this.0) }
    Name => String { |_this, node| node.name(), Shape::Name(_this.0) }
    Names => Vec<String> { |_this, node| names(node), Shape::Names(_this.0) }
    Flag => bool { |_, node| node.flag(), Shape::Flag }
    Whole<T> [T: Copy + Into<i128> + TryFrom<i64> + Serialize] => T {
        |Self(range), node| node.whole(range.clone()),
        Shape::Number { least: (*range.start()).into() as f64, most: (*range.end()).into() as f64, whole: true }
    }
    Number => f64 {
        |Self(range), node| node.number(range.clone()),
        Shape::Number { least: *range.start(), most: *range.end(), whole: false }
    }
    Passes => Repeat { |_, node| passes(node), Shape::Passes { most: limits::WHOLE_NUMBER as f64 } }
    TimeFrom => Duration { |&Self(least), node| node.duration_from(least), Shape::Duration { least } }
    Drawn => Length { |_, node| steps::length(node), Shape::Length }
    Version => Python { |_, node| python(node), Shape::Word(Python::ALL.map(|one| one.to_string()).into()) }
    Steps => Vec<Step> { |_, node| steps::steps(node), Shape::Steps }
    Copies => scenario::Process { |_, node| process(node), Shape::Brief(scenario::ProcessOptions::fields()) }
    List<K> [K: Kind] => Vec<K::Value> {
        |Self(kind), node| node.list(|item| kind.read(item)), Shape::List(kind.shape().into())
    }
    Map<K> [K: Kind<Value: Copy>] => SmallMap<String, K::Value> {
        |this, node| node.map(|entry| this.1.read(entry)), Shape::Map(this.0, this.1.shape().into())
    }
    Word<K> [K: Keyword + Serialize] => K {
        |_, node| node.keyword(), Shape::Word(K::ALL.iter().map(|choice| choice.word().into()).collect())
    }
    Nested<R> [R: Record + Serialize] => R { |_, node| node.object(R::read), Shape::Record(R::fields()) }
}

pub const COPIES: Whole<u32> = Whole(0..=limits::THREADS);

fn process(node: &Node) -> Option<scenario::Process> {
    match node.value {
        Value::Object(_) => node.object(scenario::ProcessOptions::read).map(Into::into),
        _ => COPIES.read(node).map(scenario::Process::Copies),
    }
}

fn python(node: &Node) -> Option<Python> {
    if node.value.as_number_lit().is_some() {
        return node
            .fault("Put the version in quotes, such as \"3.10\". As a number, 3.10 is the same as 3.1.");
    }
    Python::parse(node.text()?).map_or_else(|message| node.fault(message), Some)
}

fn passes(node: &Node) -> Option<Repeat> {
    match node.value {
        Value::StringLit(word) if word.value.trim().eq_ignore_ascii_case("forever") => Some(Repeat::Forever),
        Value::NumberLit(_) => node.whole(0..=limits::WHOLE_NUMBER).map(Repeat::Times),
        _ => node.expected("a whole number or \"forever\""),
    }
}

fn names(node: &Node) -> Option<Vec<String>> {
    let names =
        if node.value.as_array().is_some() { node.list(|item| item.name())? } else { vec![node.name()?] };
    match set_of(names.iter().map(String::as_str)).len() {
        0 => node.fault("The list is empty. Name at least one."),
        count if count < names.len() => node.fault("The list has a name twice. Keep one."),
        _ => Some(names),
    }
}
