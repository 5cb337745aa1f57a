/** What a canvas must be redrawn for. */

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/** The ratio changes with the browser's zoom, and between screens. */
function watchPixelRatio(changed: () => void): void {
  const again = (): void => {
    changed();
    watchPixelRatio(changed);
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", again, { once: true });
}

/** Calls back when the frame's size, the colour scheme or the pixel ratio changes. */
export function watchScreen(frame: HTMLElement, changed: () => void): void {
  new ResizeObserver(changed).observe(frame);
  darkScheme.addEventListener("change", changed);
  watchPixelRatio(changed);
}
