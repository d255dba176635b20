// The figures in the header, the buttons beside them, and the sliders.

/** @import { Layout, Status } from "../messages.js" */

import { act, actLatest } from "../actions.js";
import { byId, fill, find, make, setText } from "../dom.js";
import { digitsFor, short } from "../numbers.js";
import { Slider } from "./slider.js";

/** In reference times a second. */
const PACE_RANGE = { name: "Pace", min: 0.1, max: 100, step: null };
const USUAL_PACE = 4;

export class Controls {
  /** @type {Map<string, Slider>} By the parameter's name. */
  #parameters = new Map();
  /** @type {Slider | null} */
  #reynolds = null;
  #pace = new Slider(PACE_RANGE, "logarithmic", (pace) => actLatest(this, () => ({ type: "pace", pace })));
  #fullPace = find("#full-pace", HTMLInputElement);
  /** The one to go back to from full pace. */
  #limitedPace = USUAL_PACE;
  /** @type {Status | null} */
  #status = null;

  constructor() {
    byId("play").onclick = () => act({ type: this.#status?.isRunning ? "pause" : "play" });
    for (const type of /** @type {const} */ (["step", "restart", "undo", "recover"])) {
      byId(type).onclick = () => act({ type });
    }
    byId("pace").append(this.#pace.element);
    this.#fullPace.onchange = () => act({ type: "pace", pace: this.#fullPace.checked ? null : this.#limitedPace });
  }

  /** @param {Layout} layout */
  setLayout(layout) {
    setText(byId("name"), layout.name);
    document.title = `${layout.name} – Ninefold`;
    const [length, velocity, time] = [layout.referenceLength, layout.referenceVelocity, layout.referenceTime].map(
      (value) => short(value, 3),
    );
    const scales = `Re is on a length of ${length} and a speed of ${velocity}.`;
    setText(byId("scales"), `${scales} The pace counts times of ${time} in a second.`);

    fill(byId("sliders"), [layout.reynolds, ...layout.parameters], (range) => {
      if (range === layout.reynolds) {
        this.#reynolds = new Slider(range, "logarithmic", (value, gesture) =>
          gesture.edit(() => ({ type: "reynolds", value })),
        );
        return this.#reynolds.element;
      }
      const { name } = range;
      const slider = new Slider(range, "linear", (value, gesture) =>
        gesture.edit(() => ({ type: "parameter", name, value })),
      );
      this.#parameters.set(name, slider);
      return slider.element;
    });
  }

  /**
   * @param {Status} status
   * @param {Layout} layout
   */
  show(status, layout) {
    const time = short(status.time, Math.max(digitsFor(status.time, layout.referenceTime / 100), 3));
    setText(byId("time"), `${time} ${layout.timeUnit ?? ""}`.trim());
    setText(byId("reynolds"), short(status.reynolds));
    setText(byId("speed"), speedOf(status));
    setText(byId("play"), status.isRunning ? "Pause" : "Play");
    const undo = find("#undo", HTMLButtonElement);
    undo.disabled = status.undo === null;
    undo.title = `Undo ${status.undo ?? ""}`;

    this.#reynolds?.show(status.reynolds);
    for (const [name, value] of Object.entries(status.parameters)) this.#parameters.get(name)?.show(value);
    this.#limitedPace = status.pace ?? this.#limitedPace;
    this.#pace.show(this.#limitedPace);
    if (status.pace !== this.#status?.pace) this.#fullPace.checked = status.pace === null;

    // Not all may fit, so each says how many there are.
    const count = status.warnings.length;
    const warnings = status.warnings.map((text, index) => ({ text, heading: `Warning ${index + 1} of ${count}: ` }));
    fill(byId("warning-list"), warnings, ({ heading, text }) => make("li", {}, make("strong", {}, heading), text));
    byId("blow-up").hidden = status.blowUp === null;
    if (status.blowUp) {
      setText(
        byId("blow-up-text"),
        `Paused: ${status.blowUp.message}. The ring marks the place on the last good state.`,
      );
      setText(byId("recover"), `Go back to t = ${short(status.blowUp.goodTime)}`);
    }
    this.#status = status;
  }
}

/** @param {Status} status */
function speedOf({ isRunning, mlups, reachedPace }) {
  if (!isRunning) return "paused";
  if (mlups === null || reachedPace === null) return "…";
  return `${short(mlups, 3)} MLUPS, pace ${short(reachedPace, 2)}`;
}
