// Torpor and starve timers. tamefit works out each timeline; this only reads the wall clock along it,
// so a reload, a background tab or a sleeping phone can't put a timer out.

import { setAlarms } from "./alarm.js";
import { tameQuestion } from "./calculate.js";
import { RETRY_MILLISECONDS, clock, find, fromTemplate, newToken, request, server, showProblem, stored, subject } from "./common.js";
import { save } from "./outbox.js";

/** @typedef {{ seconds: number, narcotic?: string, count?: number, torpor?: string }} TimerEvent */
/**
 * @typedef {object} Timer
 * @property {string} id
 * @property {number} startedAt
 * @property {Record<"subject" | "question" | "server", import("./common.js").Pairs>} inputs
 * @property {TimerEvent[]} events
 * @property {TimerEvent[]} [answered] The events that tamefit has been told of.
 * @property {any} [answer] What it makes of them.
 * @property {string} [problem]
 * @property {boolean} [offering] Whether the last correction waits to be logged.
 */

/** The torpor alarm sounds this long before the earliest that the creature may wake. */
const WARNING_SECONDS = 60;
const TYPING_SECONDS = 8;

const timers = stored("timers", /** @type {Timer[]} */ ([]), render);
const narcotics = stored("narcotics", /** @type {string[]} */ ([]), () => {});

/** @type {(names: string[]) => void} */
export const offerNarcotics = (names) => narcotics.update(() => names);

/** @type {(id: string) => Timer} */
const timerOf = (id) => timers.read().find((timer) => timer.id === id);

/** @type {(id: string, changes: Partial<Timer>) => void} */
const amend = (id, changes) => timers.update((all) => all.map((timer) => (timer.id === id ? { ...timer, ...changes } : timer)));

let asking = Promise.resolve();

/** Asks for the timeline of each timer whose events have changed. While tamefit is out of reach they wait, with their times. */
function catchUp() {
  asking = asking.then(async () => {
    for (const { id, inputs, events, answered } of timers.read()) {
      if (JSON.stringify(events) === JSON.stringify(answered)) continue;
      try {
        const answer = await request("timer", [...inputs.question, ...inputs.server], events);
        amend(id, { answer, answered: events, problem: undefined });
      } catch (error) {
        if (!error.final) amend(id, { problem: `Not counted yet; it will keep trying. ${error.message}` });
        // Only a reading can be refused, so doses are kept.
        else amend(id, { ...withoutNewReadings(timerOf(id) ?? { events }, answered), offering: false, problem: `That wasn't counted. ${error.message}` });
      }
    }
  });
}

/** @type {(timer: Pick<Timer, "events">, answered?: TimerEvent[]) => Partial<Timer>} */
function withoutNewReadings({ events }, answered) {
  if (!answered) return { answered: events };
  const kept = events.filter((event, number) => number < answered.length || !event.torpor);
  return kept.length < events.length ? { events: kept } : { answered: events };
}

/** @type {(id: string, change: (events: TimerEvent[]) => TimerEvent[], offering?: boolean) => void} */
function changeEvents(id, change, offering = false) {
  amend(id, { events: change(timerOf(id).events), offering });
  catchUp();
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
  // A reading is timed from when its typing began, unless the typing was left off meanwhile.
  let [readAt, typedAt] = [0, -Infinity];
  form.torpor.oninput = () => {
    if (now() - typedAt > TYPING_SECONDS) readAt = now();
    typedAt = now();
  };
  form.onsubmit = () => {
    const event = { seconds: readAt, torpor: form.torpor.value };
    changeEvents(id, (events) => [...events, event], true);
    [form.torpor.value, typedAt] = ["", -Infinity];
  };
  find(".offer button", element).onclick = () => {
    const { inputs, answer } = timerOf(id);
    const cells = { ...Object.fromEntries(inputs.subject), ...answer.measurement, run: `timer-${id}` };
    save({ token: newToken(), kind: "torpor", cells, server: inputs.server });
    amend(id, { offering: false });
    location.hash = "measure";
  };
  find(".take-back", element).onclick = () => changeEvents(id, (events) => events.slice(0, -1));
  find(".remove", element).onclick = () => {
    const running = timerOf(id).answer?.timeline.wake_seconds > now();
    if (!running || confirm("Remove this timer?")) timers.update((all) => all.filter((timer) => timer.id !== id));
  };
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
function draw({ startedAt, inputs, events, answered, offering, answer, problem }, element) {
  const seconds = (Date.now() - startedAt) / 1000;
  const set = (part, text) => (find(part, element).textContent = text);
  set("h2", answer?.name ?? inputs.subject.map(([, value]) => value).join(" "));
  set(".alert", problem ?? "");
  find(".alert", element).hidden = !problem;
  find(".running", element).hidden = !answer;
  if (!answer) return;
  const { timeline, starving, measurement, next_doses: next } = answer;
  const left = (until, over) => (until === null ? "never" : until > seconds ? clock(until - seconds) : over);
  const { points, max_torpor: max, wake_seconds: wake, earliest_wake_seconds: earliest, dosed_until: dosed } = timeline;
  set(".wake", left(wake, "awake"));
  set(".earliest", wake - earliest >= 1 ? `at the earliest ${left(earliest, "now")}` : "");
  set(".torpor", `${along(points, seconds).toFixed(1)} of ${max.toFixed(1)}${dosed > seconds ? ` · dosed ${clock(dosed - seconds)}` : ""}`);
  set(".next-doses", next ? `Give ${next.doses} ${next.seconds > seconds ? `within ${clock(next.seconds - seconds)}` : "now"}` : "");
  find("progress", element).value = along(points, seconds) / max;
  element.classList.toggle("urgent", earliest !== null && earliest - seconds < WARNING_SECONDS);
  find(".starving", element).hidden = !starving;
  set(".starve", starving ? left(starving.seconds, "feed it") : "");
  set(".meal", starving?.meal ?? "");
  find(".take-back", element).hidden = !events.length;
  find(".offer", element).hidden = !(offering && measurement && answered.length === events.length);
  const condition = events.filter((event) => event.torpor).length > 1 ? "" : "it was at full torpor when the timer started, and ";
  set(".offer p", `This can improve the curve, if ${condition}every dose was counted here.`);
}

/** @type {(timer: Timer) => import("./alarm.js").Alarm[]} */
function alarmsOf({ id, startedAt, answer }) {
  if (!answer) return [];
  const { name, starving, timeline: { wake_seconds: wake, earliest_wake_seconds: earliest, dosed_until: dosed } } = answer;
  const alarm = (seconds, text) => ({ key: `${id} ${text} ${seconds.toFixed(1)}`, at: startedAt + 1000 * seconds, text });
  const awake = wake !== null && alarm(wake, `${name} is awake`);
  if (awake && awake.at <= Date.now()) return [awake];
  const waking = earliest !== null && alarm(Math.max(dosed, earliest - WARNING_SECONDS), `${name} is waking`);
  return [waking, awake, starving && alarm(starving.seconds, `Feed ${name}`)].filter(Boolean);
}

function render() {
  const all = timers.read();
  const list = find("#timer-list");
  for (const element of [...list.children]) if (!all.some(({ id }) => element.id === `timer-${id}`)) element.remove();
  for (const timer of all) draw(timer, find(`#timer-${timer.id}`) ?? list.insertBefore(card(timer), list.firstChild));
  find("#no-timers").hidden = all.length > 0;
  setAlarms(all.flatMap(alarmsOf));
}

find("#start-timer").addEventListener("click", () => {
  const present = ["current-torpor", "current-food", "max-food"].map((name) => find("#tame-form").elements[name]);
  const torpor = present[0].value.trim();
  const inputs = { subject: subject(), question: tameQuestion(), server: server() };
  timers.update((all) => [...all, { id: newToken(), startedAt: Date.now(), inputs, events: torpor ? [{ seconds: 0, torpor }] : [] }]);
  // They were this creature's, and must not start the next one's timer.
  for (const field of present) field.value = "";
  location.hash = "timers";
  catchUp();
});
setInterval(catchUp, RETRY_MILLISECONDS);
setInterval(render, 250);
document.addEventListener("visibilitychange", render);
render();
