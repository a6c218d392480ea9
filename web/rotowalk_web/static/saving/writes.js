/** @file The request for an edit. A mark builds on what is saved, so its request is made last. */

import * as api from "../api.js";
import { EMPTY, unpacked } from "../masks/mask.js";
import { painted } from "../masks/paint.js";
import { maskPng } from "../masks/png.js";
import { extended } from "../masks/superpixels.js";

/** @import { Paint } from "../masks/paint.js" */
/** @import { Edit } from "./edit-queue.js" */

/** @param {Edit} edit @param {Paint} paint @returns {Promise<Paint>} */
async function snapped({ unsnapped, frame = 0, size }, paint) {
  if (!unsnapped) return paint;
  const { video, side, path } = unsnapped;
  const numbers = await api.superpixels(video, frame, side);
  const pixels = extended(EMPTY, path, { ...size, side, numbers });
  return { ...paint, [paint.erase ? "erase" : "add"]: pixels };
}

/** @param {Edit} edit @returns {Promise<api.Write>} */
export async function writeOf(edit) {
  const { write, session, size, object = 1, frame = 0, point, box, paint } = edit;
  if (write) return write;
  if (paint) {
    const [found] = await api.masks(session, [frame, frame + 1]);
    const shown = new Map(found?.masks.map((packed) => [packed.object, unpacked(packed)]));
    const mask = painted(shown, object, await snapped(edit, paint));
    return api.putKeyframe(frame, object, await maskPng(mask, size));
  }
  const before = (await api.prompts(session, frame)).find((each) => each.object === object);
  const points = [...(before?.points ?? []), ...(point ? [point] : [])];
  return api.putPrompt(frame, { object, points, box: box ?? before?.box ?? null });
}
