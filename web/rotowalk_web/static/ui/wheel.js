/** Zoom per pixel of scrolling. A pinch on a touchpad comes as small scrolls with Ctrl held. */
const WHEEL_ZOOM = 0.002;
const PINCH_ZOOM = 0.01;

/** Some wheels report hundreds of pixels for one notch. */
const LARGEST_EXPONENT = 0.5;

/** @param {WheelEvent} event */
export function zoomFactor({ deltaY, ctrlKey }) {
  const exponent = -deltaY * (ctrlKey ? PINCH_ZOOM : WHEEL_ZOOM);
  return Math.exp(Math.max(-LARGEST_EXPONENT, Math.min(LARGEST_EXPONENT, exponent)));
}
