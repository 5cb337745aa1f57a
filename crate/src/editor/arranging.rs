//! Moves, copies and removes the items of lists. Open panels follow, and each edit gives the path to go on from.

use std::collections::BTreeSet;

use serde_json::Value;

use super::layout::MOST_ITEMS;
use super::place::{Place, joined, leave_out, slot, split};
use super::{Draft, Verb};
use crate::scenario::{Named, Shape, limits};

/// An item's list, and its index there.
fn position(item: &str) -> Option<(&str, usize)> {
    let (list, key) = split(item);
    Some((list, key.parse().ok()?))
}

fn path_of(list: &str, index: usize) -> String {
    format!("{list}/{index}")
}

/// The repeats within repeats that a step has, itself included.
fn nesting(step: &Value) -> usize {
    step["steps"].as_array().map_or(0, |steps| 1 + steps.iter().map(nesting).max().unwrap_or(0))
}

/// What the item is called, and the key that says so.
fn own_name<'a>(item: &Place<'a>) -> Option<(Named, &'static str, &'a str)> {
    item.children().find_map(|field| match *field.shape {
        Shape::OwnName(named) => Some((named, field.field.key, field.value.as_str()?)),
        _ => None,
    })
}

/// Where a panel is once the items of `list` from `first` on have moved along.
fn shifted(path: &str, list: &str, first: usize, by: isize) -> Option<String> {
    let within = path.strip_prefix(list)?.strip_prefix('/')?;
    let (index, rest) = within.split_at(within.find('/').unwrap_or(within.len()));
    let index = index.parse::<usize>().ok().filter(|&index| index >= first)?;
    Some(path_of(list, index.checked_add_signed(by)?) + rest)
}

fn shift(open: &mut BTreeSet<String>, list: &str, first: usize, by: isize) {
    *open = open.iter().map(|path| shifted(path, list, first, by).unwrap_or_else(|| path.clone())).collect();
}

/// An item away from its list, with the ends of the paths that are open in it.
struct Loose {
    value: Value,
    open: Vec<String>,
}

impl Loose {
    fn copy_of(item: &Place, open: &BTreeSet<String>) -> Self {
        let ends = open.iter().filter_map(|path| path.strip_prefix(&item.path));
        let open = ends.filter(|end| end.is_empty() || end.starts_with('/')).map(str::to_owned).collect();
        Self { value: item.value.clone(), open }
    }
}

impl Draft {
    /// The path that an item would have once it has moved up or down, if it can.
    pub(super) fn destination(&self, verb: Verb, item: &Place) -> Option<String> {
        let ((list, index), is_up) = (position(&item.path)?, verb == Verb::Up);
        let holds_steps =
            |list| Place::find(&self.0, list).is_some_and(|list| matches!(list.shape, Shape::Steps));
        let next = if is_up { index.checked_sub(1) } else { Some(index + 1) };
        let Some((next, neighbour)) = next.and_then(|next| Some((next, self.0.pointer(list)?.get(next)?)))
        else {
            let (outer, repeat) = position(split(list).0).filter(|(outer, _)| holds_steps(outer))?;
            return Some(path_of(outer, repeat + usize::from(!is_up)));
        };
        // It passes a repeat in which it would be too deep, or out of sight.
        let depth = item.path.matches("/steps/").count() + nesting(item.value);
        let fits =
            |inner: &&Vec<Value>| holds_steps(list) && depth <= limits::NESTING && inner.len() < MOST_ITEMS;
        Some(match neighbour["steps"].as_array().filter(fits) {
            Some(inner) if is_up => path_of(&joined(&path_of(list, next), "steps"), inner.len()),
            Some(_) => path_of(&joined(&item.path, "steps"), 0),
            None => path_of(list, next),
        })
    }

    pub(super) fn move_item(
        &mut self,
        verb: Verb,
        item: &Place,
        open: &mut BTreeSet<String>,
    ) -> Option<String> {
        let target = self.destination(verb, item).unwrap_or_else(|| item.path.clone());
        let loose = self.take_out(item, open)?;
        self.put_in(&target, loose, open)?;
        Some(target)
    }

    pub(super) fn duplicate(&mut self, item: &Place, open: &mut BTreeSet<String>) -> Option<String> {
        let (list, index) = position(&item.path)?;
        let target = path_of(list, index + 1);
        self.put_in(&target, Loose::copy_of(item, open), open)?;
        if let Some((named, key, name)) = own_name(item) {
            let copy = self.free_name(named, name);
            slot(&mut self.0, &target)[key] = copy.clone().into();
            leave_out(&mut self.0, &joined(&target, "main"));
            open.remove(&item.path);
            if named == Named::Client {
                self.serve_too(&copy, &[name.to_owned()]);
            }
        }
        Some(target)
    }

    pub(super) fn remove(&mut self, item: &Place, open: &mut BTreeSet<String>) -> Option<String> {
        let (list, index) = position(&item.path)?;
        self.take_out(item, open)?;
        if let Some((Named::Client, _, name)) = own_name(item) {
            self.stop_serving(name);
        }
        if self.0.pointer(list)?.get(0).is_some() {
            return Some(path_of(list, index.saturating_sub(1)));
        }
        if !item.field.required {
            leave_out(&mut self.0, list);
        }
        Some(list.to_owned())
    }

    fn take_out(&mut self, item: &Place, open: &mut BTreeSet<String>) -> Option<Loose> {
        let ((list, index), loose) = (position(&item.path)?, Loose::copy_of(item, open));
        self.0.pointer_mut(list)?.as_array_mut()?.remove(index);
        for end in &loose.open {
            open.remove(&format!("{}{end}", item.path));
        }
        shift(open, list, index, -1);
        Some(loose)
    }

    fn put_in(&mut self, path: &str, loose: Loose, open: &mut BTreeSet<String>) -> Option<()> {
        let (list, index) = position(path)?;
        self.0.pointer_mut(list)?.as_array_mut()?.insert(index, loose.value);
        shift(open, list, index, 1);
        open.extend(loose.open.iter().map(|end| format!("{path}{end}")));
        Some(())
    }
}
