//! The published JSON Schema, judged by an independent validator.

use boon::{Compiler, Schemas};
use gilscope::editor::file_text;
use gilscope::scenario::schema::{FILE_NAME, json_schema};
use gilscope::scenario::{presets, read, read_fields};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::form_support::leaves;
use crate::random_scenarios::any_scenario;
use crate::support::{scenario, with};

/// Compiling also checks the schema itself against the standard's.
fn validator() -> impl Fn(&Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    let address = format!("file:///{FILE_NAME}");
    compiler.add_resource(&address, json_schema()).unwrap();
    let schema = compiler.compile(&address, &mut schemas).unwrap();
    move |value| schemas.validate(value, schema).map_err(|error| format!("{error:#}"))
}

#[test]
fn every_preset_validates_as_written_and_as_saved_and_its_file_opens() {
    let validate = validator();
    for preset in presets::ALL {
        let file = file_text(&preset.scenario(), FILE_NAME);
        assert_eq!(read(&file), Ok(preset.scenario()));
        for text in [preset.json, &file] {
            assert_eq!(validate(&serde_json::from_str(text).unwrap()), Ok(()), "{}", preset.name);
        }
    }
}

#[test]
fn the_schema_and_the_reader_agree_on_wrong_values_in_every_field_of_the_presets() {
    let validate = validator();
    let numbers = [-21.0, -1.0, 0.0, 0.5, 1.0, 20.0, 100.0, 257.0, 4_097.0, 100_001.0, 5e9, 1e16];
    let probes =
        numbers.map(Value::from).into_iter().chain([json!(true), json!(""), json!("5"), json!({"x": 1})]);
    let probes: Vec<Value> = probes.collect();
    for preset in presets::ALL {
        let sound = json!(preset.scenario());
        for (path, probe) in
            leaves(&sound, "").iter().flat_map(|path| probes.iter().map(move |probe| (path, probe)))
        {
            let mut config = sound.clone();
            *config.pointer_mut(path).unwrap() = probe.clone();
            let is_read = read_fields(&config.to_string()).is_ok();
            assert_eq!(validate(&config).is_ok(), is_read, "{}: {path} = {probe}", preset.name);
        }
        assert!(validate(&with(&sound, json!({"durration": "1s"}))).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_scenarios_validate_as_given_and_as_written(config in any_scenario()) {
        let validate = validator();
        prop_assert_eq!(validate(&config), Ok(()));
        prop_assert_eq!(validate(&json!(scenario(&config))), Ok(()));
    }
}
