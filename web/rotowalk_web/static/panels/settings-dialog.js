/** @file The session's engine, its quality, whether its masks are refined, and its frames. */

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
const CONSEQUENCE = "Your keyframes are kept. The other masks may need tracking again.";

/** @param {string} title @param {...Child} children */
const group = (title, ...children) => el("fieldset", {}, el("legend", {}, title), ...children);

/** @param {string} name @param {string} value @param {string} chosen */
const radio = (name, value, chosen) => ({ type: "radio", name, value, checked: value === chosen });

/**
 * @param {string} label @param {string} name @param {number} value
 * @param {number} least @param {number} most
 */
function numberField(label, name, value, least, most) {
  const limits = { min: String(least), max: String(most), required: true };
  return el(
    "label",
    {},
    label,
    el("input", { type: "number", name, value: String(value), ...limits }),
  );
}

export async function openSettings() {
  const [engines] = await Promise.all([api.engines(), allSaved()]);
  if (document.querySelector("dialog[open]")) return;
  const { session, video } = opened();
  const end = video.frames - 1;
  const last = Math.min(session.stop ?? video.frames, video.frames) - 1;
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
    group(
      "Frames",
      div(
        "numbers",
        numberField("First", "start", session.start, 0, end),
        numberField("Last", "last", last, 0, end),
        numberField("Every", "step", session.step, 1, Math.max(1, end)),
      ),
    ),
    el("footer", {}, cancel, apply),
  );
  const dialog = openDialog("Tracking settings", "settings", el("p", {}, CONSEQUENCE), form);

  /** Only these are sent, so that a change made elsewhere to another setting stands. */
  const changes = () => {
    const data = new FormData(form);
    const [start, newLast, step] = ["start", "last", "step"].map((name) => Number(data.get(name)));
    const stop = newLast === last ? session.stop : newLast === end ? null : newLast + 1;
    const [engine, quality] = [data.get("engine"), data.get("quality")];
    const chosen = { engine, quality, refine: data.has("refine"), start, stop, step };
    return Object.entries(chosen).filter(
      ([name, value]) => value !== session[/** @type {keyof Settings} */ (name)],
    );
  };
  form.oninput = () => (apply.disabled = !changes().length);
  form.onsubmit = (event) => {
    event.preventDefault();
    changeSettings(Object.fromEntries(changes()));
    dialog.close();
  };
}
