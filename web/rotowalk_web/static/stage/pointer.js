/** @file Hands the pointer to the chosen tool, whether a mouse, a pen or keys move it. */

import { here, mayMark } from "../editor/edits.js";
import { goTo } from "../editor/navigation.js";
import { suggestionHere } from "../editor/review.js";
import { state, update } from "../store.js";
import { TOOLS } from "../tools/tools.js";
import { centre, onStage, toFrame } from "./view.js";

/** @import { Place } from "../masks/shapes.js" */
/** @import { Drag, Tool } from "../tools/tools.js" */

/** In CSS pixels, the first and the longest move by a key. A held key speeds up. */
const NUDGE = 4;
const LONGEST_NUDGE = 24;
const HELD_MS = 120;

/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { "←": [-1, 0], "→": [1, 0], "↑": [0, -1], "↓": [0, 1] };

/** @type {Drag | null} */
let drag = null;
let nudged = { at: -Infinity, by: NUDGE };

/** @param {Place} place On the stage. */
const located = ({ x, y }) => ({ ...toFrame({ x, y }), onStage: { x, y } });

/** @param {Place} place @param {Tool} tool @param {boolean} reversed */
export function press(place, tool, reversed) {
  if (!state.shown || drag) return;
  if (tool !== TOOLS.pan) {
    if (state.playing) goTo(state.shown.frame);
    if (!tool.looks && !mayMark(here())) return;
  }
  drag = tool.press(located(place), here(), reversed);
}

/** @param {Place} place */
export function moveTo(place, byKeys = false) {
  drag?.move(located(place));
  update({ pointer: { ...place, byKeys } });
}

export function release() {
  drag?.release();
  cancelDrag();
}

/** Gives whether there was one. */
export function cancelDrag() {
  const was = drag !== null;
  drag = null;
  update({ gesture: null });
  return was;
}

/**
 * It starts on the suggested spot, if there is one.
 * @param {string} key
 */
export function nudgePointer(key) {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  const spot = suggestionHere();
  if (!state.pointer?.byKeys)
    return moveTo(spot ? onStage(spot) : (state.pointer ?? centre()), true);
  const held = performance.now() - nudged.at < HELD_MS;
  nudged = { at: performance.now(), by: held ? Math.min(LONGEST_NUDGE, nudged.by + 1) : NUDGE };
  const [dx, dy] = DIRECTIONS[key.slice(-1)];
  const { width, height } = state.stageSize;
  const x = Math.max(0, Math.min(width, state.pointer.x + dx * nudged.by));
  moveTo({ x, y: Math.max(0, Math.min(height, state.pointer.y + dy * nudged.by)) }, true);
}

/**
 * A tool that drags is pressed the first time, and let go the second.
 * @param {boolean} reversed
 */
export function pressByKey(reversed) {
  if (drag) release();
  else if (state.pointer?.byKeys) press(state.pointer, TOOLS[state.tool], reversed);
}
