// The field, coloured in at one pixel a cell.

/** @import { Frame } from "../messages.js" */

import { contextOf } from "../dom.js";

/**
 * Each colour as the four bytes of a pixel.
 * @param {Uint8Array} palette
 */
export function pixelsOf(palette) {
  const bytes = new Uint8ClampedArray((palette.length / 3) * 4).fill(255);
  for (let colour = 0; colour < palette.length / 3; colour += 1) {
    bytes.set(palette.subarray(3 * colour, 3 * colour + 3), 4 * colour);
  }
  return bytes;
}

export class Colours {
  canvas = document.createElement("canvas");
  #image = new ImageData(1, 1);
  /** @type {Frame | null} */
  #frame = null;

  /** @param {Frame} frame */
  paint(frame) {
    if (frame === this.#frame) return;
    this.#frame = frame;
    const [width, height] = frame.picture.shades.size;
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.canvas, { width, height });
    }
    const colours = new Uint32Array(pixelsOf(frame.palette).buffer);
    const pixels = new Uint32Array(this.#image.data.buffer);
    const shades = frame.shades;
    for (let cell = 0; cell < shades.length; cell += 1) pixels[cell] = colours[shades[cell]];
    contextOf(this.canvas).putImageData(this.#image, 0, 0);
  }
}
