// What each tool does from a press to its release. Spots are in pixels on the canvas.

/** @import { BodyAddress, DrawnShape, Point } from "../messages.js" */
/** @import { Gesture } from "../actions.js" */
/** @import { Stage } from "../picture/stage.js" */

import { SOLID } from "../picture/bodies.js";
import { HIGHLIGHT, ring, strokeWithEdge } from "../picture/marks.js";

/** In pixels: how near a press must be to a body to take hold of it. */
const GRIP = 4;
/** Of the brush's radius. Points that are nearer to each other add nothing to a stroke. */
const POINT_SPACING = 0.6;

/**
 * @typedef {object} Press
 * @property {Stage} stage
 * @property {Gesture} gesture
 * @property {Point} spot
 * @property {number} brush Its radius, in pixels.
 * @property {(field: string) => void} showField
 */

/**
 * @typedef {object} Drag
 * @property {(spot: Point) => void} move
 * @property {() => void} [tap] In place of any move, when it is lifted where it was pressed.
 * @property {(context: CanvasRenderingContext2D) => void} [preview]
 */

/** @typedef {(press: Press) => Drag} Tool */

/**
 * @param {Point} one
 * @param {Point} other
 */
export function distance(one, other) {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}

/** @type {Tool} */
export function pan({ stage, spot }) {
  let last = spot;
  return {
    move(next) {
      stage.camera.pan([next[0] - last[0], next[1] - last[1]]);
      last = next;
    },
  };
}

/** @type {Tool} */
function move(press) {
  const { stage, gesture, spot } = press;
  const { camera } = stage;
  const [body] = stage.bodiesAt(spot, GRIP);
  // What fills the view is moved only once it has been chosen, or the view could never be panned.
  const isBackdrop = body && (body.showsAsCells || body.outline.isInverted) && body !== stage.selectedBody();
  const select = () => {
    stage.selection = body?.address ?? null;
  };
  if (!body || isBackdrop) return { ...pan(press), tap: select };

  select();
  const paths = body.paths(camera, stage.frame?.poses ?? []);
  const from = camera.placeOf(spot);
  let now = spot;
  return {
    move(next) {
      now = next;
      const to = camera.placeOf(next);
      /** @type {Point} */
      const shift = [to[0] - from[0], to[1] - from[1]];
      gesture.edit(() => ({ type: "place", body: body.address, placing: { shift, scale: 1, degrees: 0 } }));
    },
    preview(context) {
      context.save();
      context.translate(now[0] - spot[0], now[1] - spot[1]);
      for (const { path } of paths) strokeWithEdge(context, path, HIGHLIGHT, 2);
      context.restore();
    },
  };
}

/** @type {Tool} */
function pen({ stage: { camera }, gesture, spot, brush }) {
  const points = [camera.placeOf(spot)];
  const radius = brush * camera.pixel;
  const send = () => gesture.edit(() => ({ type: "draw", shape: { kind: "stroke", points, radius } }));
  return {
    move(next) {
      const place = camera.placeOf(next);
      if (distance(place, points[points.length - 1]) >= POINT_SPACING * radius) points.push(place);
      send();
    },
    tap: send,
    preview(context) {
      context.beginPath();
      for (const place of [points[0], ...points]) context.lineTo(...camera.spotOf(place));
      context.strokeStyle = SOLID;
      context.lineWidth = (2 * radius) / camera.pixel;
      context.stroke();
    },
  };
}

/**
 * For a shape that is pulled out from where it was begun. A tap makes one of the brush's size.
 * @param {Press} press
 * @param {(from: Point, to: Point) => DrawnShape} shape Of two places.
 * @param {(from: Point, to: Point) => Path2D} outline Of two spots.
 * @returns {Drag}
 */
function pulled({ stage: { camera }, gesture, spot, brush }, shape, outline) {
  const from = camera.placeOf(spot);
  let now = spot;
  const pullTo = (/** @type {Point} */ next) => {
    now = next;
    const drawn = shape(from, camera.placeOf(next));
    gesture.edit(() => ({ type: "draw", shape: drawn }));
  };
  return {
    move: pullTo,
    tap: () => pullTo([spot[0] + 2 * brush, spot[1] + 2 * brush]),
    preview: (context) => strokeWithEdge(context, outline(camera.spotOf(from), now), HIGHLIGHT, 2),
  };
}

/** @type {Tool} */
function circle(press) {
  return pulled(
    press,
    (centre, edge) => ({ kind: "circle", centre, radius: distance(centre, edge) }),
    (centre, edge) => ring(centre, distance(centre, edge)),
  );
}

/** @type {Tool} */
function box(press) {
  return pulled(
    press,
    (from, to) => ({ kind: "rectangle", corners: [from, to] }),
    (from, to) => new Path2D(`M${from}H${to[0]}V${to[1]}H${from[0]}Z`),
  );
}

/** @type {Tool} */
function erase({ stage, gesture, spot, brush }) {
  const { camera } = stage;
  // The server counts the bodies as they were at the press.
  const bodies = stage.bodies;
  const poses = stage.frame?.poses ?? [];
  const probes = camera.layout?.probes ?? [];
  /** @type {Set<BodyAddress>} */
  const erasedBodies = new Set();
  /** @type {Set<string>} */
  const erasedProbes = new Set();
  let now = spot;

  const rubAt = (/** @type {Point} */ at) => {
    const touched = bodies.filter((body) => body.isAt(at, brush, camera, poses));
    const outlined = touched.filter((body) => !body.showsAsCells);
    const near = probes.filter((probe) => distance(camera.spotOf(probe.at), at) <= brush + GRIP);
    // A picture goes only when nothing else was meant.
    const isAlone = outlined.length + near.length + erasedBodies.size + erasedProbes.size === 0;
    for (const body of isAlone ? touched : outlined) erasedBodies.add(body.address);
    for (const probe of near) erasedProbes.add(probe.name);
  };
  const rubTo = (/** @type {Point} */ next) => {
    const before = erasedBodies.size + erasedProbes.size;
    const dabs = Math.max(Math.ceil(distance(now, next) / brush), 1);
    for (let dab = 0; dab <= dabs; dab += 1) {
      rubAt([now[0] + ((next[0] - now[0]) * dab) / dabs, now[1] + ((next[1] - now[1]) * dab) / dabs]);
    }
    now = next;
    if (erasedBodies.size + erasedProbes.size === before) return;
    gesture.edit(() => ({ type: "erase", bodies: [...erasedBodies], probes: [...erasedProbes] }));
  };
  return {
    move: rubTo,
    tap: () => rubTo(spot),
    preview: (context) => strokeWithEdge(context, ring(now, brush), HIGHLIGHT, 2),
  };
}

/** @type {Tool} */
function probe({ stage: { camera }, gesture, spot }) {
  const placeAt = (/** @type {Point} */ next) => {
    const at = camera.placeOf(next);
    gesture.edit(() => ({ type: "probe", at }));
  };
  return { move: placeAt, tap: () => placeAt(spot) };
}

/** @type {Tool} */
function dye({ stage: { camera }, gesture, spot, brush, showField }) {
  const radius = brush * camera.pixel;
  /** The last that was sent, and those since. */
  let points = [camera.placeOf(spot)];
  const paintTo = (/** @type {Point} */ next) => {
    points.push(camera.placeOf(next));
    showField("scalar");
    gesture.edit(() => {
      const unsent = points;
      points = points.slice(-1);
      return { type: "dye", points: unsent, radius };
    });
  };
  return { move: paintTo, tap: () => paintTo(spot) };
}

/** @type {Record<string, Tool>} */
export const TOOLS = { move, pen, circle, box, erase, probe, dye };
