/** @file The chosen object's attributes: those of the whole object, and those of some frames. */

import { goTo } from "../editor/navigation.js";
import { describeObject } from "../editor/object-edits.js";
import { objectOf } from "../editor/objects.js";
import { setFrameAttribute } from "../editor/range-edits.js";
import { state, watch } from "../store.js";
import { button, el, keyedList, span } from "../ui/dom.js";
import { LONGEST_TEXT, setChoices } from "../ui/fields.js";
import { iconButton } from "../ui/icons.js";
import { frameRange } from "../ui/wording.js";

/** @import { Span } from "../schemas.js" */

/** @typedef {{name: string, value: string, frames: Span | null}} Attribute */

/** What an attribute has if it is given no value, as in "occluded". */
const TRUE = "true";

/** @param {string} name @param {string | null} value @param {Span | null} frames */
function set(name, value, frames) {
  if (frames) return setFrameAttribute(name, value, frames);
  const others = Object.entries(objectOf(state.object).attributes).filter(([key]) => key !== name);
  const attributes = Object.fromEntries(value ? [...others, [name, value]] : others);
  describeObject(state.object, { attributes });
}

/** @returns {Attribute[]} */
function listed() {
  const { attributes, frame_attributes: ranged } = objectOf(state.object);
  return [
    ...Object.entries(attributes).map(([name, value]) => ({ name, value, frames: null })),
    ...ranged.map(({ start, stop, ...said }) => ({
      ...said,
      frames: /** @type {Span} */ ([start, stop]),
    })),
  ];
}

/** @param {Attribute} attribute */
function row({ name, value, frames }) {
  const text = value === TRUE ? name : `${name}: ${value}`;
  const where = frames ? [button("link", () => goTo(frames[0]), frameRange(...frames))] : [];
  const remove = iconButton("close", `Remove ${text}`, () => set(name, null, frames));
  return {
    node: el("li", { className: "row" }, span("name grow", text), ...where, remove),
    show() {},
  };
}

/** @param {AbortSignal} signal */
export function attributeList(signal) {
  const list = el("ul", { ariaLabel: "Attributes" });
  const text = { maxLength: LONGEST_TEXT, autocomplete: /** @type {const} */ ("off") };
  const name = el("input", {
    ...text,
    ariaLabel: "Attribute",
    placeholder: "occluded",
    required: true,
  });
  const value = el("input", { ...text, ariaLabel: "Value", placeholder: "value, if any" });
  const scope = el("select", { ariaLabel: "Applies to" });
  const add = el("button", { className: "button small" }, "Add");
  const form = el("form", { className: "attribute-form" }, name, value, scope, add);

  /** @returns {Span} */
  const frames = () => state.selection ?? [state.wanted, state.wanted + 1];
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!name.value.trim()) return;
    set(name.value.trim(), value.value.trim() || TRUE, scope.value === "frames" ? frames() : null);
    name.value = value.value = "";
    for (const field of [name, value]) field.blur();
  };

  const showRows = keyedList(list, (/** @type {Attribute} */ each) => JSON.stringify(each), row);
  watch(["session", "edits", "object"], () => showRows(listed()), signal);
  const showScope = () =>
    setChoices(scope, [
      ["object", "For the whole object"],
      ["frames", `For ${frameRange(...frames())}`],
    ]);
  watch(["selection", "wanted"], showScope, signal);
  watch(["selection"], () => (scope.value = state.selection ? "frames" : "object"), signal);
  return [list, form];
}
