// Follows `atlasrun --watch`, which keeps a hidden script beside the page: see incremental/beacon.lua.
import { byId } from "./dom.js";

/** @typedef {{build: string, running?: boolean, error?: string}} News */

// In milliseconds. Browsers log each look for a file that is not there, so those are few.
const [WATCHED_PAUSE, UNWATCHED_PAUSE] = [250, 3000];
const LOCAL_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

/**
 * What this tab has kept over a reload. A sandboxed frame has no storage.
 * @param {string} name
 * @param {unknown} [value] keeps this
 */
export function remembered(name, value) {
  const key = `atlasrun ${name} ${location.pathname}`;
  try {
    if (value !== undefined) sessionStorage.setItem(key, JSON.stringify(value));
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @returns {Promise<News | undefined>} */
function askWatcher() {
  return new Promise((resolve) => {
    const script = document.createElement("script");
    Object.assign(window, { atlasrunWatch: resolve });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(undefined);
    };
    script.src = `./.${location.pathname.split("/").pop()}.js?${Date.now()}`;
    document.head.append(script);
  });
}

/**
 * @param {string} id
 * @param {string} text which a screen reader must hear only once
 */
function announce(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** A page that has been put on a web site asks for nothing. */
export async function followWatcher() {
  // A watcher that was stopped during a run has left `running` behind, so that counts only after a pause was seen.
  let hasRested = false;
  while (location.protocol === "file:" || LOCAL_HOSTS.includes(location.hostname)) {
    const news = await askWatcher();
    const isOurs = news?.build === document.documentElement.dataset.build;
    if (news && isOurs) remembered("wanted", "");
    // Only one reload for each build, as this file may be a copy that no run replaces.
    else if (news && remembered("wanted") !== news.build && remembered("wanted", news.build)) return location.reload();
    hasRested ||= !news?.running;
    announce("status", hasRested && news?.running ? "Running…" : "");
    if (!news?.running) announce("failure-text", (isOurs && news?.error) || "");
    byId("failure").hidden = !byId("failure-text").textContent;
    await new Promise((resolve) => setTimeout(resolve, news ? WATCHED_PAUSE : UNWATCHED_PAUSE));
  }
}
