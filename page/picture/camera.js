// Which part of the flow the canvas shows. Places are in the case's units with y upwards, and spots in CSS pixels.

/** @import { Corners, Layout, Point } from "../messages.js" */

import { clamp } from "../numbers.js";

/** The server's limit, along each side. */
const MOST_PIXELS = 2048;
/** Of the canvas, around what is fitted. */
const FITTED_SHARE = 0.97;
/** The closest view has so many pixels to the finest cell, and the furthest this share of the canvas for the domain. */
const MOST_PIXELS_A_CELL = 60;
const SMALLEST_DOMAIN_SHARE = 0.5;

export class Camera {
  /** @type {Point} */
  centre = [0, 0];
  /** The side of a pixel. */
  pixel = 1;
  /** @type {Point} */
  size = [1, 1];
  /** @type {Layout | null} */
  layout = null;
  /** Until the user moves it, it follows the size of the canvas. */
  #isAtHome = true;

  /** @param {Point} size */
  resize(size) {
    this.size = [Math.max(size[0], 1), Math.max(size[1], 1)];
    if (this.#isAtHome) this.goHome();
  }

  /** @param {Corners} corners */
  #pixelToFit([min, max]) {
    return Math.max((max[0] - min[0]) / this.size[0], (max[1] - min[1]) / this.size[1]) / FITTED_SHARE;
  }

  goHome() {
    if (!this.layout) return;
    const [min, max] = this.layout.home;
    this.centre = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2];
    this.pixel = this.#pixelToFit(this.layout.home);
    this.#isAtHome = true;
  }

  /**
   * @param {Point} spot
   * @returns {Point}
   */
  placeOf([x, y]) {
    return [this.centre[0] + (x - this.size[0] / 2) * this.pixel, this.centre[1] - (y - this.size[1] / 2) * this.pixel];
  }

  /**
   * @param {Point} place
   * @returns {Point}
   */
  spotOf([x, y]) {
    return [this.size[0] / 2 + (x - this.centre[0]) / this.pixel, this.size[1] / 2 - (y - this.centre[1]) / this.pixel];
  }

  /**
   * The left, the top, the width and the height of a rectangle on the canvas.
   * @param {Corners} corners
   * @returns {[number, number, number, number]}
   */
  rectangleOf([min, max]) {
    return [...this.spotOf([min[0], max[1]]), (max[0] - min[0]) / this.pixel, (max[1] - min[1]) / this.pixel];
  }

  /**
   * From the units of a grid, with this `corner` and cells of this `side`, to pixels.
   * @param {Point} corner
   * @param {number} side
   */
  matrixOf(corner, side) {
    return new DOMMatrix([side / this.pixel, 0, 0, -side / this.pixel, ...this.spotOf(corner)]);
  }

  /** @param {Point} pixels The picture moves so far. */
  pan([right, down]) {
    if (!this.layout) return;
    const [min, max] = this.layout.domain;
    this.centre = [
      clamp(this.centre[0] - right * this.pixel, min[0], max[0]),
      clamp(this.centre[1] + down * this.pixel, min[1], max[1]),
    ];
    this.#isAtHome = false;
  }

  /**
   * @param {number} factor
   * @param {Point} spot It stays where it is.
   */
  zoom(factor, spot = [this.size[0] / 2, this.size[1] / 2]) {
    if (!this.layout) return;
    const place = this.placeOf(spot);
    const furthest = this.#pixelToFit(this.layout.domain) / SMALLEST_DOMAIN_SHARE;
    this.pixel = clamp(this.pixel / factor, this.layout.finestDx / MOST_PIXELS_A_CELL, furthest);
    const [x, y] = this.spotOf(place);
    this.pan([spot[0] - x, spot[1] - y]);
  }

  /**
   * The part of the domain that is on the canvas.
   * @returns {Corners}
   */
  visible() {
    const [min, max] = this.layout?.domain ?? [this.centre, this.centre];
    const [left, bottom] = this.placeOf([0, this.size[1]]);
    const [right, top] = this.placeOf([this.size[0], 0]);
    return [
      [Math.max(left, min[0]), Math.max(bottom, min[1])],
      [Math.min(right, max[0]), Math.min(top, max[1])],
    ];
  }

  /** @returns {{ centre: Point, pixel: number, size: Point }} */
  forServer() {
    const coarsening = Math.max(1, Math.max(...this.size) / MOST_PIXELS);
    const pixels = (/** @type {number} */ length) => clamp(Math.ceil(length / coarsening), 1, MOST_PIXELS);
    return { centre: this.centre, pixel: this.pixel * coarsening, size: [pixels(this.size[0]), pixels(this.size[1])] };
  }
}
