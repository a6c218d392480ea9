/** @file The tiles of the library. */

import * as api from "../api.js";
import { videoLink } from "../route.js";
import { div, el, setText, span } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { clock, counted, percent, sentence } from "../ui/wording.js";
import { deleteVideo } from "./videos.js";

/** @import { Video } from "../schemas.js" */
/** @import { Upload } from "./videos.js" */

/** @param {HTMLElement} cover @param {HTMLElement} title @param {HTMLElement} action */
function card(cover, title, action) {
  const detail = el("p", { className: "detail" });
  const caption = div("caption", div("grow", el("h2", {}, title), detail), action);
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

/** @param {Video} first */
export function videoCard(first) {
  const length = span("length");
  const cover = div("cover", icon("film"), length);
  const link = el("a", { href: videoLink(first.id), title: first.name }, first.name);
  const remove = iconButton("trash", `Delete ${first.name}`, () => deleteVideo(first));
  const { node, detail } = card(cover, link, remove);

  /** @param {Video} video */
  function show(video) {
    node.dataset.status = video.status;
    setText(detail, describe(video));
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
export function uploadCard({ file, cancel }) {
  const bar = el("progress", { ariaLabel: `Uploading ${file.name}` });
  const stop = iconButton("close", `Cancel uploading ${file.name}`, () => cancel.abort());
  const { node, detail } = card(div("cover", icon("upload"), bar), span("", file.name), stop);

  /** @param {Upload} upload */
  function show({ sent }) {
    bar.value = sent && sent / file.size;
    setText(detail, sent ? `Uploading… ${percent(bar.value)}` : "Waiting to upload");
  }
  return { node, show };
}
