/** @file From a format and its options to a file in the downloads folder. */

import * as api from "../api.js";
import { framesToTrack, track } from "../editor/tracking.js";
import { finish, finishOrCancel } from "../polling.js";
import { allSaved } from "../saving/edit-queue.js";
import { opened, project, state, watch } from "../store.js";
import { choice } from "../ui/choice.js";
import { div, el, setText } from "../ui/dom.js";
import { checkbox, labelled, numberField, numberIn } from "../ui/fields.js";
import { formDialog } from "../ui/form-dialog.js";
import { inform } from "../ui/notices.js";
import { counted } from "../ui/wording.js";

/** @import { Format, Job, Span } from "../schemas.js" */
/** @import { Task } from "../ui/form-dialog.js" */

/**
 * Each format shows only the options that it has.
 * @param {Format[]} formats @param {Span | null} frames
 */
function optionFields(formats, frames) {
  const choices = formats.map(({ name, description }, place) =>
    choice({ type: "radio", name: "format", value: name, checked: !place }, name, description),
  );
  const list = el(
    "div",
    { className: "formats", role: "radiogroup", ariaLabel: "Format" },
    ...choices,
  );
  const images = el("fieldset", {}, checkbox("Include the frames as images", { name: "images" }));
  const scale = el(
    "fieldset",
    { className: "numbers" },
    numberField("One pixel is", "scale", 0, { step: "any", placeholder: "1" }),
    labelled("Unit", { name: "unit", maxLength: 20, placeholder: "px" }),
  );
  list.onchange = () => {
    const { name, trains } = formats[choices.findIndex((each) => each.querySelector(":checked"))];
    images.hidden = images.disabled = !trains;
    scale.hidden = scale.disabled = name !== "csv";
  };
  list.dispatchEvent(new Event("change"));
  const [first, last] = frames ? [String(frames[0]), String(frames[1] - 1)] : ["", ""];
  const range = div(
    "numbers",
    numberField("First frame", "start", 0, { value: first, placeholder: "0" }),
    numberField("Last frame", "last", 0, { value: last, placeholder: "end" }),
    numberField("Every n-th frame", "every", 1, { placeholder: "1" }),
  );
  return [list, range, images, scale];
}

/** @param {FormData} data */
function optionsIn(data) {
  const last = numberIn(data, "last");
  return {
    format: data.get("format"),
    images: data.has("images"),
    start: numberIn(data, "start") ?? 0,
    stop: last === null ? null : last + 1,
    every: numberIn(data, "every") ?? 1,
    scale: numberIn(data, "scale"),
    unit: data.get("unit") || null,
  };
}

/** @param {Job} started @param {Task} task */
async function download(started, { reporter, signal }) {
  const job = await finishOrCancel(started, reporter("Exporting"), signal);
  signal.throwIfAborted();
  el("a", { href: api.resultUrl(job.id), download: "" }).click();
  const { length } = Object.keys(job.report?.left_out ?? {});
  const missing = length ? ` Its manifest names ${counted(length, "video")} left out.` : "";
  inform(`Exported. The file is in your downloads.${missing}`);
}

/** Whether there is tracking to do, or will be once the edits are saved and the video is read. */
const unfinished = () =>
  state.edits.length > 0 || opened().video.status === "processing" || framesToTrack() > 0;

export async function openExport() {
  const { id } = opened().session;
  const formats = await api.formats();
  if (state.session?.id !== id || document.querySelector("dialog[open]")) return;
  const warning = el("p", { className: "warning" });
  const fields = [...optionFields(formats, state.selection), warning];
  const { start, signal } = formDialog("Export masks", "Export", fields, async (task) => {
    const [options, trackFirst] = [optionsIn(task.data), unfinished()];
    await allSaved();
    // If the dialog is closed, tracking goes on, since its masks are of use anyway.
    if (trackFirst) {
      const job = await track([options.start, options.stop ?? undefined]);
      await finish(job, task.reporter("Tracking"), task.signal);
    }
    await download(await api.exportSession(id, options), task);
  });
  start.focus();
  const showWarning = () => {
    const frames = counted(framesToTrack(), "frame");
    warning.hidden = !framesToTrack() || start.disabled;
    setText(warning, `Masks are stale or missing on ${frames}. They will be tracked first.`);
    setText(start, unfinished() ? "Track, then export" : "Export");
  };
  watch(["session", "timeline", "video", "edits"], showWarning, signal);
}

export async function openProjectExport() {
  const [{ id, review }, formats] = [project(), await api.formats()];
  const share = { max: "100", placeholder: "0" };
  const fields = [
    ...optionFields(formats, null),
    div(
      "numbers",
      numberField("For validation, % of videos", "val", 0, share),
      numberField("For testing, % of videos", "test", 0, share),
    ),
    checkbox("Leave out videos that are not fully tracked", { name: "skip" }),
    review ? checkbox("Also take videos that are not approved", { name: "unapproved" }) : "",
  ];
  formDialog("Export all videos", "Export", fields, async (task) => {
    const [val, test] = ["val", "test"].map((each) => numberIn(task.data, each) ?? 0);
    if (val + test > 100) throw new Error("Validation and testing come to more than 100%.");
    const more = {
      split: [100 - val - test, val, test],
      skip_unfinished: task.data.has("skip"),
      unapproved: task.data.has("unapproved"),
    };
    await allSaved();
    await download(await api.exportProject(id, { ...optionsIn(task.data), ...more }), task);
  });
}
