/** @file Buttons that run commands, and show whether they can run. */

import { watch } from "../store.js";
import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Command } from "../editor/commands.js" */
/** @import { Child } from "../ui/dom.js" */

/**
 * What decides whether a command can run, or is on.
 * @type {(keyof import("../store.js").State)[]}
 */
const DECIDING = [
  "session",
  "edits",
  "timeline",
  "shown",
  "object",
  "tool",
  "playing",
  "suggestions",
  "suggestion",
  "queue",
  "selection",
  "anchor",
  "magnified",
  "polygon",
  "protect",
  "outlineOnly",
  "heat",
];

/**
 * @param {Command} command @param {AbortSignal} signal @param {string} className
 * @param {...Child} children What follows the icon.
 */
export function commandButton(command, signal, className = "icon-button", ...children) {
  const { label, keys, run, enabled, pressed } = command;
  const node = button(className, () => run(keys[0]), ...children);
  if (command.icon) node.prepend(icon(command.icon));
  if (!node.textContent) node.ariaLabel = label;
  node.title = `${label} (${keys[0]})`;
  const show = () => {
    // This runs on every frame of playback, where even an unchanged attribute costs a repaint.
    const [disabled, on] = [!(enabled?.() ?? true), pressed ? String(pressed()) : null];
    if (node.disabled !== disabled) node.disabled = disabled;
    if (node.ariaPressed !== on) node.ariaPressed = on;
  };
  watch(DECIDING, show, signal);
  return node;
}

/**
 * The key, drawn by the style sheet, so that voice control does not take it for part of the label.
 * @param {Command} command
 */
export function keyHint(command) {
  const hint = el("kbd");
  hint.dataset.key = command.keys[0];
  return hint;
}
