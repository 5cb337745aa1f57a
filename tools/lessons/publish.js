/** Writes the course into the site: each lesson's JSON, pictures and static page, the index and the glossary. */
import fs from "node:fs";
import path from "node:path";
import { about, filled, lessonOf, readGlossary, readSources, solve } from "./course.js";
import { glossaryPage, indexPage, lessonPage } from "./pages.js";

/** @import { Lesson } from "../../www/src/lesson/lesson.ts" */
/** @import { Extras } from "../extras.js" */

const WIDTHS = { wide: 720, narrow: 360, small: 320 };

/** @param {string} svg */
function measured(svg) {
  const [width, height] = ["width", "height"].map((side) => Number(svg.match(` ${side}="([\\d.]+)"`)?.[1]));
  return {
    width,
    height: Math.round(height),
    description: svg.match(/<desc[^>]*>(.*?)<\/desc>/s)?.[1] ?? "",
  };
}

/**
 * Each picture of a lesson's chart, by the end of its file's name.
 * @param {Extras} extras
 * @param {Lesson} lesson
 * @param {string} [thumbnail] its view
 */
function pictures(extras, lesson, thumbnail = lesson.view) {
  // The page's own heading is the question.
  const scenario = extras.lesson_change(lesson.scenario, JSON.stringify([["/title", "The simulated run"]]));
  const settings = JSON.stringify({ view: lesson.view });
  const chart = (/** @type {number} */ width, /** @type {boolean} */ dark) => {
    const drawing = extras.Export.svg(scenario, settings, width, dark, false);
    while (!drawing.advance(2 ** 31));
    return new TextDecoder().decode(drawing.finish());
  };
  const inTheme = (/** @type {string} */ theme) => [
    [theme, chart(WIDTHS.wide, Boolean(theme))],
    [`-narrow${theme}`, chart(WIDTHS.narrow, Boolean(theme))],
    [
      `-small${theme}`,
      extras.lesson_thumbnail(scenario, JSON.stringify({ view: thumbnail }), WIDTHS.small, Boolean(theme)),
    ],
  ];
  return Object.fromEntries(["", "-dark"].flatMap(inTheme));
}

/**
 * Fails, naming the lesson, if any of its words do not hold.
 * @param {Extras} extras
 * @param {string} folder
 * @param {string} styles the style sheet's name in that folder
 */
export function publishLessons(extras, folder, styles) {
  const write = (/** @type {string} */ name, /** @type {string} */ text) =>
    fs.writeFileSync(path.join(folder, name), text);
  const course = readSources();
  const thumbnails = new Map();
  const lessons = course.map((source) =>
    about(source.id, () => {
      const { id } = source;
      write(`${id}.json`, JSON.stringify(lessonOf(extras, course, source)));
      const lesson = lessonOf(extras, course, source, { operable: false });
      const drawn = pictures(extras, lesson, source.settings.get("thumbnail"));
      for (const [ending, svg] of Object.entries(drawn)) write(`${id}${ending}.svg`, svg);
      thumbnails.set(id, measured(drawn["-small"]));
      const prose = filled(lesson.prose, lesson.reading.verdicts);
      write(
        `${id}.html`,
        lessonPage(lesson, { prose, ...solve(extras, lesson), chart: measured(drawn[""]) }, styles),
      );
      return lesson;
    }),
  );
  write("index.html", indexPage(lessons, thumbnails, styles));
  write("glossary.html", glossaryPage(readGlossary(), lessons, styles));
}
