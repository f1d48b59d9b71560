// The three calculators: their forms as questions.

import { filled, find, request, server, show, subject, view } from "./common.js";

export const CALCULATORS = ["tame", "knockout", "damage"];

/** The taming form, with each food joined to its count. @type {() => import("./common.js").Pairs} */
export function tameQuestion() {
  const form = find("#tame-form");
  const portion = (number) => [`food${number}`, `count${number}`].map((name) => form.elements[name]?.value.trim());
  const meal = [1, 2, 3].map(portion).filter(([food]) => food).map(([food, count]) => ["food", count ? `${food}:${count}` : food]);
  return [...subject(), ...meal, ...filled(form).filter(([name]) => !/\d$/.test(name))];
}

const QUESTIONS = {
  tame: tameQuestion,
  knockout: () => [...subject(), ...filled(find("#knockout-form"))],
  // The first attacker counts, so a typed base damage wins over the creature.
  damage: () => [...filled(find("#damage-form")), ["attacker", find("#subject").creature.value]],
};

export async function calculate() {
  const result = await show(find("#answer"), request(view(), [...QUESTIONS[view()](), ...server()]));
  // A creature that is fed awake, or whose drain isn't known, has nothing to time.
  if (result?.plans) find("#start-timer").hidden = result.torpor_drain === null || result.plans[0]?.method === "passive";
}
