/** Fetches the lesson that a link names, and makes its element. */

import { readJson } from "../model.ts";
import { problemNotice } from "../notices.ts";
import type { Opening } from "../source.ts";
import type { Lesson } from "./lesson.ts";
import { LessonView } from "./view.ts";

async function fetchLesson(id: string, site: string): Promise<Lesson> {
  const missing = new Error(`There is no lesson named "${id}".`);
  if (!/^[\w-]+$/.test(id)) throw missing;
  const response = await fetch(new URL(`lessons/${id}.json`, site)).catch(() => undefined);
  // Some hosts answer every unknown address with a page.
  if (response?.status === 404 || response?.headers.get("Content-Type")?.includes("html")) throw missing;
  if (!response?.ok) throw new Error("The lesson could not be fetched. Check the connection, and try again.");
  return response.json();
}

/** The lesson, with the link's scenario if it has one, or a notice of why there can be none. */
export async function openLesson(opening: Opening, site: string, View = LessonView): Promise<HTMLElement> {
  try {
    const lesson = await fetchLesson(opening.settings.lesson?.toLowerCase() ?? "", site);
    const own = readJson(lesson.scenario).sheet;
    if (!own) throw new Error("This lesson is from a newer gilscope. Reload the page.");
    const settings = { view: opening.sheet ? undefined : lesson.view, ...opening.settings };
    return Object.assign(new View(), {
      lesson,
      own,
      site,
      opening: { ...opening, sheet: opening.sheet ?? own, settings },
    });
  } catch (error) {
    const notice = problemNotice(`${(error as Error).message} `);
    const href = new URL("lessons/index.html", site).href;
    notice.append(
      Object.assign(document.createElement("a"), { href, textContent: "See all of the lessons." }),
    );
    return notice;
  }
}
