/** @file One object's row in the timeline. */

import { countBetween } from "../editor/coverage.js";
import { chooseObject } from "../editor/object-edits.js";
import { laneOf } from "../editor/objects.js";
import { state } from "../store.js";
import { blankContext } from "../ui/canvas.js";
import { div, el, setText, span } from "../ui/dom.js";
import { counted, figure } from "../ui/wording.js";
import { paintLane } from "./lane-painting.js";

/** @import { SessionObject } from "../schemas.js" */

const KINDS = /** @type {const} */ ({
  fresh: "up to date",
  stale: "stale",
  absent: "absent",
  locked: "locked",
});

/**
 * The lane in words.
 * @param {SessionObject} object
 */
function summary({ name, number, keyframes }) {
  const counts = Object.entries(KINDS).flatMap(([kind, word]) => {
    const spans = laneOf(number)?.[/** @type {keyof typeof KINDS} */ (kind)] ?? [];
    const count = spans.reduce((sum, frames) => sum + countBetween(...frames), 0);
    return count ? `${figure(count)} ${word}` : [];
  });
  return `${name}: ${[counted(keyframes.length, "keyframe"), ...counts].join(", ")}`;
}

/** @param {SessionObject} object */
export function lane({ number }) {
  const [name, canvas] = [span(""), el("canvas", { role: "img" })];
  const node = div("lane", div("lane-name", name), div("track", canvas));
  node.onpointerdown = () => chooseObject(number);

  /** @param {SessionObject} object */
  function show(object) {
    node.style.setProperty("--object", object.colour);
    setText(name, object.name);
    const chosen = number === state.object;
    if (chosen && !node.classList.contains("chosen")) node.scrollIntoView({ block: "nearest" });
    node.classList.toggle("chosen", chosen);
    canvas.ariaLabel = summary(object);
  }

  /** @param {SessionObject} object @param {{width: number, height: number}} size */
  const paint = (object, { width, height }) =>
    paintLane({ context: blankContext(canvas, { width, height }), width, height }, object);

  painters.set(node, paint);
  return { node, show };
}

/** @type {WeakMap<Element, (object: SessionObject, size: DOMRect) => void>} */
const painters = new WeakMap();

/**
 * Lanes are all of one size, which is known only once all of them are laid out.
 * @param {HTMLElement} lanes @param {SessionObject[]} objects One for each, in order.
 */
export function paintLanes(lanes, objects) {
  const size = lanes.querySelector("canvas")?.getBoundingClientRect();
  if (size) objects.forEach((object, place) => painters.get(lanes.children[place])?.(object, size));
}
