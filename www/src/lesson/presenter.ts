/** A presentation's keys, cues and size. A clicker sends Page Down and Page Up, or arrows, and a full stop or B to blank the screen. */

export type Command = "forward" | "back" | "blank" | "leave";

const COMMANDS: Record<string, Command> = {
  PageDown: "forward",
  ArrowRight: "forward",
  ArrowDown: "forward",
  " ": "forward",
  PageUp: "back",
  ArrowLeft: "back",
  ArrowUp: "back",
  ".": "blank",
  b: "blank",
  Escape: "leave",
};

/** A control that has the focus keeps its own keys, but Page Down and Page Up always turn the slide. */
export function commandOf(event: KeyboardEvent): Command | undefined {
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  if (document.querySelector(":popover-open")) return undefined;
  const owners = event.key === " " ? "input, select, canvas, button, [role=button]" : "input, select, canvas";
  const taken = event.target instanceof Element && event.target.matches(owners);
  return taken && !/^Page|Escape/.test(event.key) ? undefined : COMMANDS[event.key];
}

/** The chart reads best at about this width, in its own pixels. */
const CHART_WIDTH = 680;
const LEAST_ZOOM = 0.8;
/** For the controls' gap and the page's lower margin. */
const SPARE_HEIGHT = 28;

/** Enlarges the chart and its figures as far as the screen has room, or puts them back. */
export function fitChart(main: HTMLElement, presenting: boolean): void {
  const [stage, knobs] = [".stage", ".knobs"].map((part) => main.querySelector(part) as HTMLElement);
  const { top, width } = stage.getBoundingClientRect();
  const room = innerHeight - (top + scrollY) - knobs.offsetHeight - SPARE_HEIGHT;
  const zoom = Math.max(LEAST_ZOOM, Math.min(room / stage.offsetHeight, width / CHART_WIDTH));
  // Whole twentieths, so that the chart does not creep from run to run.
  stage.style.zoom = presenting ? String(Math.floor(zoom * 20) / 20) : "";
}

/** What a press of "forward" sets off, one after another, before it turns the slide. */
export const cuesIn = (slide: Element | null): HTMLElement[] => [
  ...(slide?.querySelectorAll<HTMLElement>("[data-point], [data-try], [data-cue]") ?? []),
];
