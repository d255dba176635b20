// The list of the cases that are built in.

/** @import { Example } from "../messages.js" */

import { request } from "../actions.js";
import { byId, fill, make } from "../dom.js";

export function hideExamples() {
  byId("examples").hidden = true;
}

/** @param {Example} example */
function cardOf({ name, description }) {
  const onclick = async () => {
    if (await request("act", { type: "example", name })) hideExamples();
  };
  return make("li", {}, make("button", { onclick }, make("strong", {}, name), make("span", {}, description)));
}

export async function showExamples() {
  byId("examples").hidden = false;
  /** @type {Example[]} */
  const examples = await (await fetch("examples")).json();
  fill(byId("example-list"), examples, cardOf);
  byId("example-list").querySelector("button")?.focus();
}

export function followExamples() {
  byId("show-examples").onclick = showExamples;
  byId("close-examples").onclick = hideExamples;
}
