use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use gilscope::scenario::{link, presets};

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
