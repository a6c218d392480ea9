/** @file Adding videos in place, from the folders that the server allows. */

import * as api from "../api.js";
import { refreshVideos } from "../library/videos.js";
import { project } from "../store.js";
import { button, div, el, span } from "../ui/dom.js";
import { formDialog } from "../ui/form-dialog.js";
import { icon } from "../ui/icons.js";

/** @import { ServerFile } from "../schemas.js" */

const INTRODUCTION =
  "Videos are read where they are, and never changed. Tick a folder only if its images are the frames of one video.";

export async function openFolders() {
  const list = el("ul", { className: "found files", ariaLabel: "Files" });
  const place = div("row place");
  const videos = () => [...list.querySelectorAll("input")].filter((box) => !box.closest(".folder"));
  const tick = () => videos().forEach((box) => (box.checked = true));
  const tickAll = button("button small", tick, "Tick all videos");

  /** @param {string[]} trail The folders that lead to the one shown. */
  async function show(trail) {
    /** @param {ServerFile} file */
    const row = ({ name, path, folder, size }) =>
      el(
        "li",
        { className: folder ? "row folder" : "row" },
        el("input", { type: "checkbox", name: "path", value: path, ariaLabel: `Add ${name}` }),
        folder ? button("link grow", () => show([...trail, path]), `${name}/`) : span("grow", name),
        span("muted", size === null ? "" : `${(size / 1e6).toFixed(1)} MB`),
      );
    const rows = (await api.files(trail.at(-1) ?? null)).map(row);
    const back = button("button small", () => show(trail.slice(0, -1)), icon("up"), "Back");
    place.hidden = !trail.length;
    place.replaceChildren(back, span("grow muted", trail.at(-1) ?? ""), tickAll);
    list.replaceChildren(...rows);
    tickAll.hidden = !videos().length;
    if (!rows.length) list.append(el("li", { className: "muted" }, "No videos or folders here."));
  }

  await show([]);
  formDialog(
    "Add from the server",
    "Add",
    [el("p", {}, INTRODUCTION), place, list],
    async (task) => {
      const paths = task.data.getAll("path");
      if (!paths.length) throw new Error("Tick the videos to add.");
      for (const [done, path] of paths.entries()) {
        task.reporter("Adding")(done / paths.length);
        await api.addInPlace(project().id, String(path));
      }
      await refreshVideos();
    },
  );
}
