//! Ctrl-C. It only leaves a note for the main thread: it never asks the holder to drop the GIL.

use super::World;
use crate::events::Event;
use crate::sim::kernel::Os;
use crate::time::Nanos;

/// The user at the terminal. `signals` has each one's time and the processes that get it, soonest first.
pub async fn send_signals(os: &Os, world: &World, signals: &[(Nanos, Vec<usize>)]) {
    for (at, processes) in signals {
        os.sleep_until(*at).await;
        for process in processes.iter().map(|&process| &world.processes[process]) {
            process.signals_to_come.update(|count| count - 1);
            process.signal_pending.set(true);
            os.emit(Event::SignalArrived { thread: process.main });
            world.interpreter_of(process.main).gil.signal_arrived(os);
            os.interrupt(process.main);
            if world.wakes_for_signals(process.main) {
                os.alert(process.main);
            }
        }
    }
}
