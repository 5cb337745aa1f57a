/** Styles that come as text in a script: such a sheet needs no request, and no leave from a host's security policy. */

const forDocument = new Map<string, CSSStyleSheet>();
const forShadow = new Map<string, CSSStyleSheet>();

/** In a shadow root, the element's own box stands for the document and the window. */
const contained = (text: string): string =>
  text.replaceAll(":root", ".root").replace(/@media ?(?=\([^)]*width)/g, "@container embed ");

/** Adds the styles, once, to the document or the shadow root that `node` is in. */
export function adoptStyles(node: Node, text: string): void {
  const root = node.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return;
  const sheets = root instanceof Document ? forDocument : forShadow;
  let sheet = sheets.get(text);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(root instanceof Document ? text : contained(text));
    sheets.set(text, sheet);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}
