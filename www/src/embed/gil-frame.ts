/** gil-frame.js: a host's script that fits each embed.html frame to its content. */
import { ASK_HEIGHT, HEIGHT } from "./messages.ts";

const embeds = (): HTMLIFrameElement[] => [
  ...document.querySelectorAll<HTMLIFrameElement>('iframe[src*="embed.html"]'),
];

addEventListener("message", ({ source, data }) => {
  const frame = embeds().find((frame) => frame.contentWindow === source);
  if (!frame || data?.subject !== HEIGHT || !Number.isFinite(data.height)) return;
  // A theme may give frames a border, or a height of its own.
  Object.assign(frame.style, { boxSizing: "content-box", height: `${data.height}px` });
});
for (const frame of embeds()) frame.contentWindow?.postMessage({ subject: ASK_HEIGHT }, "*");
