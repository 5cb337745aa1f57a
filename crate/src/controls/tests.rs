use super::*;
use crate::scenario::{presets, read};

#[test]
fn every_stop_and_choice_is_accepted_and_read_back_on_every_version() {
    for preset in presets::ALL {
        for version in FEATURED_VERSIONS {
            let scenario = Control::Python.set(&preset.scenario(), version).unwrap().scenario;
            let after =
                |control: Control, typed| Controls::of(&control.set(&scenario, typed).unwrap().scenario);
            let controls = Controls::of(&scenario);
            for (index, slider) in controls.sliders.iter().enumerate() {
                for (position, stop) in slider.stops.iter().enumerate() {
                    let moved = &after(slider.control, stop).sliders[index];
                    assert_eq!((&moved.value, moved.position), (stop, position));
                }
            }
            for menu in controls.menus.iter().filter(|menu| !menu.idle) {
                for (value, _) in &menu.options {
                    let menus = after(menu.control, value).menus;
                    assert!(menus.iter().any(|moved| moved.control == menu.control && moved.value == *value));
                }
            }
        }
    }
}

#[test]
fn a_setting_that_clashes_gives_way_and_is_named() {
    let pinned =
        r#"{"machine": {"cores": 4}, "threads": [{"name": "a", "affinity": [3], "steps": [{"io": "1ms"}]}]}"#;
    let preset = |name| presets::find(name).unwrap();
    for (scenario, control, typed, named) in [
        (preset("gil-fifo"), Control::Python, "2.7", "fifo"),
        (preset("gil-fifo"), Control::Refcounts, "locked", "fifo"),
        (preset("refcounts"), Control::Python, "3.14t", "unprotected"),
        (preset("subinterpreters"), Control::Python, "3.9", "3.12"),
        (read(pinned).unwrap(), Control::Cores, "2", "moves to core 1"),
    ] {
        let changes = control.set(&scenario, typed).unwrap().side_effects;
        assert!(matches!(&changes[..], [only] if only.contains(named)), "{changes:?}");
    }
    assert!(Control::Python.set(&preset("gil-fifo"), "3.9").unwrap().side_effects.is_empty());
}

#[test]
fn a_bad_value_names_its_cause() {
    let convoy = presets::find("convoy").unwrap();
    let fault = |control: Control, typed| control.set(&convoy, typed).unwrap_err();
    assert!(fault(Control::SwitchInterval, "5").contains("no unit"));
    assert!(fault(Control::Cores, "2.5").contains("whole number"));
    assert!(fault(Control::Cores, "999").contains("256"));
    assert!(fault(Control::Slowdown, "NaN").contains("percentage"));
}

#[test]
fn busy_threads_are_added_where_there_were_none() {
    let idle = read(r#"{"threads": [{"name": "cruncher", "steps": [{"io": "1ms"}]}]}"#).unwrap();
    let busy = Control::BusyThreads.set(&idle, " 3 ").unwrap().scenario;
    assert_eq!((&busy.threads[0], busy.threads[1].count), (&idle.threads[0], 3));
    assert_eq!(busy_group(&busy), Some(1));
}
