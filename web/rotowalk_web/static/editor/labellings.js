/** @file What the server has on each frame: masks, their heat, and the clicks that made them. */

import * as api from "../api.js";
import { unpacked } from "../masks/mask.js";
import { opened, state } from "../store.js";
import { Recent } from "./recent.js";

/** @import { Mask } from "../masks/mask.js" */
/** @import { Heat, Prompt, Span } from "../schemas.js" */

/** @typedef {{masks: Map<number, Mask>, heats: Map<number, Heat>, prompts: Prompt[]}} Labelling */

const MOST_CACHED = 160;

/** Frames that are asked for together, ahead of need. A large answer would hold up a step. */
const PLAYING_BLOCK = 16;
const STEPPING_BLOCK = 4;

/**
 * Starts one request for some frames.
 * @param {Span} frames @returns {(frame: number) => Promise<Labelling>}
 */
function loader(frames) {
  const { id, objects } = opened().session;
  const answer = objects.length ? api.masks(id, frames, state.heat) : [];
  return async (frame) => {
    const isKeyframe = objects.some(({ keyframes }) => keyframes.includes(frame));
    const [found, prompts] = await Promise.all([answer, isKeyframe ? api.prompts(id, frame) : []]);
    const packed = found.find((each) => each.frame === frame)?.masks ?? [];
    return {
      masks: new Map(packed.map((each) => [each.object, unpacked(each)])),
      heats: new Map(packed.flatMap(({ object, heat }) => (heat ? [[object, heat]] : []))),
      prompts,
    };
  };
}

export const labellings = new Recent(
  (frame) => loader([frame, frame + 1])(frame),
  () => MOST_CACHED,
);

/**
 * Unless this frame is known, load it with those beyond it.
 * @param {number} frame @param {number} direction
 */
export function loadAhead(frame, direction) {
  if (labellings.has(frame)) return;
  const { step } = opened().session;
  const length = state.playing ? PLAYING_BLOCK : STEPPING_BLOCK;
  const block = Array.from({ length }, (_, place) => frame + place * step * direction);
  const frames = block.filter((each) => each >= 0);
  const load = loader([Math.min(...frames), Math.max(...frames) + 1]);
  for (const each of frames) labellings.get(each, load);
}
