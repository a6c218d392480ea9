import { OBJECTS } from "../editor/commands.js";
import {
  chooseObject,
  deleteObject,
  describeObject,
  exists,
  toggleHidden,
} from "../editor/object-edits.js";
import { isStale, nameOf, objects, stretchAt } from "../editor/objects.js";
import { hasLock, toggleLock } from "../editor/range-edits.js";
import { commandButton, keyHint } from "../panels/command-button.js";
import { state, update, watch } from "../store.js";
import { button, div, el, keyedList, setText, span } from "../ui/dom.js";
import { startTyping, textField } from "../ui/fields.js";
import { iconButton, setSwitch } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";

/** @import { SessionObject } from "../schemas.js" */

/**
 * What the object has on the frame on screen.
 * @param {SessionObject} object
 */
function standing({ number, keyframes }) {
  if (!keyframes.length) return "Not marked";
  if (!state.shown) return "";
  const { frame, masks } = state.shown;
  if (keyframes.includes(frame)) return masks.has(number) ? "Keyframe" : "Absent";
  if (stretchAt(number, "absent", frame)) return "Absent";
  if (isStale(number, frame)) return "Stale";
  return masks.has(number) ? "Tracked" : "No mask";
}

/** @param {number} number */
function nameField(number) {
  const field = textField(
    "Object name",
    () => nameOf(number),
    (name) => name && describeObject(number, { name }),
  );
  field.onblur = () => state.renaming === number && update({ renaming: null });
  return field;
}

/** @param {SessionObject} object */
function objectRow({ number }) {
  const [name, status] = [span("name grow"), span("standing")];
  const choose = button(
    "choose",
    () => chooseObject(number),
    span("badge", String(number)),
    name,
    status,
  );
  const startRenaming = () => update({ renaming: number });
  choose.ondblclick = startRenaming;
  const field = nameField(number);
  const actions = {
    Rename: iconButton("rename", "Rename (F2)", startRenaming),
    Delete: iconButton("trash", "Delete", () => deleteObject(number)),
    Lock: iconButton("unlock", "Lock (L)", () => toggleLock(number, null)),
    Hide: iconButton("shown", "Hide (H)", () => toggleHidden(number)),
  };
  const node = el("li", {}, choose, field, div("actions", ...Object.values(actions)));

  /** @type {unknown[]} */
  let drawn = [];

  /** @param {SessionObject} object */
  function show(object) {
    setText(status, standing(object));
    const sources = [object, state.object, state.renaming, state.timeline, state.hidden];
    if (sources.every((source, place) => source === drawn[place])) return;
    drawn = sources;
    node.style.setProperty("--object", object.colour);
    setText(name, object.name);
    const chosen = String(number === state.object);
    if (chosen === "true" && choose.ariaPressed !== chosen)
      node.scrollIntoView({ block: "nearest" });
    choose.ariaPressed = chosen;
    for (const [verb, action] of Object.entries(actions))
      action.ariaLabel = `${verb} ${object.name}`;
    const [locked, hidden] = [hasLock(number, null), state.hidden.includes(number)];
    setSwitch(actions.Lock, locked, locked ? "lock" : "unlock");
    setSwitch(actions.Hide, hidden, hidden ? "hidden" : "shown");
    actions.Delete.disabled = !exists(number);
    actions.Lock.disabled = !object.keyframes.length;

    if (state.renaming !== number) field.hidden = true;
    else if (field.hidden) startTyping(field, object.name);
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
    add.ariaLabel = OBJECTS.add.label;
    this.append(el("header", {}, el("h2", {}, "Objects"), add), list);
    const show = keyedList(list, (object) => object.number, objectRow);
    watch(
      ["session", "edits", "object", "renaming", "shown", "timeline", "hidden"],
      () => show(objects()),
      this.signal,
    );
  }
}

customElements.define("rw-objects", ObjectList);
