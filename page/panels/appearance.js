// What the picture shows: its field, its lines and its colour bar, and the values under the pointer.

/** @import { Frame, Layout, Look, RangeWish } from "../messages.js" */
/** @import { Stage } from "../picture/stage.js" */

import { showRefusal } from "../actions.js";
import { byId, contextOf, fill, find, make, setText } from "../dom.js";
import { digitsFor, rounded, short } from "../numbers.js";
import { pixelsOf } from "../picture/colours.js";

/** Of the colour bar's range: the least difference that a value under the pointer shows. */
const SHOWN_SHARE = 1e-3;

export class Appearance {
  #stage;
  #redraw;
  /** It is kept while the flow lacks it, as it lacks dye until the first has been painted. */
  #field = "speed";
  /** @type {RangeWish} */
  #range = "usual";
  #fields = find("#field", HTMLSelectElement);
  #lines = find("#lines", HTMLSelectElement);
  #ends = [find("#range-low", HTMLInputElement), find("#range-high", HTMLInputElement)];

  /**
   * @param {Stage} stage
   * @param {() => void} redraw
   */
  constructor(stage, redraw) {
    this.#stage = stage;
    this.#redraw = redraw;
    this.#fields.onchange = () => this.showField(this.#fields.value);
    this.#lines.onchange = () => this.#showLines(this.#lines.value);
    byId("range-auto").onclick = () => this.#setRange("automatic");
    for (const end of this.#ends) {
      end.onchange = () => {
        const [low, high] = this.#ends.map((box) => box.valueAsNumber);
        showRefusal(low < high ? null : "The colours need two numbers, with the lower one first.");
        if (low < high) this.#setRange({ given: [low, high] });
      };
    }
  }

  /** @param {RangeWish} range */
  #setRange(range) {
    this.#range = range;
    this.#redraw();
  }

  /** @param {string} field */
  showField(field) {
    if (field === this.#field) return;
    this.#field = field;
    this.#setRange("usual");
  }

  /** @param {string} lines */
  #showLines(lines) {
    this.#lines.value = lines;
    this.#stage.lines = lines;
    this.#redraw();
  }

  /** @param {Layout} layout That of a case which has just been opened. */
  reset(layout) {
    this.#field = layout.firstField;
    this.#range = "usual";
    this.#showLines(layout.hasStreamlines ? "streamlines" : "none");
  }

  /** @returns {Look} */
  look() {
    const { camera, pointer, lines } = this.#stage;
    return {
      field: this.#field,
      range: this.#range,
      ...camera.forServer(),
      wantsVelocity: lines !== "none",
      pointer: pointer && camera.placeOf(pointer),
    };
  }

  /**
   * @param {Frame} frame
   * @param {Layout} layout
   */
  show(frame, layout) {
    const { barName, ticks, range } = frame.picture;
    fill(this.#fields, layout.fields, ({ name, label }) => new Option(label, name));
    const chosen = layout.fields.some(({ name }) => name === this.#field) ? this.#field : frame.picture.field;
    if (this.#fields.value !== chosen) this.#fields.value = chosen;

    setText(byId("bar-name"), barName);
    const colours = pixelsOf(frame.palette);
    contextOf(find("#bar", HTMLCanvasElement)).putImageData(new ImageData(colours, colours.length / 4), 0, 0);
    fill(byId("ticks"), ticks, ({ value, share }) => {
      const tick = make("span", { className: "tick" }, short(value, 8));
      tick.style.left = `${100 * share}%`;
      return tick;
    });
    if (!this.#ends.some((box) => box === document.activeElement)) {
      for (const [end, box] of this.#ends.entries()) {
        const text = String(rounded(range[end], 8));
        if (box.value !== text) box.value = text;
      }
    }
    setText(byId("pointer"), this.#describePointer(frame, layout));
  }

  /**
   * @param {Frame} frame
   * @param {Layout} layout
   */
  #describePointer({ picture }, layout) {
    const { pointer, camera } = this.#stage;
    if (!pointer) return "";
    const [x, y] = camera.placeOf(pointer).map((along) => short(along, digitsFor(along, camera.pixel)));
    const least = SHOWN_SHARE * (picture.range[1] - picture.range[0]);
    const values = Object.entries(picture.atPointer ?? {}).sort(
      ([one], [other]) => Number(other === picture.field) - Number(one === picture.field),
    );
    const described = values.map(([field, value]) => {
      const label = layout.fields.find(({ name }) => name === field)?.label ?? field;
      const digits = field === picture.field ? Math.max(digitsFor(value, least), 4) : 4;
      return `${label} ${short(value, digits)}`;
    });
    return `At ${x}, ${y}: ${described.join(", ") || "no fluid"}`;
  }
}
