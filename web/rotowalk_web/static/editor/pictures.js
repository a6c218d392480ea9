/** @file The frames' pictures, no larger than the screen needs them. */

import * as api from "../api.js";
import { currentView } from "../stage/view.js";
import { frameSize, opened, state } from "../store.js";
import { Recent } from "./recent.js";

/** Decoded pictures take four bytes a pixel, so this is 256 MB: 32 frames of 1080p. */
const CACHED_PIXELS = 2 ** 26;
const MOST_CACHED = 120;
const SMALLEST_SIDE = 640;

/** By how much the cached pictures are scaled down: 1, 2, 4 and so on. */
let reduction = 1;

const longerSide = () => Math.max(frameSize().width, frameSize().height);

export function capacity() {
  const pixels = (frameSize().width * frameSize().height) / reduction ** 2;
  return Math.max(4, Math.min(MOST_CACHED, Math.floor(CACHED_PIXELS / pixels)));
}

const size = () => Math.max(SMALLEST_SIDE, Math.round(longerSide() / reduction));

/** @param {number} frame */
const load = async (frame) =>
  createImageBitmap(await api.picture(opened().video.id, frame, size()));

export const pictures = new Recent(load, capacity, (picture) => {
  if (picture !== state.shown?.picture) picture.close();
});

/** Forget the pictures if the view needs others. Gives whether it did. */
export function suitView() {
  const most = Math.min(1 / (currentView().scale * devicePixelRatio), longerSide() / SMALLEST_SIDE);
  const needed = 2 ** Math.max(0, Math.floor(Math.log2(most)));
  if (needed === reduction) return false;
  reduction = needed;
  pictures.clear();
  return true;
}

/**
 * In one request, which is less work for both ends than one for each.
 * @param {number[]} frames
 */
export function loadTogether(frames) {
  const wanted = frames.filter((frame) => !pictures.has(frame));
  const answer = api.pictures(opened().video.id, wanted, size());
  wanted.forEach((frame, place) =>
    pictures.get(frame, async () => createImageBitmap((await answer)[place])),
  );
}
