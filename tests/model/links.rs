use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use gilscope::scenario::link::{self, Settings};
use gilscope::scenario::{Scenario, presets};

use crate::cli::gilscope;

fn refusal(link: &str) -> String {
    link::decode(link).unwrap_err().to_string()
}

#[test]
fn a_link_made_by_python_opens() {
    let made_with_zlib = "https://example.org/gil/#s=1.q1YqySzJSVWyUlCKKTVPTUoDkokGSQoxpQYGqZZKOgpKJRlFqYkpxUAV0dVKeYm5YLWJIJniktQCqHhBZUlGfh5IxjC3WKk2FggB";
    assert_eq!(link::decode(made_with_zlib).unwrap().title.as_deref(), Some("线程 é"));
}

#[test]
fn a_link_opens_as_chats_deliver_it() {
    let scenario = presets::find("convoy").unwrap();
    let fragment = link::encode(&scenario);
    for delivered in [
        format!("#{fragment}&zoom=1&unknown"),
        format!("https://example.org/?s=9#tab=json&{fragment}"),
        format!("https://example.org/#{fragment})."),
        format!("https://example.org/%23{}\n", fragment.replace('=', "%3D")),
    ] {
        assert_eq!(link::decode(&delivered).unwrap(), scenario, "{delivered}");
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let fragment = link::encode(&presets::find("convoy").unwrap());
    assert!((2..fragment.len()).all(|length| refusal(&fragment[..length]).contains("cut off")));
}

#[test]
fn a_newer_or_oversized_link_is_refused_by_name() {
    assert!(refusal("#s=2.AAAA").contains("newer gilscope"));
    let bomb = miniz_oxide::deflate::compress_to_vec(&vec![b' '; 5_000_000], 1);
    assert!(refusal(&format!("#s=1.{}", URL_SAFE_NO_PAD.encode(bomb))).contains("1 MB"));
}

fn on_screen() -> Settings {
    let pairs = [("view", "1000-2000"), ("tab", "step"), ("other", "a=b&c #100%+é")];
    pairs.map(|(key, value)| (key.to_owned(), value.to_owned())).into()
}

fn convoy_link() -> (Scenario, String) {
    let scenario = presets::find("convoy").unwrap();
    let address = link::address("https://example.org/gil", &scenario, &on_screen()).unwrap();
    (scenario, address)
}

#[test]
fn settings_survive_what_chats_and_mail_do() {
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    let encoded = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let (scenario, address) = convoy_link();
    let (site, fragment) = address.split_once('#').unwrap();
    let endings = ["", ".", ").", "!?", ">", "**", "_", "%29", "。", "%E3%80%82", "\",\n"];
    let mangled = [
        encoded(&address),
        encoded(&encoded(&address)),
        format!("{site}#{}", encoded(fragment)),
        format!("{site}#{}.", encoded(fragment)),
        address.replace('&', "&amp;"),
    ];
    for delivered in endings.map(|ending| format!("{address}{ending}")).iter().chain(&mangled) {
        assert_eq!(link::decode(delivered).unwrap(), scenario, "{delivered}");
        let extras = link::extras(delivered);
        assert_eq!((extras.settings, extras.remarks), (on_screen(), vec![]), "{delivered}");
    }
    for value in ["json", r#"{"vary":[["a","1,2"]]}"#, r#"[{"seed":2}]"#] {
        assert_eq!(
            link::extras(&format!("#{}&last={value}).", link::encode(&scenario))).settings["last"],
            value
        );
    }
}

#[test]
fn a_cut_among_the_settings_is_told_and_no_half_setting_is_used() {
    let (scenario, address) = convoy_link();
    for length in address.find("&more").unwrap() + "&more".len()..address.len() {
        let extras = link::extras(&address[..length]);
        assert_eq!(link::decode(&address[..length]).unwrap(), scenario);
        assert!(extras.remarks[0].contains("cut off"), "{length}");
        assert!(extras.settings.iter().all(|(key, value)| on_screen().get(key) == Some(value)));
    }
}

#[test]
fn a_link_from_another_version_says_that_the_figures_may_differ() {
    let pair = link::encode(&presets::find("convoy").unwrap());
    let remarks = |maker: &str| link::extras(&format!("#{pair}{maker}")).remarks.join("");
    assert!(remarks("&v=0.0.9").contains("older gilscope, 0.0.9"));
    assert!(remarks("&v=99.0.0").contains("newer gilscope, 99.0.0"));
    assert_eq!(remarks(""), "");

    let future = br#"{"threads": [{"name": "a", "steps": [{"gpu": "1ms"}]}]}"#;
    let pair = format!("#s=1.{}", URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(future, 1)));
    assert!(refusal(&format!("{pair}&v=99.0.0")).contains("newer gilscope"));
    assert!(refusal(&pair).contains("gpu"));
}

#[test]
fn each_presets_link_is_under_600_characters() {
    for preset in presets::ALL {
        let site = "https://someone.example.org/gilscope/";
        let address = link::address(site, &preset.scenario(), &Settings::new()).unwrap();
        assert!(address.len() < 600, "{}: {}", preset.name, address.len());
    }
}

#[test]
fn the_command_links_to_the_base_that_it_is_given() {
    let (scenario, address) = convoy_link();
    let made = |source: &str, base: &str| gilscope(&["link", source, "--base", base], "");
    for (base, start) in [
        ("http://localhost:8080", "http://localhost:8080/#s=1."),
        ("https://example.org/gil/#old", "https://example.org/gil/#s=1."),
        ("https://example.org/embed.html", "https://example.org/embed.html#s=1."),
    ] {
        let (_, printed, _) = made("convoy", base);
        assert!(printed.starts_with(start), "{printed}");
        assert_eq!(link::decode(&printed).unwrap(), scenario);
    }
    assert_eq!(link::extras(&made(&address, "http://localhost/").1).settings, on_screen());
    let (status, _, message) = made("convoy", "example.org");
    assert!(status == 2 && message.contains("https://"), "{message}");
    assert_eq!(gilscope(&["link", "convoy"], "").0, 2);
}
