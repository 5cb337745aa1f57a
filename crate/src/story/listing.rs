//! A statement's instructions, as the Bytecodes tab shows them.

use serde::Serialize;

use super::counted;
use crate::analysis::findings::counter_window;
use crate::analysis::statements;
use crate::scenario::{GilKind, Instruction, Interpreter, Keyword, Scenario, Statement};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Listing {
    /// The loop, in Python.
    pub source: String,
    pub rows: Vec<Row>,
    /// Code is between backticks.
    pub remarks: Vec<String>,
    pub has_ticks: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Row {
    pub instruction: Instruction,
    /// Another thread can run between this instruction and the next.
    pub gap: bool,
    /// It is the counter's read, its write, or between the two.
    pub in_window: bool,
    /// An update can be lost in its gap.
    pub racy: bool,
}

impl Listing {
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        let listings = statements(scenario).into_iter();
        listings
            .map(|listed| Self::of(listed.statement, &listed.instructions, &scenario.interpreter))
            .collect()
    }

    fn of(statement: Statement, instructions: &[Instruction], interpreter: &Interpreter) -> Self {
        let (gil, window) = (interpreter.gil_kind(), counter_window(instructions));
        let row = |(index, &instruction): (usize, &Instruction)| {
            let gap = instruction.can_switch || gil == GilKind::None;
            let within = |index| window.as_ref().is_some_and(|window| window.contains(&index));
            Row {
                instruction,
                gap,
                in_window: within(index),
                racy: gap && within(index) && within(index + 1),
            }
        };
        let rows: Vec<Row> = instructions.iter().enumerate().map(row).collect();
        let rule = match gil {
            GilKind::Old => format!(
                "Most instructions skip the count. The rest are ticks, and the holder lets go of the GIL every {}.",
                counted(interpreter.check_interval, "tick")
            ),
            GilKind::New => "The holder looks for a drop request only at the marked places.".into(),
            GilKind::None => "With no GIL, other threads run at the same time as any instruction.".into(),
        };
        let risk = window.map(|_| match rows.iter().filter(|row| row.racy).count() {
            0 => "The shaded window runs from reading `counter` to writing it back. No switch can fall inside it.".into(),
            gaps => format!(
                "The shaded window runs from reading `counter` to writing it back. Another thread can come in at {} \
                 inside it, and without a lock its updates are then lost.",
                counted(gaps as f64, "place")
            ),
        });
        let body = match statement {
            Statement::Countdown => String::new(),
            _ => format!("    {}\n", statement.word()),
        };
        Self {
            source: format!("while n > 0:\n{body}    {}", Statement::Countdown.word()),
            rows,
            remarks: [rule].into_iter().chain(risk).collect(),
            has_ticks: gil == GilKind::Old,
        }
    }
}
