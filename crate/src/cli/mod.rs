//! The `gilscope` command.

mod exploring;
mod export;
mod input;
mod table;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::formats::{machine, python};
use crate::run::run;
use crate::scenario::{Diagnostics, Scenario, limits, link};

const BAD_INPUT: u8 = 2;
const EXAMPLES: &str = "Examples:
  gilscope run convoy
  gilscope run scenario.json --seed 7 --json
  gilscope run web-pool --advise
  gilscope sweep convoy --vary interpreter.switch_interval=1ms,5ms
  gilscope run - < scenario.json
  gilscope link scenario.json --base http://127.0.0.1:8080/
  gilscope export convoy -o convoy.svg
  gilscope python convoy > convoy.py";

/// Simulates CPython's GIL and the OS scheduler under it.
#[derive(Parser)]
#[command(name = "gilscope", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Runs a scenario and prints its figures.
    #[command(after_help = "Examples:\n  gilscope run convoy\n  gilscope run scenario.json --seed 7 --json")]
    Run {
        #[command(flatten)]
        source: Source,
        /// Print the whole result as JSON.
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        advice: exploring::AdviceOptions,
    },
    /// Runs a scenario for each value of one or two fields, on several seeds and all cores.
    #[command(after_help = exploring::SWEEP_EXAMPLES)]
    Sweep {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        options: exploring::SweepOptions,
    },
    /// Saves a run as a picture (SVG), a table (CSV) or a trace (JSON).
    Export(export::Export),
    /// Prints a script that does the scenario's work on real CPython, and compares it with the prediction.
    #[command(after_help = "Examples:\n  gilscope python scenario.json > real.py")]
    Python {
        #[command(flatten)]
        source: Source,
    },
    /// Prints a link that opens the scenario in the page.
    #[command(after_help = "Examples:\n  gilscope link convoy --base http://127.0.0.1:8080/embed.html")]
    Link {
        #[command(flatten)]
        source: Source,
        /// Where the site is served from. End it in `embed.html` for an embed's address.
        #[arg(long, value_name = "URL")]
        base: String,
    },
    /// Prints a script that measures this machine's costs, and saves them in a file for `--machine`.
    #[command(after_help = "Examples:\n  gilscope calibration > calibrate.py")]
    Calibration,
}

#[derive(Args)]
struct Source {
    /// A scenario file, `-` for standard input, a link, or a preset's name.
    file: String,
    /// Use this seed instead of the scenario's.
    #[arg(long, value_parser = clap::value_parser!(u64).range(..=limits::WHOLE_NUMBER))]
    seed: Option<u64>,
    /// Allow this much work instead of the scenario's `max_events`.
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=limits::EVENTS))]
    max_events: Option<u64>,
    /// Use the machine in this file, which the calibration script saves, instead of the scenario's.
    #[arg(long, value_name = "FILE")]
    machine: Option<PathBuf>,
}

impl Source {
    fn scenario(&self) -> Result<Scenario, Diagnostics> {
        let mut scenario = input::load(&self.file, self.max_events)?;
        if let Some(path) = &self.machine {
            // Two files are read, so a fault must say which it is in.
            scenario = machine::apply(&scenario, &input::text_in(path)?).map_err(|faults| {
                Diagnostics::of(format!("With the machine in {}:\n{faults}", path.display()))
            })?;
        }
        Ok(Scenario { seed: self.seed.unwrap_or(scenario.seed), ..scenario })
    }
}

/// Unlike `eprintln!`, this does not panic on a closed pipe.
fn warn(message: impl std::fmt::Display) {
    writeln!(std::io::stderr(), "{}", table::harmless(&message.to_string())).ok();
}

pub fn main() -> ExitCode {
    let output = match execute(Cli::parse().command) {
        Ok(output) if output.is_empty() => return ExitCode::SUCCESS,
        Ok(output) => output,
        Err(faults) => {
            warn(faults);
            return ExitCode::from(BAD_INPUT);
        }
    };
    match writeln!(std::io::stdout(), "{output}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            warn(format!("Cannot write the result: {error}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn execute(command: Command) -> Result<String, Diagnostics> {
    match command {
        Command::Sweep { source, options } => {
            exploring::sweep(&source.scenario()?, options, &input::settings_in(&source.file))
        }
        Command::Run { source, json, advice } if advice.advise => {
            exploring::advise(&source.scenario()?, &advice, &input::settings_in(&source.file), json)
        }
        Command::Run { source, json, .. } => {
            let scenario = source.scenario()?;
            let report = run(&scenario);
            Ok(match json {
                true => serde_json::to_string_pretty(&report).expect("a report's keys are all text"),
                false => table::describe(&scenario, &report),
            })
        }
        Command::Link { source, base } => {
            link::address(&base, &source.scenario()?, &input::settings_in(&source.file))
        }
        Command::Export(export) => export.execute(),
        Command::Calibration => Ok(machine::CALIBRATION.trim_end().to_owned()),
        Command::Python { source } => {
            let scenario = source.scenario()?;
            python::check(&scenario)?;
            Ok(python::script(&scenario, &serde_json::json!(run(&scenario)))?.trim_end().to_owned())
        }
    }
}
