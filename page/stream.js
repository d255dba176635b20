// The frames from the server. It sends one only for each that is asked for, so a slow page just sees fewer.

/** @import { Frame, Header, Look } from "./messages.js" */

import { byId, showText } from "./dom.js";

/** One may be on its way while another is drawn. */
const ASKED_AHEAD = 2;
const PALETTE_BYTES = 3 * 256;
const RETRY_MILLISECONDS = 2000;
const LOST =
  "The connection to the solver is lost. If it has been started again, open the new address that it printed.";

/**
 * @typedef {object} Message
 * @property {string | null} trouble
 * @property {Frame | null} frame There is none until a case has been opened.
 */

/**
 * @param {ArrayBuffer} bytes
 * @returns {Message}
 */
function decode(bytes) {
  const headerLength = new DataView(bytes).getUint32(0, true);
  /** @type {Header} */
  const { trouble, flow } = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, headerLength)));
  if (!flow) return { trouble, frame: null };

  const [columns, rows] = flow.picture.shades.size;
  const palette = new Uint8Array(bytes, 4 + headerLength, PALETTE_BYTES);
  const shades = new Uint8Array(bytes, palette.byteOffset + PALETTE_BYTES, columns * rows);
  const velocities = new Int16Array(bytes.slice(shades.byteOffset + shades.length));
  return { trouble, frame: { ...flow, palette, shades, velocities } };
}

export class Stream {
  /** @type {WebSocket | null} */
  #socket = null;
  #sentLook = "";
  #asked = 0;
  #hear;
  #onOpen;

  /**
   * @param {(message: Message) => void} hear It must see every one, since some parts are sent only once.
   * @param {() => void} onOpen
   */
  constructor(hear, onOpen) {
    this.#hear = hear;
    this.#onOpen = onOpen;
    this.#connect();
  }

  #connect() {
    const socket = new WebSocket(new URL("frames", location.href.replace(/^http/, "ws")));
    socket.binaryType = "arraybuffer";
    let lastWords = LOST;
    socket.onopen = () => {
      this.#socket = socket;
      this.forgetLook();
      this.#asked = 0;
      this.#onOpen();
    };
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") {
        lastWords = data;
        return;
      }
      showText(byId("lost"), null);
      this.#asked -= 1;
      this.#hear(decode(data));
    };
    socket.onclose = () => {
      this.#socket = null;
      showText(byId("lost"), lastWords);
      setTimeout(() => this.#connect(), RETRY_MILLISECONDS);
    };
  }

  /** Makes the next `ask` bring a frame, even if nothing has changed. */
  forgetLook() {
    this.#sentLook = "";
  }

  /**
   * Says that the page has drawn what it has, and what it now has in view.
   * @param {Look} look
   */
  ask(look) {
    if (!this.#socket) return;
    const message = JSON.stringify({ type: "look", look });
    if (message !== this.#sentLook) this.#socket.send(message);
    this.#sentLook = message;
    for (; this.#asked < ASKED_AHEAD; this.#asked += 1) this.#socket.send(JSON.stringify({ type: "next" }));
  }
}
