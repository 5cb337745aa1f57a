//! Runs a statement as its instructions, so that a switch between reading and writing loses updates.

use std::cell::Cell;

use super::Thread;
use crate::analysis::CounterReport;
use crate::events::{Detail, Event};
use crate::scenario::{Access, GilKind, Scenario, Statement};
use crate::time::{MICROSECOND, MILLISECOND, Nanos};

/// Instructions take fractions of a nanosecond.
type Picos = u64;
const PICOS_PER_NANO: Picos = 1_000;
/// Under a GIL, the counter is brought up to date at least this often.
const LONGEST_STRETCH: Nanos = MILLISECOND;
/// Without a GIL, passes go in batches of at most this long, and in at least this many.
const LONGEST_BATCH: Nanos = 50 * MICROSECOND;
const FEWEST_BATCHES: u64 = 2_000;

/// The interpreter's one global, `counter`.
#[derive(Default)]
pub struct Counter {
    value: Cell<u64>,
    increments: Cell<u64>,
}

/// One pass of a statement's loop. Each position is the time from its start to an instruction's end.
pub struct Code {
    pass: Picos,
    /// Each with its instruction's place in the listing.
    switch_points: Vec<(Picos, u8)>,
    read_and_write_instructions: (u8, u8),
    read_and_write: Option<(Picos, Picos)>,
    has_gil: bool,
}

impl Counter {
    pub fn report(&self, process: &str) -> Option<CounterReport> {
        let (expected, actual) = (self.increments.get(), self.value.get());
        (expected > 0).then(|| CounterReport { process: process.to_owned(), expected, actual })
    }

    /// Stores the result of `increments` additions that began from the value `read`.
    fn write(&self, thread: &Thread, read: u64, increments: u64) {
        if self.value.replace(read + increments) != read {
            thread.os.emit(Event::UpdateLost { thread: thread.os.thread });
        }
        self.increments.update(|count| count + increments);
        thread.os.tell(|| Detail::Stored(read + increments));
    }
}

impl Code {
    pub fn new(statement: Statement, scenario: &Scenario) -> Self {
        let (interpreter, costs) = (&scenario.interpreter, scenario.machine.resolved_costs());
        let (mut pass, mut switch_points, mut read, mut write) = (0, Vec::new(), None, None);
        let mut read_and_write_instructions = (0, 0);
        for (instruction, index) in statement.instructions(interpreter.python).into_iter().zip(0..) {
            // The old GIL goes by ticks, so there the ticks share the time equally.
            let hundred = match interpreter.gil_kind() {
                GilKind::Old => u64::from(instruction.tick) * costs.hundred_ticks,
                _ => instruction.cost(&costs),
            };
            pass += ((hundred * PICOS_PER_NANO / 100) as f64 * interpreter.pace()) as Picos;
            switch_points.extend(instruction.can_switch.then_some((pass, index)));
            match instruction.counter {
                Some(Access::Read) => (read, read_and_write_instructions.0) = (Some(pass), index),
                Some(Access::Write) => (write, read_and_write_instructions.1) = (Some(pass), index),
                None => {}
            }
        }
        Self {
            pass,
            switch_points,
            read_and_write_instructions,
            read_and_write: read.zip(write),
            has_gil: interpreter.gil_kind() != GilKind::None,
        }
    }

    pub async fn run(&self, thread: &Thread<'_>, times: u64) {
        match self.read_and_write {
            Some((read, write)) if !self.has_gil => self.run_in_parallel(thread, times, read, write).await,
            _ => self.run_in_turns(thread, times).await,
        }
    }

    /// Nobody else runs between two switches, so everything up to the next one is done in bulk.
    async fn run_in_turns(&self, thread: &Thread<'_>, mut passes_left: u64) {
        let counter = &thread.interpreter.counter;
        let (mut position, mut value_read) = (0, 0);
        while passes_left > 0 {
            let goal = self.pass * passes_left.min(1 + LONGEST_STRETCH * PICOS_PER_NANO / self.pass);
            let work = (goal - position).div_ceil(PICOS_PER_NANO);
            thread.os.tell(|| Detail::Evaluating);
            let done = work - thread.interpreter.gil.run(thread.os, work).await;
            let reached = self.next_switch_point(goal.min(position + done * PICOS_PER_NANO));
            if let Some((read, write)) = self.read_and_write {
                let times_passed =
                    |point: Picos| (reached + self.pass - point) / self.pass - u64::from(position >= point);
                let resumed_between = (read..write).contains(&position);
                if times_passed(write) > 0 {
                    let base = if resumed_between { value_read } else { counter.value.get() };
                    counter.write(thread, base, times_passed(write));
                }
                if times_passed(read) > 0 {
                    value_read = counter.value.get();
                    thread.os.tell(|| Detail::Loaded(value_read));
                }
            }
            passes_left -= reached / self.pass;
            position = reached % self.pass;
            thread.os.tell(|| Detail::Instruction(self.instruction_ending_at(position)));
            thread.python(0).await;
        }
    }

    /// The last instruction is a switch point, and ends where the next pass begins.
    fn instruction_ending_at(&self, position: Picos) -> u8 {
        self.switch_points
            .iter()
            .find(|&&(point, _)| point % self.pass == position)
            .map_or(0, |&(_, index)| index)
    }

    fn next_switch_point(&self, position: Picos) -> Picos {
        let within = position % self.pass;
        let next = self
            .switch_points
            .iter()
            .map(|&(point, _)| point)
            .find(|&point| point >= within)
            .filter(|_| within > 0);
        position - within + next.unwrap_or(0)
    }

    /// A batch is one pass enlarged, so that threads overlap between read and write as often as they
    /// would pass by pass.
    async fn run_in_parallel(&self, thread: &Thread<'_>, times: u64, read: Picos, write: Picos) {
        let (os, counter) = (thread.os, &thread.interpreter.counter);
        let batch = (times / FEWEST_BATCHES).min(LONGEST_BATCH * PICOS_PER_NANO / self.pass).max(1);
        let mut passes_left = times;
        while passes_left > 0 {
            let passes = batch.min(passes_left);
            let stretch = thread.stream.borrow_mut().around_one(os.costs.jitter) * passes as f64;
            let time = |part: Picos| (part as f64 * stretch / PICOS_PER_NANO as f64).round() as Nanos;
            os.work(time(read)).await;
            let value_read = counter.value.get();
            os.tell(|| Detail::Loaded(value_read));
            os.tell(|| Detail::Instruction(self.read_and_write_instructions.0));
            os.work(time(write - read).max(1)).await;
            counter.write(thread, value_read, passes);
            os.tell(|| Detail::Instruction(self.read_and_write_instructions.1));
            thread.python(time(self.pass - write)).await;
            passes_left -= passes;
        }
    }
}
