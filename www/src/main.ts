/** index.html: the playground, or the course if the address names a lesson. */
import { launch } from "./launch.ts";
import { unfetched } from "./on-demand.ts";
import { lessonIn } from "./source.ts";
import "../styles/index.css";

const namesLesson = (): boolean => lessonIn(location.hash) !== undefined;

const importPage = (inCourse: boolean): Promise<{ start(): HTMLElement | Promise<HTMLElement> }> =>
  inCourse ? import("./lesson/page.ts") : import("./app.ts");

// Only the wasm can read an address. This guess lets the script download beside it, and a failure shows below.
importPage(location.hash.includes("lesson=")).catch(() => {});

await launch(async () => {
  const inCourse = namesLesson();
  // The playground and the course each take the whole page and its keys, so going from one to the other starts afresh.
  addEventListener("hashchange", (event) => {
    if (namesLesson() === inCourse) return;
    event.stopImmediatePropagation();
    location.reload();
  });
  return (await importPage(inCourse).catch(unfetched)).start();
});
