// The code that docs/exports.md prints, so that tests can run it as it is.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { root } from "./harness.mjs";

const text = fs.readFileSync(path.join(root, "docs/exports.md"), "utf8");

/** The lines to paste, from the first row of the opening table that starts with this engine's name. */
export function linesToPaste(engine) {
  const row = text.split("\n").find((line) => line.startsWith(`| [${engine}`));
  assert.ok(row, `docs/exports.md has no row for ${engine}`);
  return [...row.split(" | ")[2].matchAll(/`([^`]+)`/g)].map((match) => match[1]);
}

/** The block of code that has these words. */
export function snippet(words) {
  const block = [...text.matchAll(/^```\w+\n(.*?)^```/gms)].find((match) => match[1].includes(words));
  assert.ok(block, `docs/exports.md has no block with ${words}`);
  return block[1];
}
