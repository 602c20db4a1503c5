// Names only ever reach the page as text nodes.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Clears a canvas, and gives it one pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/** @param {number} number */
export const grouped = (number) => number.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} bytes */
export function sizeOf(bytes) {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999950 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(2)} MB`;
}

/** @param {string} id of a script element that holds JSON */
export const dataById = (id) => JSON.parse(byId(id).textContent ?? "");

/** @param {(string | number | false | undefined)[]} parts */
export const listed = (...parts) => parts.filter(Boolean).join(" · ");

// Before the first letter that tells a name from the others, this many at most are kept with it, back to a word's start.
const LEAD_IN = 8;

/**
 * Makes labels for names. One that is too long gives up the start that it shares with others, and keeps what differs.
 * @param {string[]} names
 * @returns {(name: string) => HTMLElement}
 */
export function labelsFor(names) {
  const sorted = [...names].sort();
  const shared = new Map(sorted.map((name) => [name, 0]));
  sorted.slice(1).forEach((name, before) => {
    let length = 0;
    while (length < name.length && name[length] === sorted[before][length]) length++;
    for (const each of [name, sorted[before]]) shared.set(each, Math.max(shared.get(each) ?? 0, length));
  });
  return (name) => {
    const common = [...name.slice(0, shared.get(name) ?? 0)];
    const lead = common.slice(-LEAD_IN).join("");
    const cut = common.join("").length - (lead.match(/[^/_ .-]*.?$/u)?.[0].length ?? 0);
    const label = element("span", element("span", name.slice(0, cut)), element("span", name.slice(cut)));
    return Object.assign(label, { className: cut > 2 ? "name long" : "name", title: name });
  };
}

/**
 * @param {string} query
 * @returns {(name: string) => boolean} whether a name has all of its words, in any case
 */
export function matcherOf(query) {
  const words = query.normalize().toLowerCase().split(/\s+/);
  return (name) => words.every((word) => name.toLowerCase().includes(word));
}
