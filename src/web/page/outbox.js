// Readings on their way to the log. Each stays here until it is saved, and its token keeps it from being stored twice.

import { RETRY_MILLISECONDS, filled, find, fromTemplate, newToken, request, server, showProblem, stored, subject, view } from "./common.js";

/**
 * @typedef {object} Row
 * @property {string} token
 * @property {string} kind
 * @property {Record<string, string>} cells
 * @property {import("./common.js").Pairs} server
 * @property {"waiting" | "saved" | "refused" | "withdrawn"} [state]
 * @property {string} [problem]
 * @property {string} [html]
 */

const MOST_SAVED_KEPT = 30;
const MOST_SAVED_SHOWN = 3;
const KIND_OF_VIEW = { measure: "torpor", hunger: "hunger", feeding: "feeding", hits: "knockout" };

/** Newest first. */
const rows = stored("rows", /** @type {Row[]} */ ([]), showRows);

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
    const old = all.filter(({ state }) => state === "saved").slice(MOST_SAVED_KEPT - 1);
    return [{ ...row, state: "waiting" }, ...all.filter((other) => other.token !== row.token && !old.includes(other))];
  });
  return sendWaiting();
}

let sending = Promise.resolve();

/** Tells tamefit of one row: to store it, or to take it back. @type {(row: Row) => Promise<void>} */
async function send({ token, kind, cells, server, state, problem }) {
  const settle = (changes) => stateOf(token) === state && amend(token, changes);
  try {
    if (state === "withdrawn") return await request("undo", [], { token }).then(() => forget(token));
    settle({ state: "saved", html: (await request("log", server, { token, kind, cells })).html, problem: undefined });
  } catch (error) {
    if (error.final && state === "withdrawn") forget(token);
    else if (error.final) settle({ state: "refused", problem: error.message });
    else if (error.message !== problem) settle({ problem: error.message });
  }
}

/** One row at a time, oldest first. */
function sendWaiting() {
  sending = sending.then(async () => {
    for (const row of rows.read().reverse()) if (["waiting", "withdrawn"].includes(row.state)) await send(row);
  });
  return sending;
}

/** Even a waiting row may have been stored, with only its answer lost. @type {(row: Row) => void} */
function takeBack({ token }) {
  amend(token, { state: "withdrawn", html: "<p>Taking it back…</p>", problem: undefined });
  find("#rows").focus();
  sendWaiting();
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
  const lead = { waiting: "Not saved yet; it will keep trying. ", refused: "Not saved. ", withdrawn: "Not taken back yet; it will keep trying. " }[row.state];
  if (row.problem) showProblem(outcome, lead + row.problem);
  else outcome.innerHTML = row.html ?? "<p>Saving…</p>";
  return element;
}

/** Every row that isn't settled, and the last few saved ones of the kind in view. */
export function showRows() {
  const all = rows.read();
  const saved = all.filter(({ state, kind }) => state === "saved" && kind === KIND_OF_VIEW[view()]).slice(0, MOST_SAVED_SHOWN);
  find("#rows").replaceChildren(...all.filter((row) => row.state !== "saved" || saved.includes(row)).map(card));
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
sendWaiting();
