/** @file Which frames the timeline shows. */

import { opened, state, update } from "../store.js";

/** @import { Span } from "../schemas.js" */

const FEWEST_FRAMES = 16;

/** @returns {Span} */
export const framesInSight = () => state.magnified ?? [0, opened().video.frames];

/**
 * How far along the timeline a frame starts, from 0 to 1 if it is in sight.
 * @param {number} frame
 */
export function along(frame) {
  const [start, stop] = framesInSight();
  return (frame - start) / Math.max(1, stop - start);
}

/** @param {number} fraction Of the way along. */
export function frameAt(fraction) {
  const [start, stop] = framesInSight();
  return start + fraction * (stop - start);
}

/** @param {number} first @param {number} count */
function bringInSight(first, count) {
  const { frames } = opened().video;
  const start = Math.round(Math.max(0, Math.min(frames - count, first)));
  update({ magnified: count < frames ? [start, start + count] : null });
}

const countInSight = () => framesInSight()[1] - framesInSight()[0];

/** @param {number} factor @param {number} frame The one that stays in its place. */
export function magnify(factor, frame = state.wanted + 0.5) {
  const round = factor > 1 ? Math.floor : Math.ceil;
  const count = Math.max(FEWEST_FRAMES, round(countInSight() / factor));
  const place = along(frame);
  bringInSight(frame - (place >= 0 && place <= 1 ? place : 0.5) * count, count);
}

/** @param {number} first */
export const scrollTo = (first) => bringInSight(first, countInSight());

/** When the wanted frame leaves the timeline, it goes on to the next page. */
export function followPlayhead() {
  const place = along(state.wanted);
  if (!state.magnified || (place >= 0 && place < 1)) return;
  scrollTo(state.wanted - countInSight() * (state.playing ? 0.05 : 0.5));
}
