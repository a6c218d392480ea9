/** @file Where the picture lies on the stage. */

import { frameSize, state, update } from "../store.js";

/** @import { Place } from "../masks/shapes.js" */
/** @import { Box } from "../schemas.js" */

/** @typedef {{scale: number, x: number, y: number}} View stage = frame * scale + (x, y) */

/** In CSS pixels: around a fitted picture, and the least of a picture that stays on the stage. */
const MARGIN = 16;
const KEPT_IN_SIGHT = 64;
const LARGEST_SCALE = 48;

/** At a suggestion: the least zoom beside the whole picture's, and the largest scale. */
const CLOSER = 1.5;
const CLOSEST = 6;
/** Of the stage, how far from its middle the things around a suggestion may reach. */
const SHARE = 0.42;

/** @returns {View} */
function fitted() {
  const [frame, stage] = [frameSize(), state.stageSize];
  /** @param {"width" | "height"} side */
  const room = (side) => Math.max(1, stage[side] - 2 * MARGIN) / frame[side];
  const scale = Math.min(room("width"), room("height"));
  return {
    scale,
    x: (stage.width - frame.width * scale) / 2,
    y: (stage.height - frame.height * scale) / 2,
  };
}

export const currentView = () => state.view ?? fitted();

/** @param {Place} place On the stage. @returns {Place} */
export function toFrame(place) {
  const { scale, x, y } = currentView();
  return { x: (place.x - x) / scale, y: (place.y - y) / scale };
}

/**
 * The middle of a frame's pixel, on the stage.
 * @param {Place} pixel
 */
export function onStage(pixel) {
  const { scale, x, y } = currentView();
  return { x: x + (pixel.x + 0.5) * scale, y: y + (pixel.y + 0.5) * scale };
}

/** @param {View} view */
function setView({ scale, x, y }) {
  /** @param {number} offset @param {"width" | "height"} side */
  const inSight = (offset, side) =>
    Math.max(
      KEPT_IN_SIGHT - frameSize()[side] * scale,
      Math.min(state.stageSize[side] - KEPT_IN_SIGHT, offset),
    );
  update({ view: { scale, x: inSight(x, "width"), y: inSight(y, "height") } });
}

export const centre = () => ({ x: state.stageSize.width / 2, y: state.stageSize.height / 2 });

export const fit = () => update({ view: null });

/** @param {number} factor @param {Place} anchor The place on the stage that stays put. */
export function zoom(factor, anchor = centre()) {
  const whole = fitted().scale;
  const asked = currentView().scale * factor;
  const scale = Math.max(Math.min(1, whole / 2), Math.min(Math.max(LARGEST_SCALE, whole), asked));
  const held = toFrame(anchor);
  setView({ scale, x: anchor.x - held.x * scale, y: anchor.y - held.y * scale });
}

/** @param {number} dx @param {number} dy In CSS pixels. */
export function pan(dx, dy) {
  const { scale, x, y } = currentView();
  setView({ scale, x: x + dx, y: y + dy });
}

/**
 * Zoom to a spot, as far as leaves what is around it in sight.
 * @param {Place} spot @param {Box[]} around
 */
export function closeIn(spot, around) {
  const [frame, stage, least] = [frameSize(), state.stageSize, CLOSER * fitted().scale];
  /** @param {"x" | "y"} axis @param {0 | 1} edge */
  const reach = (axis, edge) =>
    Math.max(1, ...around.flatMap((box) => [spot[axis] - box[edge], box[edge + 2] - spot[axis]]));
  const filling = SHARE * Math.min(stage.width / reach("x", 0), stage.height / reach("y", 1));
  const scale = Math.max(least, Math.min(CLOSEST, filling));

  /** @param {"x" | "y"} axis @param {"width" | "height"} side */
  function offset(axis, side) {
    const [spare, margin] = [stage[side] - frame[side] * scale, KEPT_IN_SIGHT];
    const centred = stage[side] / 2 - spot[axis] * scale;
    return spare > 0 ? spare / 2 : Math.max(spare - margin, Math.min(margin, centred));
  }
  setView({ scale, x: offset("x", "width"), y: offset("y", "height") });
}
