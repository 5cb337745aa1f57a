/** What a canvas must be redrawn for. */

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

const forcedThemes = new EventTarget();

/** Follows the system, unless an embed has forced a theme on the element. */
export function isDark(element: Element): boolean {
  const scheme = getComputedStyle(element).colorScheme;
  return scheme === "dark" || (scheme !== "light" && darkScheme.matches);
}

/** Any other value than "light" or "dark" follows the system. */
export function forceTheme(element: HTMLElement, theme: string | undefined): void {
  element.style.colorScheme = theme === "light" || theme === "dark" ? theme : "";
  forcedThemes.dispatchEvent(new Event("change"));
}

/** How much CSS `zoom` enlarges an element, as in a presentation. Older browsers do not say. */
export const zoomOf = (element: Element): number => element.currentCSSZoom ?? 1;

/** The ratio changes with the browser's zoom, and between screens. */
function watchPixelRatio(changed: () => void, signal?: AbortSignal): void {
  const again = (): void => {
    changed();
    watchPixelRatio(changed, signal);
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", again, {
    once: true,
    signal,
  });
}

/** Calls back when the frame's size, the colour scheme or the pixel ratio changes, until `signal` says to stop. */
export function watchScreen(frame: HTMLElement, changed: () => void, signal?: AbortSignal): void {
  const sizes = new ResizeObserver(changed);
  sizes.observe(frame);
  signal?.addEventListener("abort", () => sizes.disconnect());
  for (const themes of [darkScheme, forcedThemes]) themes.addEventListener("change", changed, { signal });
  watchPixelRatio(changed, signal);
}
