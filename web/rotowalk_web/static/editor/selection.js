/** @file The selected range of frames. */

import { opened, state, update, watch } from "../store.js";

/** @param {number} one @param {number} other Both are in it. */
export function select(one, other) {
  const { session, video } = opened();
  const stop = Math.min(
    video.frames,
    session.stop ?? Infinity,
    Math.max(one, other) + session.step,
  );
  update({ selection: [Math.min(one, other, stop - 1), stop] });
}

export const deselect = () => update({ selection: null, anchor: null });

/** The first time, a selection begins here and follows the frame. The second time, it stays. */
export const markEnd = () => update({ anchor: state.anchor === null ? state.wanted : null });

/** @param {AbortSignal} signal */
export function followAnchor(signal) {
  const follow = () => state.anchor !== null && select(state.anchor, state.wanted);
  watch(["anchor", "wanted"], follow, signal);
}
