/** Input as people write it, through every way in. */
import { expect } from "@playwright/test";
import { test as moduleTest } from "./module-helpers.js";
import { drop, field, open, test } from "./page-helpers.js";

const CLEAN = `{"interpreter": {"python": "3.12"}, "machine": {"cores": 3},
"threads": [{"name": "работник 工人 عامل 🐍", "steps": [{"python": "5ms"}, {"io": "1ms"}]}]}`;

const SAME = [
  `\ufeff${CLEAN}`,
  `${CLEAN.replace("\n", "\r\n")}\r\n`,
  `// mine\n${CLEAN.replace("\n", "/* next */\n")}`,
  CLEAN.replaceAll("]", ",]").replaceAll("}", ",}"),
  ...["5 ms", "5MS", "0.005s", ".005 s", "5000\u00b5s", "5000\u03bcs"].map((time) =>
    CLEAN.replace("5ms", time),
  ),
  CLEAN.replace("1ms", "1e3us"),
  CLEAN.replace("3.12", "3.12.4"),
];

const REFUSED = [
  [CLEAN.replace('"5ms"', "0.005"), "no unit"],
  [CLEAN.replace("5ms", "5,5ms"), "comma"],
  [CLEAN.replace("5ms", "5m"), "milliseconds or minutes"],
  [CLEAN.replace('"3.12"', "3.10"), "in quotes"],
  [CLEAN.replace('"cores": 3', '"cores": 3, "cores": 4'), "Duplicate key"],
  [CLEAN.replace(/\[(.*)]}$/, "[$1, $1]}"), "Duplicate name"],
  [CLEAN.replaceAll(/"(.*?)"/g, "“$1”"), "smart quotes"],
  [CLEAN.replace('"5ms"', "“5ms”"), "smart quotes"],
  [CLEAN.replace('"5ms"', '"5ms”'), "smart quotes"],
  [CLEAN.replaceAll('"', "'"), "Python dict"],
];
const UTF_16 = Buffer.from(`\ufeff${CLEAN}`, "utf16le");

moduleTest("the CLI and run_scenario", async ({ cli, run, faultOf }) => {
  const clean = await run(CLEAN);
  expect(clean.groups[0].name).toBe("работник 工人 عامل 🐍");
  for (const text of SAME) {
    expect(await run(text), text).toEqual(clean);
    expect(JSON.parse(cli(text).stdout), text).toEqual(clean);
  }
  for (const [input, cause] of [...REFUSED, [UTF_16, "UTF-16"]]) {
    expect(await faultOf(String(input))).toContain(cause);
    expect(cli(input)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  }
});

test("the JSON tab and a dropped file", async ({ page }) => {
  test.slow();
  await open(page);
  await page.getByRole("tab", { name: "JSON" }).click();
  const json = field(page, "Scenario JSON");
  const current = () => page.locator("gil-json").evaluate((tab) => tab.sheet.json);
  const other = CLEAN.replace("5ms", "7ms");
  await json.fill(CLEAN);
  const clean = await current();
  expect(clean).toContain("工人");
  for (const text of SAME) {
    for (const give of [() => json.fill(text), () => drop(page, text)]) {
      await json.fill(other);
      await give();
      await expect.poll(current, { message: text, intervals: [20] }).toBe(clean);
    }
  }
  for (const [input, cause] of [...REFUSED, [UTF_16, "UTF-16"]]) {
    await drop(page, typeof input === "string" ? input : [...input]);
    await expect(page.getByRole("alert")).toContainText(cause);
    await page.getByRole("button", { name: "Dismiss" }).dispatchEvent("click");
    await json.evaluate(
      (area, value) => Object.assign(area, { value }).dispatchEvent(new Event("input")),
      String(input),
    );
    await expect(page.locator("#json-faults")).toContainText(cause);
  }
  expect(await current()).toBe(clean);
});
