import { byId, counted, element, grouped, labelsFor, listed, sizeOf } from "./dom.js";
/** @import { AtlasMap } from "../players/atlas.js" */

/**
 * @typedef {object} Memory
 * @property {number} grid_bytes
 * @property {number} total_bytes
 * @property {number} atlas_bytes
 * @property {number} [budget_bytes]
 * @property {{format: string, bytes: number, error?: {color: number}}[]} formats the ordinary pages first
 */

/**
 * @typedef {object} Figures
 * @property {string} name
 * @property {Record<string, number>} stats
 * @property {Memory} memory
 * @property {{name: string, frames: number, bytes: number}[]} clips their shares of the pages, the largest first
 * @property {string} [occupancy]
 * @property {{edge: number, inside: number, worst_frame: number}} [loss]
 * @property {{name: string, did: string, error?: number}[]} steps
 */

const MOST_COSTS = 30;

/**
 * @param {Node | string} label
 * @param {string} figure
 * @param {number} share of the bar that is filled
 */
function barRow(label, figure, share) {
  const bar = element("i");
  bar.style.width = `${100 * share}%`;
  return element("div", element("span", label), element("span", figure), bar);
}

/** @param {Figures} figures */
function showCosts({ clips, memory: { formats, budget_bytes: budget } }) {
  const [{ bytes: total }] = formats;
  const [label, rest] = [labelsFor(clips.map(({ name }) => name)), clips.slice(MOST_COSTS)];
  /** @type {(name: Node | string, bytes: number) => HTMLElement} */
  const row = (name, bytes) => barRow(name, sizeOf(Math.round(bytes)), bytes / (budget ?? (total || 1)));
  byId("costs").append(...clips.slice(0, MOST_COSTS).map(({ name, bytes }) => row(label(name), bytes)));
  const others = rest.reduce((sum, { bytes }) => sum + bytes, 0);
  if (rest.length) byId("costs").append(row(`${grouped(rest.length)} more`, others));
  if (!budget) return;
  byId("budget").append(barRow(`${Math.round((100 * total) / budget)}% of the budget`, sizeOf(budget), total / budget));
  byId("budget").firstElementChild?.classList.add("ours");
}

/** @param {Figures} figures */
function showMemory({ memory, stats }) {
  /** @type {[string, number][]} */
  const rows = [
    ["As a grid sheet", memory.grid_bytes],
    ["With scratch frames", memory.total_bytes],
    ["This atlas", memory.atlas_bytes],
    ["The ink of all frames", 4 * stats.ink_px],
  ];
  for (const { format, bytes, error } of memory.formats.slice(1)) {
    rows.push([listed(`As ${format}`, error && `error ${error.color.toFixed(2)}`), bytes]);
  }
  const most = Math.max(...rows.map(([, bytes]) => bytes));
  const share = (100 * memory.atlas_bytes) / memory.grid_bytes;
  byId("decoded").textContent = sizeOf(memory.atlas_bytes);
  byId("saving").textContent = `${share.toFixed(share < 10 ? 1 : 0)}% of a grid sheet`;
  for (const [label, bytes] of rows) {
    const row = byId("bars").appendChild(barRow(label, sizeOf(bytes), bytes / most));
    row.classList.toggle("ours", label === "This atlas");
  }
}

/** @param {Figures} figures */
function showFacts({ stats, loss, occupancy = "–" }) {
  const facts = [
    ["file size", sizeOf(stats.file_bytes)],
    ["occupancy", occupancy],
    ["draws a frame", (stats.draws / stats.frames).toFixed(1)],
    ["draws at most", grouped(stats.most_draws)],
    ["pieces stored", grouped(stats.pieces)],
    ["repeats saved", grouped(Math.max(stats.draws - stats.pieces, 0))],
  ];
  if (loss) facts.push(["error at piece edges", loss.edge.toFixed(2)], ["error inside them", loss.inside.toFixed(2)]);
  byId("facts").append(...facts.map(([label, value]) => element("div", element("dt", label), element("dd", value))));
}

/**
 * @param {Figures} figures
 * @param {AtlasMap} map
 */
export function showFigures(figures, map) {
  const { name, stats, loss, steps } = figures;
  const counts = [
    counted(stats.frames, "frame"),
    counted(Object.keys(map.clips).length, "clip"),
    counted(stats.pages, "page"),
  ];
  byId("name").textContent = name;
  byId("verdict").textContent = loss ? "Verified within tolerance" : "Verified exact";
  byId("summary").textContent = counts.join(" · ");
  showMemory(figures);
  showCosts(figures);
  showFacts(figures);
  byId("error-heading").hidden = steps.every((step) => step.error === undefined);
  for (const step of steps) {
    const cells = [step.name, step.did, step.error?.toFixed(2) ?? ""];
    byId("steps").append(element("tr", ...cells.map((text) => element("td", text))));
  }
}
