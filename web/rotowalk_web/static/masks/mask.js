/** @file One object's pixels on one frame, cropped to their box. */

import { readIndexedPng, writeGreyPng } from "./png.js";

/** @import { Box } from "../schemas.js" */

/** @typedef {{x: number, y: number, width: number, height: number, values: Uint8Array}} Mask */

/** The value of a pixel on the object. Others are 0. */
export const INSIDE = 255;

/** @param {Box} box @returns {Mask} */
function blank([x, y, x1, y1]) {
  const [width, height] = [x1 - x, y1 - y];
  return { x, y, width, height, values: new Uint8Array(width * height) };
}

export const EMPTY = blank([0, 0, 0, 0]);

/**
 * A copy whose box holds `box` too.
 * @param {Mask} mask @param {Box} box
 */
export function enlarged(mask, box) {
  if (!mask.values.length) return blank(box);
  const copy = blank([
    Math.min(box[0], mask.x),
    Math.min(box[1], mask.y),
    Math.max(box[2], mask.x + mask.width),
    Math.max(box[3], mask.y + mask.height),
  ]);
  for (let row = 0; row < mask.height; row++) {
    const values = mask.values.subarray(row * mask.width, (row + 1) * mask.width);
    copy.values.set(values, (row + mask.y - copy.y) * copy.width + mask.x - copy.x);
  }
  return copy;
}

/**
 * The mask of each object in a picture of object numbers.
 * @param {ArrayBuffer | null} png
 * @returns {Promise<Map<number, Mask>>}
 */
export async function masksIn(png) {
  if (!png) return new Map();
  const { width, height, values } = await readIndexedPng(png);

  /** @type {Map<number, [y: number, start: number, stop: number][]>} */
  const runs = new Map();
  for (let y = 0; y < height; y++) {
    const row = y * width;
    for (let x = 0; x < width;) {
      const [start, number] = [x, values[row + x]];
      while (x < width && values[row + x] === number) x++;
      if (!number) continue;
      const own = runs.get(number) ?? [];
      own.push([y, start, x]);
      runs.set(number, own);
    }
  }

  const masks = new Map();
  for (const [number, own] of runs) {
    const left = own.reduce((least, run) => Math.min(least, run[1]), width);
    const right = own.reduce((most, run) => Math.max(most, run[2]), 0);
    const mask = blank([left, own[0][0], right, own[own.length - 1][0] + 1]);
    for (const [y, start, stop] of own) {
      const origin = (y - mask.y) * mask.width - mask.x;
      mask.values.fill(INSIDE, origin + start, origin + stop);
    }
    masks.set(number, mask);
  }
  return masks;
}

/**
 * White on black, over the whole frame.
 * @param {Mask} mask @param {{width: number, height: number}} size
 */
export const maskPng = (mask, { width, height }) =>
  writeGreyPng(enlarged(mask, [0, 0, width, height]));
