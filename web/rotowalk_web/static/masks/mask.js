/**
 * @file One object's pixels on one frame, as the stretches of each row that it covers.
 *
 * So all work on a mask grows with its outline and not with its area, and a mask is plain JSON.
 */

/** @import { Box, PackedMask } from "../schemas.js" */

/** @typedef {number[]} Row Rising: where a stretch starts, where it stops, and so on. */
/** @typedef {{top: number, rows: Row[]}} Mask Its first and last rows are not empty. */
/** @typedef {{width: number, height: number}} Size */

/** @type {Mask} */
export const EMPTY = { top: 0, rows: [] };

/** @param {number} top @param {Row[]} rows @returns {Mask} */
export function maskOf(top, rows) {
  const [first, last] = [rows.findIndex((r) => r.length), rows.findLastIndex((r) => r.length)];
  return first < 0 ? EMPTY : { top: top + first, rows: rows.slice(first, last + 1) };
}

/** @param {PackedMask} packed */
export function unpacked({ box: [left, top, right, bottom], runs }) {
  const width = right - left;
  /** @type {Row[]} */
  const rows = Array.from({ length: bottom - top }, () => []);
  for (let run = 0, at = 0; run < runs.length; run += 2) {
    at += runs[run];
    for (const stop = at + runs[run + 1]; at < stop;) {
      const [y, x] = [Math.floor(at / width), at % width];
      const length = Math.min(stop - at, width - x);
      rows[y].push(left + x, left + x + length);
      at += length;
    }
  }
  return maskOf(top, rows);
}

/** @param {Mask} mask @param {number} y */
const rowOf = ({ top, rows }, y) => rows[y - top] ?? [];

/** @param {Mask} mask @param {number} x @param {number} y */
export function covers({ top, rows }, x, y) {
  if (y < top || y >= top + rows.length) return false;
  const row = rows[y - top];
  let passed = 0;
  while (passed < row.length && row[passed] <= x) passed++;
  return passed % 2 === 1;
}

/** @param {Mask} mask @returns {Box} */
export function boxOf({ top, rows }) {
  const filled = rows.filter((row) => row.length);
  const left = Math.min(...filled.map((row) => row[0]));
  return [left, top, Math.max(...filled.map((row) => row[row.length - 1])), top + rows.length];
}

/** @typedef {(inOne: boolean, inOther: boolean) => boolean} Rule */

/** @param {Row} one @param {Row} other @param {Rule} keeps */
function combinedRows(one, other, keeps) {
  /** @type {Row} */
  const row = [];
  for (let i = 0, j = 0; i < one.length || j < other.length;) {
    const x = Math.min(one[i] ?? Infinity, other[j] ?? Infinity);
    while (one[i] === x) i++;
    while (other[j] === x) j++;
    if (keeps(i % 2 === 1, j % 2 === 1) !== (row.length % 2 === 1)) row.push(x);
  }
  return row;
}

/** @param {Rule} keeps @returns {(one: Mask, other: Mask) => Mask} */
const combining = (keeps) => (one, other) => {
  const both = [one, other].filter(({ rows }) => rows.length);
  const top = Math.min(...both.map((mask) => mask.top));
  const length = Math.max(0, ...both.map((mask) => mask.top + mask.rows.length - top));
  /** @param {unknown} _ @param {number} y */
  const row = (_, y) => combinedRows(rowOf(one, top + y), rowOf(other, top + y), keeps);
  return maskOf(top, Array.from({ length }, row));
};

export const union = combining((one, other) => one || other);
export const difference = combining((one, other) => one && !other);
