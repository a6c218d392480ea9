/**
 * @file Unsaved edits in the browser's storage, so that they outlast their tab.
 *
 * Any tab that opens sends what it finds. Where two do, each edit's key has it made only once.
 */

/** @import { Edit } from "./edit-queue.js" */

const PREFIX = "rotowalk.edit.";

/** @param {Edit} edit */
export function keep(edit) {
  try {
    localStorage.setItem(PREFIX + edit.key, JSON.stringify(edit));
  } catch {
    // The storage is full. The tab still holds the edit, and warns before it is closed.
  }
}

/** @param {Edit} edit */
export const forget = (edit) => localStorage.removeItem(PREFIX + edit.key);

/** @returns {Edit[]} Oldest first. */
export const kept = () =>
  Object.entries(localStorage)
    .filter(([name]) => name.startsWith(PREFIX))
    .map(([, text]) => JSON.parse(text))
    .sort((one, other) => one.madeAt - other.madeAt);
