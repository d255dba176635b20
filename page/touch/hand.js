// Holds the chosen tool, whether a mouse, a finger or the keys move it.

/** @import { Point } from "../messages.js" */
/** @import { Stage } from "../picture/stage.js" */
/** @import { Drag, Tool } from "./tools.js" */

import { Gesture } from "../actions.js";
import { find } from "../dom.js";
import { distance, TOOLS } from "./tools.js";

/** In pixels. A press that strays no further is a tap. */
const TREMOR = 3;

export class Hand {
  /** @type {{ drag: Drag, gesture: Gesture, from: Point, hasMoved: boolean } | null} */
  #held = null;
  #showField;

  /**
   * @param {Stage} stage
   * @param {(field: string) => void} showField
   */
  constructor(stage, showField) {
    this.stage = stage;
    this.#showField = showField;
  }

  get isPressed() {
    return this.#held !== null;
  }

  /**
   * @param {Point} spot
   * @param {Tool} tool
   */
  press(spot, tool = TOOLS[find("#tools :checked", HTMLInputElement).value]) {
    const brush = find("#brush", HTMLInputElement).valueAsNumber;
    const gesture = new Gesture();
    const drag = tool({ stage: this.stage, gesture, spot, brush, showField: this.#showField });
    this.#held = { drag, gesture, from: spot, hasMoved: false };
    this.stage.pointer = spot;
    this.stage.preview = drag.preview ?? null;
  }

  /** @param {Point} spot */
  moveTo(spot) {
    this.stage.pointer = spot;
    if (!this.#held) return;
    this.#held.hasMoved ||= distance(spot, this.#held.from) > TREMOR;
    if (this.#held.hasMoved) this.#held.drag.move(spot);
  }

  lift() {
    if (this.#held && !this.#held.hasMoved) this.#held.drag.tap?.();
    this.letGo();
  }

  /** The press was not meant: it may have been the first finger of two. */
  cancel() {
    if (this.#held?.hasMoved) this.#held.gesture.cancel();
    this.letGo();
  }

  /** It makes no tap. */
  letGo() {
    this.#held = null;
    this.stage.preview = null;
  }
}
