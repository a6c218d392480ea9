/** @file Tracking that follows a correction by itself, even if the person has left the video. */

import * as api from "../api.js";
import { syncSoon } from "../editor/session.js";

/** @import { Session } from "../schemas.js" */

/** A correction is often several clicks, and tracking would slow the next of them. */
const PAUSE_MS = 800;

/** @type {Map<string, {objects: number[], timer: number}>} */
const waiting = new Map();

/**
 * Redo the masks that an edit has outdated. What was never tracked waits until it is asked for.
 * @param {Session} session As the edit has left it. @param {number} [object] Else any may be.
 */
export function followUp({ id, objects: all }, object) {
  const earlier = waiting.get(id);
  clearTimeout(earlier?.timer);
  waiting.delete(id);
  const objects = all
    .filter(({ outdated }) => outdated)
    .map(({ number }) => number)
    .filter((number) => number === (object ?? number) || earlier?.objects.includes(number));
  if (!objects.length) return;

  async function track() {
    waiting.delete(id);
    await api.propagate(id, { objects, stale: true });
    syncSoon();
  }
  waiting.set(id, { objects, timer: setTimeout(track, PAUSE_MS) });
}
