//! Statements as the instructions that `dis` shows for them, and where each version can switch threads.
//!
//! Every statement is the body of `while n > 0: …; n -= 1`, in a function, with `counter` a global.

use serde::Serialize;

use super::keyword::keywords;
use super::{Bytecodes, Costs, Python};
use crate::time::Nanos;

keywords! {
    Statement {
        /// The bare countdown loop.
        Countdown = "n -= 1",
        Increment = "counter += 1",
        /// `one` is a Python function that returns 1.
        IncrementByCall = "counter += one()",
    }
}

/// What an instruction does to the shared counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Instruction {
    pub name: &'static str,
    pub argument: &'static str,
    /// It belongs to `one`, not to the loop.
    pub in_callee: bool,
    /// It counts towards the old GIL's check interval.
    pub tick: bool,
    /// The thread can be switched out just after it.
    pub can_switch: bool,
    pub counter: Option<Access>,
}

/// An instruction, its argument, and whether the interpreter looks up from its work afterwards.
type Row = (&'static str, &'static str, bool);

struct Listing {
    test: &'static [Row],
    load_one: &'static [Row],
    call_one: &'static [Row],
    inside_one: &'static [Row],
    add: Row,
    count_down: &'static [Row],
    /// Whether it looks up after loading or storing a global.
    polls_at_globals: bool,
}

/// A comparison and its jump are a predicted pair, which skips the count. A call is counted on entry
/// and again on return.
const PYTHON_2_7: Listing = Listing {
    test: &[
        ("LOAD_FAST", "n", false),
        ("LOAD_CONST", "0", false),
        ("COMPARE_OP", ">", false),
        ("POP_JUMP_IF_FALSE", "", false),
    ],
    load_one: &[("LOAD_CONST", "1", false)],
    call_one: &[("LOAD_GLOBAL", "one", true), ("CALL_FUNCTION", "", true)],
    inside_one: &[("LOAD_CONST", "1", false), ("RETURN_VALUE", "", true)],
    add: ("INPLACE_ADD", "", true),
    count_down: &[
        ("LOAD_FAST", "n", false),
        ("LOAD_CONST", "1", false),
        ("INPLACE_SUBTRACT", "", true),
        ("STORE_FAST", "n", false),
        ("JUMP_ABSOLUTE", "", true),
    ],
    polls_at_globals: true,
};

/// Computed gotos turn prediction off, so the comparison polls too.
const PYTHON_3_9: Listing = Listing {
    test: &[
        ("LOAD_FAST", "n", false),
        ("LOAD_CONST", "0", false),
        ("COMPARE_OP", ">", true),
        ("POP_JUMP_IF_FALSE", "", false),
    ],
    ..PYTHON_2_7
};

/// Only function entry and backward jumps poll. The loop's test is at its foot.
const PYTHON_3_12: Listing = Listing {
    test: &[],
    load_one: &[("LOAD_CONST", "1", false)],
    inside_one: &[("RESUME", "", true), ("RETURN_CONST", "1", false)],
    count_down: &[
        ("LOAD_FAST", "n", false),
        ("LOAD_CONST", "1", false),
        ("BINARY_OP", "-=", false),
        ("STORE_FAST", "n", false),
        ("LOAD_FAST", "n", false),
        ("LOAD_CONST", "0", false),
        ("COMPARE_OP", ">", false),
        ("POP_JUMP_IF_FALSE", "", false),
        ("JUMP_BACKWARD", "", true),
    ],
    ..PYTHON_3_14
};

/// The test is back at the top, so more of each pass lies before the call's poll.
const PYTHON_3_14: Listing = Listing {
    test: &[
        ("LOAD_FAST_BORROW", "n", false),
        ("LOAD_SMALL_INT", "0", false),
        ("COMPARE_OP", ">", false),
        ("POP_JUMP_IF_FALSE", "", false),
        ("NOT_TAKEN", "", false),
    ],
    load_one: &[("LOAD_SMALL_INT", "1", false)],
    call_one: &[("LOAD_GLOBAL", "one", false), ("CALL", "", false)],
    inside_one: &[("RESUME", "", true), ("LOAD_SMALL_INT", "1", false), ("RETURN_VALUE", "", false)],
    add: ("BINARY_OP", "+=", false),
    count_down: &[
        ("LOAD_FAST_BORROW", "n", false),
        ("LOAD_SMALL_INT", "1", false),
        ("BINARY_OP", "-=", false),
        ("STORE_FAST", "n", false),
        ("JUMP_BACKWARD", "", true),
    ],
    polls_at_globals: false,
};

impl Statement {
    /// One pass of the loop, in the order that it runs.
    pub fn instructions(self, python: Python) -> Vec<Instruction> {
        let listing = match python.bytecodes() {
            Bytecodes::Python27 => PYTHON_2_7,
            Bytecodes::Python39 => PYTHON_3_9,
            Bytecodes::Python312 => PYTHON_3_12,
            Bytecodes::Python314 => PYTHON_3_14,
        };
        let plain = |&(name, argument, polls): &Row| Instruction {
            name,
            argument,
            in_callee: false,
            tick: polls && python.bytecodes() == Bytecodes::Python27,
            can_switch: polls,
            counter: None,
        };
        let on_counter = |name, access| Instruction {
            counter: Some(access),
            ..plain(&(name, "counter", listing.polls_at_globals))
        };
        let mut pass: Vec<Instruction> = listing.test.iter().map(plain).collect();
        if self != Self::Countdown {
            pass.push(on_counter("LOAD_GLOBAL", Access::Read));
            if self == Self::Increment {
                pass.extend(listing.load_one.iter().map(plain));
            } else {
                pass.extend(listing.call_one.iter().map(plain));
                pass.extend(
                    listing.inside_one.iter().map(|row| Instruction { in_callee: true, ..plain(row) }),
                );
            }
            pass.extend([plain(&listing.add), on_counter("STORE_GLOBAL", Access::Write)]);
        }
        pass.extend(listing.count_down.iter().map(plain));
        pass
    }
}

impl Instruction {
    /// The time that a hundred of these take.
    pub fn cost(&self, costs: &Costs) -> Nanos {
        let is_any = |kinds: &[&str]| kinds.iter().any(|kind| self.name.starts_with(kind));
        if is_any(&["INPLACE_", "BINARY_", "STORE_GLOBAL", "CALL_FUNCTION"]) {
            costs.hundred_heavy_instructions
        } else if is_any(&["CALL", "RETURN_"]) {
            costs.hundred_frame_instructions
        } else {
            costs.hundred_light_instructions
        }
    }
}
