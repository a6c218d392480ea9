/** @file A brush that takes each superpixel that it passes over, and so stops at edges. */

import * as api from "../api.js";
import { EMPTY, covers, maskOf, union } from "../masks/mask.js";
import { frameSize, opened, state, update, watch } from "../store.js";
import { complain } from "../ui/notices.js";
import { brush, brushed, painting, savePainting } from "./brush.js";

/** @import { Mask, Size } from "../masks/mask.js" */
/** @import { Place } from "../masks/shapes.js" */

/** @typedef {Size & {side: number, numbers: Uint16Array}} Superpixels */

/** Sizes come in steps, so that resizing the brush seldom needs new superpixels. */
const SIDES = [4, 6, 9, 14, 20, 30, 45, 68, 100];
const REST_MS = 150;

const usualSide = () => SIDES.findLast((side) => side <= state.brushSize) ?? SIDES[0];

/** @param {number} frame */
const keyOf = (frame) => `${opened().video.id} ${frame} ${usualSide()}`;

/** @type {{key: string, coming: Promise<Superpixels | null>, come?: Superpixels} | null} */
let latest = null;

/**
 * With null if the server cannot give them.
 * @param {number} frame
 */
function superpixelsOf(frame) {
  if (latest?.key === keyOf(frame)) return latest;
  const [side, size] = [usualSide(), frameSize()];
  /** @type {NonNullable<typeof latest>} */
  const asked = {
    key: keyOf(frame),
    coming: api.superpixels(opened().video.id, frame, side).then(
      (numbers) => (asked.come = { ...size, side, numbers }),
      () => (latest = null),
    ),
  };
  return (latest = asked);
}

/** @param {Superpixels} superpixels @param {number} x @param {number} y */
function superpixelAt({ width, height, side, numbers }, x, y) {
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

/** @param {Superpixels} superpixels @param {Mask} pixels @param {Place} from @param {Place} to */
function extended(superpixels, pixels, from, to) {
  const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y)) || 1;
  for (let step = 0; step <= steps; step++) {
    const x = Math.floor(from.x + ((to.x - from.x) * step) / steps);
    const y = Math.floor(from.y + ((to.y - from.y) * step) / steps);
    if (!covers(pixels, x, y)) pixels = union(pixels, superpixelAt(superpixels, x, y));
  }
  return pixels;
}

/** @type {import("./tools.js").Tool} */
export const snap = {
  ...brush,
  label: "Snap",
  key: "K",
  icon: "snap",
  hint: "Drag inside the object: the paint stops at edges. Right-drag to erase.",

  attend(signal) {
    let timer = 0;
    const fetchAhead = () => {
      if (state.tool === "snap" && state.shown && !signal.aborted) superpixelsOf(state.shown.frame);
    };
    const fetchSoon = () => {
      clearTimeout(timer);
      if (!state.playing) timer = setTimeout(fetchAhead, REST_MS);
    };
    watch(["tool", "shown", "brushSize", "playing"], fetchSoon, signal);
  },

  preview({ x, y }) {
    const superpixels = state.shown && latest?.key === keyOf(state.shown.frame) && latest.come;
    return superpixels ? superpixelAt(superpixels, Math.floor(x), Math.floor(y)) : null;
  },

  press(start, target, erases) {
    const [asked, session] = [superpixelsOf(target.frame), state.session?.id];
    const path = [start];
    let [plain, snapped, done] = [EMPTY, EMPTY, 0];

    /** Until the superpixels have come, it is a plain stroke. */
    function mark() {
      for (; asked.come && done < path.length; done++) {
        snapped = extended(asked.come, snapped, path[Math.max(0, done - 1)], path[done]);
      }
      return painting(target, asked.come ? snapped : plain, erases);
    }

    /** @param {typeof start} pointer */
    function move(pointer) {
      if (!asked.come) plain = union(plain, brushed(path[path.length - 1], pointer));
      path.push(pointer);
      update({ gesture: mark() });
    }

    async function release() {
      if (!asked.come && !(await asked.coming)) {
        complain("The picture’s edges could not be loaded, so that stroke did not snap.");
      }
      if (state.session?.id === session) savePainting(mark());
    }
    move(start);
    return { move, release };
  },
};
