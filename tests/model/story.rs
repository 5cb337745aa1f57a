//! Whatever the scenario, the page has something to say and to draw, and the two agree with the result.

use gilscope::chart::{Layout, Pages, Plotter, Theme};
use gilscope::controls::{Control, Controls};
use gilscope::events::ThreadState;
use gilscope::run::run;
use gilscope::story::{Camera, Study};
use gilscope::time::to_millis;
use gilscope::timeline::LaneId;
use plotters::backend::SVGBackend;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::random_scenarios::any_scenario;
use crate::support::scenario;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_control_leads_to_an_error(config in any_scenario(), pick in any::<prop::sample::Index>()) {
        let scenario = scenario(&config);
        let controls = Controls::of(&scenario);
        let sliders = controls.sliders.iter().map(|slider| (slider.control, &**pick.get(&slider.stops)));
        let menus = controls.menus.iter().filter(|menu| !menu.idle).map(|menu| (menu.control, pick.get(&menu.options).0));
        for (control, value) in sliders.chain(menus).chain([(Control::Python, &**pick.get(&controls.versions))]) {
            prop_assert_eq!(control.set(&scenario, value).err(), None, "{:?} = {}", control, value);
        }
    }

    #[test]
    fn any_run_can_be_told_and_drawn(config in any_scenario(), width in 40.0..700.0, zoom in 0.0..30.0_f64) {
        let mut study = Study::new(scenario(&config));
        while !study.advance(5000) {}
        let story = study.story().unwrap();
        let words = format!("{story:?}");
        prop_assert!(!story.sentence.is_empty() && !words.contains("NaN") && !words.contains("inf"), "{words}");

        for (index, thread) in run(&scenario(&config)).threads.iter().enumerate() {
            let totals = study.timeline().lane(LaneId::Thread(index)).totals();
            prop_assert_eq!(to_millis(totals[ThreadState::WaitingGil as usize]), thread.state_ms.waiting_gil);
        }

        let mut camera = Camera::default();
        camera.settle(&study);
        camera.steer(&study, |view| view.zoomed(zoom.exp2() / 8.0, 0.9));
        let layout = Layout::new(study.timeline().cast(), width, &Pages::new());
        let (chart, mut svg) = (camera.chart(&study, layout, &Theme::DARK), String::new());
        let mut plotter = Plotter::new(SVGBackend::with_string(&mut svg, (width as u32, 900)), 1.0);
        chart.draw(&mut plotter);
        plotter.finish().unwrap();
        prop_assert!(svg.contains("CORES"));
        for (_, lane) in chart.layout.lanes() {
            prop_assert!(chart.tooltip((0.0, lane.middle())).is_some());
            chart.tooltip((lane.right - 1.0, lane.middle()));
        }
    }
}
