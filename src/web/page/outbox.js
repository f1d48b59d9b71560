// Readings on their way to the log. Each stays here until it is saved, and its token keeps it from being stored twice.

import { filled, find, fromTemplate, newToken, request, server, showProblem, stored, subject } from "./common.js";

/**
 * @typedef {object} Row
 * @property {string} token
 * @property {string} kind
 * @property {Record<string, string>} cells
 * @property {import("./common.js").Pairs} server
 * @property {"waiting" | "saved" | "refused"} [state]
 * @property {string} [problem]
 * @property {string} [html]
 */

const RETRY_MILLISECONDS = 3000;
const MOST_SAVED_SHOWN = 10;

/** Newest first. */
const rows = stored("rows", /** @type {Row[]} */ ([]), render);

/** Tells listeners that a row's state may have changed. */
export const outbox = new EventTarget();

/** @type {(token: string) => Row["state"]} */
export const stateOf = (token) => rows.read().find((row) => row.token === token)?.state;

/** @type {(token: string, changes: Partial<Row>) => void} */
const amend = (token, changes) => rows.update((all) => all.map((row) => (row.token === token ? { ...row, ...changes } : row)));

/** @type {(token: string) => void} */
const forget = (token) => rows.update((all) => all.filter((row) => row.token !== token));

/** Sends a row, in place of any refused one with its token. @type {(row: Row) => Promise<void>} */
export function save(row) {
  rows.update((all) => {
    const old = all.filter(({ state }) => state === "saved").slice(MOST_SAVED_SHOWN - 1);
    return [{ ...row, state: "waiting" }, ...all.filter((other) => other.token !== row.token && !old.includes(other))];
  });
  return sendWaiting();
}

let sending = Promise.resolve();

/** Sends one row at a time, oldest first. */
function sendWaiting() {
  sending = sending.then(async () => {
    for (const { token, kind, cells, server, problem } of rows.read().filter((row) => row.state === "waiting").reverse()) {
      try {
        const { html } = await request("log", server, { token, kind, cells });
        amend(token, { state: "saved", html, problem: undefined });
      } catch (error) {
        if (error.final || error.message !== problem) amend(token, { state: error.final ? "refused" : "waiting", problem: error.message });
      }
    }
  });
  return sending;
}

/** @type {(row: Row) => Promise<void>} */
async function takeBack({ token, state }) {
  try {
    // A waiting row may have been stored with only its answer lost.
    if (state !== "refused") await request("undo", [], { token });
    forget(token);
  } catch (error) {
    if (error.final) forget(token);
    else amend(token, { problem: error.message });
  }
}

/** @type {(row: Row) => HTMLElement} */
function card(row) {
  const element = fromTemplate("row-template");
  const { creature, level, note, run, ...reading } = row.cells;
  const values = Object.entries(reading).map(([name, value]) => `${name.replace("_", " ")} ${value}`);
  find("h2", element).textContent = `${creature ?? ""} ${level ?? ""}: ${row.kind}`;
  find(".note", element).textContent = [values.join(", "), note].filter(Boolean).join(" · ");
  Object.assign(find("button", element), { textContent: row.state === "saved" ? "Undo" : "Discard", onclick: () => takeBack(row) });
  const outcome = find(".outcome", element);
  const lead = { waiting: "Not saved yet; it will keep trying. ", refused: "Not saved. ", saved: "" }[row.state];
  if (row.problem) showProblem(outcome, lead + row.problem);
  else outcome.innerHTML = row.html ?? "<p>Saving…</p>";
  return element;
}

function render() {
  find("#rows").replaceChildren(...rows.read().map(card));
  outbox.dispatchEvent(new Event("change"));
}

for (const form of document.querySelectorAll("form[data-kind]")) {
  let token = newToken();
  form.addEventListener("submit", async () => {
    await save({ token, kind: form.dataset.kind, cells: Object.fromEntries([...subject(), ...filled(form)]), server: server() });
    if (stateOf(token) === "refused") return;
    token = newToken();
    form.reset();
  });
}
setInterval(sendWaiting, RETRY_MILLISECONDS);
render();
sendWaiting();
