/** @file Draws one object's lane. The work depends on what is in sight, not on the video's length. */

import { laneOf } from "../editor/objects.js";
import { state } from "../store.js";
import { along } from "./zoom.js";

/** @import { SessionObject, Span } from "../schemas.js" */

/** @typedef {{context: CanvasRenderingContext2D, width: number, height: number}} Strip */

const [WELL, TEXT, MUTED, WARNING] = ["#0b0d11", "#e7eaf0", "#9aa3b2", "#f2c063"];

/** The quality at the lane's foot. Its top is 1. */
const LOWEST_QUALITY = 0.4;
const POOR = 0.7;

/**
 * @param {Strip} strip @param {Span[]} spans
 * @param {(left: number, width: number) => void} paint Gets those that are in sight.
 */
function eachInSight({ width }, spans, paint) {
  for (const [start, stop] of spans) {
    const [left, right] = [
      Math.max(-2, along(start) * width),
      Math.min(width + 2, along(stop) * width),
    ];
    if (right > left) paint(left, Math.max(1, right - left));
  }
}

/**
 * A mark on each of some frames, but only one for each place.
 * @param {Strip} strip @param {number[]} frames @param {(x: number) => string} shape
 */
function paintMarks({ context, width }, frames, shape) {
  const places = new Set(frames.map((frame) => Math.round(along(frame + 0.5) * width)));
  const path = new Path2D(
    [...places]
      .filter((x) => x >= 0 && x <= width)
      .map((x) => Math.max(5, Math.min(width - 5, x)))
      .map(shape)
      .join(""),
  );
  Object.assign(context, { fillStyle: TEXT, strokeStyle: WELL, lineWidth: 2.5 });
  context.stroke(path);
  context.fill(path);
}

/** @param {Strip} strip @param {(number | null)[]} doubts @param {string} colour */
function paintQuality({ context, width, height }, doubts, colour) {
  const { start = 0, stop = 0 } = state.timeline ?? {};
  /** @param {number} bin */
  const x = (bin) => along(start + (bin * (stop - start)) / doubts.length) * width;
  const [area, edge, poor] = [new Path2D(), new Path2D(), new Path2D()];
  doubts.forEach((doubt, bin) => {
    if (doubt === null) return;
    const y = 1 + (height - 2) * Math.min(1, doubt / (1 - LOWEST_QUALITY));
    const [left, right] = [x(bin), x(bin + 1)];
    const [first, last] = [bin - 1, bin + 1].map((beside) => (doubts[beside] ?? null) === null);
    if (first) {
      area.moveTo(left, height);
      edge.moveTo(left, y);
    }
    for (const path of [area, edge]) {
      for (const at of [first ? left : [], (left + right) / 2, last ? right : []].flat())
        path.lineTo(at, y);
    }
    if (last) area.lineTo(right, height);
    if (doubt > 1 - POOR) poor.rect(left, 0, Math.max(1.5, right - left), 3);
  });
  Object.assign(context, { fillStyle: `${colour}45`, strokeStyle: colour, lineWidth: 1.25 });
  context.fill(area);
  context.stroke(edge);
  context.fillStyle = WARNING;
  context.fill(poor);
}

/** @param {Strip} strip @param {SessionObject} object */
export function paintLane(strip, { number, colour, keyframes, frame_attributes: attributes }) {
  const { context, height } = strip;
  const { fresh = [], stale = [], locked = [], absent = [], doubt = [] } = laneOf(number) ?? {};

  context.fillStyle = `${colour}1c`;
  eachInSight(strip, fresh, (left, width) => context.fillRect(left, 0, width, height));
  paintQuality(strip, doubt, colour);
  eachInSight(strip, stale, (left, width) => {
    context.save();
    context.clip(new Path2D(`M${left} 0h${width}v${height}h${-width}z`));
    Object.assign(context, { strokeStyle: `${colour}70`, lineWidth: 2 });
    const hatching = new Path2D();
    for (let x = left - (left % 7) - height; x < left + width; x += 7) {
      hatching.moveTo(x, height);
      hatching.lineTo(x + height, 0);
    }
    context.stroke(hatching);
    context.restore();
  });
  context.fillStyle = MUTED;
  eachInSight(strip, absent, (left, width) => {
    context.clearRect(left, 0, width, height);
    context.fillRect(left, Math.floor(height / 2), width, 1);
  });
  const said = attributes.map(({ start, stop }) => /** @type {Span} */ ([start, stop]));
  eachInSight(strip, said, (left, width) => context.fillRect(left, height - 3, width, 3));
  Object.assign(context, { strokeStyle: TEXT, lineWidth: 1.5 });
  eachInSight(strip, locked, (left, width) =>
    context.strokeRect(left + 1, 1, width - 2, height - 2),
  );

  const suggested = state.suggestions.flatMap(({ object, frame }) =>
    object === number ? frame : [],
  );
  paintMarks(strip, suggested, (x) => `M${x - 4.5} 0h9l-4.5 7z`);
  paintMarks(strip, keyframes, (x) => `M${x} ${height / 2 - 5}l5 5-5 5-5-5z`);
}
