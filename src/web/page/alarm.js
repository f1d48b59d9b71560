// Alarms: a banner, the tab's title, and a sound.

import { find, stored } from "./common.js";

/** @typedef {{ key: string, at: number, text: string }} Alarm */

const silenced = stored("silenced", /** @type {string[]} */ ([]), () => {});
/** @type {Alarm[]} */
let due = [];
/** Browsers allow sound only once the page has been touched. @type {AudioContext | undefined} */
let audio;
/** @type {{ source: AudioBufferSourceNode, at: number, lag: number } | undefined} */
let booked;

/** Two short beeps and a rest. @type {(audio: AudioContext) => AudioBuffer} */
function beeps({ sampleRate }) {
  const buffer = new AudioBuffer({ length: 1.5 * sampleRate, sampleRate });
  const sample = (seconds) => (seconds < 0.5 && seconds % 0.25 < 0.15 ? 0.4 * Math.sin(2 * Math.PI * 880 * seconds) : 0);
  buffer.copyToChannel(Float32Array.from({ length: buffer.length }, (_, index) => sample(index / sampleRate)), 0);
  return buffer;
}

/** Books the sound on the audio clock, which keeps time in a background tab. @type {(at: number) => void} */
function book(at) {
  if (audio?.state !== "running") return;
  // The audio clock stops while a device sleeps, and a booking made before that is late.
  const lag = Date.now() / 1000 - audio.currentTime;
  if (booked?.at === at && Math.abs(booked.lag - lag) < 1) return;
  booked?.source.stop();
  booked = undefined;
  if (!Number.isFinite(at)) return;
  const source = new AudioBufferSourceNode(audio, { buffer: beeps(audio), loop: true });
  source.connect(audio.destination);
  source.start(Math.max(audio.currentTime, at / 1000 - lag));
  booked = { source, at, lag };
}

/** @type {(alarms: Alarm[]) => void} */
export function setAlarms(alarms) {
  const live = alarms.filter(({ key }) => !silenced.read().includes(key));
  due = live.filter(({ at }) => at <= Date.now());
  const text = due.map((alarm) => alarm.text).join(" · ");
  const banner = find("#alarm");
  banner.hidden = !text;
  if (banner.firstChild.textContent !== text) banner.firstChild.textContent = text;
  document.title = text ? `⏰ ${text}` : "tamefit";
  find("#muted").hidden = !live.length || audio?.state === "running";
  book(Math.min(...live.map(({ at }) => at)));
}

find("#alarm button").addEventListener("click", () => silenced.update((keys) => [...keys.slice(-50), ...due.map(({ key }) => key)]));
for (const touch of ["pointerup", "keydown"]) addEventListener(touch, () => (audio ??= new AudioContext()).resume());
