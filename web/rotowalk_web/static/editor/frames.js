/**
 * @file Brings the wanted frame on screen.
 *
 * A frame's number, picture and masks enter the state as one value, so they cannot disagree. One
 * frame is loaded at a time: those asked for in the meantime are skipped, but for the last.
 */

import { ApiError } from "../api.js";
import { opened, state, update, watch } from "../store.js";
import { labellings, loadAhead } from "./labellings.js";
import { playbackStride } from "./navigation.js";
import { capacity, loadTogether, pictures, suitView } from "./pictures.js";

/** @import { Labelling } from "./labellings.js" */

/** @typedef {Labelling & {frame: number, picture: ImageBitmap}} Shown */

const MOST_AHEAD = 8;

/** @param {number} frame */
const load = (frame) => Promise.all([pictures.get(frame), labellings.get(frame)]);

/**
 * A failure matters only if the frame is wanted, and then it is asked for again.
 * @param {number} frame @param {number} direction
 */
function prefetch(frame, direction) {
  const { session, video } = opened();
  const stride = session.step * direction * (state.playing ? playbackStride() : 1);
  const count = Math.min(MOST_AHEAD, Math.floor(capacity() / 4));
  /** @param {number} first */
  const following = (first) =>
    Array.from({ length: count }, (_, place) => first + place * stride).filter(
      (each) => each >= 0 && each < video.frames,
    );
  for (const next of following(frame + stride)) {
    loadAhead(next, direction);
    if (pictures.has(next)) continue;
    if (state.playing) loadTogether(following(next));
    else pictures.get(next);
  }
}

async function showWanted() {
  const { video, session } = state;
  if (!session || !video?.frames || state.stageSize.width <= 1) return;
  suitView();
  // While a video is still being read, a link can name a frame that has not come yet.
  const frame = Math.min(state.wanted, video.frames - 1);
  const step = state.shown ? (frame - state.shown.frame) / session.step : 1;
  try {
    const [picture, labelling] = await load(frame);
    const closed = !picture.width;
    if (closed || state.session?.id !== session.id) return;
    const same = state.shown?.picture === picture && state.shown.masks === labelling.masks;
    update({ shown: same ? state.shown : { frame, picture, ...labelling }, frameError: null });
    const scrubbing = Math.abs(step) > 1 && state.wanted !== frame;
    if (step && !scrubbing) prefetch(frame, step === -1 ? -1 : 1);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    update({ frameError: error.message, playing: false });
  }
}

let running = Promise.resolve();
/** @type {Promise<void> | null} */
let waiting = null;

/** Resolves once the frame wanted now, or a later wish, has been shown or has failed. */
export function show() {
  waiting ??= running.then(() => {
    waiting = null;
    const attempt = showWanted();
    running = attempt.catch(() => {});
    return attempt;
  });
  return waiting;
}

/** Call when masks have changed on the server. */
export function reloadMasks() {
  labellings.clear();
  return show();
}

/**
 * Keep the wanted frame on screen until the signal aborts.
 * @param {AbortSignal} signal
 */
export function followFrames(signal) {
  watch(["wanted", "video", "stageSize"], show, signal);
  watch(["view"], () => suitView() && show(), signal);
  watch(["heat"], () => state.heat && reloadMasks(), signal);
  signal.addEventListener("abort", () => {
    pictures.clear();
    labellings.clear();
  });
}
