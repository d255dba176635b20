// The canvas: the latest frame through the camera, and all that lies over it.

/** @import { BodyAddress, Frame, Layout, Point } from "../messages.js" */

import { find, freshContext, rem } from "../dom.js";
import { Body, drawBodies, INK } from "./bodies.js";
import { Camera } from "./camera.js";
import { Colours } from "./colours.js";
import { drawBlowUp, drawCross, drawProbe, HIGHLIGHT, strokeWithEdge } from "./marks.js";
import { streamlines } from "./streamlines.js";
import { Tracers } from "./tracers.js";
import { Velocity } from "./velocity.js";

/** In heights of the text. */
const STREAMLINE_GAP = 0.6;
const BLOCK_EDGE = "rgb(128 128 128 / 35%)";

export class Stage {
  canvas = find("#flow", HTMLCanvasElement);
  camera = new Camera();
  /** @type {Frame | null} */
  frame = null;
  /** @type {Body[]} */
  bodies = [];
  /** One of `none`, `streamlines` and `tracers`. */
  lines = "none";
  /** @type {BodyAddress | null} */
  selection = null;
  /** @type {Point | null} Where the pointer is, in pixels. */
  pointer = null;
  isPointerByKeys = false;
  /** @type {((context: CanvasRenderingContext2D) => void) | null} What a tool shows before the server has answered. */
  preview = null;
  #colours = new Colours();
  #tracers = new Tracers();

  /** @param {Layout} layout */
  setLayout(layout) {
    this.camera.layout = layout;
    this.bodies = layout.bodies.map((outline) => new Body(outline, layout));
    if (!this.selectedBody()) this.selection = null;
  }

  selectedBody() {
    return this.bodies.find(
      ({ address }) => address.entry === this.selection?.entry && address.name === this.selection.name,
    );
  }

  /**
   * The topmost first. A picture comes last, since all of its rectangle counts.
   * @param {Point} spot
   * @param {number} reach In pixels.
   */
  bodiesAt(spot, reach) {
    const found = this.bodies.filter((body) => body.isAt(spot, reach, this.camera, this.frame?.poses ?? [])).reverse();
    return found.sort((one, other) => Number(one.showsAsCells) - Number(other.showsAsCells));
  }

  draw() {
    const { frame, camera } = this;
    if (!frame || !camera.layout) return;
    const context = freshContext(this.canvas);
    const em = rem();
    context.lineJoin = "round";
    context.lineCap = "round";

    context.save();
    context.beginPath();
    context.rect(...camera.rectangleOf(camera.layout.domain));
    context.clip();
    this.#drawColours(context, frame);
    context.lineWidth = 1;
    context.strokeStyle = BLOCK_EDGE;
    for (const block of camera.layout.blocks) context.strokeRect(...camera.rectangleOf(block));
    this.#drawLines(context, frame, camera.layout, em);
    context.lineWidth = 0.14 * em;
    drawBodies(context, this.bodies, camera, frame.poses, frame.picture.field);
    context.restore();

    for (const { path } of this.selectedBody()?.paths(camera, frame.poses) ?? []) {
      strokeWithEdge(context, path, HIGHLIGHT, 0.14 * em);
    }
    for (const { at, name } of camera.layout.probes) drawProbe(context, camera.spotOf(at), name, em);
    if (frame.status.blowUp) drawBlowUp(context, camera.spotOf(frame.status.blowUp.at), em);
    this.preview?.(context);
    if (this.pointer && this.isPointerByKeys) drawCross(context, this.pointer, em);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Frame} frame
   */
  #drawColours(context, frame) {
    const { corner, side } = frame.picture.shades;
    const { a, b, c, d, e, f } = this.camera.matrixOf(corner, side);
    this.#colours.paint(frame);
    context.save();
    context.transform(a, b, c, d, e, f);
    context.drawImage(this.#colours.canvas, 0, 0);
    context.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Frame} frame
   * @param {Layout} layout
   * @param {number} em
   */
  #drawLines(context, frame, layout, em) {
    if (!frame.picture.velocity || this.lines === "none") return;
    const velocity = new Velocity(frame, frame.picture.velocity);
    const lines =
      this.lines === "tracers"
        ? this.#tracers.driftTo(velocity, this.camera, frame.status.time, layout.referenceVelocity)
        : streamlines(velocity, this.camera, STREAMLINE_GAP * em);
    context.beginPath();
    for (const places of lines) {
      context.moveTo(...this.camera.spotOf(places[0]));
      for (const place of places.slice(1)) context.lineTo(...this.camera.spotOf(place));
    }
    // Without a GPU, a browser draws lines of one pixel many times as fast as wider ones.
    context.lineWidth = Math.floor(em / 14);
    context.strokeStyle = frame.picture.isPale ? INK : "white";
    context.stroke();
  }
}
