/** @file Draws the picture and what lies over it. Lengths are in CSS pixels. */

import { colourOf, isStale } from "../editor/objects.js";
import { isFixed, suggestionHere } from "../editor/review.js";
import { outline } from "../masks/outline.js";
import { frameSize, state } from "../store.js";
import { sceneOf } from "./scene.js";
import { currentView, onStage } from "./view.js";

/** @import { Shown } from "../editor/frames.js" */
/** @import { Mask } from "../masks/mask.js" */
/** @import { Place } from "../masks/stroke.js" */
/** @import { Box, Point, Suggestion } from "../schemas.js" */

/** @typedef {CanvasRenderingContext2D} Context */

/** From this zoom on, pixels are drawn as sharp squares. */
const SHARP_SCALE = 4;
const SHADE = "rgb(0 0 0 / 80%)";
const REGION = "#d8dee6";
const EXCLUDE = "#f2555a";

/** @typedef {(context: Context, path: Path2D, colour: string, width: number) => void} Stroker */

/** @type {Stroker} */
function strokeWith(context, path, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(path);
}

/**
 * A line that shows on any picture.
 * @type {Stroker}
 */
function strokeShaded(context, path, colour, width) {
  strokeWith(context, path, SHADE, width + 2);
  strokeWith(context, path, colour, width);
}

/** @param {Place} centre @param {number} radius */
function circle({ x, y }, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

/** @param {Context} context @param {number} number @param {Mask} mask @param {boolean} stale */
function paintMask(context, number, mask, stale) {
  const { scale } = currentView();
  const chosen = number === state.object;
  context.fillStyle = colourOf(number);
  context.globalAlpha = (chosen ? 0.42 : 0.32) * (stale ? 0.5 : 1);
  context.fill(outline(mask));
  context.setLineDash(stale ? [5 / scale, 4 / scale] : []);
  const width = chosen ? 1.75 : 1.5;
  // Paler than the fill, so that it shows on an object that has the mask's own colour.
  const pale = `color-mix(in srgb, ${colourOf(number)} ${chosen ? 35 : 60}%, white)`;
  context.globalAlpha = 0.45;
  strokeWith(context, outline(mask), SHADE, (width + 2) / scale);
  context.globalAlpha = 1;
  strokeWith(context, outline(mask), pale, width / scale);
}

/** @param {Context} context @param {Point} point */
function paintPoint(context, point) {
  const { x, y } = onStage(point);
  const disc = circle({ x, y }, 7);
  context.fillStyle = point.include ? colourOf(state.object) : EXCLUDE;
  context.fill(disc);
  strokeShaded(context, disc, "#fff", 1.5);
  context.strokeStyle = point.include ? "#000" : "#fff";
  context.stroke(new Path2D(`M${x - 3.5} ${y}h7` + (point.include ? `M${x} ${y - 3.5}v7` : "")));
}

/** @param {Context} context @param {Box} box @param {string} colour */
function paintBox(context, [x0, y0, x1, y1], colour) {
  const { scale, x, y } = currentView();
  const path = new Path2D();
  path.rect(x + x0 * scale, y + y0 * scale, (x1 - x0) * scale, (y1 - y0) * scale);
  strokeShaded(context, path, colour, 1.5);
}

/** @param {Context} context @param {Suggestion} spot */
function paintSpot(context, spot) {
  context.setLineDash([4, 4]);
  paintBox(context, spot.region, REGION);
  context.setLineDash([]);
  const { x, y } = onStage(spot);
  const sight = circle({ x, y }, 20);
  sight.addPath(new Path2D(`M${x - 29} ${y}h15m28 0h15M${x} ${y - 29}v15m0 28v15`));
  strokeShaded(context, sight, "#fff", 2);
}

/** @param {Context} context @param {Place} centre @param {number} radius In the frame's pixels. */
export function paintBrushTip(context, centre, radius) {
  strokeShaded(context, circle(centre, radius * currentView().scale), "#fff", 1);
}

/** @param {Context} context @param {Shown} shown */
export function paintFrame(context, shown) {
  const { scale, x, y } = currentView();
  const { width, height } = frameSize();
  const { masks, points, box } = sceneOf(shown);

  context.save();
  context.transform(scale, 0, 0, scale, x, y);
  context.imageSmoothingEnabled = scale < SHARP_SCALE;
  context.imageSmoothingQuality = scale * devicePixelRatio < 0.5 ? "medium" : "low";
  context.drawImage(shown.picture, 0, 0, width, height);
  context.lineJoin = "bevel";
  const chosenLast = [...masks].sort(([a], [b]) => +(a === state.object) - +(b === state.object));
  for (const [number, mask] of chosenLast) {
    paintMask(context, number, mask, isStale(number, shown.frame));
  }
  context.restore();

  if (box) paintBox(context, box, colourOf(state.object));
  for (const point of points) paintPoint(context, point);
  const suggestion = suggestionHere();
  if (suggestion && !isFixed(suggestion)) paintSpot(context, suggestion);
}
