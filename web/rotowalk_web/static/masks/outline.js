/** @file A mask as a path, which can be filled and stroked sharply at any zoom. */

/** @import { Mask } from "./mask.js" */

/**
 * Walks the cracks between pixels with the object on the right, and joins their midpoints.
 * @param {Mask} mask
 */
function trace({ x: left, y: top, width, height, values }) {
  /** @param {number} x @param {number} y */
  const inside = (x, y) => x >= 0 && y >= 0 && x < width && y < height && values[y * width + x] > 0;
  const path = new Path2D();
  /** Every contour has a pixel's left side in it, so those are where walks start. */
  const walked = new Uint8Array(values.length);

  /** @param {number} x0 @param {number} y0 */
  function walk(x0, y0) {
    let [x, y, dx, dy] = [x0, y0, 0, -1];
    path.moveTo(left + x, top + y + 0.5);
    do {
      if (dy < 0) walked[y * width + x] = 1;
      const rightAhead = inside(x + (dx - dy - 1) / 2, y + (dy + dx - 1) / 2);
      const leftAhead = inside(x + (dx + dy - 1) / 2, y + (dy - dx - 1) / 2);
      if (!rightAhead || leftAhead) {
        path.lineTo(left + x - dx / 2, top + y - dy / 2);
        [dx, dy] = rightAhead ? [dy, -dx] : [-dy, dx];
        path.lineTo(left + x + dx / 2, top + y + dy / 2);
      }
      x += dx;
      y += dy;
    } while (x !== x0 || y !== y0 || dy >= 0);
    path.closePath();
  }

  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      if (values[at] && !(x && values[at - 1]) && !walked[at]) walk(x, y);
    }
  }
  return path;
}

/** @type {WeakMap<Mask, Path2D>} */
const traced = new WeakMap();

/**
 * In the frame's pixels.
 * @param {Mask} mask
 */
export function outline(mask) {
  const path = traced.get(mask) ?? trace(mask);
  traced.set(mask, path);
  return path;
}
