/** @file The tools. A new one is a module and a line here. */

import { box } from "./box.js";
import { brush, eraser } from "./brush.js";
import { click } from "./click.js";
import { hand } from "./pan.js";
import { pin } from "./pin.js";
import { polygonTool } from "./polygon.js";
import { snap } from "./snap.js";

/** @import { Mark } from "../saving/edit-queue.js" */
/** @import { Mask } from "../masks/mask.js" */
/** @import { Place } from "../masks/shapes.js" */
/** @import { IconName } from "../ui/icons.js" */

/** @typedef {Place & {onStage: Place}} Pointer x and y are in the frame's pixels. */
/** @typedef {{move: (pointer: Pointer) => void, release: () => void}} Drag */

/**
 * @typedef {object} Tool
 * @property {string} label
 * @property {string} key
 * @property {IconName} icon
 * @property {string} hint
 * @property {string} cursor
 * @property {boolean} [looks] Whether it changes no mask.
 * @property {boolean} [sized] Whether it uses the brush's size.
 * @property {boolean} [paints] Whether it adds pixels, and so can protect other objects.
 * @property {(place: Place) => Mask | null} [preview] What a press there would take.
 * @property {(signal: AbortSignal) => void} [attend] Runs while the editor is open.
 * @property {(pointer: Pointer, target: Mark, reversed: boolean) => Drag | null} press `target`
 *   is the object and the frame, which stay the same for the whole drag. `reversed` is the right
 *   button, or Alt.
 */

/** @type {Record<string, Tool>} */
export const TOOLS = { click, box, brush, snap, eraser, polygon: polygonTool, pan: hand, pin };
