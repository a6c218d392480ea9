/** @file Runs commands from keys. */

import { SECTIONS } from "./commands.js";

/** @type {Record<string, string>} */
const NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→" };

/**
 * As in "Ctrl+Shift+Z". Command on a Mac counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  const key = NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  // Many layouts need AltGr or Option to type a bracket.
  if (event.altKey) return "[]".includes(key) ? key : `Alt+${key}`;
  if (!event.ctrlKey && !event.metaKey) return key;
  return `Ctrl+${event.shiftKey ? "Shift+" : ""}${key}`;
}

/**
 * Whether the focused control has its own use for the key.
 * @param {EventTarget | null} target @param {string} key
 */
function belongsTo(target, key) {
  if (target instanceof HTMLButtonElement) return key === "Space";
  if (!(target instanceof HTMLInputElement)) return false;
  return target.type === "range" ? ["←", "→", "Home", "End"].includes(key) : key !== "F1";
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = keyName(event);
  if (belongsTo(event.target, key) || document.querySelector("dialog[open]")) return;
  const command = Object.values(SECTIONS)
    .flat()
    .find(({ keys }) => keys.includes(key));
  if (!command) return;
  event.preventDefault();
  if ((command.repeats || !event.repeat) && (command.enabled?.() ?? true)) command.run(key);
}

/**
 * A button that kept the focus after a mouse click would take Space from playback.
 * @param {MouseEvent} event
 */
function releaseFocus(event) {
  const focused = document.activeElement;
  const byMouse = event.detail > 0;
  if (byMouse && focused instanceof HTMLButtonElement && !focused.closest("dialog")) focused.blur();
}

/** @param {AbortSignal} signal */
export function listenToKeys(signal) {
  addEventListener("keydown", onKey, { signal });
  addEventListener("click", releaseFocus, { signal, capture: true });
}
