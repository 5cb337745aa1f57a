use super::*;
use crate::events::{CastThread, Role};

/// Repeatable, irregular numbers below `bound`.
fn scatter(index: u64, bound: u64) -> u64 {
    let mixed = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) % bound
}

/// A lane with empty, short and long spans, and its class at each nanosecond.
fn irregular_lane(pushes: u64) -> (Lane, Vec<usize>) {
    let (mut lane, mut classes) = (Lane::new(0, 0), Vec::new());
    for push in 0..pushes {
        let class = scatter(push, 4) as usize * 3;
        let length = if scatter(push << 20, 50) == 0 { 300 } else { scatter(push << 40, 4) };
        lane.push(classes.len() as Nanos, class, 0);
        classes.extend(std::iter::repeat_n(class, length as usize));
    }
    lane.extend_to(classes.len() as Nanos);
    (lane, classes)
}

fn scan(classes: &[usize], range: std::ops::Range<Nanos>) -> Totals {
    let mut totals = Totals::default();
    classes[range.start as usize..range.end as usize].iter().for_each(|&class| totals[class] += 1);
    totals
}

fn cast(groups: &[usize]) -> Cast {
    let thread = |group| CastThread {
        name: "t".into(),
        role: Role::Group(group),
        process: "main".into(),
        gil: Some(0),
    };
    Cast {
        threads: groups.iter().copied().map(thread).collect(),
        gils: vec!["main".into()],
        cores: 1,
        ..Cast::default()
    }
}

#[test]
fn spans_are_the_runs_of_equal_class() {
    let (lane, classes) = irregular_lane(30_000);
    let runs: Vec<_> = classes.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as Nanos)).collect();
    assert_eq!(lane.spans().map(|span| (span.class, span.duration())).collect::<Vec<_>>(), runs);
    assert_eq!(lane.count_in(0..Nanos::MAX), runs.len());
}

#[test]
fn the_walk_agrees_with_a_naive_scan_and_costs_what_the_steps_do() {
    let (lane, classes) = irregular_lane(30_000);
    let end = classes.len() as Nanos;
    for trial in 0..200 {
        let from = scatter(trial, end);
        let to = from + 1 + scatter(trial << 8, end - from);
        let step = 1 + scatter(trial << 16, 1 << (trial % 12));
        let (mut at, mut pieces) = (from, 0);
        for piece in lane.walk(from..to, step) {
            pieces += 1;
            match piece {
                Piece::Whole(span) => {
                    assert!(span.start == at || at == from);
                    assert_eq!(scan(&classes, span.start..span.end)[span.class], span.duration());
                    at = span.end;
                }
                Piece::Blend { range, totals } => {
                    assert_eq!((range.start, totals), (at, scan(&classes, range.clone())));
                    assert!(lane.spans_in(range.clone()).all(|span| span.duration() < step));
                    at = range.end;
                }
            }
        }
        assert!(at >= to && pieces <= 2 * ((to - from) / step + 2));
    }
}

#[test]
fn a_span_takes_at_most_sixteen_bytes() {
    let (lane, _) = irregular_lane(400_000);
    assert!(lane.bytes() <= 16 * lane.spans().count());
}

#[test]
fn a_full_timeline_keeps_the_start_and_says_where_it_stops() {
    let mut timeline = Timeline::with_capacity(&cast(&[0]), 2);
    for (at, state) in [(0, ThreadState::Running), (10, ThreadState::BlockedIo), (25, ThreadState::Running)] {
        timeline.state(at, 0, state);
    }
    timeline.extend_to(90);
    assert_eq!((timeline.end(), timeline.elapsed()), (25, 90));
    let kept: Vec<_> = timeline.states(0).collect();
    assert_eq!(kept, [(0, 10, ThreadState::Running), (10, 25, ThreadState::BlockedIo)]);
}

#[test]
fn the_gil_lane_shows_a_holder_without_a_core() {
    let mut timeline = Timeline::new(&cast(&[0, 1]));
    timeline.event(0, Event::GilTaken { thread: 1, gil: 0 });
    timeline.state(0, 1, ThreadState::Holding);
    timeline.state(5, 1, ThreadState::HoldingNoCore);
    timeline.state(8, 1, ThreadState::Holding);
    timeline.event(9, Event::GilDropped { thread: 1, gil: 0 });
    timeline.extend_to(12);
    let spans = timeline.lane(LaneId::Gil(0)).spans().map(|span| (span.end, Tenant::from_class(span.class)));
    let holder = Tenant::Team(1);
    assert_eq!(
        spans.collect::<Vec<_>>(),
        [(5, holder), (8, Tenant::Stalled), (9, holder), (12, Tenant::Nobody)]
    );
}

#[test]
fn a_large_group_never_borrows_another_groups_team() {
    let teams = tenant::deal(&cast(&[[0].as_slice(), &[1; 40]].concat()));
    assert_eq!(teams[..4], [0, 1, 2, 3].map(Tenant::Team));
    assert!(!teams[1..].contains(&teams[0]));
}

#[test]
fn crowded_marks_are_thinned_but_all_counted() {
    let mut marks = Marks::default();
    (0..10_000).for_each(|index| marks.push(index * 3));
    assert_eq!(marks.spaced(10..50, 10).collect::<Vec<_>>(), [12, 24, 36, 48]);
    assert_eq!(marks.count_in(3..29_997), 9_998);
}

#[test]
fn a_pool_adds_up_as_its_threads_do() {
    let json = r#"{"duration": "400ms", "threads": [{"name": "worker", "count": 40, "repeat": "forever",
        "steps": [{"python": "20us"}, {"io": {"exponential": "2ms"}}]}]}"#;
    let mut run = crate::run::Run::new(&crate::scenario::read(json).unwrap());
    let mut timeline = Timeline::new(run.cast());
    run.advance(u64::MAX, &mut timeline);
    timeline.extend_to(run.now());
    // Narrow columns are exact. Wide ones hold thousands of changes, and may misplace a few at each edge.
    for (from, step, slack) in [(100_000_000, 10_000, 0.0), (399_900_000, 10_000, 0.0), (0, 21_000_000, 0.01)]
    {
        let edges: Vec<Nanos> = (0..=20).map(|column| from + column * step).collect();
        for (edges, column) in edges.windows(2).zip(timeline.pool_columns(0, &edges)) {
            for (class, time) in column.into_iter().enumerate() {
                let own = |thread| timeline.lane(LaneId::Thread(thread)).totals_in(edges[0]..edges[1])[class];
                let exact: Nanos = (0..40).map(own).sum();
                assert!(
                    time.abs_diff(exact) as f64 <= slack * (40 * step) as f64,
                    "{edges:?}: {time}, {exact}"
                );
            }
        }
    }
}
