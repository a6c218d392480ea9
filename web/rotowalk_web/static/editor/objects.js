/** @file The session's objects, as the person sees them: with unsaved edits counted in. */

import { opened, state } from "../store.js";

/** @import { SessionObject } from "../schemas.js" */

export const MAX_OBJECT = 254;

/** Okabe and Ito's palette, which colour-blind people can tell apart. */
const COLOURS = ["#E69F00", "#56B4E9", "#009E73", "#F0E442", "#CC79A7", "#D55E00", "#0072B2"];

/** @param {number} number */
export const colourOf = (number) => COLOURS[(number - 1) % COLOURS.length];

/** @param {number} number */
export const defaultName = (number) => `Object ${number}`;

export const unsavedEdits = () => state.edits.filter((edit) => edit.session === state.session?.id);

/**
 * In order of number. With none, it lists the one that the first click will create.
 * @returns {SessionObject[]}
 */
export function objects() {
  const all = new Map(opened().session.objects.map((object) => [object.number, object]));
  /** @param {number} number */
  const known = (number) => all.get(number) ?? { number, name: defaultName(number), keyframes: [] };
  for (const { object, name, deletes } of unsavedEdits()) {
    if (!object) continue;
    if (deletes) all.delete(object);
    else all.set(object, { ...known(object), ...(name && { name }) });
  }
  return all.size ? [...all.values()].sort((a, b) => a.number - b.number) : [known(1)];
}

/** @param {number} number */
export const findObject = (number) => objects().find((object) => object.number === number);

/** @param {number} number */
export const nameOf = (number) => findObject(number)?.name ?? defaultName(number);

/** @param {number} number */
export const keyframesOf = (number) => findObject(number)?.keyframes ?? [];

/** @param {number} number */
export const laneOf = (number) => state.timeline?.objects.find((lane) => lane.number === number);

/**
 * Whether its mask was computed before an edit that affects it.
 * @param {number} number @param {number} frame
 */
export const isStale = (number, frame) =>
  !keyframesOf(number).includes(frame) &&
  (laneOf(number)?.stale ?? []).some(([start, stop]) => start <= frame && frame < stop);
