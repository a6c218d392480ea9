import { describeObject } from "../editor/object-edits.js";
import { PALETTE, keyframesOf, objectOf, objects } from "../editor/objects.js";
import { mergeWith, selectionOrOnward, splitHere, swapWith } from "../editor/range-edits.js";
import { project, state, watch } from "../store.js";
import { button, div, el, setText, span } from "../ui/dom.js";
import { setChoices, textField } from "../ui/fields.js";
import { Panel } from "../ui/panel.js";
import { frameRange } from "../ui/wording.js";
import { attributeList } from "./attribute-list.js";

/** @import { Child } from "../ui/dom.js" */

/** @param {string} title @param {...Child} children */
const section = (title, ...children) => el("section", {}, el("h3", {}, title), ...children);

/** The chosen object's class, colour and attributes, and the edits of its identity. */
export class ObjectDetails extends Panel {
  /** @override */
  build() {
    this.append(
      div(
        "traits",
        span("muted", "Class"),
        ...this.#category(),
        span("muted", "Colour"),
        this.#colours(),
      ),
      section("Attributes", ...attributeList(this.signal)),
      section("Identity", this.#identity()),
    );
  }

  #category() {
    let edited = state.object;
    const current = () => objectOf(edited).category ?? "";
    const field = textField("Class", current, (text) =>
      describeObject(edited, { category: text || null }),
    );
    const known = el("datalist", { id: "classes" });
    field.setAttribute("list", known.id);
    field.placeholder = "none";
    const show = () => {
      if (edited !== state.object) field.blur();
      if (document.activeElement === field) return;
      edited = state.object;
      field.value = current();
      const classes = new Set([
        ...project().classes,
        ...objects().flatMap(({ category }) => category ?? []),
      ]);
      known.replaceChildren(...[...classes].map((name) => new Option(name)));
    };
    watch(["session", "edits", "object"], show, this.signal);
    return [field, known];
  }

  #colours() {
    const swatches = Object.entries(PALETTE).map(([title, colour]) => {
      const swatch = el("input", {
        type: "radio",
        name: "colour",
        value: colour,
        title,
        ariaLabel: title,
      });
      swatch.style.background = colour;
      swatch.onchange = () => describeObject(state.object, { colour });
      return swatch;
    });
    const show = () => {
      for (const swatch of swatches)
        swatch.checked = swatch.value === objectOf(state.object).colour;
    };
    watch(["session", "edits", "object"], show, this.signal);
    return el(
      "div",
      { className: "swatches", role: "radiogroup", ariaLabel: "Colour" },
      ...swatches,
    );
  }

  #identity() {
    const other = el("select", { ariaLabel: "Other object" });
    const split = button("button small", splitHere, "Split");
    const swap = button("button small", () => swapWith(Number(other.value)), "Swap");
    const merge = button("button small", () => mergeWith(Number(other.value)), "Merge");
    const [splitting, swapping] = [span("muted"), span("muted")];
    const show = () => {
      const others = objects().filter(({ number }) => number !== state.object);
      setChoices(
        other,
        others.map(({ number, name }) => [number, name]),
      );
      split.disabled = !keyframesOf(state.object).length;
      other.disabled = swap.disabled = merge.disabled = split.disabled || !others.length;
      setText(splitting, `a new object from frame ${state.shown?.frame ?? 0} on`);
      setText(swapping, `the two on ${frameRange(...selectionOrOnward())}`);
    };
    watch(["session", "edits", "object", "shown", "selection"], show, this.signal);
    const merging = span("muted", "the other into this one");
    return div(
      "traits",
      split,
      splitting,
      span("muted", "Other"),
      other,
      swap,
      swapping,
      merge,
      merging,
    );
  }
}

customElements.define("rw-object-details", ObjectDetails);
