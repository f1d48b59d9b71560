// The stopwatch. Time is taken here, at the press, so neither typing nor the network counts.

import { clock, find, fromTemplate, newToken, server, showProblem, stored, subject, view } from "./common.js";
import { outbox, save, stateOf } from "./outbox.js";

/** @typedef {{ at: number, reading: string }} Press */
/**
 * @typedef {object} Watch
 * @property {Press[]} presses
 * @property {string[]} sent The tokens of the laps that were sent, even if they were undone since.
 * @property {string} [run]
 * @property {"torpor" | "food"} [stat]
 * @property {import("./common.js").Pairs} [subject] As it was at the start; the box may have moved on.
 * @property {import("./common.js").Pairs} [server]
 */

const IDLE = /** @type {Watch} */ ({ presses: [], sent: [] });
const form = find("#stopwatch");
const watch = stored("stopwatch", IDLE, showStopwatch);

/** The laps between the presses that have a reading, each with its token. @param {Watch} watch */
function laps({ run, presses }) {
  const read = presses.map((press, number) => ({ ...press, number })).filter((press) => press.reading.trim());
  return read.slice(1).map((end, index) => ({ start: read[index], end, token: `${run}-${end.number}` }));
}

const unsent = (/** @type {Watch} */ state) => laps(state).filter(({ token }) => !state.sent.includes(token) || stateOf(token) === "refused");
const touches = ({ start, end }, /** @type {number} */ number) => start.number <= number && number <= end.number;
const lacksReading = () => watch.read().presses.length > 1 && watch.read().presses.some((press) => !press.reading.trim());

async function saveLaps() {
  const state = watch.read();
  const { run, stat } = state;
  const ready = unsent(state);
  watch.update((changed) => void changed.sent.push(...ready.map((lap) => lap.token)));
  const sending = ready.map(({ start, end, token }) => {
    const reading = { [`${stat}_start`]: start.reading, [`${stat}_end`]: end.reading, seconds: ((end.at - start.at) / 1000).toFixed(2) };
    const cells = { ...Object.fromEntries(state.subject), ...reading, run, note: form.note.value };
    return save({ token, kind: stat === "food" ? "hunger" : "torpor", cells, server: state.server });
  });
  find("#lap-problem").replaceChildren();
  if (ready.length) find("#press").focus({ preventScroll: true });
  else if (lacksReading() || !laps(state).length) showProblem(find("#lap-problem"), "A lap needs a reading at both its ends.");
  await Promise.all(sending);
}

/** Editing a reading lets an undone lap be saved again. @type {(number: number, reading: string) => void} */
function setReading(number, reading) {
  watch.update((state) => {
    const edited = laps(state).filter((lap) => touches(lap, number)).map((lap) => lap.token);
    state.sent = state.sent.filter((token) => !edited.includes(token));
    state.presses[number].reading = reading;
  });
}

export function showStopwatch() {
  const state = watch.read();
  const { presses, stat } = state;
  const list = find("#presses");
  // Fields are kept, not rebuilt, so that typing in one isn't interrupted.
  while (list.children.length > presses.length) list.lastChild.remove();
  while (list.children.length < presses.length) list.append(fromTemplate("press-template"));
  const logged = laps(state).filter(({ token }) => ["waiting", "saved"].includes(stateOf(token)));
  presses.forEach((press, number) => {
    const [label, input] = ["span", "input"].map((part) => find(part, list.children[number]));
    label.textContent = `${stat === "food" ? "Food" : "Torpor"} at ${clock((press.at - presses[0].at) / 1000, 1)}`;
    if (input.value !== press.reading) input.value = press.reading;
    input.disabled = logged.some((lap) => touches(lap, number));
    input.oninput = () => setReading(number, input.value);
  });
  const timed = (state.subject ?? []).map(([, value]) => value).join(" ");
  find("#press-label").textContent = presses.length ? `Lap: ${timed}` : "Start";
  find("#lap-actions").hidden = !presses.length;
  find("#retarget").hidden = String([state.subject, state.server]) === String([subject(), server()]);
}

find("#press").addEventListener("click", () => {
  const press = { at: Date.now(), reading: "" };
  const stat = view() === "hunger" ? "food" : "torpor";
  const fresh = { ...IDLE, presses: [press], run: `run-${newToken()}`, stat, subject: subject(), server: server() };
  watch.update((state) => (state.presses.length ? void state.presses.push(press) : fresh));
});
find("#finish").addEventListener("click", async () => {
  await saveLaps();
  const whole = !unsent(watch.read()).length && !lacksReading();
  if (!whole && !confirm("Some laps have no reading, or were refused. Finish without them?")) return;
  watch.update(() => IDLE);
  find("#press").focus();
});
find("#retarget").addEventListener("click", () => watch.update((state) => ({ ...state, subject: subject(), server: server() })));
form.addEventListener("submit", saveLaps);
outbox.addEventListener("change", showStopwatch);
addEventListener("input", showStopwatch);
setInterval(() => {
  const started = watch.read().presses[0]?.at ?? Date.now();
  find("#elapsed").textContent = clock((Date.now() - started) / 1000, 1);
}, 100);
