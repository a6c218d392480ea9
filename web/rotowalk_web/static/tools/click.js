import { enqueue } from "../saving/edit-queue.js";
import { frameSize } from "../store.js";

/** @type {import("./tools.js").Tool} */
export const click = {
  label: "Click",
  key: "Q",
  icon: "click",
  hint: "Click the object to include it. Right-click to exclude.",
  cursor: "crosshair",
  press(pointer, target, reversed) {
    const [x, y] = [Math.floor(pointer.x), Math.floor(pointer.y)];
    const { width, height } = frameSize();
    if (x >= 0 && y >= 0 && x < width && y < height) {
      enqueue({ ...target, point: { x, y, include: !reversed } });
    }
    return null;
  },
};
