/** The full page lies beside this script. The npm package has no page, and replaces this with `undefined`. */
export const siteBesideScript: string | undefined = new URL(".", import.meta.url).href;
