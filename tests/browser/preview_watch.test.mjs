// The preview, open from disk beside a real --watch.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { atlasrun, binary, temporaryFolder, useSite } from "./harness.mjs";
import { assertAccessible, boxOn, chooseClip, openFile, press, text } from "./preview.mjs";

const site = useSite();
const NAME = "a #1?";

const scriptOf = (color, first = 1) => `
  local atlas = require "atlasrun"
  local source = atlas.stage { name = "source", source = function(job)
    for at = ${first}, 12 do
      local image = atlas.image(40, 40):rectangle(at, at, 20, 20, { color = "${color}" })
      job:add_frame { name = "f" .. at, image = image, clip = at <= 4 and "idle" or "run" }
    end
  end }
  atlas.pipeline "${NAME}" { source {}, atlas.pack { max_size = 100 }, atlas.encode {}, atlas.export "preview" }`;

test("shows each new atlas at the same place, and a failed run's error", async (t) => {
  const folder = temporaryFolder();
  const [script, file] = [path.join(folder, "a.lua"), path.join(folder, "out", `${NAME}.preview.html`)];
  fs.writeFileSync(script, scriptOf("#ff0000"));
  atlasrun(script);
  const page = await openFile(site, t, file);
  const env = { ...process.env, XDG_CACHE_HOME: temporaryFolder() };
  const watcher = spawn(binary, ["--watch", script], { stdio: "ignore", env });
  t.after(() => watcher.kill());
  await chooseClip(page, "run");
  await page.getByRole("button", { name: "Light" }).click();
  await press(page, "ArrowRight", "ArrowRight", "p", "0", "+", "+", "+", "Shift+ArrowLeft");
  await page.locator("#page").selectOption("2");
  const place = async (color) => [
    await boxOn(page, "#frame-view .picture", color),
    await page.locator("#frame-name, #frame-view .level, [aria-pressed=true] b").allTextContents(),
    await page.locator("#page").inputValue(),
    await page.locator("body").getAttribute("data-ground"),
    await page.locator("#pieces").getAttribute("aria-pressed"),
  ];
  const before = await place([255, 0, 0]);
  assert.deepEqual(before.slice(1), [["run", "f7", "400%"], "2", "light", "true"]);

  const good = fs.readFileSync(file);
  fs.writeFileSync(script, 'error "</script><b>no good"');
  await page.locator("#failure", { hasText: "a.lua:1: </script><b>no good" }).waitFor();
  assert.deepEqual([fs.readFileSync(file), await place([255, 0, 0])], [good, before]);
  await assertAccessible(page);

  fs.writeFileSync(script, scriptOf("#0000ff", 3));
  await page.locator("#summary", { hasText: "10 frames" }).waitFor();
  await page.locator("#counter:not(:empty)").waitFor();
  assert.deepEqual(await place([0, 0, 255]), before);
  assert.equal(await page.locator("#failure").isVisible(), false);

  // What a stopped watcher has left behind lasts only until the next good run.
  fs.writeFileSync(script, "os.exit(3)");
  await page.locator("#failure", { hasText: "exited with 3" }).waitFor();
  watcher.kill();
  await once(watcher, "exit");
  fs.writeFileSync(script, scriptOf("#0000ff", 3));
  atlasrun(script);
  await page.locator("#failure").waitFor({ state: "hidden" });
  assert.equal(await text(page, "#frame-name"), "f7");
});

test("reloads only once for a build that never comes", async (t) => {
  const folder = temporaryFolder();
  fs.writeFileSync(path.join(folder, "a.lua"), scriptOf("#ff0000"));
  atlasrun("--out", folder, path.join(folder, "a.lua"));
  const page = await openFile(site, t, path.join(folder, `${NAME}.preview.html`));
  let loads = 0;
  page.on("load", () => loads++);
  fs.writeFileSync(path.join(folder, `.${NAME}.preview.html.js`), 'atlasrunWatch({ "build": "0" })');
  await page.waitForEvent("load");
  await setTimeout(1500);
  assert.equal(loads, 1);
});
