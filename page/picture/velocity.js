// The velocity of a frame between its samples.

/** @import { Frame, Point, RasterPlace } from "../messages.js" */

import { clamp } from "../numbers.js";

export class Velocity {
  #place;
  #values;
  #unit;

  /**
   * @param {Frame} frame
   * @param {RasterPlace} place
   */
  constructor(frame, place) {
    this.#place = place;
    this.#values = frame.velocities;
    this.#unit = frame.picture.velocityUnit;
  }

  /**
   * It is zero in solids and beyond the samples.
   * @param {Point} place
   * @returns {Point}
   */
  at([x, y]) {
    const { corner, side, size } = this.#place;
    const across = (x - corner[0]) / side - 0.5;
    const up = (y - corner[1]) / side - 0.5;
    if (!(across > -1 && across < size[0] && up > -1 && up < size[1])) return [0, 0];

    const left = clamp(Math.floor(across), 0, size[0] - 1);
    const below = clamp(Math.floor(up), 0, size[1] - 1);
    const right = Math.min(left + 1, size[0] - 1);
    const above = Math.min(below + 1, size[1] - 1);
    const rightShare = clamp(across - left, 0, 1);
    const aboveShare = clamp(up - below, 0, 1);
    const component = (/** @type {number} */ axis) => {
      const inRow = (/** @type {number} */ row) =>
        (1 - rightShare) * this.#values[2 * (row * size[0] + left) + axis] +
        rightShare * this.#values[2 * (row * size[0] + right) + axis];
      return this.#unit * ((1 - aboveShare) * inRow(below) + aboveShare * inRow(above));
    };
    return [component(0), component(1)];
  }
}

/**
 * One step of the midpoint rule.
 * @param {Point} place
 * @param {number} step
 * @param {(place: Point) => Point} slope
 * @returns {Point}
 */
export function advanced([x, y], step, slope) {
  const first = slope([x, y]);
  const middle = slope([x + (first[0] * step) / 2, y + (first[1] * step) / 2]);
  return [x + middle[0] * step, y + middle[1] * step];
}
