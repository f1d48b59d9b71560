// Torpor and starve timers. tamefit works out each timeline; this only reads the wall clock along it,
// so a reload, a background tab or a sleeping phone can't put a timer out.

import { setAlarms } from "./alarm.js";
import { tameQuestion } from "./calculate.js";
import { clock, find, fromTemplate, newToken, request, server, showProblem, stored, subject } from "./common.js";
import { save } from "./outbox.js";

/** @typedef {{ seconds: number, narcotic?: string, count?: number, torpor?: string }} TimerEvent */
/**
 * @typedef {object} Timer
 * @property {string} id
 * @property {number} startedAt
 * @property {Record<"subject" | "question" | "server", import("./common.js").Pairs>} inputs
 * @property {TimerEvent[]} events
 * @property {any} answer What tamefit makes of the events.
 * @property {boolean} [offering] Whether the last correction waits to be logged.
 */

/** The torpor alarm sounds this long before the earliest that the creature may wake. */
const WARNING_SECONDS = 60;

const timers = stored("timers", /** @type {Timer[]} */ ([]), render);
const narcotics = stored("narcotics", /** @type {string[]} */ ([]), () => {});

/** @type {(names: string[]) => void} */
export const offerNarcotics = (names) => narcotics.update(() => names);

/** @type {(id: string) => Timer} */
const timerOf = (id) => timers.read().find((timer) => timer.id === id);

/** @type {(id: string, changes: Partial<Timer>) => void} */
const amend = (id, changes) => timers.update((all) => all.map((timer) => (timer.id === id ? { ...timer, ...changes } : timer)));

/** @type {(timer: Pick<Timer, "inputs">, events: TimerEvent[]) => Promise<any>} */
const ask = ({ inputs }, events) => request("timer", [...inputs.question, ...inputs.server], events);

let changing = Promise.resolve();

/** Changes a timer's events, one change at a time. @type {(id: string, change: (events: TimerEvent[]) => TimerEvent[], offering?: boolean) => void} */
function changeEvents(id, change, offering = false) {
  changing = changing.then(async () => {
    const [timer, problem] = [timerOf(id), find(`#timer-${id} .problem`)];
    try {
      const events = change(timer.events);
      amend(id, { events, offering, answer: await ask(timer, events) });
      problem.replaceChildren();
    } catch (error) {
      if (problem) showProblem(problem, `That wasn't counted. ${error.message}`);
    }
  });
}

/** @type {(timer: Timer) => HTMLElement} */
function card({ id, startedAt }) {
  const element = Object.assign(fromTemplate("timer-template"), { id: `timer-${id}` });
  const form = find("form", element);
  const now = () => Math.max(0, Date.now() - startedAt) / 1000;
  for (const narcotic of narcotics.read()) {
    const dose = () => {
      const event = { seconds: now(), narcotic, count: Math.min(9999, Math.max(1, parseInt(form.count.value) || 1)) };
      changeEvents(id, (events) => [...events, event]);
    };
    find(".doses", element).append(Object.assign(document.createElement("button"), { textContent: `+ ${narcotic}`, onclick: dose }));
  }
  // A reading is timed from its first digit, not from when the typing ends.
  let readAt;
  form.torpor.oninput = () => (readAt = form.torpor.value ? (readAt ?? now()) : undefined);
  form.onsubmit = () => {
    const event = { seconds: readAt ?? now(), torpor: form.torpor.value };
    changeEvents(id, (events) => [...events, event], true);
    [form.torpor.value, readAt] = ["", undefined];
  };
  find(".offer button", element).onclick = () => {
    const { inputs, answer } = timerOf(id);
    const cells = { ...Object.fromEntries(inputs.subject), ...answer.measurement, run: `timer-${id}` };
    save({ token: newToken(), kind: "torpor", cells, server: inputs.server });
    amend(id, { offering: false });
    location.hash = "measure";
  };
  find(".take-back", element).onclick = () => changeEvents(id, (events) => events.slice(0, -1));
  find(".remove", element).onclick = () => timers.update((all) => all.filter((timer) => timer.id !== id));
  return element;
}

/** Reads a value off a timeline's straight pieces. @type {(points: number[][], seconds: number) => number} */
function along(points, seconds) {
  const next = points.findIndex(([at]) => at > seconds);
  if (next < 1) return points.at(next)[1];
  const [[from, low], [to, high]] = points.slice(next - 1, next + 1);
  return low + ((high - low) * (seconds - from)) / (to - from);
}

/** @type {(timer: Timer, element: HTMLElement) => void} */
function draw({ startedAt, events, offering, answer: { name, timeline, starving, measurement } }, element) {
  const seconds = (Date.now() - startedAt) / 1000;
  const set = (part, text) => (find(part, element).textContent = text);
  const left = (until, over) => (until === null ? "never" : until > seconds ? clock(until - seconds) : over);
  const { points, max_torpor: max, wake_seconds: wake, earliest_wake_seconds: earliest, dosed_until: dosed } = timeline;
  set("h2", name);
  set(".wake", left(wake, "awake"));
  set(".earliest", wake - earliest >= 1 ? `at the earliest ${left(earliest, "now")}` : "");
  set(".torpor", `${along(points, seconds).toFixed(1)} of ${max.toFixed(1)}${dosed > seconds ? ` · dosed ${clock(dosed - seconds)}` : ""}`);
  find("progress", element).value = along(points, seconds) / max;
  element.classList.toggle("urgent", earliest !== null && earliest - seconds < WARNING_SECONDS);
  find(".starving", element).hidden = !starving;
  set(".starve", starving ? left(starving.seconds, "feed it") : "");
  set(".meal", starving?.meal ?? "");
  find(".take-back", element).hidden = !events.length;
  find(".offer", element).hidden = !(offering && measurement);
  const condition = events.filter((event) => event.torpor).length > 1 ? "" : "it was at full torpor when the timer started, and ";
  set(".offer p", `This can improve the curve, if ${condition}every dose was counted here.`);
}

/** @type {(timer: Timer) => import("./alarm.js").Alarm[]} */
function alarmsOf({ id, startedAt, answer: { name, timeline, starving } }) {
  const alarm = (seconds, text) => ({ key: `${id} ${text} ${seconds.toFixed(1)}`, at: startedAt + 1000 * seconds, text });
  const { earliest_wake_seconds: earliest, dosed_until: dosed } = timeline;
  const waking = earliest !== null && alarm(Math.max(dosed, earliest - WARNING_SECONDS), `${name} is waking`);
  return [waking, starving && alarm(starving.seconds, `Feed ${name}`)].filter(Boolean);
}

function render() {
  const all = timers.read();
  const list = find("#timer-list");
  for (const element of [...list.children]) if (!all.some(({ id }) => element.id === `timer-${id}`)) element.remove();
  for (const timer of all) draw(timer, find(`#timer-${timer.id}`) ?? list.appendChild(card(timer)));
  find("#no-timers").hidden = all.length > 0;
  setAlarms(all.flatMap(alarmsOf));
}

find("#start-timer").addEventListener("click", async () => {
  const torpor = find("#tame-form").elements["current-torpor"].value.trim();
  const inputs = { subject: subject(), question: tameQuestion(), server: server() };
  const timer = { id: newToken(), startedAt: Date.now(), inputs, events: torpor ? [{ seconds: 0, torpor }] : [] };
  try {
    const answer = await ask(timer, timer.events);
    timers.update((all) => [{ ...timer, answer }, ...all]);
    location.hash = "timers";
  } catch (error) {
    showProblem(find("#answer"), error.message);
  }
});
setInterval(render, 250);
document.addEventListener("visibilitychange", render);
render();
