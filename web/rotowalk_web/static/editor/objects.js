/** @file The session's objects, as the person sees them: with unsaved edits counted in. */

import { opened, state, update } from "../store.js";

/** @import { SessionObject, Span, Stretches } from "../schemas.js" */

export const MAX_OBJECT = 254;

/** Okabe and Ito's palette, which colour-blind people can tell apart. */
export const PALETTE = {
  Orange: "#E69F00",
  "Sky blue": "#56B4E9",
  Green: "#009E73",
  Yellow: "#F0E442",
  Pink: "#CC79A7",
  Vermilion: "#D55E00",
  Blue: "#0072B2",
};
const COLOURS = Object.values(PALETTE);

/** @param {number} number @returns {SessionObject} */
const blank = (number) => ({
  number,
  name: `Object ${number}`,
  category: null,
  colour: COLOURS[(number - 1) % COLOURS.length],
  attributes: {},
  frame_attributes: [],
  keyframes: [],
  outdated: false,
});

export const unsavedEdits = () => state.edits.filter((edit) => edit.session === state.session?.id);

function withEdits() {
  const all = new Map(opened().session.objects.map((object) => [object.number, object]));
  for (const { object, traits, deletes } of unsavedEdits()) {
    if (!object) continue;
    if (deletes) all.delete(object);
    else all.set(object, { ...(all.get(object) ?? blank(object)), ...traits });
  }
  return all.size ? [...all.values()].sort((a, b) => a.number - b.number) : [blank(1)];
}

let listed = { session: state.session, edits: state.edits, objects: [blank(1)] };

/** In order of number. With none, it lists the one that the first click will create. */
export function objects() {
  const { session, edits } = state;
  if (listed.session !== session || listed.edits !== edits) {
    listed = { session, edits, objects: withEdits() };
  }
  return listed.objects;
}

/** @param {number} number */
export const findObject = (number) => objects().find((object) => object.number === number);

/** @param {number} number */
export const objectOf = (number) => findObject(number) ?? blank(number);

/** @param {number} number */
export const nameOf = (number) => objectOf(number).name;

/** @param {number} number */
export const colourOf = (number) => objectOf(number).colour;

/** @param {number} number */
export const keyframesOf = (number) => objectOf(number).keyframes;

/** @param {number} number */
export const laneOf = (number) => state.timeline?.objects.find((lane) => lane.number === number);

/**
 * The object's first stretch of a kind that has any of these frames.
 * @param {number} number @param {keyof Stretches} kind @param {Span} frames
 */
export const stretchIn = (number, kind, [first, end]) =>
  laneOf(number)?.[kind].find(([start, stop]) => start < end && first < stop);

/** @param {number} number @param {keyof Stretches} kind @param {number} frame */
export const stretchAt = (number, kind, frame) => stretchIn(number, kind, [frame, frame + 1]);

/**
 * Whether its mask was computed before an edit that affects it.
 * @param {number} number @param {number} frame
 */
export const isStale = (number, frame) =>
  Boolean(stretchAt(number, "stale", frame)) && !keyframesOf(number).includes(frame);

/** @param {number} number Of an object that may have been hidden. */
export function reveal(number) {
  if (state.hidden.includes(number)) update({ hidden: state.hidden.filter((k) => k !== number) });
}
