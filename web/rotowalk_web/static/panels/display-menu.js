/** @file The sliders for how the picture and the masks look. They change nothing that is saved. */

import { BLANK_EDITOR, PREFERENCES, state, update, watch } from "../store.js";
import { button, el, setText, span } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { percent } from "../ui/wording.js";

/**
 * @param {string} label @param {"opacity" | "brightness" | "contrast"} name
 * @param {number} least @param {number} most @param {AbortSignal} signal
 */
function slider(label, name, least, most, signal) {
  const range = { min: String(least), max: String(most), step: "0.05" };
  const input = el("input", { type: "range", ariaLabel: label, ...range });
  input.oninput = () => update({ [name]: input.valueAsNumber });
  const value = span("figure");
  const show = () => {
    input.valueAsNumber = state[name];
    setText(value, percent(state[name] + 1e-9));
  };
  watch([name], show, signal);
  return el("label", {}, label, input, value);
}

/** @param {AbortSignal} signal */
export function displayMenu(signal) {
  const { brightness, contrast } = BLANK_EDITOR;
  const reset = () => update({ brightness, contrast, opacity: PREFERENCES.opacity });
  const menu = el(
    "div",
    { className: "display-menu", popover: "auto" },
    slider("Fill opacity", "opacity", 0, 1, signal),
    slider("Brightness", "brightness", 0.25, 3, signal),
    slider("Contrast", "contrast", 0.25, 3, signal),
    button("button small", reset, "Reset"),
  );
  const opener = iconButton("sun", "Opacity, brightness and contrast", () => {});
  opener.popoverTargetElement = menu;
  return [opener, menu];
}
