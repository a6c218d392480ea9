/** @file Filling a mask's holes, and removing its specks. */

import { boxOf, difference, maskOf } from "./mask.js";

/** @import { Mask } from "./mask.js" */

/** A speck has less than this share of the largest part's area. */
const SPECK = 0.1;

/** @typedef {{start: number, stop: number, area: number, joined?: Stretch}} Stretch */

/**
 * The stretch that stands for a whole connected part, and has its area.
 * @param {Stretch} stretch
 */
function partOf(stretch) {
  let part = stretch;
  while (part.joined) part = part.joined;
  if (stretch.joined) stretch.joined = part;
  return part;
}

/**
 * By row, a mask's stretches, joined into parts.
 * @param {Mask} mask @param {0 | 1} reach 1 joins pixels that meet only at a corner.
 */
function connected({ rows }, reach) {
  /** @type {Stretch[]} */
  let above = [];
  return rows.map((row) => {
    const stretches = Array.from({ length: row.length / 2 }, (_, place) => {
      const [start, stop] = row.slice(2 * place);
      /** @type {Stretch} */
      const stretch = { start, stop, area: stop - start };
      for (const other of above) {
        if (other.start >= stop + reach || start >= other.stop + reach) continue;
        const [ours, theirs] = [partOf(stretch), partOf(other)];
        if (ours === theirs) continue;
        ours.joined = theirs;
        theirs.area += ours.area;
      }
      return stretch;
    });
    return (above = stretches);
  });
}

/** @param {number} top @param {Stretch[][]} rows @param {(part: Stretch) => boolean} keeps */
const chosen = (top, rows, keeps) =>
  maskOf(
    top,
    rows.map((row) => row.flatMap((each) => (keeps(partOf(each)) ? [each.start, each.stop] : []))),
  );

/** @param {Mask} mask */
function withoutSpecks(mask) {
  const rows = connected(mask, 1);
  const largest = rows.flat().reduce((most, { area }) => Math.max(most, area), 0);
  return chosen(mask.top, rows, ({ area }) => area >= SPECK * largest);
}

/** @param {Mask} mask */
function withoutHoles(mask) {
  if (!mask.rows.length) return mask;
  const [left, top, right, bottom] = boxOf(mask);
  const around = maskOf(top - 1, Array(bottom - top + 2).fill([left - 1, right + 1]));
  const rows = connected(difference(around, mask), 0);
  const outside = partOf(rows[0][0]);
  return difference(
    around,
    chosen(around.top, rows, (part) => part === outside),
  );
}

export const TIDYING = { holes: withoutHoles, specks: withoutSpecks };
