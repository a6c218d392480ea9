/** @file What a person can change on one frame, and in the session as a whole. */

import * as api from "../api.js";
import { enqueue } from "../saving/edit-queue.js";
import { state } from "../store.js";
import { complain } from "../ui/notices.js";
import { sentence } from "../ui/wording.js";
import { nameOf, reveal, stretchAt } from "./objects.js";

/** @import { Paint } from "../masks/paint.js" */
/** @import { Mark } from "../saving/edit-queue.js" */

/** The chosen object on the frame on screen. */
export const here = () => ({ object: state.object, frame: state.shown?.frame ?? 0 });

/**
 * Get ready to change a mask, which must be in sight. If it is locked, say so and give false.
 * @param {Mark} target
 */
export function mayMark({ object, frame }) {
  const locked = `“${nameOf(object)}” is locked on this frame. Press L to unlock it`;
  const obstacle = state.session?.read_only ?? (stretchAt(object, "locked", frame) && locked);
  if (obstacle) {
    complain(sentence(obstacle));
    return false;
  }
  reveal(object);
  return true;
}

/** @param {Paint} paint */
export function paintHere(paint) {
  if (mayMark(here())) enqueue({ ...here(), paint });
}

export function removeKeyframe() {
  const { object, frame } = here();
  enqueue({ object, frame, write: api.deleteKeyframe(frame, object) });
}

/** @param {Partial<import("../schemas.js").Settings>} settings */
export const changeSettings = (settings) =>
  enqueue({ write: api.patchSession(settings), untracked: true });

export const undo = () => enqueue({ write: api.undo });
export const redo = () => enqueue({ write: api.redo });
