/** @file What a person can do to a range of an object's frames, or to its whole track. */

import * as api from "../api.js";
import { enqueue } from "../saving/edit-queue.js";
import { opened, state, update } from "../store.js";
import { inform } from "../ui/notices.js";
import { frameRange } from "../ui/wording.js";
import { here, paintHere } from "./edits.js";
import { freeNumber } from "./object-edits.js";
import { nameOf, stretchAt, stretchIn } from "./objects.js";

/** @import { Span } from "../schemas.js" */

/** @returns {Span} */
const everything = () => [0, opened().video.frames];

/** @returns {Span} */
export const selectionOrOnward = () => state.selection ?? [here().frame, opened().video.frames];

/** @param {number} object @param {api.Operation} operation @param {Span} frames */
const onFrames = (object, operation, [start, stop], more = {}) =>
  enqueue({ object, write: api.operate(object, operation, { start, stop, ...more }) });

/** The selected frames if the object is absent from all of them, or else its absence here. */
export function absence() {
  const { selection, object } = state;
  const stretch = stretchAt(object, "absent", selection?.[0] ?? here().frame);
  if (!selection || !stretch) return stretch;
  return stretch[1] >= selection[1] ? selection : undefined;
}

export function toggleAbsent() {
  const ending = absence();
  if (ending) onFrames(state.object, "present", ending);
  else if (state.selection) onFrames(state.object, "absent", state.selection);
  else paintHere({});
}

/** @param {number} object @param {Span | null} frames All of them, if null. */
export const hasLock = (object, frames) =>
  Boolean(stretchIn(object, "locked", frames ?? everything()));

/** @param {number} object @param {Span | null} frames All of them, if null. */
export const toggleLock = (object, frames) =>
  onFrames(object, hasLock(object, frames) ? "unlock" : "lock", frames ?? everything());

/** @param {Span} frames */
export const clear = (frames) => onFrames(state.object, "clear", frames);

/** @param {string} name @param {string | null} value @param {Span} frames */
export const setFrameAttribute = (name, value, frames) =>
  onFrames(state.object, "attributes", frames, { name, value });

/** @param {number} other */
export function swapWith(other) {
  const [start, stop] = selectionOrOnward();
  inform(`Swapping with “${nameOf(other)}” on ${frameRange(start, stop)}.`);
  enqueue({ write: api.operate(state.object, "swap", { other, start, stop }) });
}

/** @param {number} other */
export const mergeWith = (other) =>
  enqueue({ write: api.operate(state.object, "merge", { other }) });

export function splitHere() {
  const [{ object, frame }, other] = [here(), freeNumber()];
  if (!other) return;
  enqueue({ object: other, write: api.operate(object, "split", { frame, other }) });
  update({ object: other });
}
