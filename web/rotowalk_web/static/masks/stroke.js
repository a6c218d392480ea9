/** @file What a stroke of the brush or the eraser does to a mask. */

import { INSIDE, enlarged } from "./mask.js";

/** @import { Box } from "../schemas.js" */
/** @import { Mask } from "./mask.js" */

/** @typedef {{x: number, y: number}} Place */
/** @typedef {{path: Place[], radius: number, erase: boolean}} Stroke It grows while drawn. */
/** @typedef {{width: number, height: number}} Size */

/**
 * The frame's pixels near a path.
 * @param {Place[]} path @param {number} radius @param {Size} size @returns {Box}
 */
function reach(path, radius, { width, height }) {
  const [xs, ys] = [path.map(({ x }) => x), path.map(({ y }) => y)];
  /** @param {number} value @param {number} limit */
  const within = (value, limit) => Math.max(0, Math.min(limit, Math.round(value)));
  return [
    within(Math.min(...xs) - radius - 1, width),
    within(Math.min(...ys) - radius - 1, height),
    within(Math.max(...xs) + radius + 1, width),
    within(Math.max(...ys) + radius + 1, height),
  ];
}

/**
 * Sets the pixels whose centres lie within the radius of the path.
 * @param {Mask} base @param {Stroke} stroke @param {Size} size
 */
function paint(base, { path, radius, erase }, size) {
  const mask = enlarged(base, reach(path, radius, size));
  path.forEach((to, step) => {
    const from = path[Math.max(0, step - 1)];
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const squaredLength = dx * dx + dy * dy || 1;
    const [x0, y0, x1, y1] = reach([from, to], radius, size);
    for (let y = y0; y < y1; y++) {
      for (let x = x0; x < x1; x++) {
        const px = x + 0.5 - from.x;
        const py = y + 0.5 - from.y;
        const along = Math.max(0, Math.min(1, (px * dx + py * dy) / squaredLength));
        if ((px - along * dx) ** 2 + (py - along * dy) ** 2 > radius ** 2) continue;
        mask.values[(y - mask.y) * mask.width + x - mask.x] = erase ? 0 : INSIDE;
      }
    }
  });
  return mask;
}

/** @type {WeakMap<Stroke, {base: Mask, steps: number, mask: Mask}>} */
const painted = new WeakMap();

/**
 * The mask after the stroke. Asked again as the stroke grows, it paints only the new part.
 * @param {Mask} base @param {Stroke} stroke @param {Size} size
 */
export function stroked(base, stroke, size) {
  const known = painted.get(stroke);
  const { steps, mask: before } = known?.base === base ? known : { steps: 0, mask: base };
  if (steps === stroke.path.length) return before;
  const mask = paint(before, { ...stroke, path: stroke.path.slice(Math.max(0, steps - 1)) }, size);
  painted.set(stroke, { base, steps: stroke.path.length, mask });
  return mask;
}
