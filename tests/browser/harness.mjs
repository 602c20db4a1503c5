// What the engine tests share: the real binary, a static server on loopback, and a browser.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export const binary = path.resolve(process.env.ATLASRUN ?? path.join(root, "build/atlasrun"));

/** "chromium", or "firefox" if the variable TEST_BROWSER says so. */
export const browserName = process.env.TEST_BROWSER || "chromium";

/** The releases of Phaser that are installed. `helpers.phaserScene` takes one as `{ ...scene, phaser }`. */
export const PHASERS = [3, 4];

const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".jpg": "image/jpeg",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".wasm": "application/wasm",
  ".webp": "image/webp",
  ".xml": "application/xml",
};

// WebGL runs in software, so the pixels do not depend on a graphics card. 2D canvases stay off it, for speed.
const CHROMIUM_FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-accelerated-2d-canvas",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

// Each test has a page of its own, and these make a new page cheaper.
const FIREFOX_PREFERENCES = { "dom.ipc.processPrelaunch.enabled": false, "fission.autostart": false };

const temporaryFolders = [];
process.on("exit", () => temporaryFolders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/** A new folder, which goes when the process ends. */
export function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "atlasrun-test-"));
  temporaryFolders.push(folder);
  return folder;
}

/** Runs a program, which must succeed, and returns what it printed. */
export function run(program, words, options = {}) {
  const done = spawnSync(program, words, { cwd: root, encoding: "utf8", timeout: 180_000, ...options });
  assert.equal(done.status, 0, `${program}: ${done.error ?? ""}\n${done.stdout}${done.stderr}`);
  return done.stdout + done.stderr;
}

/** Runs the real binary in the checkout: `atlasrun("pipelines/bat.lua", "--out", folder)`. */
export function atlasrun(...words) {
  return run(binary, ["--quiet", "--force", ...words]);
}

/** The first of these programs that is on PATH, if any is. */
export function programOnPath(...names) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).find(fs.existsSync);
}

/** The same for a program that must be there. */
export function findProgram(...names) {
  const found = programOnPath(...names);
  assert.ok(found, `${names[0]} is not on PATH; run: scripts/setup engines`);
  return found;
}

const LAUNCHERS = {
  chromium({ chromium }) {
    const executablePath = process.env.CHROMIUM ?? findProgram("chromium", "chromium-browser", "google-chrome");
    return chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
  },
  // The system's own Firefox is driven through WebDriver BiDi. It has WebGL only on an X display.
  async firefox({ default: { _bidiFirefox } }) {
    const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
    const display = spawn(findProgram("Xvfb"), ["-displayfd", "1", "-screen", "0", "1920x1200x24"], {
      stdio: ["ignore", "pipe", "ignore"],
    });
    process.on("exit", () => display.kill());
    const [number] = await once(readline.createInterface(display.stdout), "line");
    display.stdout.unref();
    display.unref();
    const env = { ...process.env, DISPLAY: `:${number}`, LIBGL_ALWAYS_SOFTWARE: "1" };
    return _bidiFirefox.launch({ executablePath, env, firefoxUserPrefs: FIREFOX_PREFERENCES });
  },
};

async function serve(mounts, handlers) {
  const prefixes = Object.keys(mounts).sort((a, b) => b.length - a.length);
  const server = http.createServer((request, response) => {
    const wanted = path.posix.normalize(decodeURIComponent(request.url.split("?")[0]));
    if (handlers.has(wanted)) return handlers.get(wanted)(request, response);
    const prefix = prefixes.find((start) => wanted.startsWith(start));
    const file = path.join(mounts[prefix], wanted.slice(prefix.length), wanted.endsWith("/") ? "index.html" : "");
    fs.readFile(file, (problem, bytes) => {
      const missing = wanted === "/favicon.ico" ? 204 : 404;
      response.writeHead(problem ? missing : 200, { "content-type": TYPES[path.extname(file)] ?? "text/plain" });
      response.end(bytes);
    });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

/** For `site.open`'s address: a page like the default one, in which `import "phaser"` gives that release. */
export const phaserPage = (phaser) => `/tests/browser/blank.html?phaser=${phaser}`;

/**
 * Gives the tests of one file a browser and a server. The server has the checkout at / and, in place of the
 * checkout's own out/, the temporary folder `site.out`. `site.handlers.set(path, (request, response) => ...)`
 * answers one path in another way.
 *
 *   const site = useSite();
 *   before(() => atlasrun("pipelines/bat.lua", "--out", site.out));
 *   test("it flaps", async (t) => {
 *     const page = await site.open(t, "/examples/flap/");
 *   });
 *
 * `open` takes a path on the server or a file: URL, and the options of Playwright's `newPage`, with
 * `prepare(page)` to run before the page loads. An uncaught error, a console error or a request for anything
 * elsewhere lands in `page.problems`, and fails the test if it is still there at the end.
 */
export function useSite() {
  let server, browser;
  const site = { out: temporaryFolder(), handlers: new Map(), open };

  before(async () => {
    assert.ok(Object.hasOwn(LAUNCHERS, browserName), `TEST_BROWSER must be chromium or firefox, not ${browserName}`);
    server = await serve({ "/": root, "/out/": site.out }, site.handlers);
    site.origin = `http://127.0.0.1:${server.address().port}`;
    browser = await LAUNCHERS[browserName](await import("playwright-core"));
  });

  after(async () => {
    await browser?.close();
    server?.close();
  });

  async function open(t, address = "/tests/browser/blank.html", { prepare, ...options } = {}) {
    const page = await browser.newPage({ viewport: { width: 800, height: 600 }, ...options });
    page.setDefaultTimeout(90_000);
    page.problems = [];
    page.on("pageerror", (error) => page.problems.push(String(error)));
    page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
    await page.route(
      (url) => url.protocol.startsWith("http") && url.origin !== site.origin,
      (route) => {
        page.problems.push(`asked for ${route.request().url()}`);
        return route.abort();
      },
    );
    t.after(async () => {
      await page.close();
      assert.deepEqual(page.problems, []);
    });
    await prepare?.(page);
    await page.goto(new URL(address, site.origin).href);
    return page;
  }

  return site;
}
