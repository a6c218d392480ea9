/** @file Line icons on a grid of 20 by 20. */

import { button, el, svg } from "./dom.js";

const RING = "M10 2.5a7.5 7.5 0 1 0 0 15 7.5 7.5 0 0 0 0-15z";
const EYE = "M2 10c2-3.5 4.7-5.3 8-5.3S16 6.5 18 10c-2 3.5-4.7 5.3-8 5.3S4 13.5 2 10z";
const PADLOCK = "M5 9h10v7.5H5z";

const PATHS = {
  absent: `${RING}M4.7 15.3L15.3 4.7`,
  alert: "M10 3l7.5 13.5h-15zM10 8.5v3.5M10 14.3v.1",
  box: "M3 7V4h3M14 4h3v3M17 13v3h-3M6 16H3v-3M9 4h2M9 16h2M3 9.7v.6M17 9.7v.6",
  brush:
    "M8.2 10.2l6.7-6.8a1.3 1.3 0 0 1 1.8 1.8l-6.8 6.7M3 16.5c1.5-.8 1.2-2 1.6-3.2a2.6 2.6 0 1 1 3.4 3.2c-1.5.6-3.3.5-5 0z",
  check: "M4.5 10.5l3.5 3.5 7.5-8",
  click: "M8 8l9 3.3-4 1.7-1.7 4zM7 2.5v2M2.5 7h2M3.7 3.7l1.4 1.4M10.7 3.7L9.4 5M3.7 10.7L5 9.4",
  close: "M5.5 5.5l9 9M14.5 5.5l-9 9",
  comment: "M3.5 4h13v9.5H9l-3.5 3v-3h-2z",
  down: "M5 8l5 5 5-5",
  download: "M10 3v9.5M6 9l4 4 4-4M4 16.5h12",
  eraser:
    "M7 16.5l-3.6-3.6a1.3 1.3 0 0 1 0-1.8l7.2-7.2a1.3 1.3 0 0 1 1.8 0l4.2 4.2a1.3 1.3 0 0 1 0 1.8L10 16.5M7 16.5h10M6.8 7.7l6 6",
  film: "M3 4h14v12H3zM6.5 4v12M13.5 4v12M3 8h3.5M3 12h3.5M13.5 8H17M13.5 12H17",
  fit: "M3.5 7.5v-4h4M12.5 3.5h4v4M16.5 12.5v4h-4M7.5 16.5h-4v-4",
  heat: "M10 2.5c.6 3 4.8 4.6 4.8 9.7a4.8 4.8 0 0 1-9.6 0c0-1.7.7-3 1.8-4.2.3 1.2.9 1.7 1.5 1.8C8.2 7.2 8.3 4.5 10 2.5z",
  help: `${RING}M7.8 8a2.2 2.2 0 1 1 3.4 1.9c-.8.5-1.2.9-1.2 1.6M10 14v.1`,
  hidden: `${EYE}M4 16L16 4`,
  holes: `${RING}M10 7v6M7 10h6`,
  lock: `${PADLOCK}M7 9V6.5a3 3 0 0 1 6 0V9`,
  minus: "M5 10h10",
  nextFrame: "M8 5l5 5-5 5",
  nextKeyframe: "M7 6l4 4-4 4-4-4zM14 6l4 4-4 4",
  outline: "M4 6.5L10 3l6.5 4-1.5 9H5.5z",
  pan: "M10 2.5v15M2.5 10h15M7.8 4.5L10 2.3l2.2 2.2M7.8 15.5l2.2 2.2 2.2-2.2M4.5 7.8L2.3 10l2.2 2.2M15.5 7.8l2.2 2.2-2.2 2.2",
  pause: "M6 4.5h2v11H6zM12 4.5h2v11h-2z",
  play: "M6.5 4.2v11.6L16 10z",
  plus: "M10 5v10M5 10h10",
  polygon: "M4.5 7.5L11 4l5 6-3 6-7.5-1.5zM4.5 7v1M11 3.5v1M16 9.5v1M13 15.5v1M5.5 14v1",
  previousFrame: "M12 5l-5 5 5 5",
  previousKeyframe: "M13 6l4 4-4 4-4-4zM6 6l-4 4 4 4",
  protect: "M10 2.5l6 2.3v4.7c0 3.7-2.4 6.5-6 8-3.6-1.5-6-4.3-6-8V4.8z",
  range: "M5.5 4.5h-2v11h2M14.5 4.5h2v11h-2M7 10h6",
  redo: "M13 4l3.5 3.5L13 11M16.5 7.5H8a4.3 4.3 0 0 0 0 8.6h3",
  removeKeyframe: "M10 2.5l7.5 7.5-7.5 7.5L2.5 10zM7.3 10h5.4",
  rename: "M4 16l.8-3.4 8.6-8.6a1.8 1.8 0 0 1 2.6 2.6l-8.6 8.6zM12 5.5L14.5 8",
  search: "M9 3.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM13 13l3.5 3.5",
  settings:
    "M3 6.5h8M15 6.5h2M3 13.5h2M9 13.5h8M13 4.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM7 11.5a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  shown: `${EYE}M10 8a2 2 0 1 0 0 4 2 2 0 0 0 0-4z`,
  snap: "M4.5 3.5H8V10a2 2 0 0 0 4 0V3.5h3.5V10a5.5 5.5 0 0 1-11 0zM4.5 6.7H8M12 6.7h3.5",
  specks: "M8 7a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM13 3l3.5 3.5M16.5 3L13 6.5M16 12v.1M7 3.5v.1",
  spot: "M10 5a5 5 0 1 0 0 10 5 5 0 0 0 0-10zM10 2v3M10 15v3M2 10h3M15 10h3M10 10v.1",
  sun: "M10 7a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM10 2.5V4M10 16v1.5M2.5 10H4M16 10h1.5M4.7 4.7l1 1M14.3 14.3l1 1M4.7 15.3l1-1M14.3 5.7l1-1",
  track: "M13 6a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 6.5H7M2 10h4M4.5 13.5H7",
  trash: "M4 6h12M8 6V3.5h4V6M5.5 6l.7 10.5h7.6L14.5 6M8.5 9v4.5M11.5 9v4.5",
  undo: "M7 4L3.5 7.5 7 11M3.5 7.5H12a4.3 4.3 0 0 1 0 8.6H9",
  unlock: `${PADLOCK}M7 9V6a3 3 0 0 1 5.8-1`,
  up: "M5 12l5-5 5 5",
  upload: "M10 13V3.5M6 7l4-4 4 4M4 13v3.5h12V13",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 20 20", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );

/** @param {IconName} name @param {string} label @param {() => unknown} onclick */
export const iconButton = (name, label, onclick) =>
  Object.assign(button("icon-button", onclick, icon(name)), { ariaLabel: label, title: label });

/**
 * Make an icon button show a switch's state.
 * @param {HTMLButtonElement} node @param {boolean} on @param {IconName} name
 */
export function setSwitch(node, on, name) {
  if (node.ariaPressed === String(on)) return;
  node.ariaPressed = String(on);
  node.replaceChildren(icon(name));
}

export const logo = () => el("img", { className: "logo", src: "static/logo.svg", alt: "" });
