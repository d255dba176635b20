// Lines along the velocity. Each ends where it comes too near another, after Jobard and Lefer.

/** @import { Point } from "../messages.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Velocity } from "./velocity.js" */

import { advanced } from "./velocity.js";

/** Of the gap between lines: one step along a line, and the way from one seed to the next. */
const STEP = 0.45;
const SEED_SPACING = 2;
const MOST_STEPS = 600;
/** A shorter line would only be a speck. */
const FEWEST_STEPS = 6;
/** After so many steps, a line that meets itself has closed. */
const STEPS_IN_A_SQUARE = 6;

/**
 * @param {Velocity} velocity
 * @param {Camera} camera
 * @param {number} gap In pixels: the side of the squares that only one line may cross.
 * @returns {Point[][]} Each line's places.
 */
export function streamlines(velocity, camera, gap) {
  const [min, max] = camera.visible();
  const side = gap * camera.pixel;
  const columns = Math.ceil((max[0] - min[0]) / side);
  const squareOf = (/** @type {Point} */ [x, y]) =>
    Math.floor((y - min[1]) / side) * columns + Math.floor((x - min[0]) / side);
  const isVisible = (/** @type {Point} */ [x, y]) => x > min[0] && x < max[0] && y > min[1] && y < max[1];
  /** @type {Set<number>} */
  const taken = new Set();

  /** @type {(place: Point) => Point} */
  const heading = (place) => {
    const [ux, uy] = velocity.at(place);
    const speed = Math.hypot(ux, uy) || 1;
    return [ux / speed, uy / speed];
  };

  /**
   * @param {Point} seed
   * @param {number} sense
   * @param {Map<number, number>} entered The step at which this line came into each square.
   */
  const trace = (seed, sense, entered) => {
    const places = [];
    let place = seed;
    for (let step = 1; step <= MOST_STEPS; step += 1) {
      const next = advanced(place, sense * STEP * side, heading);
      const square = squareOf(next);
      const firstVisit = entered.get(square) ?? sense * step;
      const hasStopped = next[0] === place[0] && next[1] === place[1];
      const hasClosed = Math.abs(sense * step - firstVisit) > STEPS_IN_A_SQUARE;
      if (hasStopped || hasClosed || !isVisible(next) || taken.has(square)) break;
      entered.set(square, firstVisit);
      places.push(next);
      place = next;
    }
    return places;
  };

  const lines = [];
  for (let x = min[0] + side / 2; x < max[0]; x += SEED_SPACING * side) {
    for (let y = min[1] + side / 2; y < max[1]; y += SEED_SPACING * side) {
      if (taken.has(squareOf([x, y]))) continue;
      const entered = new Map([[squareOf([x, y]), 0]]);
      const ahead = trace([x, y], 1, entered);
      const behind = trace([x, y], -1, entered);
      if (ahead.length + behind.length < FEWEST_STEPS) continue;
      for (const square of entered.keys()) taken.add(square);
      lines.push([...behind.reverse(), ...ahead]);
    }
  }
  return lines;
}
