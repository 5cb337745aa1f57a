//! What a picture says above and below its chart.

use super::prose::{Paragraph, text_of};
use crate::analysis::findings::measures::counted;
use crate::chart::Theme;
use crate::chart::surface::Font;
use crate::scenario::Scenario;
use crate::story::{Phrase, Sheet, Study};

pub struct Words {
    pub title: String,
    pub sentence: String,
    pub above: Vec<Paragraph>,
    pub below: Vec<Paragraph>,
}

/// A picture travels without its scenario, so it says what was simulated.
fn provenance(scenario: &Scenario, sheet: &Sheet) -> String {
    let Scenario { interpreter, machine, seed, .. } = scenario;
    let cores = counted(machine.cores, "core");
    let badges: Vec<_> = sheet.badges.iter().map(|badge| badge.text.replace(" · ", ", ")).collect();
    format!(
        "Simulated by gilscope · Python {} · {cores} · {} · seed {seed}",
        interpreter.python,
        badges.join(" · ")
    )
}

impl Words {
    pub fn of(study: &Study, theme: &Theme) -> Self {
        let (scenario, story) = (study.scenario(), study.story().expect("the study is over"));
        let (sheet, sentence) = (Sheet::of(scenario), story.sentence.iter().map(text_of).collect());
        let paragraph = |phrases, font, space_above| Paragraph { phrases, font, space_above };
        let plain = |text| vec![Phrase::Plain(text)];
        let above = vec![
            paragraph(plain(sheet.title.clone()), Font::new(21.0, theme.ink).bold(), -4.0),
            paragraph(story.sentence, Font::new(14.0, theme.tint(theme.ink, 0.87)), 3.0),
        ];
        let below = story
            .notes
            .into_iter()
            .map(|note| paragraph(plain(note), Font::new(12.0, theme.muted), 4.0))
            .chain([paragraph(plain(provenance(scenario, &sheet)), Font::new(10.5, theme.muted), 8.0)])
            .collect();
        Self { title: sheet.title, sentence, above, below }
    }
}
