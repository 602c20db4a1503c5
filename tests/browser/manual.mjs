// The code that the manual prints, so that tests can run it as it is.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { root } from "./harness.mjs";

const read = (page) => fs.readFileSync(path.join(root, "docs", page), "utf8");

/** The lines to paste, from the first row of the opening table that starts with this engine's name. */
export function linesToPaste(engine) {
  const row = read("exports.md").split("\n").find((line) => line.startsWith(`| [${engine}`));
  assert.ok(row, `docs/exports.md has no row for ${engine}`);
  return [...row.split(" | ")[2].matchAll(/`([^`]+)`/g)].map((match) => match[1]);
}

/** The block of code that has these words. */
export function snippet(words, page = "exports.md") {
  const block = [...read(page).matchAll(/^```\w+\n(.*?)^```/gms)].find((match) => match[1].includes(words));
  assert.ok(block, `docs/${page} has no block with ${words}`);
  return block[1];
}
