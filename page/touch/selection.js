// The buttons for the body that has been chosen.

/** @import { Placing } from "../messages.js" */
/** @import { Stage } from "../picture/stage.js" */

import { editOnce } from "../actions.js";
import { byId, setText } from "../dom.js";

/** @type {Record<string, Partial<Placing>>} By the button. */
const PLACINGS = {
  larger: { scale: 1.25 },
  smaller: { scale: 0.8 },
  "turn-left": { degrees: 5 },
  "turn-right": { degrees: -5 },
};

/** @param {Stage} stage */
export function followSelection(stage) {
  for (const [button, change] of Object.entries(PLACINGS)) {
    /** @type {Placing} */
    const placing = { shift: [0, 0], scale: 1, degrees: 0, ...change };
    byId(button).onclick = () => stage.selection && editOnce({ type: "place", body: stage.selection, placing });
  }
  byId("remove").onclick = () => {
    if (stage.selection) editOnce({ type: "erase", bodies: [stage.selection], probes: [] });
    stage.selection = null;
  };
}

/** @param {Stage} stage */
export function showSelection(stage) {
  byId("selection").hidden = stage.selection === null || stage.preview !== null;
  setText(byId("selected-name"), stage.selection?.name ?? "");
}
