/** @file Canvases that are sharp on any screen. */

/**
 * Clear a canvas, and give its context in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {{width: number, height: number}} size
 * @param {import("../schemas.js").Box | null} part The rest stays, and cannot be drawn on.
 */
export function blankContext(canvas, size, part = null) {
  const [width, height] = [size.width, size.height].map((n) => Math.round(n * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  if (part) {
    const [x0, y0, x1, y1] = part.map((edge) => Math.round(edge * devicePixelRatio));
    context.restore();
    context.save();
    context.clip(new Path2D(`M${x0} ${y0}H${x1}V${y1}H${x0}z`));
    context.clearRect(x0, y0, x1 - x0, y1 - y0);
  } else {
    context.reset();
    context.save();
  }
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * Call `react` when a node's size changes, or the window moves to a screen of another density.
 * @param {Element} node @param {() => void} react @param {AbortSignal} signal
 */
export function onResize(node, react, signal) {
  const observer = new ResizeObserver(react);
  observer.observe(node);
  signal.addEventListener("abort", () => observer.disconnect());

  function followDensity() {
    const changed = () => (react(), followDensity());
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", changed, { once: true, signal });
  }
  followDensity();
}
