/** Opens exported traces in the real Perfetto UI and speedscope, and leaves screenshots in target/viewers/. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { chromium } from "@playwright/test";
import { executablePath } from "../../tools/browser.js";
import { buildCli } from "../../tools/cli.js";
import { npm, root, toolsDir } from "../../tools/toolchain.js";
import { openViewer, perfettoFolder } from "../../tools/viewers.js";

const SPEEDSCOPE_VERSION = "1.25.0";

const odd = '<b>"服务器"</b>';
const convoy = {
  duration: "40ms",
  clients: [{ name: "web" }],
  threads: [
    { name: odd, repeat: "forever", steps: [{ recv: "web", label: "اقرأ الطلب" }, { send: "web" }] },
    { name: "cruncher", repeat: "forever", steps: [{ python: "1ms" }] },
  ],
};

const folder = path.join(root, "target/viewers");
fs.mkdirSync(folder, { recursive: true });
const cli = buildCli([]);
const perfetto = perfettoFolder();
npm([
  "install",
  "--silent",
  "--prefix",
  path.join(toolsDir, "speedscope"),
  `speedscope@${SPEEDSCOPE_VERSION}`,
]);
const speedscope = path.join(toolsDir, "speedscope/node_modules/speedscope/dist/release");
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

async function visit(context, viewer, fragment) {
  const page = await openViewer(browser, viewer, fragment);
  context.after(() => page.close());
  return page;
}

for (const [name, ...source] of [
  ["convoy", "-"],
  ["battle", "battle", "--view", "20ms..22ms"],
  ["processes", "processes"],
]) {
  const file = path.join(folder, `${name}.json`);
  execFileSync(
    cli,
    ["export", ...source, "-o", file],
    name === "convoy" ? { input: JSON.stringify(convoy) } : {},
  );
  const events = JSON.parse(fs.readFileSync(file, "utf8")).traceEvents;
  const tracks = events.filter((event) => event.name === "thread_name");

  test(`Perfetto reads every span of ${name}, to the nanosecond`, async (context) => {
    // Without a page in the address, this build looks for a trace of its own.
    const page = await visit(context, perfetto, "#!/viewer");
    await page.locator("input.trace_file").setInputFiles(file);
    await page.getByText("Cores").first().waitFor({ timeout: 90_000 });
    const query = (sql) =>
      page.evaluate(async (sql) => {
        const result = await window.app.trace.engine.query(sql);
        const rows = [];
        for (const row = result.iter({}); row.valid(); row.next()) rows.push(row.get("answer"));
        return rows;
      }, sql);
    const read = await query(`select printf('%s|%s|%d|%d', thread.name, slice.name, ts, dur) as answer
      from slice join thread_track on track_id = thread_track.id join thread using (utid) where dur = 0 or depth = 0`);
    const nanos = (micros = 0) => Math.round(micros * 1000);
    const trackOf = ({ tid }) => tracks.find((track) => track.tid === tid).args.name;
    const written = events
      .filter((event) => event.ph !== "M")
      .map((event) => [trackOf(event), event.name, nanos(event.ts), nanos(event.dur)].join("|"));
    assert.deepEqual(read.sort(), written.sort());
    assert.deepEqual(
      await query("select name as answer from stats where severity != 'info' and value > 0"),
      [],
    );
    await page.getByTitle("Expand all").click();
    await page.waitForTimeout(3000);
    await page.screenshot({ path: path.join(folder, `perfetto-${name}.png`) });
  });

  test(`speedscope reads every track of ${name}, with no complaint`, async (context) => {
    const [page, complaints] = [await visit(context, speedscope), []];
    page.on(
      "console",
      (message) =>
        /tried to end|mismatch|fail to|unbalanced/i.test(message.text()) && complaints.push(message.text()),
    );
    await page.locator("input[type=file]").setInputFiles(file);
    await page.getByText(`(1/${tracks.length})`).waitFor();
    await page.keyboard.press("t");
    for (const { args } of tracks) await page.getByText(args.name).first().waitFor();
    assert.deepEqual(complaints, []);
    await page.screenshot({ path: path.join(folder, `speedscope-${name}.png`) });
  });
}
