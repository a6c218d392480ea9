/** @file The masks of drawn shapes. A pixel belongs to one if its centre does. */

import { maskOf } from "./mask.js";

/** @import { Size } from "./mask.js" */

/** @typedef {{x: number, y: number}} Place */

/**
 * @param {number} low @param {number} high
 * @param {(y: number) => number[]} crossings Rising, where a level line enters and leaves.
 * @param {Size} size
 */
function scanned(low, high, crossings, { width, height }) {
  const top = Math.max(0, Math.floor(low));
  const length = Math.max(0, Math.min(height, Math.ceil(high)) - top);
  const rows = Array.from({ length }, (_, y) => {
    /** @type {number[]} */
    const row = [];
    for (const crossing of crossings(top + y + 0.5)) {
      const x = Math.max(0, Math.min(width, Math.round(crossing)));
      if (row.at(-1) === x) row.pop();
      else row.push(x);
    }
    return row;
  });
  return maskOf(top, rows);
}

/** @param {Place[]} corners @param {number} y */
const sidesAt = (corners, y) =>
  corners.flatMap((to, place) => {
    const from = corners[(place || corners.length) - 1];
    if (from.y <= y === to.y <= y) return [];
    return from.x + ((y - from.y) / (to.y - from.y)) * (to.x - from.x);
  });

/** @param {Place[]} corners @param {Size} size */
export function polygonMask(corners, size) {
  const ys = corners.map(({ y }) => y);
  /** @param {number} y */
  const crossings = (y) => sidesAt(corners, y).sort((a, b) => a - b);
  return scanned(Math.min(...ys), Math.max(...ys), crossings, size);
}

/**
 * All that lies within a radius of a line.
 * @param {Place} from @param {Place} to @param {number} radius @param {Size} size
 */
export function lineMask(from, to, radius, size) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  /** @param {Place} end @param {number} side */
  const beside = ({ x, y }, side) => ({
    x: x + side * radius * Math.sin(angle),
    y: y - side * radius * Math.cos(angle),
  });
  const band = [beside(from, 1), beside(to, 1), beside(to, -1), beside(from, -1)];

  /** @param {number} y */
  function crossings(y) {
    const xs = sidesAt(band, y);
    for (const end of [from, to]) {
      const half = Math.sqrt(radius ** 2 - (y - end.y) ** 2);
      if (half >= 0) xs.push(end.x - half, end.x + half);
    }
    return xs.length ? [Math.min(...xs), Math.max(...xs)] : [];
  }
  return scanned(Math.min(from.y, to.y) - radius, Math.max(from.y, to.y) + radius, crossings, size);
}
