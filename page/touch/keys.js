// The keyboard: a pointer on the canvas, and keys for the buttons that are used most.

/** @import { Point } from "../messages.js" */
/** @import { Hand } from "./hand.js" */

import { byId } from "../dom.js";
import { clamp } from "../numbers.js";

/** In pixels, for each press of an arrow. */
const POINTER_STEP = 8;
const PAN_STEP = 40;

/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Record<string, string | undefined>} The button that each key stands for. */
const SHORTCUTS = {
  " ": "play",
  ".": "step",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
  Delete: "remove",
};

/**
 * Gives whether the key was one of the pointer's.
 * @param {Hand} hand
 * @param {KeyboardEvent} event
 */
function steerPointer(hand, event) {
  const { stage } = hand;
  const [width, height] = stage.camera.size;
  const [x, y] = stage.pointer ?? [width / 2, height / 2];
  const arrow = ARROWS[event.key];
  if (arrow && event.shiftKey) {
    stage.camera.pan([-PAN_STEP * arrow[0], -PAN_STEP * arrow[1]]);
  } else if (arrow) {
    hand.moveTo([clamp(x + POINTER_STEP * arrow[0], 0, width), clamp(y + POINTER_STEP * arrow[1], 0, height)]);
  } else if (event.key === "Enter") {
    if (event.repeat) return true;
    if (hand.isPressed) hand.lift();
    else hand.press([x, y]);
  } else if (event.key === "Escape") {
    hand.cancel();
    stage.selection = null;
  } else {
    return false;
  }
  stage.isPointerByKeys = true;
  return true;
}

/** @param {KeyboardEvent} event */
function shortcutOf(event) {
  // Where a key means something to the control that has the focus, it keeps that meaning.
  const target = event.target instanceof Element ? event.target : document.body;
  if (target.matches("input[type=number], select")) return undefined;
  if (event.key === " " && target.matches("button, input[type=checkbox]")) return undefined;
  if (event.ctrlKey || event.metaKey) return event.key === "z" ? "undo" : undefined;
  return event.altKey ? undefined : SHORTCUTS[event.key];
}

/**
 * @param {Hand} hand
 * @param {() => void} redraw
 */
export function followKeys(hand, redraw) {
  const { stage } = hand;
  stage.canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !steerPointer(hand, event)) return;
    event.preventDefault();
    redraw();
  });

  stage.canvas.addEventListener("blur", () => {
    if (!stage.isPointerByKeys) return;
    hand.letGo();
    stage.isPointerByKeys = false;
    redraw();
  });

  document.addEventListener("keydown", (event) => {
    const button = shortcutOf(event);
    if (!button || !stage.frame) return;
    event.preventDefault();
    byId(button).click();
  });
}
