/** @file Everything that a person can change in a session. */

import * as api from "../api.js";
import { EMPTY, maskPng, masksIn } from "../masks/mask.js";
import { stroked } from "../masks/stroke.js";
import { frameSize, state, update } from "../store.js";
import { complain, inform } from "../ui/notices.js";
import { enqueue } from "./edit-queue.js";
import { MAX_OBJECT, defaultName, findObject, nameOf, objects, unsavedEdits } from "./objects.js";

/** @import { Mark } from "./edit-queue.js" */

/** The chosen object on the frame on screen. */
export const here = () => ({ object: state.object, frame: state.shown?.frame ?? 0 });

/**
 * Save a click, a box or a stroke, on top of what the object has on that frame.
 * @param {Mark} mark
 */
export function addMark(mark) {
  const { object, frame, point, box, stroke } = mark;
  const size = frameSize();
  enqueue(mark, async (session) => {
    if (stroke) {
      const masks = await masksIn(await api.masks(session, frame, object));
      const mask = stroked(masks.get(object) ?? EMPTY, stroke, size);
      return api.putKeyframe(frame, object, await maskPng(mask, size));
    }
    const before = (await api.prompts(session, frame)).find((each) => each.object === object);
    const points = [...(before?.points ?? []), ...(point ? [point] : [])];
    return api.putPrompt(frame, { object, points, box: box ?? before?.box ?? null });
  });
}

export function markAbsent() {
  const { object, frame } = here();
  const size = frameSize();
  enqueue(here(), async () => api.putKeyframe(frame, object, await maskPng(EMPTY, size)));
}

export function removeKeyframe() {
  const { object, frame } = here();
  enqueue(here(), () => api.deleteKeyframe(frame, object));
}

/** @param {number} object @param {string} name */
export const nameObject = (object, name) =>
  enqueue({ object, name }, () => api.putObject(object, name));

/**
 * Whether the object is more than the stand-in that an empty session lists.
 * @param {number} number
 */
export const exists = (number) =>
  state.session?.objects.some((object) => object.number === number) ||
  unsavedEdits().some((edit) => edit.object === number);

export function addObject() {
  const taken = new Set(objects().map(({ number }) => number));
  let object = 1;
  while (taken.has(object)) object++;
  if (object > MAX_OBJECT) return complain(`A session holds at most ${MAX_OBJECT} objects.`);
  if (!exists(state.object)) nameObject(state.object, defaultName(state.object));
  nameObject(object, defaultName(object));
  update({ object });
}

/** @param {number} object */
export function chooseObject(object) {
  if (findObject(object)) update({ object });
}

/** @param {number} object */
export function deleteObject(object) {
  inform(`Deleted “${nameOf(object)}”. Undo brings it back.`);
  enqueue({ object, deletes: true }, () => api.deleteObject(object));
}

/** @param {Partial<import("../schemas.js").Settings>} settings */
export const changeSettings = (settings) => enqueue({}, () => api.patchSession(settings));

export const undo = () => enqueue({}, () => api.undo);
export const redo = () => enqueue({}, () => api.redo);
