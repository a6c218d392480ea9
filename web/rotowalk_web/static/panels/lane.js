/** @file One object's row in the timeline. */

import { chooseObject } from "../editor/edits.js";
import { colourOf, laneOf } from "../editor/objects.js";
import { opened, state } from "../store.js";
import { div, setText, span, svg } from "../ui/dom.js";

/** @import { SessionObject, Span } from "../schemas.js" */

/**
 * Where the start of a frame lies along the timeline, as a CSS length.
 * @param {number} frame
 */
export const along = (frame) => `${(100 * frame) / Math.max(1, opened().video.frames)}%`;

/** @param {string} className @param {number} frame @param {...string} text */
export function markAt(className, frame, ...text) {
  const node = span(className, ...text);
  node.style.left = along(frame + 0.5);
  return node;
}

/** @param {string} className @param {Span} frames */
function stretch(className, [start, stop]) {
  const node = span(className);
  Object.assign(node.style, { left: along(start), width: along(stop - start) });
  return node;
}

/**
 * An area whose height is the doubt.
 * @param {(number | null)[]} doubt
 */
function doubtChart(doubt) {
  const heights = doubt.map((value, bin) => {
    const y = (1 - (value ?? 0)).toFixed(3);
    const from = doubt[bin - 1] === null || value === null || bin === 0 ? `L${bin} ${y}` : "";
    const to = (doubt[bin + 1] ?? null) === null || value === null ? `H${bin + 1}` : "";
    return `${from}L${bin + 0.5} ${y}${to}`;
  });
  return svg(
    "svg",
    { class: "doubt", viewBox: `0 0 ${doubt.length || 1} 1`, preserveAspectRatio: "none" },
    svg("path", { d: `M0 1${heights.join("")}V1z` }),
  );
}

/** @param {SessionObject} object */
export function lane({ number }) {
  const name = span("");
  const track = div("track");
  const node = div("lane", div("lane-name", name), track);
  node.style.setProperty("--object", colourOf(number));
  node.onpointerdown = () => chooseObject(number);
  /** @type {unknown[]} */
  let drawn = [];

  /** @param {SessionObject} object */
  function show(object) {
    setText(name, object.name);
    const chosen = number === state.object;
    if (chosen && !node.classList.contains("chosen")) node.scrollIntoView({ block: "nearest" });
    node.classList.toggle("chosen", chosen);
    const sources = [state.session, state.timeline, state.suggestions, state.video];
    if (sources.every((source, place) => source === drawn[place])) return;
    drawn = sources;
    const { fresh = [], stale = [], locked = [], absent = [], doubt = [] } = laneOf(number) ?? {};
    track.replaceChildren(
      ...stale.map((frames) => stretch("stale", frames)),
      ...fresh.map((frames) => stretch("fresh", frames)),
      ...absent.map((frames) => stretch("absent", frames)),
      ...locked.map((frames) => stretch("locked", frames)),
      doubtChart(doubt),
      ...state.suggestions
        .filter((suggestion) => suggestion.object === number)
        .map(({ frame }) => markAt("suggested", frame)),
      ...object.keyframes.map((frame) => markAt("keyframe", frame)),
    );
  }
  return { node, show };
}
