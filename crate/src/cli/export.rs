//! `gilscope export`: a picture, a table or a trace.

use std::fs;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::{Source, input};
use crate::chart::{Theme, View};
use crate::formats::svg::{self, Picture};
use crate::formats::{csv, spans, trace};
use crate::run::run;
use crate::scenario::{Diagnostics, limits, parse_duration, read};
use crate::story::{Camera, Study};
use crate::time::{Nanos, readable};

const WHOLE: &str = "all";
const EXAMPLES: &str = "Examples:
  gilscope export convoy -o convoy.svg
  gilscope export convoy -o dark.svg --theme dark --width 720 --view 100ms..120ms
  gilscope export scenario.json -o spans.csv
  gilscope export scenario.json -o figures.csv --format figures
  gilscope export battle -o trace.json --view 0ms..10ms
  gilscope export convoy -o - --format csv | head";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// The chart.
    Svg,
    /// A row for each span.
    Csv,
    /// CSV with a row for each figure.
    Figures,
    /// A Chrome trace, for Perfetto or speedscope.
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Scheme {
    Light,
    Dark,
}

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    #[command(flatten)]
    source: Source,
    /// The file to write, ending in .svg, .csv or .json, or `-` for standard output.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// What to write, if not what the file's ending says.
    #[arg(long)]
    format: Option<Format>,
    /// The stretch of time, such as `100ms..120ms`, or `all`. It replaces a link's.
    #[arg(long, value_name = "FROM..TO", value_parser = view_setting)]
    view: Option<String>,
    /// In pixels.
    #[arg(long, default_value_t = Picture::default().width, help_heading = "SVG",
        value_parser = clap::value_parser!(u32).range(i64::from(*svg::WIDTHS.start())..=i64::from(*svg::WIDTHS.end())))]
    width: u32,
    /// The colours.
    #[arg(long, default_value = "light", help_heading = "SVG")]
    theme: Scheme,
    /// Leave the background out.
    #[arg(long, help_heading = "SVG")]
    transparent: bool,
    /// Only the first few lanes, with no words.
    #[arg(long, help_heading = "SVG")]
    thumbnail: bool,
}

/// What was typed, in the form that links use.
fn view_setting(typed: &str) -> Result<String, String> {
    if typed == WHOLE {
        return Ok(typed.into());
    }
    let ends = typed.split_once("..").or(typed.split_once('-'));
    let (from, to) = ends.ok_or("Write two times, such as 100ms..120ms, or all.")?;
    let from = if matches!(from.trim(), "" | "0") { 0 } else { parse_duration(from)?.0 };
    let to = if to.trim().is_empty() { limits::TIME } else { parse_duration(to)?.0 };
    if from < to { Ok(format!("{from}-{to}")) } else { Err("The stretch must end after it begins.".into()) }
}

impl Export {
    fn format(&self) -> Result<Format, Diagnostics> {
        let ending = self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match (self.format, &*ending) {
            (Some(format), _) => Ok(format),
            (_, "svg") => Ok(Format::Svg),
            (_, "csv") => Ok(Format::Csv),
            (_, "json") => Ok(Format::Json),
            (_, "png") => {
                Err(Diagnostics::of("Only the page's Export menu makes PNG. Here, write an .svg file."))
            }
            _ => Err(Diagnostics::of("End the output's name in .svg, .csv or .json, or give --format.")),
        }
    }

    /// An export can be made again. A scenario cannot, and `-o mine.json` looks like a way to save one.
    fn spare_scenarios(&self) -> Result<(), Diagnostics> {
        let Some(output) = self.output.canonicalize().ok().filter(|output| output.is_file()) else {
            return Ok(());
        };
        let mut inputs = [Path::new(&self.source.file)].into_iter().chain(self.source.machine.as_deref());
        let what = if inputs.any(|input| input.canonicalize().is_ok_and(|input| input == output)) {
            "is the input"
        } else if input::text_in(&output).is_ok_and(|text| read(&text).is_ok()) {
            "holds a scenario, which the export would replace"
        } else {
            return Ok(());
        };
        Err(Diagnostics::of(format!("{} {what}. Give -o another name.", self.output.display())))
    }

    fn text(&self, format: Format) -> Result<String, Diagnostics> {
        let (scenario, mut settings) = (self.source.scenario()?, input::settings_in(&self.source.file));
        settings.extend(self.view.clone().map(|view| (Camera::VIEW.into(), view)));
        let stretch = settings.get(Camera::VIEW).and_then(|view| View::from_setting(view)).map(View::range);
        let spans = || {
            if stretch.is_some() && self.view.is_none() {
                super::warn(
                    "This has only the stretch that the link shows. For the whole run, add --view all.",
                );
            }
            spans::collect(&scenario, stretch.clone().unwrap_or(0..Nanos::MAX)).inspect(|spans| {
                if spans.cut_short {
                    let end = readable(spans.range.end);
                    super::warn(format!(
                        "This ends at {end}, where the run reached max_events. --max-events allows more."
                    ));
                }
            })
        };
        let theme = Theme::of(self.theme == Scheme::Dark);
        let Self { width, transparent, thumbnail, .. } = *self;
        match format {
            Format::Svg => {
                let mut study = Study::new(scenario.clone());
                while !study.advance(u64::MAX) {}
                if let Some(stretch) = stretch.as_ref().filter(|_| self.view.is_some()) {
                    spans::check_start(stretch.start, study.timeline().elapsed())?;
                }
                Ok(svg::chart_of(&study, &Picture { settings, width, theme, transparent, thumbnail }))
            }
            Format::Csv => csv::spans(&spans()?),
            Format::Figures => Ok(csv::figures(&run(&scenario))),
            Format::Json => trace::trace(&scenario, &spans()?),
        }
    }

    /// Returns what to print. A refused export leaves an existing file as it was.
    pub fn execute(&self) -> Result<String, Diagnostics> {
        self.spare_scenarios()?;
        let mut text = self.text(self.format()?)?;
        if self.output == Path::new("-") {
            text.truncate(text.trim_end().len());
            return Ok(text);
        }
        match fs::write(&self.output, text) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Diagnostics::of(format!("Cannot write {}: {error}.", self.output.display())))
            }
            _ => Ok(String::new()),
        }
    }
}
