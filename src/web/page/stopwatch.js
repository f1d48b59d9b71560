// The stopwatch. Time is taken here, at the press, so neither typing nor the network counts.

import { clock, find, fromTemplate, newToken, server, stored, subject, view } from "./common.js";
import { outbox, save, stateOf } from "./outbox.js";

/** @typedef {{ at: number, reading: string }} Press */
/** @typedef {{ run: string, stat: "torpor" | "food", presses: Press[] }} Watch */

const form = find("#stopwatch");
const watch = stored("stopwatch", /** @type {Watch} */ ({ run: "", stat: "torpor", presses: [] }), showStopwatch);

/** The laps between the presses that have a reading, each with its token. @param {Watch} watch */
function laps({ run, presses }) {
  const read = presses.map((press, number) => ({ ...press, number })).filter((press) => press.reading.trim());
  return read.slice(1).map((end, index) => ({ start: read[index], end, token: `${run}-${end.number}` }));
}

/** @type {(lap: { token: string }) => boolean} */
const isSent = ({ token }) => ["waiting", "saved"].includes(stateOf(token));

function saveLaps() {
  const { run, stat, presses } = watch.read();
  const unsent = laps({ run, stat, presses }).filter((lap) => !isSent(lap));
  const sent = unsent.map(({ start, end, token }) => {
    const reading = { [`${stat}_start`]: start.reading, [`${stat}_end`]: end.reading, seconds: ((end.at - start.at) / 1000).toFixed(2) };
    const cells = { ...Object.fromEntries(subject()), ...reading, run, note: form.note.value };
    return save({ token, kind: stat === "food" ? "hunger" : "torpor", cells, server: server() });
  });
  return Promise.all(sent);
}

export function showStopwatch() {
  const state = watch.read();
  const { presses, stat } = state;
  const list = find("#presses");
  // Fields are kept, not rebuilt, so that typing in one isn't interrupted.
  while (list.children.length > presses.length) list.lastChild.remove();
  while (list.children.length < presses.length) list.append(fromTemplate("press-template"));
  const sent = laps(state).filter(isSent);
  presses.forEach((press, number) => {
    const [label, input] = ["span", "input"].map((part) => find(part, list.children[number]));
    label.textContent = `${stat === "food" ? "Food" : "Torpor"} at ${clock((press.at - presses[0].at) / 1000, 1)}`;
    if (input.value !== press.reading) input.value = press.reading;
    input.disabled = sent.some(({ start, end }) => start.number <= number && number <= end.number);
    input.oninput = () => watch.update((changed) => void (changed.presses[number].reading = input.value));
  });
  find("#press-label").textContent = presses.length ? "Lap" : "Start";
  find("#lap-actions").hidden = !presses.length;
}

find("#press").addEventListener("click", () => {
  const press = { at: Date.now(), reading: "" };
  const fresh = { run: `run-${newToken()}`, stat: view() === "hunger" ? "food" : "torpor", presses: [press] };
  watch.update((state) => (state.presses.length ? void state.presses.push(press) : fresh));
});
find("#finish").addEventListener("click", async () => {
  await saveLaps();
  if (laps(watch.read()).every(isSent) || confirm("Some laps couldn't be saved. Finish without them?")) {
    watch.update((state) => ({ ...state, presses: [] }));
  }
});
form.addEventListener("submit", saveLaps);
outbox.addEventListener("change", showStopwatch);
setInterval(() => {
  const started = watch.read().presses[0]?.at ?? Date.now();
  find("#elapsed").textContent = clock((Date.now() - started) / 1000, 1);
}, 100);
