import { enqueue } from "../saving/edit-queue.js";
import { frameSize } from "../store.js";

/**
 * The pixel under it, unless it is beside the frame.
 * @param {import("./tools.js").Pointer} pointer
 */
export function pixelAt(pointer) {
  const [x, y, { width, height }] = [Math.floor(pointer.x), Math.floor(pointer.y), frameSize()];
  return x >= 0 && y >= 0 && x < width && y < height ? { x, y } : null;
}

/** @type {import("./tools.js").Tool} */
export const click = {
  label: "Click",
  key: "Q",
  icon: "click",
  hint: "Click the object to include it. Right-click to exclude.",
  cursor: "crosshair",
  press(pointer, target, reversed) {
    const spot = pixelAt(pointer);
    if (spot) enqueue({ ...target, point: { ...spot, include: !reversed } });
    return null;
  },
};
