/** The pages on paper and on a phone. */
import { expect } from "@playwright/test";
import { chart, open, pixels, test } from "./page-helpers.js";

for (const address of ["./", "./#lesson=convoy"]) {
  test(`${address} prints its whole chart in light colours, with no buttons`, async ({ page }) => {
    await open(page, address);
    await pixels(page);
    const picture = () => chart(page).evaluate((canvas) => canvas.toDataURL());
    const light = await picture();
    await page.emulateMedia({ colorScheme: "dark" });
    const dark = await pixels(page);
    await chart(page).evaluate((canvas) =>
      addEventListener("beforeprint", () => Object.assign(window, { printed: canvas.toDataURL() })),
    );
    await page.pdf();
    expect((await page.evaluate(() => printed)) === light).toBe(true);
    await expect.poll(() => pixels(page)).toBe(dark);

    await page.emulateMedia({ media: "print" });
    await expect(page.locator("header")).toBeHidden();
    await expect(page.locator(".toolbar")).toBeHidden();
    // Paper is laid out at its own width, with no chance to draw again.
    const [drawn, room] = await chart(page).evaluate((canvas) => {
      canvas.parentElement.style.width = "400px";
      return [canvas.offsetWidth, canvas.parentElement.offsetWidth];
    });
    expect(drawn).toBe(room);
  });

  test(`${address} has its main links on one line of a phone`, async ({ page }) => {
    await page.setViewportSize({ width: 360, height: 700 });
    await open(page, address);
    const boxes = await Promise.all(
      ["Lessons", "Copy link"].map((name) => page.locator("header").getByText(name).boundingBox()),
    );
    const [first, last] = boxes.map(({ y, height }) => y + height / 2);
    expect(Math.abs(first - last)).toBeLessThan(3);
  });
}

test("on a phone every tab can be seen", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 3000 });
  await open(page);
  await expect(page.getByRole("tab")).toHaveCount(7);
  for (const tab of await page.getByRole("tab").all()) await expect(tab).toBeInViewport({ ratio: 1 });
});

test("a lesson's text prints on one sheet", async ({ page }) => {
  await page.goto("lessons/convoy.html");
  for (const format of ["A4", "Letter"])
    expect((await page.pdf({ format })).toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(2);
});
