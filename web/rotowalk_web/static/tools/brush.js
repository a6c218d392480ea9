import { EMPTY, union } from "../masks/mask.js";
import { lineMask } from "../masks/shapes.js";
import { enqueue } from "../saving/edit-queue.js";
import { frameSize, state, update } from "../store.js";

/** @import { Mask } from "../masks/mask.js" */
/** @import { Place } from "../masks/shapes.js" */
/** @import { Mark } from "../saving/edit-queue.js" */
/** @import { Tool } from "./tools.js" */

export const LARGEST_BRUSH = 200;

/** A hair more than half a pixel's diagonal, so that the smallest brush always hits a pixel. */
const SMALLEST_RADIUS = 0.71;

/** @param {number} factor */
export function resizeBrush(factor) {
  const size = (factor > 1 ? Math.ceil : Math.floor)(state.brushSize * factor);
  update({ brushSize: Math.max(1, Math.min(LARGEST_BRUSH, size)) });
}

/** @param {Mark} target @param {Mask} pixels @param {boolean} erases @returns {Mark} */
export const painting = ({ object, frame }, pixels, erases) => ({
  object,
  frame,
  paint: erases ? { erase: pixels } : { add: pixels, protect: state.protect },
});

/** @param {Mark} mark One that lies wholly beside the picture is no edit. */
export function savePainting(mark) {
  if ((mark.paint?.add ?? mark.paint?.erase)?.rows.length) enqueue(mark);
}

/** @param {Place} from @param {Place} to */
export const brushed = (from, to) =>
  lineMask(from, to, Math.max(SMALLEST_RADIUS, state.brushSize / 2), frameSize());

/** @param {boolean} erases @returns {Tool["press"]} */
const stroking = (erases) => (start, target, reversed) => {
  let [last, pixels] = [start, EMPTY];
  const mark = () => painting(target, pixels, erases !== reversed);
  /** @param {typeof start} pointer */
  function move(pointer) {
    [last, pixels] = [pointer, union(pixels, brushed(last, pointer))];
    update({ gesture: mark() });
  }
  move(start);
  return { move, release: () => savePainting(mark()) };
};

/** @type {Tool} */
export const brush = {
  label: "Brush",
  key: "B",
  icon: "brush",
  hint: "Drag to paint. Right-drag to erase.",
  cursor: "crosshair",
  sized: true,
  paints: true,
  press: stroking(false),
};

/** @type {Tool} */
export const eraser = {
  ...brush,
  label: "Eraser",
  key: "X",
  icon: "eraser",
  hint: "Drag to erase. Right-drag to paint.",
  press: stroking(true),
};
