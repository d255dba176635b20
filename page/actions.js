// Sends what the user does to the server, one action at a time, and shows any refusal.

/** @import { Action, Edit } from "./messages.js" */

import { byId, setText } from "./dom.js";

/** A shorter wait needs no sign. */
const BUSY_AFTER_MILLISECONDS = 400;

/**
 * @typedef {object} Waiting
 * @property {unknown} key A later one with the same key takes its place, so a drag never falls behind.
 * @property {() => Action} action It is made only when its turn has come.
 */

/** @type {Waiting[]} */
const queue = [];
let isSending = false;

/** @param {string | null} text */
export function showRefusal(text) {
  byId("refusal").hidden = text === null;
  setText(byId("refusal-text"), text ?? "");
}

/**
 * Gives null, and shows why, if the server refuses.
 * @param {string} path
 * @param {unknown} [body] It is posted as JSON.
 */
export async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const busy = setTimeout(() => byId("busy").removeAttribute("hidden"), BUSY_AFTER_MILLISECONDS);
  try {
    const response = await fetch(path, body === undefined ? {} : post);
    showRefusal(response.ok ? null : await response.text());
    return response.ok ? response : null;
  } catch {
    showRefusal("The solver did not answer.");
    return null;
  } finally {
    clearTimeout(busy);
    byId("busy").hidden = true;
  }
}

async function sendAll() {
  isSending = true;
  for (let next = queue.shift(); next; next = queue.shift()) await request("act", next.action());
  isSending = false;
}

/** Whether the server may not yet have heard all that the user has done. */
export function isBehind() {
  return isSending;
}

/**
 * @param {unknown} key
 * @param {() => Action} action
 */
export function actLatest(key, action) {
  if (queue.at(-1)?.key === key) queue.pop();
  queue.push({ key, action });
  if (!isSending) sendAll();
}

/** @param {Action} action */
export function act(action) {
  actLatest(action, () => action);
}

/** The edits of one drag, which are undone together. */
export class Gesture {
  /** It must differ from those of other tabs too. */
  #id = Math.floor(Math.random() * 2 ** 32);

  /** @param {() => Edit} edit */
  edit(edit) {
    actLatest(this, () => ({ type: "edit", gesture: this.#id, edit: edit() }));
  }

  /** Takes back all that it has done. */
  cancel() {
    actLatest(this, () => ({ type: "cancel", gesture: this.#id }));
  }
}

/** @param {Edit} edit */
export function editOnce(edit) {
  new Gesture().edit(() => edit);
}
