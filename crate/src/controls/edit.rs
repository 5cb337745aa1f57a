//! Applies a control's value to a scenario, and makes way for it where other settings would clash.

use super::{Control, OWN, busy_group};
use crate::scenario::{
    self, Action, Duration, GilKind, Group, Keyword, Python, Repeat, Scenario, Step, parse_duration,
};
use crate::text::decimal;
use crate::time::MILLISECOND;

#[derive(Clone, Debug)]
pub struct Edit {
    pub scenario: Scenario,
    /// What else had to change, for the reader to see and undo.
    pub side_effects: Vec<String>,
}

impl Control {
    /// The scenario with this control set to `typed`, or what is wrong with that.
    pub fn set(self, scenario: &Scenario, typed: &str) -> Result<Edit, String> {
        let mut edited = scenario.clone();
        let interpreter = &mut edited.interpreter;
        match self {
            Self::Python => interpreter.python = Python::parse(typed)?,
            Self::SwitchInterval => interpreter.switch_interval = parse_duration(typed)?,
            Self::CheckInterval => interpreter.check_interval = whole_number(typed)?,
            Self::Slowdown => interpreter.free_threading_slowdown = percentage(typed)?,
            Self::Gil => interpreter.gil = optional(typed)?,
            Self::Refcounts => interpreter.refcounts = optional(typed)?,
            Self::Cores => edited.machine.cores = whole_number(typed)?,
            Self::Profile => edited.machine.profile = keyword(typed)?,
            Self::Scheduler => edited.machine.scheduler = Some(keyword(typed)?),
            Self::BusyThreads => set_busy_threads(&mut edited, whole_number(typed)?),
            Self::Processes => set_processes(&mut edited, whole_number(typed)?),
            Self::Inheritance => set_inheritance(&mut edited, typed != OWN),
            Self::Statement => set_statement(&mut edited, keyword(typed)?),
        }
        let side_effects = self.make_way(&mut edited);
        // Reading it back applies the limits that every other interface has.
        let scenario = scenario::read(&crate::text::json(&edited)).map_err(|faults| {
            faults.listed.into_iter().map(|fault| fault.message).collect::<Vec<_>>().join(" ")
        })?;
        Ok(Edit { scenario, side_effects })
    }

    fn make_way(self, scenario: &mut Scenario) -> Vec<String> {
        let (interpreter, mut changes) = (&mut scenario.interpreter, Vec::new());
        let python = interpreter.python;
        let replaced = self == Self::Refcounts && interpreter.refcounts.is_some();
        if let Some(gil) =
            interpreter.gil.take_if(|_| self == Self::Python && python.gil() != GilKind::New || replaced)
        {
            changes.push(format!("The \"{}\" GIL does not go with that, so it is switched off.", gil.word()));
        }
        let replaced = self == Self::Gil && interpreter.gil.is_some();
        if let Some(how) = interpreter
            .refcounts
            .take_if(|_| self == Self::Python && python.gil() == GilKind::None || replaced)
        {
            changes.push(format!(
                "Reference counts are no longer {}: that needs a GIL to take away.",
                how.word()
            ));
        }
        let last_core = scenario.machine.cores.saturating_sub(1);
        for group in &mut scenario.threads {
            if group.subinterpreter && !python.has_own_gil_subinterpreters() {
                group.subinterpreter = false;
                changes.push(format!(
                    "Subinterpreters with their own GIL need 3.12, so \"{}\" now shares one.",
                    group.name
                ));
            }
            if group.affinity.iter().any(|&core| core > last_core) {
                group.affinity.retain(|&core| core <= last_core);
                changes.push(if group.affinity.is_empty() {
                    group.affinity.push(last_core);
                    format!(
                        "\"{}\" was pinned to a core that is gone, and moves to core {last_core}.",
                        group.name
                    )
                } else {
                    format!("\"{}\" keeps only those of its cores that are left.", group.name)
                });
            }
        }
        changes
    }
}

fn keyword<K: Keyword>(typed: &str) -> Result<K, String> {
    K::from_word(typed).ok_or_else(|| "Choose one from the list.".into())
}

fn optional<K: Keyword>(typed: &str) -> Result<Option<K>, String> {
    (typed != OWN).then(|| keyword(typed)).transpose()
}

fn whole_number(typed: &str) -> Result<u32, String> {
    typed.trim().parse().map_err(|error: std::num::ParseIntError| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "That number is too large.".into(),
        _ => "Write a whole number in digits alone, such as 4.".into(),
    })
}

pub fn percentage(typed: &str) -> Result<f64, String> {
    let number = decimal(typed.trim().trim_end_matches('%').trim()).filter(|number| number.is_finite());
    number.map(|number| number / 100.0).ok_or_else(|| "Write a percentage, such as 8%.".into())
}

fn set_busy_threads(scenario: &mut Scenario, count: u32) {
    if let Some(group) = busy_group(scenario) {
        scenario.threads[group].count = count;
    } else if count > 0 {
        let mut name = String::from("cruncher");
        while scenario.threads.iter().any(|group| group.name == name)
            || scenario.clients.iter().any(|client| client.name == name)
        {
            name.insert_str(0, "busy ");
        }
        let process = scenario.threads.first().map_or(Group::MAIN_PROCESS, |group| &group.process).to_owned();
        let steps = vec![Action::Python(Duration(MILLISECOND).into()).into()];
        scenario.threads.push(Group { count, repeat: Repeat::Forever, process, ..Group::new(name, steps) });
    }
}

fn set_processes(scenario: &mut Scenario, copies: u32) {
    use scenario::Process::*;
    if let Some(Copies(count) | WithStartup { count, .. }) = scenario.processes.values_mut().next() {
        *count = copies;
    }
}

fn set_inheritance(scenario: &mut Scenario, inherit: bool) {
    let locks: Vec<String> = super::lock_names(scenario).into_iter().map(String::from).collect();
    for lock in locks {
        scenario.locks.entry(lock).inherit = inherit;
    }
}

fn set_statement(scenario: &mut Scenario, chosen: scenario::Statement) {
    fn replace(steps: &mut [Step], chosen: scenario::Statement) {
        for step in steps {
            match &mut step.action {
                Action::Statement { statement, .. } => *statement = chosen,
                Action::Repeat { steps, .. } => replace(steps, chosen),
                _ => {}
            }
        }
    }
    scenario.threads.iter_mut().for_each(|group| replace(&mut group.steps, chosen));
    scenario.clients.iter_mut().for_each(|client| replace(&mut client.steps, chosen));
}
