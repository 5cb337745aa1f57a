//! The reader's messages, for someone who is not looking at JSON.

use super::place::actions;

/// Its advice names forms and steps where the reader's shows JSON.
pub fn for_forms(message: &str) -> String {
    let cut = |mark: &str, ending: &str| message.rfind(mark).map(|at| format!("{}{ending}", &message[..at]));
    let step = || {
        actions().find_map(|action| {
            let ending = format!("Add “{}” before it, or move this step down.", action.label);
            cut(&format!("Add {{\"{}\": ", action.key), &ending)
        })
    };
    cut(", such as {", ".")
        .or_else(|| cut(", with a \"name\" and", "."))
        .or_else(|| cut("Add \"clients\": [", "Add a client of that name, or remove this step."))
        .or_else(step)
        .unwrap_or_else(|| message.to_owned())
}
