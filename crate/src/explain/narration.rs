//! One sentence for each event of the protocol.

use super::Script;
use super::scene::{Progress, Scene};
use crate::events::{Detail, Event};
use crate::scenario::GilKind;
use crate::time::{Nanos, readable};

/// Whether stepping stops here. `scene` is as it was just before.
pub fn is_protocol_event(event: Event, scene: &Scene) -> bool {
    let is_holder = |thread| scene.gil_of(thread).is_some_and(|gil| gil.holder == Some(thread));
    match event {
        Event::Detail { detail, .. } => matches!(
            detail,
            Detail::SleepsForGil
                | Detail::SleepsForGilUntil(_)
                | Detail::AwaitsSuccessor
                | Detail::OwnsLock(_)
                | Detail::ReleasedLock(_)
                | Detail::Instruction(_)
        ),
        // With no GIL, the scheduler's moves are the whole protocol.
        Event::OnCore { thread, .. } => scene.gils.is_empty() || is_holder(thread),
        Event::OffCore { thread, runnable, .. } => scene.gils.is_empty() || runnable && is_holder(thread),
        Event::Woken { .. }
        | Event::GilWanted { .. }
        | Event::GilYielded { .. }
        | Event::Awaits { .. }
        | Event::LockBusy { .. }
        | Event::LoopDone { .. }
        | Event::PassDue { .. }
        | Event::RequestSent { .. }
        | Event::ReplyRead { .. } => false,
        _ => true,
    }
}

impl Script {
    /// `scene` is as it was just before the event.
    pub(super) fn narrate(&self, at: Nanos, event: Event, scene: &Scene) -> Option<String> {
        let thread = event.thread()?;
        let (name, own) = (self.name(thread), scene.thread(thread));
        let gil = scene.gil_of(thread).cloned().unwrap_or_default();
        let holder = gil.holder.map_or("another thread", |holder| self.name(holder));
        let step = self.step_text(thread, own.progress).unwrap_or_default();
        let is_contended =
            || scene.threads.iter().any(|other| other.gil == own.gil && other.waiting.is_some());
        let with_gil = if scene.holds_shared_gil(thread) { ", with the GIL in hand" } else { "" };
        Some(match event {
            Event::OnCore { core, .. } => format!("{name} gets core {core}{with_gil}."),
            Event::OffCore { core, runnable: true, .. } => {
                format!("The OS takes core {core} from {name}{with_gil}.")
            }
            Event::OffCore { core, .. } => format!("{name} leaves core {core}."),
            Event::Exited { .. } => format!("{name} finishes."),
            Event::GilTaken { .. }
                if gil.last_holder == Some(thread) && own.waiting.is_none() && is_contended() =>
            {
                format!("{name} takes the GIL back before any waiter gets to it.")
            }
            Event::GilTaken { .. } => format!("{name} takes the GIL."),
            Event::GilDropped { .. } if !own.was_forced => match own.progress {
                Progress::Starting => format!("{name} lets go of the GIL."),
                Progress::PassDone => format!("{name} has been through its steps, and lets go of the GIL."),
                _ => format!("{name} lets go of the GIL for “{step}”."),
            },
            Event::GilDropped { .. } => match self.scenario.interpreter.gil_kind() {
                GilKind::Old => format!("{name} reaches a check, and releases the GIL."),
                _ if gil.drop_request => format!("{name} sees the request, and drops the GIL."),
                _ => format!("{name} has had its turn, and passes the GIL on."),
            },
            Event::SwitchAcknowledged { .. } => {
                format!("{name} sees that another thread has taken the GIL, and may go on.")
            }
            Event::GilTimedOut { .. } if gil.holder.is_some() && gil.switch_number != own.slept_at_switch => {
                format!(
                    "The timeout of {name} runs out, but the GIL changed hands meanwhile, so it may not ask."
                )
            }
            Event::GilTimedOut { .. } => format!("The timeout of {name} runs out."),
            Event::DropRequested { .. } => format!("{name} asks {holder} to drop the GIL."),
            Event::FutileWake { .. } => format!("{name} wakes in vain: {holder} has the GIL."),
            Event::HandOffLost { .. } => format!("It was {name} that asked, but {holder} got the GIL."),
            Event::HeldCall { begins: true, .. } => {
                format!("{name} begins “{step}”, and keeps the GIL until it returns.")
            }
            Event::HeldCall { .. } => format!("{name} returns from “{step}”."),
            Event::SignalArrived { .. } => format!("Ctrl-C arrives. Only {name} can handle it."),
            Event::UpdateLost { .. } => {
                format!("{name} stores a value based on a stale read, and wipes out another thread's work.")
            }
            Event::FreedInUse { .. } => {
                format!("{name} takes a reference count to zero, and frees an object that is still in use.")
            }
            Event::DeadlineMissed { .. } => format!("{name} ends a pass after its deadline."),
            Event::Detail { detail, .. } => match detail {
                Detail::SleepsForGilUntil(timeout) => {
                    format!("{name} waits for the GIL, with a timeout of {}.", readable(timeout - at))
                }
                Detail::SleepsForGil => format!("{name} sleeps until a release of the GIL wakes it."),
                Detail::AwaitsSuccessor => {
                    format!("{name} must now wait until another thread has taken the GIL.")
                }
                Detail::OwnsLock(_) => format!("{name} gets the lock at “{step}”."),
                Detail::ReleasedLock(_) => format!("{name} releases the lock."),
                Detail::Instruction(index) => {
                    let instruction = *self.instructions(thread, own.progress)?.get(usize::from(index))?;
                    format!(
                        "{name} has just run {}.",
                        format!("{} {}", instruction.name, instruction.argument).trim_end()
                    )
                }
                _ => return None,
            },
            _ => return None,
        })
    }
}
