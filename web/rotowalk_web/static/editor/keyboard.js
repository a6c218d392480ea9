/** @file Runs commands from keys. */

import { SECTIONS } from "./commands.js";

/** @type {Record<string, string>} */
const NAMES = {
  " ": "Space",
  Escape: "Esc",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

/** The keys with which a slider, a menu or a row of tabs is worked. */
const MOVING = ["←", "→", "↑", "↓", "Home", "End", "PageUp", "PageDown"];

/** @param {KeyboardEvent} event */
const plainName = ({ key }) => NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);

/**
 * As in "Ctrl+Shift+Z". Command on a Mac counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  const key = plainName(event);
  // Many layouts need AltGr or Option to type a bracket, and Shift for a digit or a sign.
  if (event.altKey) return "[]".includes(key) ? key : `Alt+${key}`;
  const shift = event.shiftKey && /^[A-Z←-↓]/.test(key) ? "Shift+" : "";
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${shift}${key}`;
}

/**
 * Whether the focused control has its own use for the key.
 * @param {EventTarget | null} target @param {string} key
 */
function belongsTo(target, key) {
  if (!(target instanceof Element)) return false;
  if (key === "Esc" && document.querySelector(":popover-open")) return true;
  if (target.matches("input:not([type]), input[type=search], textarea")) return key !== "F1";
  if (target.matches("input, select, [role=tab]") && MOVING.includes(key)) return true;
  return target.matches("input, select, button, a") && ["Space", "Enter"].includes(key);
}

const commands = () => Object.values(SECTIONS).flat();

/** @param {KeyboardEvent} event */
function onKey(event) {
  const key = keyName(event);
  if (belongsTo(event.target, key) || document.querySelector("dialog[open]")) return;
  const command = commands().find(({ keys }) => keys.includes(key));
  if (!command) return;
  event.preventDefault();
  if ((command.repeats || !event.repeat) && (command.enabled?.() ?? true)) command.run(key);
}

/** @param {KeyboardEvent | FocusEvent} event A key has come up, or the window has lost them all. */
function onRelease(event) {
  for (const { keys, release } of commands()) {
    if (!(event instanceof KeyboardEvent) || keys.includes(plainName(event))) release?.();
  }
}

/**
 * A control that kept the focus after a mouse had worked it would take Space and the arrows.
 * @param {AbortSignal} signal
 */
function releaseFocusAfterMouse(signal) {
  let byMouse = false;
  /** @param {string} controls */
  const release = (controls) => () => {
    const focused = document.activeElement;
    if (!byMouse || !(focused instanceof HTMLElement) || focused.closest("dialog")) return;
    if (focused.matches(controls)) focused.blur();
  };
  const options = { signal, capture: true };
  addEventListener("pointerdown", () => (byMouse = true), options);
  addEventListener("keydown", () => (byMouse = false), options);
  addEventListener(
    "click",
    release("button, [type=range], [type=radio], [type=checkbox]"),
    options,
  );
  addEventListener("change", release("select"), options);
}

/** @param {AbortSignal} signal */
export function listenToKeys(signal) {
  releaseFocusAfterMouse(signal);
  addEventListener("keydown", onKey, { signal });
  addEventListener("keyup", onRelease, { signal });
  addEventListener("blur", onRelease, { signal });
}
