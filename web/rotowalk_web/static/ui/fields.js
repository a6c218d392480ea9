/** @file Inputs that save when they are left. */

import { el } from "./dom.js";

export const LONGEST_TEXT = 255;

/**
 * Enter leaves it, and Escape leaves it unchanged.
 * @param {string} label @param {() => string} current @param {(text: string) => void} save
 */
export function textField(label, current, save) {
  const field = el("input", { ariaLabel: label, maxLength: LONGEST_TEXT, autocomplete: "off" });
  field.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") field.value = current();
    if (event.key === "Escape" || event.key === "Enter") field.blur();
  };
  field.addEventListener("blur", () => {
    if (field.value.trim() !== current()) save(field.value.trim());
  });
  return field;
}

/** @param {HTMLInputElement} field @param {string} text */
export function startTyping(field, text) {
  Object.assign(field, { hidden: false, value: text });
  field.focus();
  field.select();
}

/**
 * Give a menu these choices. The chosen one stays, if it is among them.
 * @param {HTMLSelectElement} menu @param {[value: string | number, label: string][]} choices
 */
export function setChoices(menu, choices) {
  const [key, chosen] = [JSON.stringify(choices), menu.value];
  if (menu.dataset.choices === key) return;
  menu.dataset.choices = key;
  const options = choices.map(([value, label]) => new Option(label, String(value)));
  for (const option of options) option.selected = option.value === chosen;
  menu.replaceChildren(...options);
}

/** @param {string} label @param {Partial<HTMLInputElement>} input */
export const labelled = (label, input) =>
  el("label", { className: "field" }, label, el("input", input));

/** @param {string} label @param {string} name @param {number} least @param {Partial<HTMLInputElement>} more */
export const numberField = (label, name, least, more) =>
  labelled(label, { type: "number", name, min: String(least), ...more });

/** @param {string} label @param {Partial<HTMLInputElement>} input */
export const checkbox = (label, input) =>
  el("label", { className: "row" }, el("input", { type: "checkbox", ...input }), label);

/**
 * What a number field holds, or null if it is empty or hidden.
 * @param {FormData} data @param {string} name
 */
export const numberIn = (data, name) => (data.get(name) ? Number(data.get(name)) : null);
