/** embed.html: one embed, for a frame. It reports its height to the host, and leaves history and focus alone. */
import { launch } from "../launch.ts";
import { forceTheme } from "../screen.ts";
import { openLink } from "../source.ts";
import { adoptStyles } from "../style-sheets.ts";
import { embedOf } from "./embed.ts";
import { Guest } from "./guest.ts";
import { ASK_HEIGHT, HEIGHT } from "./messages.ts";
import { embedStyles } from "./styles.ts";

const main = document.createElement("main");

function reportHeight(): void {
  // The host's first guess is nearer than the height of a chart that is not drawn yet.
  if (!document.querySelector("[data-chart][width], .problem")) return;
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  parent.postMessage({ subject: HEIGHT, height }, "*");
}

async function followAddress(): Promise<HTMLElement> {
  const link = location.hash;
  const opening = openLink(link);
  const shown = await embedOf(opening, new URL(".", location.href).href);
  if (link !== location.hash) return main;
  forceTheme(document.documentElement, opening.settings.theme);
  document.title = shown instanceof Guest ? `${shown.opening.sheet?.title} · gilscope` : "gilscope";
  main.replaceChildren(shown);
  return main;
}

adoptStyles(document, embedStyles);
new ResizeObserver(reportHeight).observe(document.documentElement);
addEventListener(
  "message",
  ({ source, data }) => source === parent && data?.subject === ASK_HEIGHT && reportHeight(),
);
await launch(() => {
  addEventListener("hashchange", followAddress);
  return followAddress();
});
