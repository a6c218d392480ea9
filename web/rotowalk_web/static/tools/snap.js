/** @file A brush that takes each superpixel that it passes over, and so stops at edges. */

import * as api from "../api.js";
import { EMPTY, union } from "../masks/mask.js";
import { extended, superpixelAt } from "../masks/superpixels.js";
import { frameSize, opened, state, update, watch } from "../store.js";
import { brush, brushed, painting, savePainting } from "./brush.js";

/** @import { Superpixels } from "../masks/superpixels.js" */

/** Sizes come in steps, so that resizing the brush seldom needs new superpixels. */
const SIDES = [4, 6, 9, 14, 20, 30, 45, 68, 100];
const REST_MS = 150;

const usualSide = () => SIDES.findLast((side) => side <= state.brushSize) ?? SIDES[0];

/** @param {number} frame */
const keyOf = (frame) => `${opened().video.id} ${frame} ${usualSide()}`;

/** @type {{key: string, come?: Superpixels} | null} */
let latest = null;

/**
 * They are in the answer once they have come.
 * @param {number} frame
 */
function superpixelsOf(frame) {
  if (latest?.key === keyOf(frame)) return latest;
  const [side, size] = [usualSide(), frameSize()];
  /** @type {NonNullable<typeof latest>} */
  const asked = { key: keyOf(frame) };
  api.superpixels(opened().video.id, frame, side).then(
    (numbers) => (asked.come = { ...size, side, numbers }),
    () => (latest = null),
  );
  return (latest = asked);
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
    const asked = superpixelsOf(target.frame);
    const unsnapped = { video: opened().video.id, side: usualSide(), path: [start] };
    const { path } = unsnapped;
    let [plain, snapped, done] = [EMPTY, EMPTY, 0];

    /** Until the superpixels have come, it shows as a plain stroke, and snaps when it is saved. */
    function mark() {
      if (!asked.come) return { ...painting(target, plain, erases), unsnapped };
      [snapped, done] = [extended(snapped, path.slice(done), asked.come), path.length - 1];
      return painting(target, snapped, erases);
    }

    /** @param {typeof start} pointer */
    function move(pointer) {
      if (!asked.come) plain = union(plain, brushed(path[path.length - 1], pointer));
      path.push(pointer);
      update({ gesture: mark() });
    }
    move(start);
    return { move, release: () => savePainting(mark()) };
  },
};
