//! What an author pastes into a page to embed a scenario, for each kind of host.

use serde::Serialize;

/// A Markdown snippet's picture, which the author saves beside their text.
const PICTURE: &str = "gilscope.png";
const HUGO_SHORTCODE: &str = "layouts/shortcodes/gilscope.html";

/// The fragments are those of `link::fragment`, which need no escaping but for `&`.
pub struct Embed<'a> {
    /// The site's folder, with its last slash.
    pub site: &'a str,
    pub title: &'a str,
    pub fragment: &'a str,
    /// The same without the embed's options, for the full page.
    pub page_fragment: &'a str,
    /// In CSS pixels, until the frame reports its own.
    pub height: u32,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Snippet {
    pub host: &'static str,
    /// Code is between backticks.
    pub help: String,
    pub code: String,
    /// The name of the chart's picture, if the code needs one.
    pub picture: Option<&'static str>,
    /// A second piece of code that the help speaks of.
    pub once: Option<String>,
}

/// Template languages look for their braces even inside HTML.
fn attribute(text: &str) -> String {
    html_escape::encode_quoted_attribute(text).replace('{', "&#123;").replace('}', "&#125;")
}

/// Dialects differ on what a backslash escapes, and agree on entities.
fn markdown_text(text: &str) -> String {
    let escaped = |c: char| if "\\`*_[]<>&{}".contains(c) { format!("&#{};", c as u32) } else { c.into() };
    text.chars().map(escaped).collect()
}

fn rst_text(text: &str) -> String {
    text.chars().flat_map(|c| "\\`<>".contains(c).then_some('\\').into_iter().chain([c])).collect()
}

pub fn snippets(embed: &Embed) -> Vec<Snippet> {
    let Embed { fragment, page_fragment, height, .. } = embed;
    let site = embed.site.replace('(', "%28").replace(')', "%29");
    let title = embed.title.split_whitespace().collect::<Vec<_>>().join(" ");
    let (source, page) = (format!("{site}embed.html#{fragment}"), format!("{site}#{page_fragment}"));
    let iframe = |source: &str, title: &str, height: &str| {
        let resizer = attribute(&format!("{site}gil-frame.js"));
        format!(
            "<iframe src=\"{source}\" title=\"{title}\" width=\"100%\" height=\"{height}\" frameborder=\"0\" \
             loading=\"lazy\"></iframe>\n<script src=\"{resizer}\" async></script>"
        )
    };
    let frame = iframe(&attribute(&source), &attribute(&title), &height.to_string());
    let snippet =
        |host, help: &str, code| Snippet { host, help: help.into(), code, picture: None, once: None };
    let html =
        "The script fits the frame to its content. Canvas LMS drops the script, and fits the frame itself.";
    // The link shows only where the script cannot run: in a feed, or from a server that sends no CORS header.
    let element = format!(
        "<script type=\"module\" src=\"{}\"></script>\n<gil-scope link=\"#{}\"><a href=\"{}\">{}</a></gil-scope>",
        attribute(&format!("{site}gil-scope.js")),
        attribute(fragment),
        attribute(&page),
        attribute(&title)
    );
    let markdown = format!("[![{}]({PICTURE})]({page})", markdown_text(&title));
    let sphinx = format!(
        ".. raw:: html\n\n   {}\n\n.. only:: not html\n\n   `{} <{page}>`__",
        frame.replace('\n', "\n   "),
        rst_text(&title)
    );
    let hugo =
        format!("{{{{< gilscope src=\"{source}\" title=\"{}\" height=\"{height}\" >}}}}", attribute(&title));
    let shortcode = iframe("{{ .Get `src` }}", "{{ .Get `title` | htmlUnescape }}", "{{ .Get `height` }}");
    let jupyter = format!(
        "from IPython.display import IFrame\n\nIFrame({}, width=\"100%\", height={height})",
        serde_json::json!(source)
    );
    vec![
        snippet("HTML", html, frame.clone()),
        snippet("Element", "No frame, and any number on a page share one download.", element),
        Snippet {
            picture: Some(PICTURE),
            ..snippet("Markdown", "A picture that links to gilscope, for GitHub, Medium and PDFs.", markdown)
        },
        snippet("Sphinx", "Paste it into an `.rst` file. A PDF build gets a link instead.", sphinx),
        snippet("MkDocs", "Paste it into a page, with a blank line above and below.", frame),
        Snippet {
            once: Some(shortcode),
            ..snippet(
                "Hugo",
                &format!("Paste the first into a post. Save the second, once, as `{HUGO_SHORTCODE}`."),
                hugo,
            )
        },
        snippet("Jupyter", "Run it in a code cell: Markdown cells drop frames.", jupyter),
    ]
}
