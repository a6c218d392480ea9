/** @file Numbers as people read them. */

/** @param {number} value */
export const figure = (value) => value.toLocaleString("en");

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} fraction */
export const percent = (fraction) => `${Math.floor(fraction * 100)}%`;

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
export const sentence = (phrase) =>
  phrase.charAt(0).toUpperCase() + phrase.slice(1) + (/[.?!]$/.test(phrase) ? "" : ".");
