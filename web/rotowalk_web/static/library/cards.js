/** @file The tiles of the library. */

import * as api from "../api.js";
import { progressOf } from "../polling.js";
import { videoLink } from "../route.js";
import { hasRole } from "../store.js";
import { STATUSES } from "../team/projects.js";
import { div, el, setText, span } from "../ui/dom.js";
import { startTyping, textField } from "../ui/fields.js";
import { icon, iconButton } from "../ui/icons.js";
import { clock, counted, percent, sentence } from "../ui/wording.js";
import { deleteVideo, renameVideo } from "./videos.js";

/** @import { Video } from "../schemas.js" */
/** @import { Upload } from "./uploads.js" */

/** @param {HTMLElement} cover @param {HTMLElement} title @param {...HTMLElement} actions */
function card(cover, title, ...actions) {
  const detail = el("p", { className: "detail" });
  const caption = div("caption", div("grow", el("h2", {}, title), detail), ...actions);
  return { node: el("li", { className: "card" }, cover, caption), detail };
}

/** @param {Video} video */
function describe(video) {
  if (video.status === "failed") return sentence(video.error ?? "it could not be read");
  const frames = counted(video.frames, "frame");
  if (video.status === "processing")
    return video.frames ? `Reading… ${frames}` : "Waiting to be read";
  const facts = `${frames} · ${video.width}×${video.height}`;
  return video.ended_early ? `${facts} · the recording ends early` : facts;
}

/** @param {Video} video */
function progress({ status, work }) {
  if (status === "failed") return "";
  if (work && work.status !== "open") return STATUSES[work.status];
  if (!work || work.stage === "empty") return "Not started";
  if (work.stage === "marked") return "Ready to track";
  if (work.job)
    return work.job.done ? `Tracking ${percent(progressOf(work.job))}` : "Waiting to track";
  return work.quality ? `Tracked · quality ${percent(work.quality)}` : "Tracked";
}

/** @param {Video} first */
export function videoCard(first) {
  let current = first;
  const [length, stage] = [span("length"), span("stage")];
  const cover = div("cover", icon("film"), length, stage);
  const link = el("a", { href: videoLink(first.id) });
  const field = textField(
    "Video name",
    () => current.name,
    (name) => name && renameVideo(current, name),
  );
  field.onblur = () => (field.hidden = true);
  field.hidden = true;
  const rename = iconButton("rename", "Rename", () => startTyping(field, current.name));
  const remove = iconButton("trash", "Delete", () => deleteVideo(current));
  rename.hidden = remove.hidden = !hasRole("reviewer");
  const { node, detail } = card(cover, link, field, rename, remove);

  /** @param {Video} video */
  function show(video) {
    current = video;
    Object.assign(node.dataset, { status: video.status, stage: video.work?.stage ?? "empty" });
    setText(link, (link.title = video.name));
    [rename.ariaLabel, remove.ariaLabel] = [`Rename ${video.name}`, `Delete ${video.name}`];
    setText(detail, describe(video));
    setText(stage, progress(video));
    const timed = video.status === "ready" && video.fps;
    setText(length, timed ? clock(Math.max(1, video.frames / timed), 0) : "");
    if (video.status === "failed") {
      link.removeAttribute("href");
      cover.replaceChildren(icon("alert"));
    } else if (video.frames && !cover.querySelector("img")) {
      length.before(el("img", { loading: "lazy", alt: "", src: api.thumbnailUrl(video.id) }));
    }
  }
  return { node, show };
}

/** @param {Upload} upload */
export function uploadCard({ name, cancel }) {
  const bar = el("progress", { ariaLabel: `Uploading ${name}` });
  const stop = iconButton("close", `Cancel uploading ${name}`, () => cancel.abort());
  const { node, detail } = card(div("cover", icon("upload"), bar), span("", name), stop);

  /** @param {Upload} upload */
  function show({ done, away }) {
    bar.value = done;
    const going = done ? `Uploading… ${percent(done)}` : "Waiting to upload";
    setText(detail, away ? "The connection is lost. It goes on when that is back." : going);
  }
  return { node, show };
}
