// What every part of the page shares: requests, forms, storage and clocks.

/** @typedef {[string, string][]} Pairs */

/** @type {(selector: string, root?: ParentNode) => any} */
export const find = (selector, root = document) => root.querySelector(selector);

/** @type {(id: string) => HTMLElement} */
export const fromTemplate = (id) => find(`#${id}`).content.firstElementChild.cloneNode(true);

/** The filled fields of some forms. @type {(...forms: HTMLFormElement[]) => Pairs} */
export const filled = (...forms) => forms.flatMap((form) => [...new FormData(form)]).filter(([, value]) => value.trim());

export const subject = () => filled(find("#subject"));
/** Every rate, so that none falls back on a remembered one that the page doesn't show. @type {() => Pairs} */
export const server = () => [...new FormData(find("#server"))].map(([name, value]) => [name, value.trim() || "1"]);

/** A request that failed. It is `final` if sending it again can't help. */
export class Refusal extends Error {
  /** @param {string} message @param {boolean} final */
  constructor(message, final) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.final = final;
  }
}

/** Asks tamefit; with a body, tells it. @type {(name: string, query: Pairs, body?: unknown) => Promise<any>} */
export async function request(name, query, body) {
  const sent = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${name}?${new URLSearchParams(query)}`, sent).catch(() => {
    throw new Refusal("Can't reach tamefit. Is it still running?", false);
  });
  if (!response.ok) throw new Refusal(await response.text(), [400, 413, 422].includes(response.status));
  return response.json();
}

/** @type {(place: Element, message: string) => void} */
export function showProblem(place, message) {
  place.replaceChildren(Object.assign(document.createElement("p"), { className: "alert", textContent: message }));
}

/** The newest question for each place, so that a slow answer can't replace a later one. */
const newest = new WeakMap();

/**
 * Shows an answer's HTML, which tamefit has escaped, and returns its result if it was shown.
 * @type {(place: Element, answer: Promise<any>) => Promise<any>}
 */
export async function show(place, answer) {
  newest.set(place, answer);
  const outcome = await answer.catch((error) => error);
  if (newest.get(place) !== answer) return;
  if (outcome instanceof Error) showProblem(place, outcome.message);
  else place.innerHTML = outcome.html;
  return outcome.result;
}

/**
 * A value that outlives a reload, and that other tabs share.
 * @template T
 * @param {string} key @param {T} initial @param {() => void} changed
 */
export function stored(key, initial, changed) {
  /** @type {() => T} */
  const read = () => JSON.parse(localStorage.getItem(key) ?? JSON.stringify(initial));
  addEventListener("storage", (event) => event.key === key && changed());
  return {
    read,
    /** @param {(value: T) => T | void} change Returns the new value, or alters the old one. */
    update(change) {
      const value = read();
      localStorage.setItem(key, JSON.stringify(change(value) ?? value));
      changed();
    },
  };
}

/** How often to try again what tamefit couldn't be told. */
export const RETRY_MILLISECONDS = 3000;

export const newToken = () => crypto.getRandomValues(new Uint32Array(2)).join("");

/** Seconds as 1:23:45 or 4:05.6. @type {(seconds: number, decimals?: number) => string} */
export function clock(seconds, decimals = 0) {
  const shown = Math.floor(Math.max(0, seconds) * 10 ** decimals) / 10 ** decimals;
  const [hours, minutes] = [Math.floor(shown / 3600), Math.floor(shown / 60) % 60];
  const rest = (shown % 60).toFixed(decimals).padStart(decimals ? 3 + decimals : 2, "0");
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${rest}` : `${minutes}:${rest}`;
}

export const view = () => location.hash.slice(1) || "tame";
