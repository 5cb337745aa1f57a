use plotters::backend::SVGBackend;

use super::surface::{Color, Point, Texture};
use super::*;
use crate::events::{Cast, CastThread, Event, Role, Sink, ThreadState};
use crate::time::{MICROSECOND, MILLISECOND};

/// Remembers what was filled and written.
#[derive(Default)]
struct Record {
    fills: Vec<(Rect, Color)>,
    texts: Vec<String>,
    polygons: usize,
}

impl Surface for Record {
    fn fill(&mut self, rects: &[Rect], _: Corners, color: Color) {
        self.fills.extend(rects.iter().map(|&rect| (rect, color)));
    }
    fn texture(&mut self, _: &[Rect], _: Texture, _: Color) {}
    fn outline(&mut self, _: &[Rect], _: f64, _: Color) {}
    fn polygon(&mut self, _: &[Point], _: Color) {
        self.polygons += 1;
    }
    fn text(&mut self, text: &str, _: Point, _: Font) {
        self.texts.push(text.into());
    }
    fn text_width(&mut self, text: &str, _: Font) -> f64 {
        6.0 * text.chars().count() as f64
    }
}

fn cast(groups: &[(&str, usize)], cores: usize) -> Cast {
    let threads = groups.iter().enumerate().flat_map(|(group, &(name, count))| {
        let thread =
            CastThread { name: name.into(), role: Role::Group(group), process: "main".into(), gil: Some(0) };
        std::iter::repeat_n(thread, count)
    });
    Cast { threads: threads.collect(), gils: vec!["main".into()], cores, ..Cast::default() }
}

/// Thread 0 holds the GIL for 30 µs after each 5 ms that thread 1 does.
fn convoy(rounds: u64) -> Timeline {
    let mut timeline = Timeline::new(&cast(&[("<b>&io", 1), ("busy", 1)], 2));
    let mut now = 0;
    for (thread, length) in (0..rounds).flat_map(|_| [(1, 5 * MILLISECOND), (0, 30 * MICROSECOND)]) {
        timeline.event(now, Event::GilDropped { thread: 1 - thread, gil: 0 });
        timeline.event(now, Event::GilTaken { thread, gil: 0 });
        timeline.state(now, thread, ThreadState::Holding);
        timeline.state(now, 1 - thread, ThreadState::WaitingGil);
        now += length;
    }
    timeline.extend_to(now);
    timeline
}

fn whole(timeline: &Timeline) -> Chart<'_> {
    let (layout, extent) = (Layout::new(timeline.cast(), 1000.0, &Pages::new()), timeline.end());
    Chart {
        timeline,
        layout,
        view: View::of(0..extent),
        extent,
        annotation: None,
        overlay: Box::leak(Box::default()),
        theme: &Theme::LIGHT,
    }
}

fn recorded(chart: &Chart) -> Record {
    let mut record = Record::default();
    chart.draw(&mut record);
    record
}

/// The solid rectangles of thread 0's colour in a lane.
fn holds(chart: &Chart, lane: LaneId) -> Vec<Rect> {
    let (lane, color) = (chart.layout.rect_of(lane).unwrap(), chart.theme.tenant(chart.timeline.tenant(0)));
    let fills = recorded(chart).fills.into_iter();
    let inside =
        fills.filter(|&(rect, fill)| fill == color && rect.top >= lane.top && rect.bottom <= lane.bottom);
    inside.map(|(rect, _)| rect).collect()
}

#[test]
fn a_short_hold_shows_at_any_zoom() {
    for lane in [LaneId::Gil(0), LaneId::Thread(0)] {
        let ticks = holds(&whole(&convoy(40)), lane);
        assert_eq!(ticks.len(), 40);
        assert!(ticks.iter().all(|tick| tick.width() >= 1.99 && tick.height() == 30.0));

        let slices = holds(&whole(&convoy(50_000)), lane);
        assert!(slices.iter().map(Rect::width).sum::<f64>() > 880.0);
        let mut visible = slices.iter().filter(|slice| slice.width() >= 0.5);
        assert!(visible.all(|slice| (1.0..=3.0).contains(&slice.height())));
    }
}

#[test]
fn the_shapes_drawn_are_bounded_by_the_width() {
    assert!(recorded(&whole(&convoy(200_000))).fills.len() < 4000);
}

#[test]
fn a_large_pool_is_one_lane_until_it_is_opened() {
    let (cast, mut pages) = (cast(&[("pool", 1000), ("last", 1)], 256), Pages::new());
    let closed = Layout::new(&cast, 1000.0, &pages);
    let threads = closed.lanes().filter(|(id, _)| matches!(id, LaneId::Thread(_)));
    assert_eq!(threads.map(|(id, _)| id).collect::<Vec<_>>(), [LaneId::Thread(1000)]);
    assert_eq!(closed.home_of(999), closed.pools().next().map(|(.., lane)| lane));

    pages.reveal(&cast, 999);
    closed.paged_lists().for_each(|list| pages.turn(list, -1));
    let open = Layout::new(&cast, 1000.0, &pages);
    let lanes = [LaneId::Thread(999), LaneId::Thread(1000), LaneId::Core(255)];
    assert!(lanes.into_iter().all(|lane| open.rect_of(lane).is_some()) && open.plot.bottom < 1300.0);
}

#[test]
fn lanes_are_grouped_by_process() {
    use roster::Entry::{Process, Thread};
    let mut cast = cast(&[("a", 1), ("job", 2), ("b", 1)], 2);
    (cast.threads[1].process, cast.threads[2].process) = ("job 1".into(), "job 2".into());
    let [main, jobs] = ["process main", "2 processes: job"].map(|heading| Process(heading.into()));
    assert_eq!(roster::roster(&cast), [main, Thread(0), Thread(3), jobs, Thread(1), Thread(2)]);
}

#[test]
fn a_measure_snaps_to_edges_and_has_its_own_figures() {
    let timeline = convoy(4);
    let chart = whole(&timeline);
    let y = chart.layout.rect_of(LaneId::Thread(0)).unwrap().middle();
    let [start, end, far] = [5.1e6, 10.13e6, 12e6].map(|time| chart.snapped((chart.x_of(time), y)));
    assert_eq!([start, end], [5_030_000, 10_060_000]);
    assert!(far.abs_diff(12_000_000) <= 1);

    let overlay = &Overlay { measured: Some(start..end), ..Overlay::default() };
    let table = Chart { overlay, ..chart }.table();
    assert_eq!(table.caption, "Measured: 5.03 ms from 5.03 ms");
    assert_eq!(table.columns, ["thread", "holds the GIL", "waits for it"]);
    assert_eq!(table.rows[0], ["<b>&io", "30 µs (0.596%)", "5 ms (99.4%)"]);
}

#[test]
fn a_click_on_a_tick_selects_the_brief_span_that_it_stands_for() {
    let timeline = convoy(40);
    let chart = whole(&timeline);
    for lane in [LaneId::Gil(0), LaneId::Thread(0)] {
        let picked = chart.pick((chart.x_of(5.015e6) + 1.0, chart.layout.rect_of(lane).unwrap().middle()));
        let hold = ThreadSpan { thread: 0, start: 5_000_000, end: 5_030_000 };
        assert_eq!(picked.unwrap().span(&timeline), Some(hold));
    }
}

#[test]
fn timeouts_and_hand_offs_appear_as_there_is_room() {
    let mut timeline = convoy(400);
    timeline.event(4_900_000, Event::GilTimedOut { thread: 0 });
    let shapes = |range| recorded(&Chart { view: View::of(range), ..whole(&timeline) }).polygons;
    let in_the_legend = shapes(0..timeline.end());
    assert_eq!(shapes(0..20_000_000), in_the_legend);
    // An hourglass and its rim, and then two arrows as well. Each kind joins the legend as it appears.
    assert_eq!(shapes(0..6_000_000), in_the_legend + 2 + 2);
    assert_eq!(shapes(4_800_000..5_200_000), in_the_legend + 4 + 3);
}

#[test]
fn an_arrow_is_named_only_where_its_neighbours_leave_room() {
    let names = |requests: &[(Nanos, u16)]| {
        let mut timeline = convoy(4);
        requests.iter().for_each(|&(at, thread)| timeline.event(at, Event::DropRequested { thread }));
        recorded(&whole(&timeline)).texts.iter().filter(|text| *text == "drop request").count()
    };
    // The legend has one. The first request is too near the edge for a name, and the other's would cross it.
    assert_eq!(names(&[(1_500_000, 1), (4_900_000, 0)]), 2);
    assert_eq!(names(&[(1_500_000, 1), (2_500_000, 0)]), 1);
}

#[test]
fn a_tooltip_names_the_span_and_who_held_the_gil() {
    let timeline = convoy(4);
    let chart = whole(&timeline);
    let lane = chart.layout.rect_of(LaneId::Thread(0)).unwrap();
    let tooltip = chart.tooltip((chart.x_of(7e6), lane.middle())).unwrap();
    assert_eq!(tooltip.title, "<b>&io: waiting for the GIL");
    assert_eq!(tooltip.lines, ["for 5 ms, from 5.03 ms", "GIL held by busy: 5 ms"]);

    let tick = chart.tooltip((chart.x_of(5.015e6), lane.middle())).unwrap();
    assert!(tick.lines.contains(&"running with the GIL: 30 µs".to_owned()), "{tick:?}");
}

#[test]
fn the_same_chart_draws_as_svg_with_names_as_text() {
    let (timeline, mut svg) = (convoy(4), String::new());
    let mut plotter = Plotter::new(SVGBackend::with_string(&mut svg, (1000, 400)), 1.0);
    whole(&timeline).draw(&mut plotter);
    plotter.finish().unwrap();
    assert!(svg.contains("&lt;b&gt;&amp;io") && svg.contains("waiting for the GIL") && !svg.contains("<b>"));
}
