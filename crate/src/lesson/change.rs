//! The edits that a lesson makes to a scenario.

use serde_json::Value;

use crate::controls::Control;
use crate::scenario::{Keyword, Scenario, read, suggestion};

/// Keys and values, applied in order. A key is a control's name, or a JSON pointer to set, or with `null` to remove.
pub type Change = [(String, Value)];

pub fn apply(scenario: &Scenario, change: &Change) -> Result<Scenario, String> {
    let mut scenario = scenario.clone();
    // Pointers that follow each other are read as one, so only their end result has to be valid.
    for edits in change.chunk_by(|(a, _), (b, _)| is_pointer(a) && is_pointer(b)) {
        scenario = match edits {
            [(key, value)] if !is_pointer(key) => set_control(&scenario, key, value)?,
            _ => set_fields(&scenario, edits)?,
        };
    }
    Ok(scenario)
}

fn is_pointer(key: &str) -> bool {
    key.is_empty() || key.starts_with('/')
}

fn set_control(scenario: &Scenario, name: &str, value: &Value) -> Result<Scenario, String> {
    let control = Control::from_word(name).ok_or_else(|| {
        format!("There is no control named \"{name}\". {}", suggestion(name, Control::words()))
    })?;
    let typed = value.as_str().map_or_else(|| value.to_string(), Into::into);
    Ok(control.set(scenario, &typed).map_err(|fault| format!("{name}: {fault}"))?.scenario)
}

fn set_fields(scenario: &Scenario, edits: &Change) -> Result<Scenario, String> {
    let mut json = serde_json::json!(scenario);
    for (pointer, value) in edits {
        let keys: Vec<_> = pointer.split('/').skip(1).collect();
        set(&mut json, &keys, value).ok_or_else(|| format!("The scenario has no place for {pointer}."))?;
    }
    read(&json.to_string()).map_err(|faults| faults.to_string())
}

/// Makes the objects on the way, since a scenario's JSON leaves out those that hold only defaults.
fn set(json: &mut Value, keys: &[&str], value: &Value) -> Option<()> {
    let Some((&key, rest)) = keys.split_first() else {
        *json = value.clone();
        return Some(());
    };
    match json {
        Value::Array(items) => set(items.get_mut(key.parse::<usize>().ok()?)?, rest, value),
        Value::Object(fields) if rest.is_empty() && value.is_null() => {
            fields.shift_remove(key);
            Some(())
        }
        Value::Object(fields) => set(fields.entry(key).or_insert(serde_json::json!({})), rest, value),
        _ => None,
    }
}
