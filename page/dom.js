// Finds and makes elements. Text only ever goes in as text, never as markup.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`the page lacks ${selector}`);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return find(`#${id}`, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * It leaves the same text alone, so that it can be selected and is not read out again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {HTMLElement} element
 * @param {string | null} text Without any, the element is hidden.
 */
export function showText(element, text) {
  element.hidden = text === null;
  setText(element, text ?? "");
}

/** @type {WeakMap<Element, string>} */
const shownItems = new WeakMap();

/**
 * Gives `parent` a child for each item, unless it has those already.
 * @template T
 * @param {Element} parent
 * @param {T[]} items
 * @param {(item: T) => Node} child
 */
export function fill(parent, items, child) {
  const contents = JSON.stringify(items);
  if (shownItems.get(parent) === contents) return;
  shownItems.set(parent, contents);
  parent.replaceChildren(...items.map(child));
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** More would cost time, and show nothing. */
const MOST_DEVICE_PIXELS = 2;

/**
 * Clears `canvas`, and fits it to its place on the page. The context then counts in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const ratio = Math.min(devicePixelRatio, MOST_DEVICE_PIXELS);
  const width = Math.round(canvas.clientWidth * ratio);
  const height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
  const context = contextOf(canvas);
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

/** The height of the page's text, in CSS pixels. Lines and marks grow with it. */
export function rem() {
  return Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
}
