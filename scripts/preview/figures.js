import { byId, counted, element, grouped, sizeOf } from "./dom.js";
/** @import { AtlasMap } from "../players/atlas.js" */

/**
 * @typedef {object} Figures
 * @property {string} name
 * @property {Record<string, number>} stats
 * @property {Record<string, number>} memory
 * @property {string} [occupancy]
 * @property {{edge: number, inside: number, worst_frame: number}} [loss]
 * @property {{name: string, did: string, error?: number}[]} steps
 */

/** @param {Figures} figures */
function showMemory({ memory, stats }) {
  /** @type {[string, number][]} */
  const rows = [
    ["As a grid sheet", memory.grid_bytes],
    ["With a player's four scratch frames", memory.total_bytes],
    ["This atlas", memory.atlas_bytes],
    ["The ink of all frames", 4 * stats.ink_px],
  ];
  const most = Math.max(...rows.map(([, bytes]) => bytes));
  const share = (100 * memory.atlas_bytes) / memory.grid_bytes;
  byId("decoded").textContent = sizeOf(memory.atlas_bytes);
  byId("saving").textContent = `${share.toFixed(share < 10 ? 1 : 0)}% of a grid sheet`;
  for (const [label, bytes] of rows) {
    const bar = element("i");
    bar.style.width = `${(100 * bytes) / most}%`;
    const row = byId("bars").appendChild(element("div", element("span", label), element("span", sizeOf(bytes)), bar));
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
  showFacts(figures);
  byId("error-heading").hidden = steps.every((step) => step.error === undefined);
  for (const step of steps) {
    const cells = [step.name, step.did, step.error?.toFixed(2) ?? ""];
    byId("steps").append(element("tr", ...cells.map((text) => element("td", text))));
  }
}
