//! Requests and items that wait: for too few workers, behind too much load, or behind slower requests.

use super::cores::CORES_FULL;
use super::inquest::{Inquest, instant};
use super::measures::{core_wait, counted, gil_hold, gil_wait, greatest, millis, percent, run_time, share};
use super::{Finding, Kind, NOTABLE_WAIT, Severity, has};
use crate::analysis::backlog::Pool;
use crate::analysis::sentence::{Sentence, name, say};
use crate::analysis::{Outcome, Pile, ThreadReport};
use crate::time::{MILLISECOND, three_digits};

/// A pool is too small when requests spend this share of their time with no worker.
pub const QUEUED_SHARE: f64 = 0.3;
/// More workers cannot help once the pool keeps its GILs this busy.
const GIL_FULL: f64 = 0.7;
/// A backlog is growing when it is this share of all requests,
const BACKLOG_SHARE: f64 = 0.05;
/// and this many standard deviations of their number, which chance alone seldom reaches.
const BACKLOG_DEVIATIONS: f64 = 2.0;
/// One kind of request is slower than another when its median is this many times as long.
const MIXED_RATIO: f64 = 3.0;

fn workers<'a>(run: &'a Inquest, pool: &'a Pool) -> impl Iterator<Item = usize> + 'a {
    pool.groups.iter().flat_map(|&group| run.members(group))
}

fn total(run: &Inquest, pool: &Pool, time: &dyn Fn(&ThreadReport) -> f64) -> f64 {
    workers(run, pool).map(|worker| time(run.thread(worker))).sum()
}

/// The time that workers spent with a request in hand.
fn busy_ms(pool: &Pool) -> f64 {
    (pool.open_time - pool.queued_time) / MILLISECOND as f64
}

/// How busy the pool itself keeps the GILs that it runs under.
fn gil_use(run: &Inquest, pool: &Pool) -> f64 {
    let mut gils: Vec<usize> = workers(run, pool).filter_map(|worker| run.gil_of(worker)).collect();
    gils.dedup();
    total(run, pool, &gil_hold) / run.report.elapsed_ms / gils.len().max(1) as f64
}

/// Whether more workers would have something to run on, and these are not merely held up.
fn has_room(run: &Inquest, pool: &Pool) -> bool {
    let held_up =
        total(run, pool, &|worker| gil_wait(worker) + core_wait(worker) + worker.state_ms.blocked_lock);
    let mostly_blocked = (held_up + total(run, pool, &run_time)) * 2.0 < busy_ms(pool);
    let own_core_use = total(run, pool, &run_time) / run.report.elapsed_ms / run.cast.cores as f64;
    gil_use(run, pool) < GIL_FULL
        && total(run, pool, &gil_hold) * 2.0 < busy_ms(pool)
        && held_up * 2.0 < busy_ms(pool)
        && (run.core_use() < CORES_FULL || mostly_blocked && own_core_use < CORES_FULL)
}

/// The pool whose requests queue most, of those that `qualify`.
fn worst<'a>(run: &'a Inquest, qualify: &dyn Fn(&Pool) -> bool) -> Option<&'a Pool> {
    let pools = (0..run.pools.len()).filter(|&pool| run.pools[pool].workers > 0 && qualify(&run.pools[pool]));
    Some(&run.pools[greatest(pools, |pool| run.pools[pool].queued_time)?])
}

fn queueing(run: &Inquest, kind: Kind, told: Sentence, pool: &Pool) -> Finding {
    let [queued, open] = [pool.queued_time, pool.open_time].map(|time| time / MILLISECOND as f64);
    run.finding(kind, told, run.members(pool.groups[0]).start, instant(pool.peak.1))
        .costing(queued, open)
        .with("workers", pool.workers as f64)
        .with("most_open_requests", pool.peak.0 as f64)
        .with("gil_use", gil_use(run, pool))
        .with("core_use", run.core_use())
}

pub fn pool_exhausted(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let pool = worst(run, &|pool| {
        let is_serving = pool.clients.iter().any(|&client| run.report.clients[client].replies > 0);
        let is_alive = total(run, pool, &|worker| worker.lifetime_ms) * 2.0 >= busy_ms(pool);
        pool.queued_time >= QUEUED_SHARE * pool.open_time && is_serving && is_alive && has_room(run, pool)
    })?;
    let told = say(format!(
        "Too few workers: requests spend {} of their time waiting for one, with only {} in ",
        percent(pool.queued_time / pool.open_time),
        counted(pool.workers as f64, "thread"),
    ));
    let told = told.name(&run.scenario.threads[pool.groups[0]].name).say(". ");
    let told = told.say(match run.report.gils.is_empty() {
        true => "The cores have room for more.".into(),
        false => format!(
            "The GIL is not the limit: the pool holds it {} of the time.",
            percent(gil_use(run, pool))
        ),
    });
    Some(queueing(run, Kind::PoolExhausted, told, pool).ranked(Severity::Cause))
}

fn is_growing(backlog: f64, arrivals: f64) -> bool {
    backlog > BACKLOG_SHARE * arrivals && backlog > BACKLOG_DEVIATIONS * arrivals.sqrt()
}

pub fn overloaded(run: &Inquest, _: &[Finding]) -> Option<Finding> {
    let sum = |pool: &Pool, count: &dyn Fn(usize) -> u64| {
        let arrivals = pool.clients.iter().filter(|&&client| run.scenario.clients[client].rate.is_some());
        arrivals.map(|&client| count(client) as f64).sum::<f64>()
    };
    let clients = &run.report.clients;
    let counts = |pool: &Pool| (sum(pool, &|c| clients[c].replies), sum(pool, &|c| clients[c].unanswered));
    let pool = worst(run, &|pool| {
        let (replies, unanswered) = counts(pool);
        is_growing(unanswered - pool.workers as f64, replies + unanswered)
    })?;
    let (replies, unanswered) = counts(pool);
    let [arriving, answered] =
        [replies + unanswered, replies].map(|count| count * 1000.0 / run.report.elapsed_ms);
    let told = say(format!("Too much load: {} requests arrive each second, and ", three_digits(arriving)));
    let told = told.name(&run.scenario.threads[pool.groups[0]].name).say(format!(
        " answers {}. The backlog grows to {}, so latency rises for as long as the run lasts.",
        three_digits(answered),
        three_digits(unanswered),
    ));
    let finding = queueing(run, Kind::Overloaded, told, pool).ranked(Severity::Symptom);
    Some(finding.with("arrivals_per_second", arriving).with("replies_per_second", answered))
}

pub fn queue_growth(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    if run.report.outcome == Outcome::Finished
        || has(found, Kind::PoolExhausted)
        || has(found, Kind::Overloaded)
    {
        return None;
    }
    let left = |pile: &Pile| (pile.puts - pile.gets) as f64;
    // A list of jobs that was filled at the start is shrinking.
    let is_fed = |pile: &Pile| pile.last_put >= run.end() - run.end() / 10;
    let growing =
        run.report.piles.iter().filter(|pile| is_fed(pile) && is_growing(left(pile), pile.puts as f64));
    let pile = growing.max_by_key(|pile| pile.puts - pile.gets)?;
    let [put, taken] = [pile.puts, pile.gets].map(|count| count as f64 * 1000.0 / run.report.elapsed_ms);
    let told = say("Queue ").code(&pile.queue).say(format!(
        " gets {} items each second, and only {} are taken. It grows to {}, and nothing limits it: add consumers, or give it a capacity.",
        three_digits(put),
        three_digits(taken),
        three_digits(left(pile)),
    ));
    let finding = run.general(Kind::QueueGrowth, told, pile.producer).ranked(Severity::Symptom);
    Some(finding.with("puts_per_second", put).with("gets_per_second", taken).with("items_left", left(pile)))
}

pub fn mixed_requests(run: &Inquest, found: &[Finding]) -> Option<Finding> {
    let latency = |client: usize| run.report.clients[client].latency_ms;
    let median = |client: usize| latency(client).map_or(0.0, |latency| latency.p50);
    run.pools.iter().find_map(|pool| {
        let answered = || pool.clients.iter().copied().filter(|&client| latency(client).is_some());
        let (quick, slow) = (greatest(answered(), |client| -median(client))?, greatest(answered(), median)?);
        let (spread, worker) =
            (latency(quick)?, greatest(workers(run, pool), |worker| gil_wait(run.thread(worker)))?);
        let waiting = share(workers(run, pool).map(|worker| run.thread(worker)), gil_wait);
        let is_shared = waiting > 0.0 || pool.queued_time > NOTABLE_WAIT * pool.open_time;
        if !is_shared || median(slow) < MIXED_RATIO * spread.p50 || spread.p99 < MIXED_RATIO * spread.p50 {
            return None;
        }
        let [quick_name, slow_name] = [quick, slow].map(|client| &run.report.clients[client].name);
        let told = name(quick_name).say(" requests share a pool with slower ").name(slow_name);
        let told = told.say(format!(
            " requests. Half take {} or less, but one in a hundred takes {} or more.",
            millis(spread.p50),
            millis(spread.p99)
        ));
        let replies = run.report.clients[quick].replies as f64;
        let mut finding = run
            .finding(Kind::MixedRequests, told, worker, run.longest_wait(worker))
            .costing((spread.mean - spread.p50).max(0.0) * replies, spread.mean * replies)
            .with("p50_ms", spread.p50)
            .with("p99_ms", spread.p99)
            .with("slow_p50_ms", median(slow));
        finding.about.clients = Some((quick, slow));
        let is_explained = found.iter().any(|finding| finding.severity == Severity::Cause);
        Some(if is_explained { finding } else { finding.ranked(Severity::Symptom) })
    })
}
