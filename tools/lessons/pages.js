/** The course's static pages: the index, the glossary, and each lesson for search engines and for print. */
import { escaped } from "./markdown.js";

/** @import { Lesson, Neighbour } from "../../www/src/lesson/lesson.ts" */
/** @typedef {{ width: number, height: number }} Size */

/** @param {string} html */
const textOf = (html) => html.replace(/<[^>]*>/g, "").replace(/\s+/g, " ");

/** @param {{ title: string, description: string, styles: string, kind: string, main: string }} parts */
const page = ({ title, description, styles, kind, main }) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${escaped(title)} · gilscope</title>
<meta name="description" content="${description}">
<meta property="og:title" content="${escaped(title)}">
<meta property="og:description" content="${description}">
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="${styles}">
</head>
<body>
<div class="masthead"><header>
<a class="brand" href="../"><img src="../icon.svg" alt="" width="22" height="22">gilscope</a>
<nav class="course-links" aria-label="Site"><a href="index.html">Lessons</a><a href="glossary.html">Glossary</a><a href="../">Playground</a></nav>
</header></div>
<main class="paper ${kind}">
${main}
</main>
</body>
</html>
`;

/**
 * @param {Lesson[]} lessons
 * @param {Map<string, Size>} sizes
 * @param {string} styles
 */
export function indexPage(lessons, sizes, styles) {
  const card = (/** @type {Lesson} */ { id, number, question, answer }) => `<li class="card">
<picture><source media="(prefers-color-scheme: dark)" srcset="${id}-small-dark.svg">
<img src="${id}-small.svg" alt="" width="${sizes.get(id)?.width}" height="${sizes.get(id)?.height}"></picture>
<h2><a href="../#lesson=${id}"><span>${number}</span> ${escaped(question)}</a></h2>
${answer}
<a class="printable" href="${id}.html" aria-label="Text version of lesson ${number}">Text version</a>
</li>`;
  const description = `${lessons.length} short lessons on Python&#39;s global interpreter lock, each with a chart that you can operate.`;
  const main = `<h1>A short course on the GIL</h1>
<p class="answer">${description} You need to know Python, but nothing about operating systems.</p>
<p><a class="call" href="../#lesson=${lessons[0].id}">Start the first lesson</a></p>
<ol>${lessons.map(card).join("\n")}</ol>`;
  return page({ title: "A short course on Python's GIL", description, styles, kind: "course", main });
}

/**
 * @param {Lesson["terms"]} terms
 * @param {Lesson[]} lessons
 * @param {string} styles
 */
export function glossaryPage(terms, lessons, styles) {
  const entries = Object.entries(terms).map(([id, { name, html }]) => {
    const first = lessons.find((lesson) => lesson.terms[id]);
    const link =
      first && `<a href="../#lesson=${first.id}">Lesson ${first.number}: ${escaped(first.question)}</a>`;
    return `<div id="${id}"><dt>${escaped(name)}</dt><dd>${html}${link ?? ""}</dd></div>`;
  });
  const main = `<h1>Glossary</h1>\n<dl class="words">${entries.join("\n")}</dl>`;
  const description = "The words that come up around Python&#39;s GIL, in plain terms.";
  return page({ title: "A glossary of the GIL", description, styles, kind: "glossary", main });
}

/**
 * @param {Lesson} lesson
 * @param {{ prose: string, right: number, explanation: string, chart: Size & { description: string } }} run
 * @param {string} styles
 */
export function lessonPage(lesson, { prose, right, explanation, chart }, styles) {
  const { id, question, challenge } = lesson;
  const neighbour = (/** @type {Neighbour | undefined} */ other, /** @type {string} */ rel, word = "Next") =>
    other
      ? `<a rel="${rel}" href="${other.id}.html"><span>${word}</span> ${escaped(other.question)}</a>`
      : "";
  const main = `<p class="heading">Lesson ${lesson.number} of ${lesson.total}</p>
<h1>${escaped(question)}</h1>
<div class="answer">${lesson.answer}</div>
<p><a class="call" href="../#lesson=${id}">Open the interactive lesson</a></p>
<div class="words">
${lesson.python}
<picture><source media="screen and (width < 600px) and (prefers-color-scheme: dark)" srcset="${id}-narrow-dark.svg">
<source media="screen and (width < 600px)" srcset="${id}-narrow.svg">
<source media="screen and (prefers-color-scheme: dark)" srcset="${id}-dark.svg">
<img src="${id}.svg" alt="${chart.description}" width="${chart.width}" height="${chart.height}"></picture>
<h2>What happens</h2>
${prose}
<h2>Predict, then try</h2>
${challenge.question}
<ol type="A">${challenge.answers.map(({ html }) => `<li>${html}</li>`).join("")}</ol>
<details><summary>What the simulator found</summary><p><strong>${challenge.answers[right].html}.</strong></p>${explanation}</details>
<h2>In real code</h2>
${lesson.advice}
<div class="sources">${lesson.sources}</div>
</div>
<nav class="turn" aria-label="Lessons">${neighbour(lesson.previous, "prev", "Previous")}${neighbour(lesson.next, "next")}</nav>`;
  return page({ title: question, description: textOf(lesson.answer), styles, kind: "reading", main });
}
