// The mouse, pens and fingers on the canvas. One works the tool, and two zoom and pan.

/** @import { Point } from "../messages.js" */
/** @import { Hand } from "./hand.js" */

import { distance, pan } from "./tools.js";

/** The pixels of scrolling that double the size, and those that a wheel's line stands for. */
const PIXELS_TO_DOUBLE = 300;
const PIXELS_A_LINE = 30;

/**
 * @param {Element} canvas
 * @param {MouseEvent} event
 * @returns {Point}
 */
export function spotOf(canvas, event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/**
 * @param {Hand} hand
 * @param {() => void} redraw
 */
export function followPointers(hand, redraw) {
  const { stage } = hand;
  const { canvas, camera } = stage;
  /** @type {Map<number, Point>} */
  const pressed = new Map();

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {Point} other The finger that has not moved.
   */
  const pinch = (from, to, other) => {
    camera.pan([(to[0] - from[0]) / 2, (to[1] - from[1]) / 2]);
    const factor = Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1);
    camera.zoom(factor, [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
  };

  canvas.addEventListener("pointerdown", (event) => {
    const spot = spotOf(canvas, event);
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, spot);
    stage.isPointerByKeys = false;
    if (pressed.size > 1) hand.cancel();
    else if (event.button !== 0 || event.shiftKey) hand.press(spot, pan);
    else hand.press(spot);
    redraw();
  });

  canvas.addEventListener("pointermove", (event) => {
    const spot = spotOf(canvas, event);
    const before = pressed.get(event.pointerId);
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    if (before) pressed.set(event.pointerId, spot);
    stage.isPointerByKeys = false;
    if (before && other) pinch(before, spot, other);
    else hand.moveTo(spot);
    redraw();
  });

  for (const ending of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(ending, (event) => {
      pressed.delete(event.pointerId);
      if (ending === "pointerup") hand.lift();
      else hand.letGo();
      redraw();
    });
  }

  canvas.addEventListener("pointerleave", (event) => {
    // A finger always leaves, and the value where it was should stay.
    if (event.pointerType === "mouse") stage.pointer = null;
    redraw();
  });

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_A_LINE);
      camera.zoom(2 ** (-pixels / PIXELS_TO_DOUBLE), spotOf(canvas, event));
      redraw();
    },
    { passive: false },
  );
}
