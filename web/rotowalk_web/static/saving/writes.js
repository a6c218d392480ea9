/** @file The request for an edit. A mark builds on what is saved, so its request is made last. */

import * as api from "../api.js";
import { EMPTY, unpacked } from "../masks/mask.js";
import { painted } from "../masks/paint.js";
import { maskPng } from "../masks/png.js";

/** @import { Edit } from "./edit-queue.js" */

/** @param {string} session @param {number} frame @param {number} [object] */
async function savedMasks(session, frame, object) {
  const [found] = await api.masks(session, [frame, frame + 1], { object });
  return new Map(found?.masks.map((packed) => [packed.object, unpacked(packed)]));
}

/** @param {Edit} edit @returns {Promise<api.Write>} */
export async function writeOf({ write, session, size, object = 1, frame = 0, point, box, paint }) {
  if (write) return write;
  if (paint) {
    const [own, shown] = await Promise.all([
      savedMasks(session, frame, object),
      paint.protect ? savedMasks(session, frame) : new Map(),
    ]);
    const mask = painted(own.get(object) ?? EMPTY, paint, shown, object);
    return api.putKeyframe(frame, object, await maskPng(mask, size));
  }
  const before = (await api.prompts(session, frame)).find((each) => each.object === object);
  const points = [...(before?.points ?? []), ...(point ? [point] : [])];
  return api.putPrompt(frame, { object, points, box: box ?? before?.box ?? null });
}
