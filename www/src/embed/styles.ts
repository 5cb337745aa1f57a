/** An embed's styles, as text: a constructed sheet needs no request, and no leave from a host's security policy. */
import chart from "../../styles/chart.css" with { type: "text" };
import embed from "../../styles/embed.css" with { type: "text" };
import explaining from "../../styles/explaining.css" with { type: "text" };
import explore from "../../styles/explore.css" with { type: "text" };
import page from "../../styles/page.css" with { type: "text" };
import result from "../../styles/result.css" with { type: "text" };
import settings from "../../styles/settings.css" with { type: "text" };
import tabs from "../../styles/tabs.css" with { type: "text" };

const ALL: string = [page, result, chart, settings, tabs, explaining, explore, embed].join("");

/** Nothing is inherited from the host's page. */
const ISOLATION = `
  :host { display: block }
  :host([hidden]) { display: none }
  .root { all: initial; direction: ltr; display: block; container: embed / inline-size }`;

function sheetOf(text: string): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  return sheet;
}

export const frameStyles = (): CSSStyleSheet => sheetOf(ALL);

/** In a shadow root, the element's own box stands for the document and the window. */
export const shadowStyles = (): CSSStyleSheet =>
  sheetOf(
    ISOLATION + ALL.replaceAll(":root", ".root").replace(/@media (?=\([^)]*width)/g, "@container embed "),
  );
