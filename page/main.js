// Joins the parts of the page. The server holds the flow and its case; the page holds only what it has in view.

/** @import { Layout } from "./messages.js" */
/** @import { Message } from "./stream.js" */

import { showRefusal } from "./actions.js";
import { byId, showText } from "./dom.js";
import { Appearance } from "./panels/appearance.js";
import { Charts } from "./panels/charts.js";
import { followCompare, showCompare } from "./panels/compare.js";
import { Controls } from "./panels/controls.js";
import { followExamples, hideExamples, showExamples } from "./panels/examples.js";
import { Stage } from "./picture/stage.js";
import { Stream } from "./stream.js";
import { followFiles } from "./touch/files.js";
import { Hand } from "./touch/hand.js";
import { followKeys } from "./touch/keys.js";
import { followPointers } from "./touch/pointers.js";
import { followSelection, showSelection } from "./touch/selection.js";

const ZOOM_STEP = 1.5;

const stage = new Stage();
const { camera } = stage;
const appearance = new Appearance(stage, redraw);
const controls = new Controls();
const charts = new Charts();
const stream = new Stream(hear, redraw);
let isDrawingDue = false;

/** A hidden tab gets no animation frames, and so stops asking for the flow's. */
function redraw() {
  if (isDrawingDue) return;
  isDrawingDue = true;
  requestAnimationFrame(() => {
    isDrawingDue = false;
    stream.ask(appearance.look());
    const { frame } = stage;
    if (!frame || !camera.layout) return;
    stage.draw();
    showSelection(stage);
    appearance.show(frame, camera.layout);
    controls.show(frame.status, camera.layout);
    showCompare(frame.status);
  });
}

function fitToCanvas() {
  camera.resize([stage.canvas.clientWidth, stage.canvas.clientHeight]);
  charts.drawSoon();
  redraw();
}

/** @param {Layout} layout */
function takeLayout(layout) {
  const before = camera.layout;
  stage.setLayout(layout);
  controls.setLayout(layout);
  byId("show-examples").hidden = layout.purpose === "script";
  if (layout.name !== before?.name) {
    document.body.classList.add("has-flow");
    hideExamples();
    appearance.reset(layout);
    camera.goHome();
    fitToCanvas();
  } else if (layout.blocks.length === 0 && String(layout.domain) !== String(before.domain)) {
    // In open air the domain moves with its body, and the view must not.
    camera.goHome();
  }
}

/** @param {Message} message */
function hear({ trouble, frame }) {
  showText(byId("trouble"), trouble);
  if (frame) {
    const isOfAnotherView = frame.layout !== null && frame.layout.name !== camera.layout?.name;
    if (frame.layout) takeLayout(frame.layout);
    charts.take(frame.charts);
    // The first frame of a case was asked for before its size was known, and the next follows at once.
    stage.frame = isOfAnotherView ? null : frame;
    if (isOfAnotherView) stream.forgetLook();
  } else if (byId("examples").hidden) {
    showExamples();
  }
  redraw();
}

const hand = new Hand(stage, (field) => appearance.showField(field));
followPointers(hand, redraw);
followKeys(hand, redraw);
followSelection(stage);
followFiles(stage, () => appearance.look());
followCompare();
followExamples();
new ResizeObserver(fitToCanvas).observe(stage.canvas);

const cameraMoves = {
  "zoom-in": () => camera.zoom(ZOOM_STEP),
  "zoom-out": () => camera.zoom(1 / ZOOM_STEP),
  fit: () => camera.goHome(),
};
for (const [button, move] of Object.entries(cameraMoves)) {
  byId(button).onclick = () => {
    move();
    redraw();
  };
}
byId("dismiss").onclick = () => showRefusal(null);
