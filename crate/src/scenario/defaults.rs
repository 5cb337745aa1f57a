//! Tests for "this field has its default", which keep defaults out of written scenarios and links.

use super::{Duration, Group};

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn is<const DEFAULT: u64>(value: &(impl Copy + Into<u64>)) -> bool {
    (*value).into() == DEFAULT
}

pub fn lasts<const DEFAULT: u64>(value: &Duration) -> bool {
    value.0 == DEFAULT
}

pub fn is_main_process(name: &str) -> bool {
    name == Group::MAIN_PROCESS
}
