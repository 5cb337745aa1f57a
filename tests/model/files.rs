//! A file that is dropped on the page is told apart, and read, however it was saved.

use gilscope::formats::{Opened, open};
use gilscope::scenario::{Scenario, presets};

use crate::recording::trace;

const SCENARIO: &str = r#"{"machine": {"cores": 4}, "threads": [{"name": "a", "steps": [{"io": "5ms"}]}]}"#;
const MACHINE: &str = r#"{"note": "mine", "machine": {"cores": 4}}"#;

fn opened(bytes: impl AsRef<[u8]>) -> Result<(&'static str, Scenario), String> {
    match open(bytes.as_ref(), &presets::find("convoy").unwrap()).map_err(|faults| faults.to_string())? {
        Opened::Scenario(scenario) => Ok(("scenario", scenario)),
        Opened::Machine(scenario) => Ok(("machine", scenario)),
        Opened::Recording(recording) => Ok(("recording", recording.scenario)),
    }
}

#[test]
fn scenarios_and_machines_open_as_editors_save_them() {
    for (clean, kind) in [(SCENARIO, "scenario"), (MACHINE, "machine")] {
        let expected = opened(clean).unwrap();
        assert_eq!((expected.0, expected.1.machine.cores), (kind, 4));
        for saved in [
            format!("\u{feff}{}\r\n", clean.replace(", ", ",\r\n")),
            format!("// threads and steps\n{}", clean.replace('}', ",}")),
            clean.replace("\"threads\"", "threads").replace("\"machine\"", "machine"),
        ] {
            assert_eq!(opened(&saved).as_ref(), Ok(&expected), "{saved}");
        }
    }
}

#[test]
fn a_scenario_or_a_machine_that_cannot_be_read_names_the_cause() {
    for clean in [SCENARIO, MACHINE] {
        for (saved, cause) in [
            (clean.replace('"', "'"), "Python dict"),
            (clean.replace('"', "”"), "smart quotes"),
            (clean.replace("\"cores\": 4", "\"cores\": 4, \"cores\": 8"), "Duplicate key"),
            (clean.to_owned() + &" ".repeat(1_000_000), "limit of 1 MB"),
        ] {
            let message = opened(saved).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }
}

#[test]
fn utf_16_is_named_in_every_kind_of_file() {
    for text in [SCENARIO, MACHINE, &trace().to_string()] {
        for text in [text.to_owned(), format!("\u{feff}{text}")] {
            for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
                let message = opened(text.encode_utf16().flat_map(bytes_of).collect::<Vec<_>>()).unwrap_err();
                assert!(message.contains("UTF-16"), "{message}");
            }
        }
    }
}
