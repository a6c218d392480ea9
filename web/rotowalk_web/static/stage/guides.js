/** @file Draws what guides the hand: clicks, boxes, corners, the suggested spot and the pointer. */

import { colourOf } from "../editor/objects.js";
import { isFixed, suggestionHere } from "../editor/review.js";
import { outline } from "../masks/outline.js";
import { state } from "../store.js";
import { TOOLS } from "../tools/tools.js";
import { strokeShaded } from "./lines.js";
import { currentView, onStage, toFrame } from "./view.js";

/** @import { Place } from "../masks/shapes.js" */
/** @import { Box, Point, Suggestion } from "../schemas.js" */
/** @import { Context } from "./lines.js" */

const REGION = "#d8dee6";
const PIN = "#f2c063";
const EXCLUDE = "#f2555a";

/** @param {Place} centre @param {number} radius */
function circle({ x, y }, radius) {
  const path = new Path2D();
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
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

/** @param {Context} context @param {Place} tip @param {number} number */
function paintPin(context, { x, y }, number) {
  const pin = new Path2D(`M${x} ${y}v-11a11 11 0 1 1 11 11z`);
  strokeShaded(context, pin, PIN, 1);
  context.fillStyle = PIN;
  context.fill(pin);
  Object.assign(context, { fillStyle: "#000", font: "600 12px system-ui", textAlign: "center" });
  context.fillText(String(number), x + 11, y - 7);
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

/** @param {Context} context @param {Place[]} corners @param {boolean} erases */
function paintPolygon(context, corners, erases) {
  const colour = erases ? EXCLUDE : colourOf(state.object);
  const places = corners.map(({ x, y }) => onStage({ x: x - 0.5, y: y - 0.5 }));
  const sides = new Path2D();
  for (const { x, y } of state.pointer ? [...places, state.pointer] : places) sides.lineTo(x, y);
  context.fillStyle = `${colour}40`;
  context.fill(sides, "evenodd");
  strokeShaded(context, sides, colour, 1.5);
  context.fillStyle = "#fff";
  places.forEach((place, index) => {
    const handle = circle(place, index ? 2.5 : 5);
    strokeShaded(context, handle, "#fff", 1);
    context.fill(handle);
  });
}

/** @param {Context} context @param {Place & {byKeys: boolean}} pointer */
function paintPointer(context, pointer) {
  const [tool, view, { x, y }] = [TOOLS[state.tool], currentView(), pointer];
  const taken = tool.preview?.(toFrame(pointer));
  const tip =
    taken || !tool.sized ? new Path2D() : circle(pointer, (state.brushSize / 2) * view.scale);
  if (taken)
    tip.addPath(outline(taken, view.scale), { a: view.scale, d: view.scale, e: view.x, f: view.y });
  if (pointer.byKeys) tip.addPath(new Path2D(`M${x - 10} ${y}h20M${x} ${y - 10}v20`));
  strokeShaded(context, tip, "#fff", 1);
}

/** @param {Context} context @param {{points: Point[], box?: Box | null}} prompt */
export function paintGuides(context, { points, box }) {
  const [{ polygon, pointer }, suggestion] = [state, suggestionHere()];
  state.comments.forEach(({ frame, x, y, resolved }, place) => {
    if (frame !== state.shown?.frame || resolved || x === null || y === null) return;
    paintPin(context, onStage({ x, y }), place + 1);
  });
  if (state.newPin) paintPin(context, onStage(state.newPin), state.comments.length + 1);
  if (box) paintBox(context, box, colourOf(state.object));
  for (const point of points) paintPoint(context, point);
  if (suggestion && !isFixed(suggestion)) paintSpot(context, suggestion);
  if (polygon) paintPolygon(context, polygon.corners, polygon.erases);
  if (pointer) paintPointer(context, pointer);
}
