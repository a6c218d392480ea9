/** @file The frames that the session covers: a range of the video, and every n-th of those. */

import { opened } from "../store.js";

/** @param {number} start @param {number} stop How many of the session's frames lie in between. */
export const countBetween = (start, stop) =>
  Math.max(0, Math.ceil((stop - start) / opened().session.step));

export function frameCount() {
  const { video, session } = opened();
  return countBetween(session.start, Math.min(session.stop ?? video.frames, video.frames));
}

export function lastFrame() {
  const { start, step } = opened().session;
  return start + Math.max(0, frameCount() - 1) * step;
}

/**
 * The nearest frame that the session covers. A keyframe counts too, wherever it lies.
 * @param {number} frame
 */
export function nearestCovered(frame) {
  const { start, step, objects } = opened().session;
  if (objects.some(({ keyframes }) => keyframes.includes(frame))) return frame;
  const nearest = start + Math.round((frame - start) / step) * step;
  return Math.max(start, Math.min(lastFrame(), nearest));
}
