/** How long a page keeps input waiting. */

/**
 * Follows a link in a page that has loaded, until its run is over and the page has had time to settle.
 * @param {import("@playwright/test").Page} page
 * @param {string} link
 */
export const follow = (page, link) =>
  page.evaluate(async (link) => {
    // A message waits its turn behind each task as input would, and shows tasks too short for a long-task observer.
    const probe = new MessageChannel();
    const start = performance.now();
    let [longestTask, last] = [0, start];
    probe.port1.onmessage = () => {
      longestTask = Math.max(longestTask, performance.now() - last);
      last = performance.now();
      probe.port2.postMessage(null);
    };
    probe.port2.postMessage(null);
    location.hash = link;
    await new Promise((done) =>
      addEventListener(
        "story",
        (event) => /** @type {CustomEvent} */ (event).detail.over && done(null),
        true,
      ),
    );
    const ms = performance.now() - start;
    await new Promise((done) => setTimeout(done, 300));
    probe.port1.close();
    return { ms, longestTask };
  }, link);
