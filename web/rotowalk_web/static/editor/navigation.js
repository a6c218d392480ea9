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

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

/** Faster than the video, frames are left out so as to show about this many a second. */
const HURRIED_RATE = 30;

/** @param {1 | -1} direction */
export const changeSpeed = (direction) =>
  update({ speed: SPEEDS[SPEEDS.indexOf(state.speed) + direction] ?? state.speed });

/** The session's frames that playback passes in a second. */
const rate = () => (state.speed * (opened().video.fps ?? HURRIED_RATE)) / opened().session.step;

export const playbackStride = () =>
  state.speed > 1 ? Math.max(1, Math.round(rate() / HURRIED_RATE)) : 1;

/**
 * Plays at the chosen speed, or slower where frames come slower: a review must not miss any.
 * @param {AbortSignal} signal
 */
export function runPlayback(signal) {
  let request = 0;
  let due = 0;

  /** @param {number} now */
  function tick(now) {
    request = requestAnimationFrame(tick);
    if (now < due || state.shown?.frame !== state.wanted) return;
    const period = (1000 * playbackStride()) / rate();
    due = Math.max(due, now - period) + period;
    update(state.wanted < lastFrame() ? { wanted: stepped(playbackStride()) } : { playing: false });
  }

  const startOrStop = () => {
    cancelAnimationFrame(request);
    if (state.playing) request = requestAnimationFrame(tick);
  };
  watch(["playing"], startOrStop, signal);
  signal.addEventListener("abort", () => cancelAnimationFrame(request));
}
