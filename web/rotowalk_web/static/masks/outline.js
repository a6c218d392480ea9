/** @file A mask as a path, which can be filled and stroked sharply at any zoom. */

import { covers } from "./mask.js";

/** @import { Mask } from "./mask.js" */

/** @typedef {number[]} Contour Closed: x, y, x, y and so on. */

/**
 * Walks the cracks between pixels with the object on the right.
 * @param {Mask} mask
 * @param {number} cut How much of each corner is cut off. Half a pixel makes steps a slope.
 */
function contours(mask, cut) {
  /** Every contour has a pixel's left side in it, so those are where walks start. */
  const walked = new Set();
  /** @param {number} x @param {number} y */
  const crack = (x, y) => y * 2 ** 14 + x;

  /** @param {number} x0 @param {number} y0 */
  function walk(x0, y0) {
    const contour = [];
    let [x, y, dx, dy] = [x0, y0, 0, -1];
    do {
      if (dy < 0) walked.add(crack(x, y));
      const rightAhead = covers(mask, x + ((dx - dy - 1) >> 1), y + ((dy + dx - 1) >> 1));
      if (!rightAhead || covers(mask, x + ((dx + dy - 1) >> 1), y + ((dy - dx - 1) >> 1))) {
        contour.push(x - dx * cut, y - dy * cut);
        const along = dx;
        dx = (rightAhead ? dy : -dy) | 0;
        dy = (rightAhead ? -along : along) | 0;
        contour.push(x + dx * cut, y + dy * cut);
      }
      x += dx;
      y += dy;
    } while (x !== x0 || y !== y0 || dy >= 0);
    contour.push(contour[0], contour[1]);
    return contour;
  }

  /** @type {Contour[]} */
  const found = [];
  mask.rows.forEach((row, down) => {
    const y = mask.top + down;
    for (let at = 0; at < row.length; at += 2) {
      if (!walked.has(crack(row[at], y))) found.push(walk(row[at], y));
    }
  });
  return found;
}

/**
 * Draw on from one point of a contour to a later one, through no more points than keep the line
 * within the tolerance. Douglas and Peucker 1973.
 * @param {Path2D} path @param {Contour} contour
 * @param {number} from @param {number} to @param {number} tolerance
 */
function follow(path, contour, from, to, tolerance) {
  const [x, y] = [contour[from], contour[from + 1]];
  const [dx, dy] = [contour[to] - x, contour[to + 1] - y];
  const length = dx * dx + dy * dy;
  // A whole contour ends where it began, and must not shrink to that point.
  let [furthest, most] = [0, length ? tolerance ** 2 : 0];
  for (let at = from + 2; at < to; at += 2) {
    const px = contour[at] - x;
    const py = contour[at + 1] - y;
    const along = length && Math.max(0, Math.min(1, (px * dx + py * dy) / length));
    const distance = (px - along * dx) ** 2 + (py - along * dy) ** 2;
    if (distance <= most) continue;
    furthest = at;
    most = distance;
  }
  if (!furthest) return path.lineTo(x + dx, y + dy);
  follow(path, contour, from, furthest, tolerance);
  follow(path, contour, furthest, to, tolerance);
}

/** From this zoom on, pixels are drawn as sharp squares, and outlines go around their corners. */
export const SHARP_SCALE = 4;

/** In CSS pixels, how far an outline may be off. Drawing takes time for each of its corners. */
const TOLERANCE = 0.5;

/** @type {WeakMap<Mask, {detail: number, path: Path2D}>} */
const traced = new WeakMap();

/**
 * In the frame's pixels.
 * @param {Mask} mask @param {number} scale At which it will be seen.
 */
export function outline(mask, scale) {
  const detail = scale >= SHARP_SCALE ? Infinity : 2 ** Math.round(Math.log2(scale));
  const known = traced.get(mask);
  if (known?.detail === detail) return known.path;
  const path = new Path2D();
  for (const contour of contours(mask, detail === Infinity ? 0 : 0.5)) {
    path.moveTo(contour[0], contour[1]);
    if (detail < Infinity) follow(path, contour, 0, contour.length - 2, TOLERANCE / detail);
    else for (let at = 4; at < contour.length; at += 4) path.lineTo(contour[at], contour[at + 1]);
    path.closePath();
  }
  traced.set(mask, { detail, path });
  return path;
}
