/** @file What a mouse, a pen, a touchpad and fingers each do on the stage. */

import { state, update, watch } from "../store.js";
import { TOOLS } from "../tools/tools.js";
import { zoomFactor } from "../ui/wheel.js";
import { moveTo, press, release } from "./pointer.js";
import { pan, zoom } from "./view.js";

/** @import { Place } from "../masks/shapes.js" */

const [MIDDLE_BUTTON, RIGHT_BUTTON, PEN_ERASER] = [1, 2, 5];

/** A wheel's notch scrolls at least this far at once, where a swipe begins gently. */
const NOTCH = 50;
const SWIPE_GAP_MS = 200;

/** Browsers do not say which device scrolls. Only a touchpad goes sideways. */
let scrolling = { touchpad: false, at: -Infinity };

/** @param {WheelEvent} event @param {Place} place */
function scroll(event, place) {
  event.preventDefault();
  const { deltaX, deltaY, timeStamp, ctrlKey } = event;
  const notch = Math.abs(deltaY) >= NOTCH && timeStamp - scrolling.at > SWIPE_GAP_MS;
  scrolling = { touchpad: deltaX !== 0 || (scrolling.touchpad && !notch), at: timeStamp };
  if (scrolling.touchpad && !ctrlKey) return pan(-deltaX, -deltaY);
  zoom(zoomFactor(event), place);
}

/**
 * Fingers move the picture and never draw, so a hand can rest on the screen beside a pen.
 * @param {Map<number, Place>} fingers @param {number} id @param {Place} to
 */
function moveFinger(fingers, id, to) {
  const from = fingers.get(id);
  if (!from) return;
  fingers.set(id, to);
  const other = [...fingers.values()].find((place) => place !== to);
  if (state.gesture) return;
  if (other) {
    const [before, after] = [from, to].map(({ x, y }) => Math.hypot(x - other.x, y - other.y));
    zoom(after / (before || after), { x: (from.x + other.x) / 2, y: (from.y + other.y) / 2 });
  }
  pan((to.x - from.x) / fingers.size, (to.y - from.y) / fingers.size);
}

/** @param {PointerEvent} event */
function toolFor({ button, shiftKey }) {
  if (button === PEN_ERASER) return TOOLS.eraser;
  if (button === MIDDLE_BUTTON || shiftKey) return TOOLS.pan;
  return button <= RIGHT_BUTTON ? TOOLS[state.tool] : null;
}

/** @param {HTMLElement} surface @param {AbortSignal} signal */
export function listenToDevices(surface, signal) {
  /** @type {Map<number, Place>} */
  const fingers = new Map();

  /** @param {MouseEvent} event */
  function placeOf({ clientX, clientY }) {
    const { left, top } = surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") return void fingers.set(event.pointerId, placeOf(event));
    const tool = toolFor(event);
    if (tool) press(placeOf(event), tool, event.button === RIGHT_BUTTON || event.altKey);
  };
  surface.onpointermove = (event) => {
    if (event.pointerType === "touch") return moveFinger(fingers, event.pointerId, placeOf(event));
    // A pen reports more often than the screen refreshes. Only HTTPS and localhost are told.
    for (const each of [...(event.getCoalescedEvents?.().slice(0, -1) ?? []), event]) {
      moveTo(placeOf(each));
    }
  };
  surface.onpointerup = surface.onpointercancel = ({ pointerId }) => {
    if (!fingers.delete(pointerId)) release();
  };
  surface.onpointerleave = () => update({ pointer: null });
  surface.oncontextmenu = (event) => event.preventDefault();
  surface.addEventListener("wheel", (event) => scroll(event, placeOf(event)), { passive: false });
  watch(["wanted", "tool", "object"], () => state.gesture && release(), signal);
  signal.addEventListener("abort", release);
}
