/** @file Lines that show on any picture. */

/** @typedef {CanvasRenderingContext2D} Context */

/** @param {Context} context @param {Path2D} path @param {string} colour @param {number} width */
export function strokeWith(context, path, colour, width) {
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke(path);
}

/**
 * With a dark rim.
 * @param {Context} context @param {Path2D} path @param {string} colour
 * @param {number} width In CSS pixels. @param {number} scale The context's, if it is zoomed.
 */
export function strokeShaded(context, path, colour, width, scale = 1) {
  strokeWith(context, path, "rgb(0 0 0 / 55%)", (width + 2) / scale);
  strokeWith(context, path, colour, width / scale);
}
