/** @file Another tool's annotations: first what they would bring, and then the import. */

import * as api from "../api.js";
import { here } from "../editor/edits.js";
import { adopt, syncSoon } from "../editor/session.js";
import { finishOrCancel } from "../polling.js";
import { followUp } from "../saving/follow-up.js";
import { allSaved, newKey } from "../saving/edit-queue.js";
import { opened } from "../store.js";
import { choice } from "../ui/choice.js";
import { div, el, setText, span } from "../ui/dom.js";
import { labelled, numberField, numberIn } from "../ui/fields.js";
import { formDialog } from "../ui/form-dialog.js";
import { inform } from "../ui/notices.js";
import { counted, sentence } from "../ui/wording.js";

/** @import { Report } from "../schemas.js" */

const INTRODUCTION =
  "From CVAT, COCO, YouTube-VIS or DAVIS, as a file or a zip. One PNG is this frame’s mask.";

/** @param {Report["objects"][number]} object */
function objectRow({ name, category, masks, boxes, absent }) {
  const facts = [
    category,
    masks && counted(masks, "mask"),
    boxes && `${counted(boxes, "frame")} with a box`,
    absent.length && counted(absent.length, "absence"),
  ];
  return el(
    "li",
    {},
    el("strong", {}, name),
    " ",
    span("muted", facts.filter(Boolean).join(" · ")),
  );
}

/** @param {File} png */
async function importMask(png) {
  const { id, revision } = opened().session;
  const session = await api.send(api.putKeyframes(here().frame, png), id, revision, newKey());
  followUp(session);
  await adopt(session);
}

export function openImport() {
  const { id } = opened().session;
  const found = el("ul", { className: "found", ariaLabel: "What it brings" });
  const mode = { type: "radio", name: "mode" };
  const fields = [
    el("p", {}, INTRODUCTION),
    labelled("File", { type: "file", name: "file", required: true }),
    div(
      "formats",
      choice(
        { ...mode, value: "keyframes", checked: true },
        "As keyframes",
        "Tracking keeps them.",
      ),
      choice({ ...mode, value: "proposals" }, "As proposals", "Tracking may replace them."),
    ),
    div(
      "numbers",
      labelled("Clip, if the file has several", { name: "clip", maxLength: 255 }),
      numberField("Add to its frame numbers", "offset", -1e9, { placeholder: "0" }),
    ),
    found,
  ];
  let preview = true;
  const { form, start } = formDialog("Import annotations", "Check", fields, async (task) => {
    const { data, reporter, signal } = task;
    const file = /** @type {File} */ (data.get("file"));
    await allSaved();
    if (file.type === "image/png") return importMask(file);
    const [clip, offset] = [String(data.get("clip")) || null, numberIn(data, "offset")];
    const job = await api.addImport(id, file, {
      mode: String(data.get("mode")),
      preview,
      clip,
      offset,
    });
    const { report } = await finishOrCancel(
      job,
      reporter(preview ? "Checking" : "Importing"),
      signal,
    );
    const { objects, notes } = /** @type {Report} */ (report);
    if (!preview) {
      syncSoon();
      return inform(`Imported ${counted(objects.length, "object")}. Undo takes them out again.`);
    }
    const warnings = notes.map((note) => el("li", { className: "note" }, sentence(note)));
    found.replaceChildren(...warnings, ...objects.map(objectRow));
    preview = false;
    setText(start, "Import");
    return "stay";
  });
  form.oninput = () => {
    const file = /** @type {File} */ (new FormData(form).get("file"));
    preview = true;
    found.replaceChildren();
    setText(start, file.type === "image/png" ? "Import" : "Check");
  };
}
