// Starts the page, switches between its views, and keeps the inputs in the address.

import { CALCULATORS, calculate } from "./calculate.js";
import { filled, find, request, server, show, subject, view } from "./common.js";
import { showRows } from "./outbox.js";
import { showStopwatch } from "./stopwatch.js";
import { offerNarcotics } from "./timers.js";

/** The views under each entry of the main bar. */
const PAGES = [CALCULATORS, ["timers"], ["measure", "hunger", "feeding", "hits"], ["fit"]];

/** The forms whose fields go into the address. @type {() => HTMLFormElement[]} */
const addressForms = () => [find("#subject"), find("#server"), find(`#${CALCULATORS.includes(view()) ? view() : "tame"}-form`)];

/** @type {(pairs: Iterable<[string, string]>) => void} */
function fill(pairs) {
  for (const [name, value] of pairs) {
    const field = addressForms().map((form) => form.elements.namedItem(name)).find(Boolean);
    if (field?.type === "checkbox") field.checked = true;
    else if (field) field.value = value;
    if (field && !["asa", "false"].includes(value)) field.closest("details")?.setAttribute("open", "");
  }
}

async function offerChoices() {
  const choices = await request("choices", [...server(), ...subject()].filter(([name]) => ["game", "creature"].includes(name)));
  for (const list of ["creatures", "foods", "weapons"]) {
    const datalist = find(`#${list}`);
    const same = [...datalist.options].map((option) => option.value).join() === choices[list].join();
    if (!same) datalist.replaceChildren(...choices[list].map((name) => new Option("", name)));
  }
  offerNarcotics(choices.narcotics);
  return choices;
}

function refresh() {
  history.replaceState(null, "", `?${new URLSearchParams(filled(...addressForms()))}#${view()}`);
  if (CALCULATORS.includes(view())) calculate();
}

const showAdvice = () => view() === "measure" && show(find("#advice"), request("suggest", server()));

const showReport = () => (find("#report").src = "/report");

function showView() {
  const page = PAGES.find((views) => views.includes(view()));
  if (!page) return location.replace("#tame");
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = !part.dataset.view.split(" ").includes(view());
  for (const link of document.querySelectorAll("nav a")) {
    const current = link.closest("header") ? page[0] : view();
    link.ariaCurrent = link.hash === `#${current}` ? "page" : null;
  }
  refresh();
  showStopwatch();
  showRows();
  showAdvice();
  if (view() === "timers") find(".timer")?.focus();
  if (view() === "fit") showReport();
}

find("#refit").addEventListener("click", async ({ target: button }) => {
  button.disabled = true;
  await show(find("#changes"), request("fit", [], {}));
  showReport();
  button.disabled = false;
  button.focus();
});
addEventListener("submit", (event) => event.preventDefault());

const inAddress = [...new URLSearchParams(location.search)];
const remembered = await offerChoices().then((choices) => Object.entries(choices.remembered), () => []);
const rememberedPairs = remembered.filter(([, value]) => value !== null).map(([name, value]) => [name.replace("_", "-"), String(value)]);
// An address that the page made names the game, and leaves out only the rates that are 1.
fill(inAddress.some(([name]) => name === "game") ? inAddress : [...rememberedPairs, ...inAddress]);
offerChoices().catch(() => {});
showView();

addEventListener("hashchange", showView);
addEventListener("input", ({ target }) => {
  if (!addressForms().includes(target.form)) return;
  refresh();
  if (["creature", "game"].includes(target.name)) offerChoices().catch(() => {});
  if (target.form.id === "server") showAdvice();
});
