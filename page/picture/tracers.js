// Specks that drift with the flow, each with a short tail.

/** @import { Corners, Point } from "../messages.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Velocity } from "./velocity.js" */

import { advanced } from "./velocity.js";

const SQUARE_PIXELS_A_TRACER = 500;
const MOST_TRACERS = 1000;
/** Both are in frames. Tracers start anew now and then, or the places that they drift from would stay empty. */
const TAIL = 4;
const LONGEST_LIFE = 90;
/** In a frame, at the reference velocity. At a faster pace they fall behind the flow, since the eye would too. */
const MOST_PIXELS = 8;

/**
 * @typedef {object} Tracer
 * @property {Point[]} places The latest is the last.
 * @property {number} framesLeft
 */

/**
 * @param {Corners} region
 * @returns {Tracer}
 */
function newTracer([min, max]) {
  const anywhere = (/** @type {number} */ axis) => min[axis] + Math.random() * (max[axis] - min[axis]);
  return { places: [[anywhere(0), anywhere(1)]], framesLeft: Math.random() * LONGEST_LIFE };
}

export class Tracers {
  /** @type {Tracer[]} */
  #tracers = [];
  #time = 0;

  /**
   * @param {Velocity} velocity
   * @param {Camera} camera
   * @param {number} time The flow's.
   * @param {number} referenceVelocity
   * @returns {Point[][]} Each tail's places.
   */
  driftTo(velocity, camera, time, referenceVelocity) {
    const region = camera.visible();
    const [, , width, height] = camera.rectangleOf(region);
    const count = Math.min(Math.ceil((width * height) / SQUARE_PIXELS_A_TRACER), MOST_TRACERS);
    this.#tracers = Array.from({ length: count }, (_, index) => this.#tracers[index] ?? newTracer(region));

    const step = Math.min(time - this.#time, (MOST_PIXELS * camera.pixel) / referenceVelocity);
    this.#time = time;
    if (step > 0) {
      for (const [index, tracer] of this.#tracers.entries()) {
        tracer.places.push(advanced(tracer.places[tracer.places.length - 1], step, (place) => velocity.at(place)));
        if (tracer.places.length > TAIL) tracer.places.shift();
        tracer.framesLeft -= 1;
        if (tracer.framesLeft < 0) this.#tracers[index] = newTracer(region);
      }
    }
    return this.#tracers.map((tracer) => tracer.places);
  }
}
