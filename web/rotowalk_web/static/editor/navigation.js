/** @file Moving through the video. */

import { opened, state, update, watch } from "../store.js";
import { lastFrame, nearestCovered } from "./coverage.js";
import { keyframesOf } from "./objects.js";

/** @param {number} frame */
export const goTo = (frame) => update({ wanted: nearestCovered(frame), playing: false });

/** @param {number} frames */
const stepped = (frames) =>
  nearestCovered(Math.min(state.wanted, lastFrame()) + frames * opened().session.step);

/** @param {number} frames Of those that the session covers. */
export const step = (frames) => goTo(stepped(frames));

/**
 * The chosen object's nearest keyframe on that side.
 * @param {1 | -1} direction
 */
export function nearestKeyframe(direction) {
  const keyframes = keyframesOf(state.object);
  return direction > 0
    ? keyframes.find((frame) => frame > state.wanted)
    : keyframes.findLast((frame) => frame < state.wanted);
}

export function togglePlaying() {
  if (state.playing) goTo(state.shown?.frame ?? state.wanted);
  else
    update({
      playing: true,
      wanted: state.wanted < lastFrame() ? state.wanted : nearestCovered(0),
    });
}

/**
 * Plays at the video's rate, or slower where frames come slower: a review must not skip any.
 * @param {AbortSignal} signal
 */
export function runPlayback(signal) {
  let request = 0;
  let due = 0;

  /** @param {number} now */
  function tick(now) {
    request = requestAnimationFrame(tick);
    if (now < due || state.shown?.frame !== state.wanted) return;
    const period = (1000 * opened().session.step) / (opened().video.fps ?? 30);
    due = Math.max(due, now - period) + period;
    update(state.wanted < lastFrame() ? { wanted: stepped(1) } : { playing: false });
  }

  const startOrStop = () => {
    cancelAnimationFrame(request);
    if (state.playing) request = requestAnimationFrame(tick);
  };
  watch(["playing"], startOrStop, signal);
  signal.addEventListener("abort", () => cancelAnimationFrame(request));
}
