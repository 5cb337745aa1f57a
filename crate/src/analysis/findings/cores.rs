//! More threads that could run than cores to run them on.

use super::inquest::{Inquest, Victim};
use super::measures::{core_wait, counted, gil_wait, greatest, millis, percent, run_time, share};
use super::{Finding, Kind, NOTABLE_WAIT};
use crate::analysis::sentence::{Sentence, say};
use crate::analysis::waits::Cause;
use crate::scenario::{GilKind, Scheduler};
use crate::time::readable;

/// Below this use of the cores, a short wait for one is more the time it takes to wake than a shortage.
pub const CORES_FULL: f64 = 0.8;

pub fn saturated(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let is_full = run.core_use() >= CORES_FULL;
    let own = |thread| if is_full { core_wait(run.thread(thread)) } else { run.lost(thread, Cause::Cores) };
    // A GIL whose holder has no core passes the shortage on to its waiters.
    let lost = |thread| own(thread) + run.lost(thread, Cause::StalledHolder);
    let victim = run.worst(&lost, &|victim| run.is_notable(victim))?;
    let is_exercise = run.is_exercise();
    let thread = match is_exercise {
        true => greatest(run.python_threads(), own)?,
        false => victim.thread,
    };
    let told = if is_exercise { tell_schedule(run, thread) } else { tell_shortage(run, victim, is_full) };
    let causes = [Cause::Cores, Cause::StalledHolder].map(|cause| run.losses[thread][cause].example);
    let place = causes.into_iter().find(|place| place.length > 0).unwrap_or(run.longest_wait(thread));
    let finding =
        run.finding(Kind::CpuSaturated, told, thread, place).costing(victim.lost_ms, victim.active_ms);
    Some(finding.with("cores", run.cast.cores as f64).with("core_use", run.core_use()))
}

fn tell_shortage(run: &Inquest, victim: Victim, is_full: bool) -> Sentence {
    let members = || run.members(victim.group).map(|thread| run.thread(thread));
    let waiting = percent(victim.lost_ms / members().map(|thread| thread.lifetime_ms).sum::<f64>());
    let told = say("Too few cores: ").name(&run.scenario.threads[victim.group].name);
    let is_own_wait = members().map(core_wait).sum::<f64>() >= victim.lost_ms / 2.0;
    let cause = if is_own_wait { "waiting for a core" } else { "a GIL whose holder has no core" };
    let told = told.say(format!(" loses {waiting} of its time to {cause}. "));
    let (cores, used) = (counted(run.cast.cores as f64, "core"), percent(run.core_use()));
    let told = told.say(match is_full {
        true => format!("The run uses {used} of its {cores}."),
        false => format!("The run uses only {used} of its {cores}, but not when or where they are needed."),
    });
    let python = run.scenario.interpreter.python;
    told.say(match share(members(), gil_wait) < NOTABLE_WAIT {
        _ if python.gil() == GilKind::None => format!(" Python {python} has no GIL to wait for."),
        true => " The GIL is not the limit.".into(),
        false => String::new(),
    })
}

/// A textbook exercise is about the scheduler's rule.
fn tell_schedule(run: &Inquest, last: usize) -> Sentence {
    let machine = &run.scenario.machine;
    let rule = match machine.scheduler.unwrap_or(machine.profile.scheduler()) {
        Scheduler::Fcfs => {
            "First come, first served: a thread keeps its core until it blocks or ends.".into()
        }
        Scheduler::RoundRobin => {
            format!(
                "Round robin: threads take turns of at most {}.",
                readable(machine.resolved_costs().time_slice)
            )
        }
        Scheduler::Priority => "Strict priority: the most urgent thread that can run does.".into(),
        Scheduler::Fair => "Fair shares: threads get the cores in proportion to their weights.".into(),
    };
    let last = run.thread(last);
    say(rule).say(" ").name(&last.name).say(format!(
        " waits longest: {} for a core, to do {} of work.",
        millis(core_wait(last)),
        millis(run_time(last)),
    ))
}
