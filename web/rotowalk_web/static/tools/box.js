import { enqueue } from "../saving/edit-queue.js";
import { frameSize, update } from "../store.js";

/** @import { Box } from "../schemas.js" */

/** A box with a shorter side, in the frame's pixels, is a slip of the hand. */
const SHORTEST_SIDE = 3;

/** @param {number} from @param {number} to @param {number} limit */
const extent = (from, to, limit) =>
  [Math.min(from, to), Math.max(from, to)].map((at) =>
    Math.max(0, Math.min(limit, Math.round(at))),
  );

/** @type {import("./tools.js").Tool} */
export const box = {
  label: "Box",
  key: "W",
  icon: "box",
  hint: "Drag a tight box around the object.",
  cursor: "crosshair",
  press(corner, target) {
    /** @type {Box} */
    let dragged = [0, 0, 0, 0];
    return {
      move(pointer) {
        const [x0, x1] = extent(corner.x, pointer.x, frameSize().width);
        const [y0, y1] = extent(corner.y, pointer.y, frameSize().height);
        dragged = [x0, y0, x1, y1];
        update({ gesture: { ...target, box: dragged } });
      },
      release() {
        const [x0, y0, x1, y1] = dragged;
        if (Math.min(x1 - x0, y1 - y0) >= SHORTEST_SIDE) enqueue({ ...target, box: dragged });
      },
    };
  },
};
