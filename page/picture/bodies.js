// The bodies: their outlines on the canvas, and which of them is under the pointer.

/** @import { BodyOutline, Layout, Point, Pose } from "../messages.js" */
/** @import { Camera } from "./camera.js" */

import { contextOf } from "../dom.js";

export const SOLID = "rgb(112 116 124)";
export const INK = "rgb(32 33 36)";

/** It only answers whether a point is in a path. */
const tester = contextOf(document.createElement("canvas"));

export class Body {
  #layout;
  /** In cells, like its outline. */
  #shapes;

  /**
   * @param {BodyOutline} outline
   * @param {Layout} layout
   */
  constructor(outline, layout) {
    this.outline = outline;
    this.address = { entry: outline.entry, name: outline.name };
    this.#layout = layout;
    /** @type {{ path: Path2D, rule: CanvasFillRule }[]} */
    const shapes = outline.shapes.map(({ path, isEvenOdd }) => ({
      path: new Path2D(path),
      rule: isEvenOdd || outline.isInverted ? "evenodd" : "nonzero",
    }));
    if (this.showsAsCells) {
      const [min, max] = outline.bounds;
      shapes.push({ path: new Path2D(), rule: "nonzero" });
      shapes[0].path.rect(min[0], min[1], max[0] - min[0], max[1] - min[1]);
    } else if (outline.isInverted) {
      // It reaches far enough to cover the domain however the body moves.
      const reach = 3 * Math.max(...layout.cells);
      shapes[0].path.rect(-reach, -reach, 2 * reach, 2 * reach);
    }
    this.#shapes = shapes;
  }

  /** Its one shape is then the rectangle around it. */
  get showsAsCells() {
    return this.outline.shapes.length === 0;
  }

  /**
   * From its cells to pixels, for itself and for each copy across a periodic side.
   * @param {Camera} camera
   * @param {Pose[]} poses
   */
  #matrices(camera, poses) {
    const { domain, dx, cells, periodic } = this.#layout;
    const { moving, isInverted } = this.outline;
    const pose = moving && poses[moving.index];
    const motion = new DOMMatrix();
    if (moving && pose) {
      motion.translateSelf(...pose.pivot).rotateSelf((pose.angle * 180) / Math.PI);
      motion.translateSelf(-moving.pivot[0], -moving.pivot[1]);
    }
    const shifts = (/** @type {number} */ axis) =>
      periodic[axis] && !isInverted ? [0, -cells[axis], cells[axis]] : [0];
    const toPixels = camera.matrixOf(domain[0], dx);
    return shifts(0).flatMap((x) => shifts(1).map((y) => toPixels.translate(x, y).multiply(motion)));
  }

  /**
   * In pixels.
   * @param {Camera} camera
   * @param {Pose[]} poses
   */
  paths(camera, poses) {
    return this.#matrices(camera, poses).flatMap((matrix) =>
      this.#shapes.map(({ path, rule }) => {
        const placed = new Path2D();
        placed.addPath(path, matrix);
        return { path: placed, rule };
      }),
    );
  }

  /**
   * @param {Point} spot
   * @param {number} reach In pixels.
   * @param {Camera} camera
   * @param {Pose[]} poses
   */
  isAt([x, y], reach, camera, poses) {
    tester.lineWidth = 2 * reach;
    return this.paths(camera, poses).some(
      ({ path, rule }) => tester.isPointInPath(path, x, y, rule) || tester.isPointInStroke(path, x, y),
    );
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Body[]} bodies
 * @param {Camera} camera
 * @param {Pose[]} poses
 * @param {string} field The one that is shown.
 */
export function drawBodies(context, bodies, camera, poses, field) {
  const filled = [];
  for (const body of bodies.filter((body) => !body.showsAsCells)) {
    const { material } = body.outline;
    const isSeenInto = material === "porous" || (material === "conductor" && field === "scalar");
    const paths = body.paths(camera, poses);
    context.strokeStyle = isSeenInto ? SOLID : INK;
    for (const { path } of paths) context.stroke(path);
    if (!isSeenInto) filled.push(...paths);
  }
  // The fills come last, and so cover the seams where shapes overlap.
  context.fillStyle = SOLID;
  for (const { path, rule } of filled) context.fill(path, rule);
}
