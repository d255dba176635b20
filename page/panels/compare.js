// The switches of the solver's method, and the rate of each beside a copy's.

/** @import { Method, Status, Trial } from "../messages.js" */

import { act, editOnce, isBehind } from "../actions.js";
import { byId, fill, find, make, setText } from "../dom.js";
import { short } from "../numbers.js";

const MOST_STEPS_PER_PASS = 12;
/** Of the bars' width, so that the mark of the highest limit still shows. */
const FULL_PERCENT = 98;

const layouts = find("#layout", HTMLSelectElement);
const precisions = find("#precision", HTMLSelectElement);
const steps = find("#steps-per-pass", HTMLSelectElement);

export function followCompare() {
  const counts = Array.from({ length: MOST_STEPS_PER_PASS }, (_, index) => String(index + 1));
  steps.append(...["auto", ...counts].map((count) => new Option(count)));
  layouts.onchange = () => editOnce({ type: "layout", layout: layouts.value });
  precisions.onchange = () => editOnce({ type: "precision", precision: precisions.value });
  steps.onchange = () => editOnce({ type: "stepsPerPass", steps: Number(steps.value) || null });
  byId("measure").onclick = () => act({ type: "compare" });
}

/** @param {Method} method */
function describe({ backend, layout, precision, stepsPerPass }) {
  return `${backend}, ${layout === "soa" ? "SoA" : "AoS"}, ${precision}, ${stepsPerPass} a pass`;
}

/** @param {Trial & { isCurrent: boolean, top: number }} trial */
function rowOf({ method, mlups, copyLimit, isCurrent, top }) {
  const rate = make("div", { className: "rate" });
  rate.style.width = `${(FULL_PERCENT * mlups) / top}%`;
  const limit = make("div", { className: "limit" });
  limit.style.left = `${(FULL_PERCENT * copyLimit) / top}%`;
  const percent = Math.round((100 * mlups) / copyLimit);
  const figures = `${short(mlups, 3)} MLUPS, ${percent}% of the copy's ${short(copyLimit, 3)}`;
  const track = make("div", { className: "track" }, rate, limit);
  return make(
    "li",
    { ariaCurrent: String(isCurrent) },
    make("strong", {}, describe(method)),
    make("div", {}, figures),
    track,
  );
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} value
 */
function choose(select, value) {
  if (select.value !== value && !isBehind()) select.value = value;
}

/** @param {Status} status */
export function showCompare({ method, wantedStepsPerPass, trials, device }) {
  choose(layouts, method.layout);
  choose(precisions, method.precision);
  choose(steps, String(wantedStepsPerPass ?? "auto"));
  setText(byId("device"), `${device}: ${describe(method)}`);
  const top = Math.max(...trials.flatMap((trial) => [trial.mlups, trial.copyLimit]));
  const rows = trials.map((trial) => ({ ...trial, top, isCurrent: describe(trial.method) === describe(method) }));
  fill(byId("trials"), rows, rowOf);
}
