//! The edits that a form makes.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::names::{SHARED, texts};
use super::place::{Place, leave_out, slot, split};
use super::{Draft, typed, wording};
use crate::scenario::{Shape, read_fields};

const GONE: &str = "That is no longer in the scenario.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Set,
    /// Renames a process, a lock or the like, wherever it is used.
    Rename,
    /// Picks a length's distribution, or how a client's requests arrive.
    Switch,
    /// Adds the offer that `text` names to a list.
    Add,
    /// A step also moves into a repeat that is next to it, and out of one that it is at the edge of.
    Up,
    Down,
    Duplicate,
    Remove,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Change {
    pub verb: Verb,
    pub path: String,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Changed {
    pub json: String,
    /// The panels that were open, where they are now.
    pub open: BTreeSet<String>,
    /// The panel or list that the keyboard should go on from, if things have moved.
    pub focus: Option<String>,
}

impl Draft {
    /// What a change gives, or why it is refused.
    pub fn changed(&self, change: &Change, open: &BTreeSet<String>) -> Result<Changed, String> {
        let (mut draft, mut open) = (self.clone(), open.clone());
        let Change { verb, path, text } = change;
        let place = || Place::find(&self.0, path).ok_or(GONE);
        let focus = match verb {
            Verb::Set => draft.set(&place()?, text).map(|()| None)?,
            Verb::Rename => draft.rename_shared(path, text).map(|()| None)?,
            Verb::Switch => draft.switch(&place()?, text).map(|()| None)?,
            Verb::Add => {
                let added = draft.add(&place()?, text).ok_or(GONE)?;
                // A step's own value is in view without opening it.
                if !matches!(place()?.shape, Shape::Steps) {
                    open.retain(|other| split(other).0 != path);
                    open.insert(added.clone());
                }
                // A pool brings its first client, and the work of a request is described there.
                if self.0.get("clients").is_none() && draft.0.pointer("/clients/0/steps").is_some() {
                    open.insert("/clients/0".into());
                }
                Some(added)
            }
            Verb::Up | Verb::Down => Some(draft.move_item(*verb, &place()?, &mut open).ok_or(GONE)?),
            Verb::Duplicate => Some(draft.duplicate(&place()?, &mut open).ok_or(GONE)?),
            Verb::Remove => Some(draft.remove(&place()?, &mut open).ok_or(GONE)?),
        };
        draft.drop_unused_options();
        Ok(Changed { json: draft.to_json(), open, focus })
    }

    fn set(&mut self, place: &Place, text: &str) -> Result<(), String> {
        let is_item = self.0.pointer(split(&place.path).0).is_some_and(Value::is_array);
        let in_length = self.length_around(&place.path);
        let is_optional = !(place.field.required || is_item || in_length.is_some());
        let value = typed::value(place.shape, text);
        if is_optional && (text.trim().is_empty() || value == place.field.default) {
            leave_out(&mut self.0, &place.path);
        } else {
            let before = std::mem::replace(slot(&mut self.0, &place.path), value.clone());
            if let Some(length) = in_length {
                typed::keep_in_order(slot(&mut self.0, &length), &value);
            }
            self.refuse_faults_in(place)?;
            if let Shape::OwnName(named) = *place.shape {
                *slot(&mut self.0, &place.path) = before;
                return self.rename(named, place.value.as_str().unwrap_or_default(), text.trim());
            }
        }
        if let (&Shape::Name(named), Some(old)) = (place.shape, place.current().as_str()) {
            let new = Place::find(&self.0, &place.path).and_then(|place| texts(place.current()).pop());
            self.carry_options(named, old, &new.unwrap_or_default());
        }
        Ok(())
    }

    /// The path of the distribution that this is a part of.
    fn length_around(&self, path: &str) -> Option<String> {
        let mut ancestors = path.match_indices('/').filter_map(|(end, _)| Place::find(&self.0, &path[..end]));
        ancestors.find(|place| matches!(place.shape, Shape::Length)).map(|place| place.path)
    }

    /// The reader alone knows what is allowed.
    fn refuse_faults_in(&self, place: &Place) -> Result<(), String> {
        let faults = read_fields(&self.0.to_string()).err().unwrap_or_default().listed;
        match faults.iter().find(|fault| place.covers(&fault.path) || fault.path.is_empty()) {
            Some(_) if typed::is_share(place.shape) => Err("Write a percentage, from 0% to 100%.".into()),
            Some(fault) => Err(wording::for_forms(&fault.message)),
            None => Ok(()),
        }
    }

    fn rename_shared(&mut self, path: &str, text: &str) -> Result<(), String> {
        let (list, old) = split(path);
        let (named, _) =
            SHARED.into_iter().find(|(_, key)| list.strip_prefix('/') == Some(key)).ok_or(GONE)?;
        // Every name has the same rules, so a thread's stands in for it.
        let stand_in = Self(json!({"threads": [{"name": text}]}));
        stand_in.refuse_faults_in(&Place::find(&stand_in.0, "/threads/0/name").ok_or(GONE)?)?;
        self.rename(named, &old, text.trim())
    }

    fn switch(&mut self, place: &Place, kind: &str) -> Result<(), String> {
        if matches!(place.shape, Shape::Length) {
            *slot(&mut self.0, &place.path) = typed::redrawn(place.current(), kind);
            return Ok(());
        }
        let client = slot(&mut self.0, &place.path).as_object_mut().ok_or(GONE)?;
        client.retain(|key, _| !["rate", "count", "think"].contains(&key.as_str()));
        if kind == "rate" {
            client.insert("rate".into(), super::offers::USUAL_RATE.into());
        }
        Ok(())
    }
}
