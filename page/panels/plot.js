// Draws lines against time.

/** @import { Point } from "../messages.js" */

import { freshContext, rem } from "../dom.js";
import { digitsFor, roundStep, short } from "../numbers.js";

/** At each end. The jolt of a new obstacle would otherwise flatten all the rest. */
const CLIPPED_SHARE = 0.02;
const HEADROOM = 0.15;
/** Of the values' size. A steady line is flat, and does not show its rounding errors. */
const LEAST_SPAN = 1e-3;
/** In heights of the text. */
const MARGINS = { left: 3.8, right: 0.8, top: 0.5, bottom: 1.2 };
const BETWEEN_TIME_TICKS = 5;
const BETWEEN_VALUE_TICKS = 1.5;

/**
 * @typedef {object} Curve
 * @property {string} colour
 * @property {Point[]} points Each is a time and a value. There is at least one.
 */

/**
 * @param {Curve[]} curves
 * @returns {Point}
 */
function valueRange(curves) {
  const ends = curves.flatMap(({ points }) => {
    const sorted = Float64Array.from(points, ([, value]) => value).sort();
    const clipped = Math.floor(CLIPPED_SHARE * sorted.length);
    return [sorted[clipped], sorted[sorted.length - 1 - clipped], points[points.length - 1][1]];
  });
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const room = Math.max(HEADROOM * (high - low), (LEAST_SPAN * Math.abs(high)) / 2) || 1;
  return [low - room, high + room];
}

/**
 * @param {Point} range
 * @param {number} most
 */
function ticks([low, high], most) {
  const step = roundStep((high - low) / Math.max(most, 2));
  const first = Math.ceil(low / step);
  const values = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
  return values.map((value) => ({ value, label: short(value, digitsFor(value, step)) }));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Curve[]} curves
 */
export function plot(canvas, curves) {
  const context = freshContext(canvas);
  const start = Math.min(...curves.map(({ points }) => points[0][0]));
  const end = Math.max(...curves.map(({ points }) => points[points.length - 1][0]));
  if (!(start < end)) return;

  const em = rem();
  const [left, top] = [MARGINS.left * em, MARGINS.top * em];
  const width = canvas.clientWidth - left - MARGINS.right * em;
  const height = canvas.clientHeight - top - MARGINS.bottom * em;
  const [low, high] = valueRange(curves);
  const xOf = (/** @type {number} */ time) => left + (width * (time - start)) / (end - start);
  const yOf = (/** @type {number} */ value) => top + (height * (high - value)) / (high - low);

  context.font = `${0.8 * em}px system-ui, sans-serif`;
  context.textBaseline = "middle";
  context.fillStyle = "#555a61";
  context.strokeStyle = "#dcdfe3";
  context.lineWidth = 1;
  context.textAlign = "right";
  for (const { value, label } of ticks([low, high], height / em / BETWEEN_VALUE_TICKS)) {
    context.fillText(label, left - 0.3 * em, yOf(value));
    context.strokeRect(left, yOf(value), width, 0);
  }
  context.textAlign = "center";
  for (const { value, label } of ticks([start, end], width / em / BETWEEN_TIME_TICKS)) {
    context.fillText(label, xOf(value), top + height + 0.7 * em);
    context.strokeRect(xOf(value), top, 0, height);
  }

  context.save();
  context.beginPath();
  context.rect(left, top, width, height);
  context.clip();
  context.lineWidth = 0.11 * em;
  context.lineJoin = "bevel";
  for (const { colour, points } of curves) {
    context.beginPath();
    for (const [time, value] of points) context.lineTo(xOf(time), yOf(value));
    context.strokeStyle = colour;
    context.stroke();
  }
  context.restore();
}
