/** @file Adding, describing, hiding and deleting objects. */

import * as api from "../api.js";
import { enqueue } from "../saving/edit-queue.js";
import { state, update } from "../store.js";
import { complain, inform } from "../ui/notices.js";
import { MAX_OBJECT, findObject, nameOf, objects, reveal, unsavedEdits } from "./objects.js";

/** @param {number} object @param {Partial<import("../schemas.js").Traits>} traits */
export const describeObject = (object, traits) =>
  enqueue({ object, traits, write: api.putObject(object, traits), untracked: true });

/**
 * Whether the object is more than the stand-in that an empty session lists.
 * @param {number} number
 */
export const exists = (number) =>
  state.session?.objects.some((object) => object.number === number) ||
  unsavedEdits().some((edit) => edit.object === number);

/** The lowest that no object has. If there is none, it says so. */
export function freeNumber() {
  let number = 1;
  while (findObject(number)) number++;
  if (number <= MAX_OBJECT) return number;
  complain(`A session holds at most ${MAX_OBJECT} objects. Delete one, or merge two.`);
  return null;
}

/** It starts with the class of the last, since animals tend to come in kinds. */
export function addObject() {
  const [object, category] = [freeNumber(), objects().at(-1)?.category];
  if (!object) return;
  if (!exists(state.object)) describeObject(state.object, { name: nameOf(state.object) });
  describeObject(object, { name: nameOf(object), ...(category && { category }) });
  reveal(object);
  update({ object });
}

/** @param {number} object */
export function chooseObject(object) {
  if (findObject(object)) update({ object });
}

/** @param {number} object */
export function toggleHidden(object) {
  if (state.hidden.includes(object)) reveal(object);
  else update({ hidden: [...state.hidden, object] });
}

/** @param {number} object */
export function deleteObject(object) {
  inform(`Deleted “${nameOf(object)}”. Undo brings it back.`);
  enqueue({ object, deletes: true, write: api.deleteObject(object) });
}
