import { addMark } from "../editor/edits.js";
import { state, update } from "../store.js";

/** @import { Tool } from "./tools.js" */

export const LARGEST_BRUSH = 200;

/** @param {number} factor */
export function resizeBrush(factor) {
  const size = (factor > 1 ? Math.ceil : Math.floor)(state.brushSize * factor);
  update({ brushSize: Math.max(1, Math.min(LARGEST_BRUSH, size)) });
}

/** A hair more than half a pixel's diagonal, so that the smallest brush always hits a pixel. */
const SMALLEST_RADIUS = 0.71;

/** @param {boolean} erases @returns {Tool["press"]} */
const stroking = (erases) => (start, target, reversed) => {
  const radius = Math.max(SMALLEST_RADIUS, state.brushSize / 2);
  const stroke = { path: [start], radius, erase: erases !== reversed };
  const show = () => update({ gesture: { ...target, stroke } });
  show();
  return {
    move(pointer) {
      stroke.path.push(pointer);
      show();
    },
    release: () => addMark({ ...target, stroke }),
  };
};

/** @type {Tool} */
export const brush = {
  label: "Brush",
  key: "B",
  icon: "brush",
  hint: "Drag to paint. Right-drag to erase.",
  cursor: "crosshair",
  sized: true,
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
