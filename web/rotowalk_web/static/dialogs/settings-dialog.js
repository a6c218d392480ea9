/** @file The session's engine, its quality, whether its masks are refined, and its frames. */

import * as api from "../api.js";
import { allSaved } from "../saving/edit-queue.js";
import { changeSettings } from "../editor/edits.js";
import { deleteSession } from "../library/videos.js";
import { opened, state, update } from "../store.js";
import { choice } from "../ui/choice.js";
import { openDialog } from "../ui/dialog.js";
import { button, div, el } from "../ui/dom.js";
import { numberField, numberIn } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { sentence } from "../ui/wording.js";

/** @import { Settings } from "../schemas.js" */
/** @import { Child } from "../ui/dom.js" */

const QUALITIES = {
  fast: ["Fast", "For long videos of animals on plain ground."],
  balanced: ["Balanced", "Right for most videos."],
  best: ["Best", "The finest edges, but much slower."],
};
const REFINING = "Fits each outline to the picture’s pixels, and takes longer.";
const CONSEQUENCE = "Your keyframes are kept. The other masks may need tracking again.";

/** @param {string} title @param {...Child} children */
const group = (title, ...children) => el("fieldset", {}, el("legend", {}, title), ...children);

/** @param {string} name @param {string} value @param {string} chosen */
const radio = (name, value, chosen) => ({ type: "radio", name, value, checked: value === chosen });

/**
 * @param {string} label @param {string} name @param {number | null} value Null for the video's end.
 * @param {number} least @param {number} most
 */
const frameField = (label, name, value, least, most) =>
  numberField(label, name, least, {
    value: String(value ?? ""),
    max: String(most),
    required: value !== null,
    placeholder: value === null ? "end" : "",
  });

export async function openSettings() {
  const { id } = opened().session;
  const [engines] = await Promise.all([api.engines(), allSaved()]);
  if (state.session?.id !== id || document.querySelector("dialog[open]")) return;
  const { session, video } = opened();
  const end = video.frames - 1;
  const endless = video.status === "processing" && session.stop === null;
  const last = endless ? null : Math.min(session.stop ?? video.frames, video.frames) - 1;
  const qualities = Object.entries(QUALITIES).map(([value, [label, use]]) =>
    choice(radio("quality", value, session.quality), label, use),
  );
  const apply = el("button", { className: "button primary", disabled: true }, "Apply");
  const cancel = button("button", () => dialog.close(), "Cancel");
  const remove = button(
    "button quiet aside",
    () => deleteSession(session, video),
    icon("trash"),
    "Delete this session",
  );
  const form = el(
    "form",
    {},
    group("Quality", div("qualities", ...qualities)),
    group(
      "Frames",
      div(
        "numbers",
        frameField("First", "start", session.start, 0, end),
        frameField("Last", "last", last, 0, end),
        frameField("Every", "step", session.step, 1, Math.max(1, end)),
      ),
    ),
    el(
      "details",
      {},
      el("summary", {}, "Advanced"),
      group(
        "Engine",
        ...engines.map(({ name, description }) =>
          choice(radio("engine", name, session.engine), name, sentence(description)),
        ),
      ),
      group(
        "Edges",
        choice({ type: "checkbox", name: "refine", checked: session.refine }, "Refine", REFINING),
      ),
    ),
    el("footer", {}, remove, cancel, apply),
  );
  const dialog = openDialog("Tracking settings", "settings", el("p", {}, CONSEQUENCE), form);

  /** Only these are sent, so that a change made elsewhere to another setting stands. */
  const changes = () => {
    const data = new FormData(form);
    const [start, newLast, step] = ["start", "last", "step"].map((name) => numberIn(data, name));
    const toTheEnd = newLast === null || (newLast === end && !endless);
    const stop = newLast === last ? session.stop : toTheEnd ? null : newLast + 1;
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
    update({ newQuality: String(new FormData(form).get("quality")) });
    dialog.close();
  };
}
