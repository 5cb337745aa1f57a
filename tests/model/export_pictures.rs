//! SVG export, read back by an XML parser.

use gilscope::chart::Theme;
use gilscope::formats::svg::{Picture, chart};
use gilscope::scenario::presets;
use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::support::{busy, forever, preset, scenario, with};

fn drawn(config: &Value, picture: Picture) -> String {
    chart(&scenario(config), &picture)
}

fn viewing(view: &str) -> Picture {
    Picture { settings: [("view".into(), view.into())].into(), ..Picture::default() }
}

fn content(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|node| node.text()).collect()
}

/// Each line of text that is drawn.
pub fn lines(svg: &str) -> Vec<String> {
    Document::parse(svg)
        .unwrap()
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(content)
        .collect()
}

#[test]
fn a_picture_has_its_title_sentence_lanes_and_legend() {
    let svg = drawn(&preset("convoy"), Picture::default());
    let (lines, report) = (lines(&svg), gilscope::run::run(&presets::find("convoy").unwrap()));
    for words in ["The convoy effect", "GIL", "server", "core 1", "waiting for the GIL", "holds the GIL"] {
        assert!(lines.iter().any(|line| line == words), "{words} is not in {lines:?}");
    }
    assert!(lines.join(" ").contains(&report.findings[0].sentence.text()));
    assert!(svg.contains("<pattern id=\"Hatch") && svg.len() < 20_000, "{} bytes", svg.len());
}

#[test]
fn the_manuals_program_draws_a_thumbnail() -> Result<(), gilscope::scenario::Diagnostics> {
    use gilscope::{chart::Theme, formats::svg, scenario};

    let scenario = scenario::read(r#"{"threads": [{"name": "worker", "steps": [{"python": "1ms"}]}]}"#)?;
    let picture = svg::Picture { width: 240, theme: &Theme::DARK, thumbnail: true, ..Default::default() };
    let text: String = svg::chart(&scenario, &picture);
    assert_eq!(Document::parse(&text).unwrap().root_element().attribute("width"), Some("240"));
    Ok(())
}

#[test]
fn every_preset_makes_a_small_picture_and_a_wordless_thumbnail() {
    for name in presets::ALL.iter().map(|preset| preset.name) {
        let svg =
            drawn(&preset(name), Picture { theme: &Theme::DARK, transparent: true, ..Picture::default() });
        let thumbnail = drawn(&preset(name), Picture { width: 240, thumbnail: true, ..Picture::default() });
        assert!(lines(&svg).len() > 8 && svg.len() < 120_000, "{name}: {} bytes", svg.len());
        assert!(
            lines(&thumbnail).is_empty() && thumbnail.len() < 25_000,
            "{name}: {} bytes",
            thumbnail.len()
        );
        assert!(thumbnail.matches("fill=").count() > 1, "{name}");
        assert!(["NaN", "\"inf", "hinf"].iter().all(|odd| !svg.contains(odd) && !thumbnail.contains(odd)));
    }
}

#[test]
fn its_size_follows_its_width_and_not_the_runs_length() {
    let lasting = |time| drawn(&with(&preset("battle"), json!({"duration": time})), viewing("all")).len();
    assert!(lasting("200ms") < 2 * lasting("20ms"));
}

#[test]
fn the_view_sets_the_axis() {
    let lines = lines(&drawn(&preset("convoy"), viewing("100000000-120000000")));
    let times: Vec<f64> = lines.iter().filter_map(|line| line.strip_suffix(" ms")?.parse().ok()).collect();
    assert!(times.len() > 4 && times.iter().all(|time| (100.0..=120.0).contains(time)), "{times:?}");
}

#[test]
fn the_users_words_stay_text() {
    let (title, label) = ("</text><script>a()</script> & \u{1}\u{ffff}]]>", "<b>读</b>");
    let threads = [forever("<a>&amp;", json!([{"python": "1ms", "label": label}])), busy("\"'")];
    let svg = drawn(&json!({"title": title, "duration": "30ms", "threads": threads}), Picture::default());
    let document = Document::parse(&svg).unwrap();
    assert!(document.descendants().all(|node| !["script", "a", "b"].contains(&node.tag_name().name())));
    for words in ["</text><script>a()</script> &   ]]>", "<a>&amp;"] {
        assert!(lines(&svg).iter().any(|line| line == words), "{words}");
    }
}

#[test]
fn an_authors_caption_notes_and_step_labels_replace_ours() {
    let words = json!({
        "caption": "الخادم ينتظر <القفل>",
        "notes": [{"thread": "server", "at": "63ms", "text": "ここで待つ"}],
        "threads": {"1": {"steps": {"0": {"label": "считает"}}}},
    });
    let lines = lines(&drawn(&with(&preset("convoy"), words), Picture::default()));
    for words in ["الخادم ينتظر <القفل>", "ここで待つ", "считает"] {
        assert!(lines.iter().any(|line| line.contains(words)), "{words} is not in {lines:?}");
    }
    assert!(lines.iter().all(|line| !line.contains("switch interval")));
}

#[test]
fn a_title_in_any_script_wraps_whole_and_keeps_its_direction() {
    for (words, right_to_left) in
        [("全局解释器锁。", false), ("การรอคอย", false), ("قفل المفسر ", true), ("👩‍💻", false), ("W", false)]
    {
        let title = words.repeat(16);
        let config = json!({"title": title, "duration": "1ms", "threads": [busy("a")]});
        let svg = drawn(&config, Picture { width: 280, ..Picture::default() });
        let document = Document::parse(&svg).unwrap();
        let heading = document.descendants().find(|node| node.attribute("font-size") == Some("21")).unwrap();
        let lines: Vec<_> = heading.children().map(content).collect();
        assert!(lines.len() > 1 && lines.iter().all(|line| !line.starts_with(['。', '💻'])), "{lines:?}");
        assert_eq!(lines.concat().replace(' ', ""), title.replace(' ', ""));
        assert!(heading.children().all(|line| line.has_attribute("direction") == right_to_left));
    }
}
