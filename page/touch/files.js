// Files that are dropped on the page or chosen, and those that are downloaded.

/** @import { DroppedFile, Look, Point } from "../messages.js" */
/** @import { Stage } from "../picture/stage.js" */

import { act, editOnce, request, showRefusal } from "../actions.js";
import { byId, find, make } from "../dom.js";
import { clamp } from "../numbers.js";
import { spotOf } from "./pointers.js";

/** The server's limit. Checking it here spares reading a file that would be refused. */
const MOST_BYTES = 16 * 2 ** 20;
/** Of the shorter side of what is in view: the side of the square that a shape gets. */
const SHAPE_SHARE = 0.35;
/** Some browsers read a download only once the user has said where it goes. */
const SAVING_MILLISECONDS = 120_000;

/** @type {Record<string, string>} */
const EXTENSIONS = { "image/png": "png", "application/toml": "toml", "application/zip": "zip" };

/**
 * @param {File} file
 * @returns {Promise<DroppedFile>}
 */
function read(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: String(reader.result).split(";base64,")[1] ?? "" });
    reader.onerror = () => reject(new Error(`${file.name} cannot be read\nhelp: drop files, and not folders`));
    reader.readAsDataURL(file);
  });
}

/**
 * @param {File[]} chosen
 * @param {Stage} stage
 * @param {Point} spot Where a shape is to go.
 */
async function upload(chosen, { camera }, spot) {
  if (chosen.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error("this is past the limit of 16 MiB of files\nhelp: use a smaller file");
  }
  const files = await Promise.all(chosen.map(read));
  if (files.some((file) => /\.toml$/i.test(file.name))) {
    act({ type: "open", files });
  } else if (files.length > 0) {
    const [min, max] = camera.visible();
    const size = SHAPE_SHARE * Math.min(max[0] - min[0], max[1] - min[1]);
    const place = camera.placeOf(spot);
    const inView = (/** @type {number} */ axis) => clamp(place[axis], min[axis] + size / 2, max[axis] - size / 2);
    editOnce({ type: "drop", files, at: [inView(0), inView(1)], size });
  }
}

/**
 * @param {Response | null} response
 * @param {string} stem
 */
async function save(response, stem) {
  if (!response) return;
  const contents = await response.blob();
  const link = make("a", { href: URL.createObjectURL(contents), download: `${stem}.${EXTENSIONS[contents.type]}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVING_MILLISECONDS);
}

/**
 * @param {Stage} stage
 * @param {() => Look} look
 */
export function followFiles(stage, look) {
  const { camera } = stage;
  /** @type {(files: FileList | null | undefined, spot: Point) => void} */
  const take = (files, spot) => upload([...(files ?? [])], stage, spot).catch((error) => showRefusal(error.message));

  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files, spotOf(stage.canvas, event));
  });

  const chooser = find("#files", HTMLInputElement);
  byId("add-file").onclick = () => chooser.click();
  chooser.onchange = () => {
    take(chooser.files, [camera.size[0] / 2, camera.size[1] / 2]);
    chooser.value = "";
  };

  const stem = () => camera.layout?.fileStem ?? "case";
  byId("save-case").onclick = async () => save(await request("case"), stem());
  byId("save-picture").onclick = async () => {
    if (!stage.frame) return;
    const { field, range } = stage.frame.picture;
    save(await request("picture", { ...look(), range: { given: range } }), `${stem()}_${field}`);
  };
}
