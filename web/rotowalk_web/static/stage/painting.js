/** @file Draws the picture, the masks and their heat. */

import { colourOf, isStale } from "../editor/objects.js";
import { SHARP_SCALE, outline } from "../masks/outline.js";
import { frameSize, state } from "../store.js";
import { strokeShaded } from "./lines.js";
import { currentView } from "./view.js";

/** @import { Shown } from "../editor/frames.js" */
/** @import { Mask } from "../masks/mask.js" */
/** @import { Heat } from "../schemas.js" */
/** @import { Context } from "./lines.js" */

/** RGBA by level of heat: from clear through purple and red to yellow, brighter all the way. */
const HEAT_COLOURS = Array.from({ length: 16 }, (_, level) => {
  const heat = Math.min(1, Math.max(0, level - 1) / 10);
  return [110 + 290 * heat, 245 * heat ** 2, 200 - 400 * heat * (1.35 - heat), 190 * heat ** 0.6];
});

/**
 * Pixel for pixel. The browser scales the canvas, which costs far less than drawing it scaled.
 * @param {HTMLCanvasElement} canvas @param {ImageBitmap} picture
 */
export function paintPicture(canvas, picture) {
  const { width, height } = picture;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false })?.drawImage(picture, 0, 0);
}

/** @param {HTMLCanvasElement} canvas */
export function placePicture(canvas) {
  const [{ scale, x, y }, { width, height }] = [currentView(), frameSize()];
  const [across, down] = [(scale * width) / canvas.width, (scale * height) / canvas.height];
  canvas.style.transform = `matrix(${across}, 0, 0, ${down}, ${x}, ${y})`;
  canvas.style.imageRendering = scale >= SHARP_SCALE ? "pixelated" : "";
}

/** @param {Context} context @param {Heat} heat */
function paintHeat(context, { box: [x0, y0, x1, y1], levels }) {
  const bytes = Uint8ClampedArray.from(levels.flat().flatMap((level) => HEAT_COLOURS[level]));
  const cells = new OffscreenCanvas(levels[0].length, levels.length);
  cells.getContext("2d")?.putImageData(new ImageData(bytes, cells.width), 0, 0);
  context.drawImage(cells, x0, y0, x1 - x0, y1 - y0);
}

/** @param {Context} context @param {[number, Mask][]} masks @param {Shown} shown */
export function paintMasks(context, masks, { frame, heats }) {
  context.save();
  const { scale, x, y } = currentView();
  context.transform(scale, 0, 0, scale, x, y);
  context.lineJoin = "bevel";
  for (const [number, mask] of masks) {
    const [chosen, stale] = [number === state.object, isStale(number, frame)];
    const [path, heat] = [outline(mask, scale), heats.get(number)];
    if (state.heat && heat) paintHeat(context, heat);
    else if (!state.outlineOnly) {
      context.fillStyle = colourOf(number);
      context.globalAlpha = state.opacity * (chosen ? 1 : 0.8) * (stale ? 0.5 : 1);
      context.fill(path);
      context.globalAlpha = 1;
    }
    context.setLineDash(stale ? [5 / scale, 4 / scale] : []);
    // Paler than the fill, so that it shows on an object that has the mask's own colour.
    const pale = `color-mix(in srgb, ${colourOf(number)} ${chosen ? 35 : 70}%, white)`;
    strokeShaded(context, path, pale, chosen ? 1.5 : 1.25, scale);
  }
  context.restore();
}
