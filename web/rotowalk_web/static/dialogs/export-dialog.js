import * as api from "../api.js";
import { allSaved } from "../saving/edit-queue.js";
import { exportAndDownload } from "../editor/exporting.js";
import { framesToTrack } from "../editor/tracking.js";
import { opened, state, watch } from "../store.js";
import { choice } from "../ui/choice.js";
import { openDialog } from "../ui/dialog.js";
import { button, div, el, setText, span } from "../ui/dom.js";
import { inform } from "../ui/notices.js";
import { counted, percent, sentence } from "../ui/wording.js";

/** @param {import("../schemas.js").Format} format @param {number} place */
const formatChoice = ({ name, description }, place) =>
  choice(
    { type: "radio", name: "format", value: name, checked: place === 0 },
    name,
    sentence(description),
  );

/** Whether there is tracking to do, or will be once the edits are saved and the video is read. */
const unfinished = () =>
  state.edits.length > 0 || opened().video.status === "processing" || framesToTrack() > 0;

export async function openExport() {
  const { id } = opened().session;
  const formats = await api.formats();
  if (state.session?.id !== id || document.querySelector("dialog[open]")) return;
  const life = new AbortController();
  const choices = el("fieldset", { ariaLabel: "Format" }, ...formats.map(formatChoice));
  const warning = el("p", { className: "warning" });
  const problem = el("p", { className: "problem", role: "alert", hidden: true });
  const [stage, bar] = [span("muted"), el("progress", { ariaLabel: "Export" })];
  const progress = Object.assign(div("row grow", bar, stage), { hidden: true });
  const start = el("button", { className: "button primary", autofocus: true });
  const cancel = button("button", () => dialog.close(), "Cancel");
  const form = el("form", {}, choices, warning, problem, el("footer", {}, progress, cancel, start));
  const dialog = openDialog("Export masks", "export", form);
  dialog.onclose = () => life.abort();

  const showWarning = () => {
    const frames = framesToTrack();
    warning.hidden = !frames || start.disabled;
    setText(
      warning,
      `Masks are stale or missing on ${counted(frames, "frame")}. They will be tracked first.`,
    );
    setText(start, unfinished() ? "Track, then export" : "Export");
  };
  watch(["session", "timeline", "video", "edits"], showWarning, life.signal);

  /** @param {boolean} busy */
  const setBusy = (busy) => {
    choices.disabled = start.disabled = busy;
    progress.hidden = !busy;
    showWarning();
  };

  /** @param {string} name @param {number} fraction */
  const report = (name, fraction) => {
    bar.value = fraction;
    setText(stage, `${name} ${percent(fraction)}`);
  };

  form.onsubmit = async (event) => {
    event.preventDefault();
    const format = String(new FormData(form).get("format"));
    const trackFirst = unfinished();
    problem.hidden = true;
    report(trackFirst ? "Tracking" : "Exporting", 0);
    setBusy(true);
    try {
      await allSaved();
      await exportAndDownload(format, trackFirst, report, life.signal);
      if (!life.signal.aborted) inform("Exported. The file is in your downloads.");
      dialog.close();
    } catch (error) {
      problem.hidden = false;
      setText(problem, /** @type {Error} */ (error).message);
      setBusy(false);
    }
  };
}
