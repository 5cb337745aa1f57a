/** Keeps canvases drawn for the screen that they are on. */

const darkScheme = matchMedia("(prefers-color-scheme: dark)");

const forcedThemes = new EventTarget();

let printing = false;
for (const type of ["beforeprint", "afterprint"])
  addEventListener(type, () => {
    printing = type === "beforeprint";
  });

/** Follows the system, unless an embed has forced a theme on the element. Paper is light. */
export function isDark(element: Element): boolean {
  const scheme = getComputedStyle(element).colorScheme;
  return scheme === "dark" || (scheme !== "light" && !printing && darkScheme.matches);
}

/** Any other value than "light" or "dark" follows the system. */
export function forceTheme(element: HTMLElement, theme: string | undefined): void {
  element.style.colorScheme = theme === "light" || theme === "dark" ? theme : "";
  forcedThemes.dispatchEvent(new Event("change"));
}

/** How much CSS `zoom` enlarges an element, as in a presentation. Older browsers do not say. */
export const zoomOf = (element: Element): number => element.currentCSSZoom ?? 1;

/** The ratio changes with the browser's zoom, and between screens. */
function watchPixelRatio(changed: () => void, signal: AbortSignal): void {
  const again = (): void => {
    changed();
    watchPixelRatio(changed, signal);
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", again, {
    once: true,
    signal,
  });
}

/** Gives a canvas the size, in CSS pixels, that Rust has just drawn it at. */
export function fitCanvas(canvas: HTMLCanvasElement, [width, height]: Iterable<number>): void {
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
}

/**
 * Calls `paint` when the frame's size, the colour scheme or the pixel ratio changes, and for printing, until `signal` says to stop.
 * Returns a function that asks for it in the next frame. It is not called while the frame is hidden.
 */
export function keepPainted(frame: HTMLElement, paint: () => void, signal: AbortSignal): () => void {
  let isDue = false;
  const now = (): void => {
    if (frame.clientWidth && !signal.aborted) paint();
  };
  const soon = (): void => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame(() => {
      isDue = false;
      now();
    });
  };
  const sizes = new ResizeObserver(soon);
  sizes.observe(frame);
  signal.addEventListener("abort", () => sizes.disconnect());
  for (const themes of [darkScheme, forcedThemes]) themes.addEventListener("change", soon, { signal });
  watchPixelRatio(soon, signal);
  addEventListener("beforeprint", now, { signal });
  addEventListener("afterprint", soon, { signal });
  return soon;
}
