// What is drawn over the flow to point at something. Each has a white edge, so that it shows on any colour.

/** @import { Point } from "../messages.js" */

import { INK } from "./bodies.js";

export const HIGHLIGHT = "rgb(230 159 0)";
const ALARM = "rgb(213 30 0)";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} path
 * @param {string} colour
 * @param {number} width
 */
export function strokeWithEdge(context, path, colour, width) {
  context.strokeStyle = "white";
  context.lineWidth = width + 2;
  context.stroke(path);
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(path);
}

/**
 * @param {Point} spot
 * @param {number} radius
 */
export function ring([x, y], radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} spot
 * @param {string} name
 * @param {number} em
 */
export function drawProbe(context, [x, y], name, em) {
  strokeWithEdge(context, ring([x, y], 0.3 * em), INK, 0.12 * em);
  context.font = `${0.9 * em}px system-ui, sans-serif`;
  context.strokeStyle = "white";
  context.lineWidth = 0.22 * em;
  context.strokeText(name, x + 0.5 * em, y - 0.4 * em);
  context.fillStyle = INK;
  context.fillText(name, x + 0.5 * em, y - 0.4 * em);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} spot
 * @param {number} em
 */
export function drawBlowUp(context, spot, em) {
  strokeWithEdge(context, ring(spot, 1.5 * em), ALARM, 0.25 * em);
}

/**
 * The pointer that the arrow keys move.
 * @param {CanvasRenderingContext2D} context
 * @param {Point} spot
 * @param {number} em
 */
export function drawCross(context, [x, y], em) {
  strokeWithEdge(context, new Path2D(`M${x - em} ${y}h${2 * em}M${x} ${y - em}v${2 * em}`), INK, 0.1 * em);
}
