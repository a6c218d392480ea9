/** @file The list of videos, and the place to drop new ones. */

import * as api from "../api.js";
import { openProjectExport } from "../dialogs/export-dialog.js";
import { openFolders } from "../dialogs/folder-dialog.js";
import { reviewAll } from "../editor/review.js";
import { poll } from "../polling.js";
import { takeNextTask } from "../team/projects.js";
import { BLANK_EDITOR, hasRole, isTeamwork, state, update, watch } from "../store.js";
import { button, div, el, keyedList, setText, span } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";
import { uploadCard, videoCard } from "./cards.js";
import { header } from "./header.js";
import { uploadDropped, uploadVideos } from "./uploads.js";
import { listMore, listed, openDemo, refreshVideos, searchVideos, trackAll } from "./videos.js";

const BUSY_MS = 700;
const IDLE_MS = 10000;

const isBusy = () => listed().some(({ status, work }) => status === "processing" || work?.job);

/** @param {string} stage */
const anyAt = (stage) => listed().some(({ work }) => work?.stage === stage);

/** @param {() => void} choose */
const welcome = (choose) =>
  div(
    "welcome",
    span("emblem", icon("upload")),
    el("h2", {}, "Drop a video here"),
    el("p", {}, "Click an object once, and Rotowalk outlines it on every frame."),
    div(
      "row",
      button("button primary", choose, "Choose a video"),
      button("button", openDemo, icon("play"), "Try the demo clip"),
    ),
    el("small", {}, "MP4, MOV, AVI, MKV, WebM, GIF, or a folder or zip of images"),
  );

export class LibraryPage extends Panel {
  /** @override */
  build() {
    const picker = el("input", { type: "file", multiple: true, hidden: true });
    picker.onchange = () => {
      uploadVideos([...(picker.files ?? [])]);
      picker.value = "";
    };
    const choose = () => picker.click();
    const empty = welcome(choose);
    const search = el("input", {
      type: "search",
      ariaLabel: "Search",
      placeholder: "Search",
      maxLength: 255,
      value: state.search,
    });
    search.oninput = () => searchVideos(search.value);
    const track = button("button", trackAll, icon("track"), "Track all");
    const review = button("button", reviewAll, icon("spot"), "Review all");
    const add = button("button", choose, icon("plus"), "Add videos");
    const fromServer = button("button quiet", openFolders, "Add from the server");
    fromServer.hidden = true;
    if (state.user?.is_owner) api.files(null).then(({ length }) => (fromServer.hidden = !length));
    const next = button("button primary", takeNextTask, "Next task");
    next.hidden = !isTeamwork() || !hasRole("annotator");
    add.hidden = track.hidden = !hasRole("annotator");
    const actions = div(
      "row",
      el("label", { className: "search" }, icon("search"), search),
      add,
      track,
      review,
      button("button", openProjectExport, icon("download"), "Export all"),
      next,
    );
    const uploads = el("ul", { ariaLabel: "Uploads" });
    const videos = el("ul", { ariaLabel: "Videos" });
    const note = el("p", { className: "muted", role: "status" });
    const more = button("button more", listMore, "Show more");

    this.append(
      header("library", this.signal),
      el(
        "main",
        {},
        div("row heading", el("h1", { className: "grow" }, "Videos"), fromServer, actions, picker),
        empty,
        note,
        div("cards", uploads, videos),
        more,
      ),
      div("drop-veil", icon("upload"), "Drop to add to the library"),
    );

    const showUploads = keyedList(uploads, (upload) => upload.id, uploadCard);
    const showVideos = keyedList(videos, (video) => video.id, videoCard);
    const show = () => {
      showUploads(state.uploads);
      showVideos(state.videos ?? []);
      const none = state.videos?.length === 0 && !state.uploads.length;
      empty.hidden = !none || Boolean(state.search) || add.hidden;
      actions.hidden = !empty.hidden && document.activeElement !== search;
      const nothingFound = none && state.search ? `No video’s name has “${state.search}”.` : "";
      setText(note, state.videos ? nothingFound : "Loading…");
      track.classList.toggle("primary", next.hidden && anyAt("marked"));
      review.classList.toggle("primary", next.hidden && !anyAt("marked") && anyAt("tracked"));
      more.hidden = !state.moreVideos;
    };
    update(BLANK_EDITOR);
    watch(["videos", "uploads", "moreVideos"], show, this.signal);
    this.#acceptDrops();
    const hurry = poll(refreshVideos, () => (isBusy() ? BUSY_MS : IDLE_MS), this.signal);
    let wasBusy = false;
    const keepUp = () => {
      if (isBusy() && !wasBusy) hurry();
      wasBusy = isBusy();
    };
    watch(["videos"], keepUp, this.signal);
    watch(["edits"], () => state.edits.length || hurry(), this.signal);
  }

  #acceptDrops() {
    this.addEventListener("dragenter", (event) => {
      if (event.dataTransfer?.types.includes("Files")) this.classList.add("dropping");
    });
    this.addEventListener("dragleave", (event) => {
      if (event.target === this.lastChild) this.classList.remove("dropping");
    });
    this.addEventListener("drop", (event) => {
      this.classList.remove("dropping");
      if (event.dataTransfer) uploadDropped(event.dataTransfer);
    });
  }
}

customElements.define("rw-library", LibraryPage);
