/** @file What an edit that draws does to a mask. */

import { EMPTY, difference, union } from "./mask.js";
import { TIDYING } from "./tidying.js";

/** @import { Mask } from "./mask.js" */

/**
 * @typedef {object} Paint With none of the first three, it leaves the mask empty.
 * @property {Mask} [add]
 * @property {Mask} [erase]
 * @property {keyof typeof TIDYING} [tidy]
 * @property {boolean} [protect] It takes no pixel from another object.
 */

/**
 * It starts from what shows of the object. Its hidden pixels would come up over their neighbour's.
 * @param {Map<number, Mask>} shown @param {number} object @param {Paint} paint
 */
export function painted(shown, object, { add, erase, tidy, protect }) {
  const base = shown.get(object) ?? EMPTY;
  if (erase) return difference(base, erase);
  let mask = add ? union(base, add) : tidy ? TIDYING[tidy](base) : EMPTY;
  for (const [number, other] of protect ? shown : []) {
    if (number !== object) mask = difference(mask, other);
  }
  return mask;
}
