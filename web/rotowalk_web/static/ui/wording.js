/** @file Numbers as people read them. */

/** @param {number} value */
export const figure = (value) => value.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} fraction */
export const percent = (fraction) => `${Math.floor(fraction * 100)}%`;

/**
 * Roughly, as in "40 s", "12 min" or "2.5 h".
 * @param {number} seconds
 */
export function duration(seconds) {
  if (seconds < 90) return `${seconds < 10 ? Math.ceil(seconds) : 5 * Math.round(seconds / 5)} s`;
  return seconds < 5400
    ? `${Math.round(seconds / 60)} min`
    : `${figure(Math.round(seconds / 360) / 10)} h`;
}

/**
 * Minutes and seconds, as in 1:05.20.
 * @param {number} seconds @param {0 | 2} decimals
 */
export function clock(seconds, decimals) {
  const rounded = Number(seconds.toFixed(decimals));
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? 5 : 2, "0");
  return `${Math.floor(rounded / 60)}:${rest}`;
}

/**
 * The server's messages are phrases.
 * @param {string} phrase
 */
export const sentence = (phrase) => capitalised(phrase) + (/[.?!]$/.test(phrase) ? "" : ".");

/** @param {number} start @param {number} stop Excluded. */
export const frameRange = (start, stop) =>
  stop - start > 1 ? `frames ${start}–${stop - 1}` : `frame ${start}`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} time In ISO 8601. */
export const moment = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
