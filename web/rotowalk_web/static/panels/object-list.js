import { OBJECTS } from "../editor/commands.js";
import { chooseObject, deleteObject, exists, nameObject } from "../editor/edits.js";
import { colourOf, isStale, nameOf, objects } from "../editor/objects.js";
import { state, update, watch } from "../store.js";
import { button, div, el, keyedList, setText, span } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";
import { commandButton, keyHint } from "./command-button.js";

/** @import { SessionObject } from "../schemas.js" */

const LONGEST_NAME = 255;

/**
 * What the object has on the frame on screen.
 * @param {SessionObject} object
 */
function standing({ number, keyframes }) {
  if (!keyframes.length) return "Not marked";
  if (!state.shown) return "";
  const visible = state.shown.masks.has(number);
  if (keyframes.includes(state.shown.frame)) return visible ? "Keyframe" : "Absent";
  if (isStale(number, state.shown.frame)) return "Stale";
  return visible ? "Tracked" : "No mask";
}

/** @param {number} number */
function nameField(number) {
  const field = el("input", { ariaLabel: "Object name", maxLength: LONGEST_NAME });
  field.onkeydown = (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") field.value = "";
    if (event.key === "Escape" || event.key === "Enter") field.blur();
  };
  field.onblur = () => {
    const name = field.value.trim();
    if (name && name !== nameOf(number)) nameObject(number, name);
    if (state.renaming === number) update({ renaming: null });
  };
  return field;
}

/** @param {SessionObject} object */
function objectRow({ number }) {
  const name = span("name grow");
  const status = span("standing");
  const badge = span("badge", String(number));
  const choose = button("choose", () => chooseObject(number), badge, name, status);
  const startRenaming = () => update({ renaming: number });
  choose.ondblclick = startRenaming;
  const field = nameField(number);
  const rename = iconButton("rename", "Rename", startRenaming);
  const remove = iconButton("trash", "Delete", () => deleteObject(number));
  const node = el("li", {}, choose, field, div("actions", rename, remove));
  node.style.setProperty("--object", colourOf(number));

  /** @param {SessionObject} object */
  function show(object) {
    setText(name, object.name);
    setText(status, standing(object));
    const chosen = String(number === state.object);
    if (chosen === "true" && choose.ariaPressed !== chosen)
      node.scrollIntoView({ block: "nearest" });
    choose.ariaPressed = chosen;
    rename.ariaLabel = `Rename ${object.name}`;
    remove.ariaLabel = `Delete ${object.name}`;
    remove.disabled = !exists(number);
    const starting = field.hidden && state.renaming === number;
    field.hidden = state.renaming !== number;
    if (!starting) return;
    field.value = object.name;
    field.focus();
    field.select();
  }
  return { node, show };
}

export class ObjectList extends Panel {
  /** @override */
  build() {
    const list = el("ul", { ariaLabel: "Objects" });
    const add = commandButton(
      OBJECTS.add,
      this.signal,
      "button small",
      "Add",
      keyHint(OBJECTS.add),
    );
    this.append(el("header", {}, el("h2", {}, "Objects"), add), list);
    const show = keyedList(list, (object) => object.number, objectRow);
    watch(
      ["session", "edits", "object", "renaming", "shown", "timeline"],
      () => show(objects()),
      this.signal,
    );
  }
}

customElements.define("rw-objects", ObjectList);
