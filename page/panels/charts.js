// The charts of the bodies and the probes.

/** @import { ChartLine, ChartNews, ChartRow, Point } from "../messages.js" */

import { byId, fill, find, make, setText } from "../dom.js";
import { short } from "../numbers.js";
import { plot } from "./plot.js";

/** From Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#202124"];
/** Drawing them more often would take time from the solver, and their numbers could not be read. */
const MILLISECONDS_BETWEEN = 150;

class Chart {
  #kind;
  #section;
  #quantities;
  #quantity;

  /**
   * @param {ChartLine["chart"]} kind
   * @param {HTMLElement} section
   * @param {string} quantity The one that it starts with.
   * @param {() => void} redraw
   */
  constructor(kind, section, quantity, redraw) {
    this.#kind = kind;
    this.#section = section;
    this.#quantity = quantity;
    this.#quantities = find("select", HTMLSelectElement, section);
    this.#quantities.onchange = () => {
      this.#quantity = this.#quantities.value;
      redraw();
    };
  }

  /**
   * @param {ChartLine[]} allLines
   * @param {ChartRow[]} rows
   */
  draw(allLines, rows) {
    const lines = allLines
      .map((line, index) => ({ ...line, column: index + 1 }))
      .filter(({ chart }) => chart === this.#kind);
    const canvas = find("canvas", HTMLCanvasElement, this.#section);
    canvas.hidden = lines.length === 0;
    this.#quantities.hidden = lines.length === 0;
    find("p", HTMLElement, this.#section).hidden = lines.length > 0;

    const quantities = [...new Set(lines.map((line) => line.quantity))];
    const quantity = quantities.includes(this.#quantity) ? this.#quantity : quantities[0];
    fill(this.#quantities, quantities, (name) => new Option(name));
    if (this.#quantities.value !== quantity) this.#quantities.value = quantity;

    const curves = lines
      .filter((line) => line.quantity === quantity)
      .map(({ place, column }, index) => {
        const points = rows.flatMap((row) =>
          row[column] === null ? [] : [/** @type {Point} */ ([row[0], row[column]])],
        );
        return { place, points, colour: COLOURS[index % COLOURS.length] };
      });
    const legend = find("ul", HTMLElement, this.#section);
    fill(
      legend,
      curves.map(({ colour }) => colour),
      (colour) => {
        const item = make("li", {});
        item.style.borderColor = colour;
        return item;
      },
    );
    for (const [index, { place, points }] of curves.entries()) {
      const latest = points.at(-1);
      setText(legend.children[index], latest ? `${place} ${short(latest[1])}` : place);
    }
    plot(
      canvas,
      curves.filter(({ points }) => points.length > 0),
    );
  }
}

export class Charts {
  /** @type {ChartLine[]} */
  #lines = [];
  /** @type {ChartRow[]} */
  #rows = [];
  /** @type {ChartRow | []} */
  #now = [];
  #timer = 0;
  #charts = [
    new Chart("bodies", byId("body-chart"), "cd", () => this.drawSoon()),
    new Chart("probes", byId("probe-chart"), "ux", () => this.drawSoon()),
  ];

  /** @param {ChartNews} news */
  take({ lines, rows, now, mostRows }) {
    this.#lines = lines ?? this.#lines;
    this.#rows = [...(lines ? [] : this.#rows), ...rows].slice(-mostRows);
    this.#now = now;
    this.drawSoon();
  }

  drawSoon() {
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      const rows = this.#now.length === 0 ? this.#rows : [...this.#rows, /** @type {ChartRow} */ (this.#now)];
      for (const chart of this.#charts) chart.draw(this.#lines, rows);
    }, MILLISECONDS_BETWEEN);
  }
}
