/** @file A mask as a path, which can be filled and stroked sharply at any zoom. */

import { covers } from "./mask.js";

/** @import { Mask } from "./mask.js" */

/**
 * Walks the cracks between pixels with the object on the right.
 * @param {Mask} mask
 * @param {number} cut How much of each corner is cut off. Half a pixel makes steps a slope.
 */
function trace(mask, cut) {
  const path = new Path2D();
  /** Every contour has a pixel's left side in it, so those are where walks start. */
  const walked = mask.rows.map(() => new Set());

  /** @param {number} x0 @param {number} y0 */
  function walk(x0, y0) {
    let [x, y, dx, dy] = [x0, y0, 0, -1];
    path.moveTo(x, y + 0.5);
    do {
      if (dy < 0) walked[y - mask.top].add(x);
      const rightAhead = covers(mask, x + (dx - dy - 1) / 2, y + (dy + dx - 1) / 2);
      const leftAhead = covers(mask, x + (dx + dy - 1) / 2, y + (dy - dx - 1) / 2);
      if (!rightAhead || leftAhead) {
        path.lineTo(x - dx * cut, y - dy * cut);
        [dx, dy] = rightAhead ? [dy, -dx] : [-dy, dx];
        path.lineTo(x + dx * cut, y + dy * cut);
      }
      x += dx;
      y += dy;
    } while (x !== x0 || y !== y0 || dy >= 0);
    path.closePath();
  }

  mask.rows.forEach((row, y) => {
    for (let at = 0; at < row.length; at += 2) {
      if (!walked[y].has(row[at])) walk(row[at], mask.top + y);
    }
  });
  return path;
}

/** @type {WeakMap<Mask, {exact: boolean, path: Path2D}>} */
const traced = new WeakMap();

/**
 * In the frame's pixels.
 * @param {Mask} mask @param {boolean} exact Whether it goes around each pixel's corners.
 */
export function outline(mask, exact) {
  const known = traced.get(mask);
  if (known?.exact === exact) return known.path;
  const path = trace(mask, exact ? 0 : 0.5);
  traced.set(mask, { exact, path });
  return path;
}
