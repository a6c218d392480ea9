/** @file The session's engine, its quality, and whether its masks are refined. */

import * as api from "../api.js";
import { allSaved } from "../editor/edit-queue.js";
import { changeSettings } from "../editor/edits.js";
import { opened } from "../store.js";
import { choice } from "../ui/choice.js";
import { openDialog } from "../ui/dialog.js";
import { button, div, el } from "../ui/dom.js";
import { sentence } from "../ui/wording.js";

/** @import { Settings } from "../schemas.js" */
/** @import { Child } from "../ui/dom.js" */

const QUALITIES = { fast: "Fast", balanced: "Balanced", best: "Best" };
const REFINING = "Fits each outline to the picture’s pixels, and takes longer.";
const CONSEQUENCE = "Your keyframes are kept. The other masks will need tracking again.";

/** @param {string} title @param {...Child} children */
const group = (title, ...children) => el("fieldset", {}, el("legend", {}, title), ...children);

/** @param {string} name @param {string} value @param {string} chosen */
const radio = (name, value, chosen) => ({ type: "radio", name, value, checked: value === chosen });

export async function openSettings() {
  const [engines] = await Promise.all([api.engines(), allSaved()]);
  if (document.querySelector("dialog[open]")) return;
  const { session } = opened();
  const qualities = Object.entries(QUALITIES).map(([value, label]) =>
    el("label", {}, el("input", radio("quality", value, session.quality)), label),
  );
  const apply = el("button", { className: "button primary", disabled: true }, "Apply");
  const cancel = button("button", () => dialog.close(), "Cancel");
  const form = el(
    "form",
    {},
    group(
      "Engine",
      ...engines.map(({ name, description }) =>
        choice(radio("engine", name, session.engine), name, sentence(description)),
      ),
    ),
    group("Quality", div("segments", ...qualities)),
    group(
      "Edges",
      choice({ type: "checkbox", name: "refine", checked: session.refine }, "Refine", REFINING),
    ),
    el("footer", {}, cancel, apply),
  );
  const dialog = openDialog("Tracking settings", "settings", el("p", {}, CONSEQUENCE), form);

  /** Only these are sent, so that a change made elsewhere to another setting stands. */
  const changes = () => {
    const data = new FormData(form);
    const chosen = { ...Object.fromEntries(data), refine: data.has("refine") };
    return Object.entries(chosen).filter(
      ([name, value]) => value !== session[/** @type {keyof Settings} */ (name)],
    );
  };
  form.onchange = () => (apply.disabled = !changes().length);
  form.onsubmit = (event) => {
    event.preventDefault();
    changeSettings(Object.fromEntries(changes()));
    dialog.close();
  };
}
