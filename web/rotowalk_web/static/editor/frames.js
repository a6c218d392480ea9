/**
 * @file Brings the wanted frame on screen.
 *
 * A frame's number, picture and masks enter the state as one value, so they cannot disagree. One
 * frame is loaded at a time: those asked for in the meantime are skipped, but for the last.
 */

import * as api from "../api.js";
import { masksIn } from "../masks/mask.js";
import { frameSize, opened, state, update, watch } from "../store.js";
import { Recent } from "./recent.js";

/** @import { Mask } from "../masks/mask.js" */
/** @import { Prompt } from "../schemas.js" */

/** @typedef {{masks: Map<number, Mask>, prompts: Prompt[]}} Labelling */
/** @typedef {Labelling & {frame: number, picture: ImageBitmap}} Shown */

/** Decoded pictures take four bytes a pixel, so this is 256 MB: 32 frames of 1080p. */
const CACHED_PIXELS = 2 ** 26;
const MOST_CACHED = 240;
const MOST_AHEAD = 6;

function capacity() {
  const { width, height } = frameSize();
  return Math.max(4, Math.min(MOST_CACHED, Math.floor(CACHED_PIXELS / (width * height))));
}

/** @param {number} frame */
const loadPicture = async (frame) => createImageBitmap(await api.picture(opened().video.id, frame));

/** @param {number} frame @returns {Promise<Labelling>} */
async function loadLabelling(frame) {
  const { id, objects } = opened().session;
  const [masks, prompts] = await Promise.all([
    objects.length ? api.masks(id, frame).then(masksIn) : new Map(),
    objects.some(({ keyframes }) => keyframes.includes(frame)) ? api.prompts(id, frame) : [],
  ]);
  return { masks, prompts };
}

const pictures = new Recent(loadPicture, capacity, (picture) => {
  if (picture !== state.shown?.picture) picture.close();
});
const labellings = new Recent(loadLabelling, capacity);

/** @param {number} frame */
const load = (frame) => Promise.all([pictures.get(frame), labellings.get(frame)]);

/** @param {number} frame @param {number} direction */
function prefetch(frame, direction) {
  const ahead = Math.min(MOST_AHEAD, capacity() / 4);
  for (let step = 1; step <= ahead; step++) {
    const next = frame + step * direction * opened().session.step;
    // A failure matters only if the frame is wanted, and then it is asked for again.
    if (next >= 0 && next < opened().video.frames) load(next).catch(() => {});
  }
}

async function showWanted() {
  const { video, session } = opened();
  if (!video.frames) return;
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
    if (!(error instanceof api.ApiError)) throw error;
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
  watch(["wanted", "video"], show, signal);
  signal.addEventListener("abort", () => {
    pictures.clear();
    labellings.clear();
  });
}
