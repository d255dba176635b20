// A slider with a box for its number.

/** @import { SliderRange } from "../messages.js" */

import { Gesture, isBehind } from "../actions.js";
import { make } from "../dom.js";
import { clamp, rounded, roundStep } from "../numbers.js";

/** About so many, from one end to the other. */
const NOTCHES = 200;
/** Frames from before a change may arrive for this long after it. */
const SETTLING_MILLISECONDS = 400;

/** @typedef {"linear" | "logarithmic"} Spacing */

export class Slider {
  #handle = make("input", { type: "range" });
  #box = make("input", { type: "number", step: "any" });
  #spacing;
  #gesture = new Gesture();
  /** The flow's own. */
  #value = Number.NaN;
  #isTyping = false;
  /** While it is set, the slider shows the user's value and not the flow's. */
  #settling = 0;

  /**
   * @param {SliderRange} range
   * @param {Spacing} spacing
   * @param {(value: number, gesture: Gesture) => void} set
   */
  constructor({ name, min, max, step: givenStep }, spacing, set) {
    this.#spacing = spacing;
    const [low, high] = [this.#positionOf(min), this.#positionOf(max)];
    const step = givenStep ?? stepBetween(low, high);
    // The margin keeps rounding from costing the last notch.
    Object.assign(this.#handle, { min: low, max: high + step / 1000, step: rounded(step, 12), ariaLabel: name });
    this.#box.ariaLabel = `Value of ${name}`;
    this.element = make(
      "div",
      { className: "slider" },
      make("span", { className: "slider-name" }, name),
      this.#handle,
      this.#box,
    );

    this.#handle.oninput = () => {
      const position = this.#handle.valueAsNumber;
      const value = clamp(spacing === "linear" ? rounded(position, 12) : rounded(10 ** position, 3), min, max);
      this.#display(value);
      set(value, this.#gesture);
      this.#settle();
    };
    this.#handle.onchange = () => {
      this.#gesture = new Gesture();
    };
    this.#box.oninput = () => {
      this.#isTyping = true;
    };
    this.#box.onchange = () => {
      this.#isTyping = false;
      if (Number.isFinite(this.#box.valueAsNumber)) set(this.#box.valueAsNumber, new Gesture());
      this.#settle();
    };
  }

  /** @param {number} value */
  #positionOf(value) {
    return this.#spacing === "linear" ? value : Math.log10(value);
  }

  /** @param {number} value */
  #display(value) {
    const text = String(rounded(value, 5));
    if (this.#box.value !== text) this.#box.value = text;
    this.#handle.value = String(this.#positionOf(value));
    this.#handle.ariaValueText = text;
  }

  /** In the end it shows the flow's value, also if the user's was refused. */
  #settle() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => {
      this.#settling = 0;
      if (isBehind()) this.#settle();
      else if (!this.#isTyping) this.#display(this.#value);
    }, SETTLING_MILLISECONDS);
  }

  /** @param {number} value The flow's. */
  show(value) {
    if (value === this.#value) return;
    this.#value = value;
    if (!this.#settling && !this.#isTyping) this.#display(value);
  }
}

/**
 * A round one, if those lead from one end to the other.
 * @param {number} low
 * @param {number} high
 */
function stepBetween(low, high) {
  const even = rounded((high - low) / NOTCHES, 9);
  return Number.isInteger(rounded((high - low) / roundStep(even), 9)) ? roundStep(even) : even;
}
