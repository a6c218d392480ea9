/** @file Masks made of whole superpixels. */

import { EMPTY, covers, maskOf, union } from "./mask.js";

/** @import { Mask, Size } from "./mask.js" */
/** @import { Place } from "./shapes.js" */

/** @typedef {Size & {side: number, numbers: Uint16Array}} Superpixels */

/** @param {Superpixels} superpixels @param {number} x @param {number} y */
export function superpixelAt({ width, height, side, numbers }, x, y) {
  if (x < 0 || y < 0 || x >= width || y >= height) return EMPTY;
  const [number, reach] = [numbers[y * width + x], 2 * side];
  const [left, right] = [Math.max(0, x - reach), Math.min(width, x + reach)];
  const top = Math.max(0, y - reach);
  const rows = Array.from({ length: Math.min(height, y + reach) - top }, (_, down) => {
    /** @type {number[]} */
    const row = [];
    for (let at = left; at <= right; at++) {
      const inside = at < right && numbers[(top + down) * width + at] === number;
      if (inside !== (row.length % 2 === 1)) row.push(at);
    }
    return row;
  });
  return maskOf(top, rows);
}

/**
 * With every superpixel that a path passes over.
 * @param {Mask} pixels @param {Place[]} path @param {Superpixels} superpixels
 */
export function extended(pixels, path, superpixels) {
  path.forEach((to, place) => {
    const from = path[Math.max(0, place - 1)];
    const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y)) || 1;
    for (let step = 0; step <= steps; step++) {
      const x = Math.floor(from.x + ((to.x - from.x) * step) / steps);
      const y = Math.floor(from.y + ((to.y - from.y) * step) / steps);
      if (!covers(pixels, x, y)) pixels = union(pixels, superpixelAt(superpixels, x, y));
    }
  });
  return pixels;
}
