import { launch } from "./launch.ts";
import { lessonIn } from "./source.ts";
import "./app.ts";

const namesLesson = (): boolean => lessonIn(location.hash) !== undefined;

await launch(async () => {
  const inCourse = namesLesson();
  // The playground and the course each take the whole page and its keys, so going from one to the other starts afresh.
  addEventListener("hashchange", (event) => {
    if (namesLesson() === inCourse) return;
    event.stopImmediatePropagation();
    location.reload();
  });
  return inCourse ? (await import("./lesson/page.ts")).course() : document.createElement("gil-app");
});
