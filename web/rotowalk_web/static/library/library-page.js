/** @file The list of videos, and the place to drop new ones. */

import * as api from "../api.js";
import { poll } from "../polling.js";
import { state, watch } from "../store.js";
import { button, div, el, keyedList, span } from "../ui/dom.js";
import { icon, logo } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";
import { uploadCard, videoCard } from "./cards.js";
import { listVideos, openDemo, refreshVideos, uploadVideos } from "./videos.js";

const REFRESH_MS = 500;

async function signOut() {
  await api.signOut();
  location.reload();
}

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
    el("small", {}, "MP4, MOV, AVI, MKV, WebM, GIF, or a zip of images"),
  );

export class LibraryPage extends Panel {
  /** @param {{name: string}} user */
  constructor(user) {
    super();
    this.user = user;
  }

  /** @override */
  build() {
    const picker = el("input", { type: "file", multiple: true, hidden: true });
    picker.onchange = () => {
      uploadVideos([...(picker.files ?? [])]);
      picker.value = "";
    };
    const choose = () => picker.click();
    const empty = welcome(choose);
    const add = button("button primary", choose, icon("plus"), "Add videos");
    const uploads = el("ul", { ariaLabel: "Uploads" });
    const videos = el("ul", { ariaLabel: "Videos" });
    const more = button("button more", showMore, "Show more");

    async function showMore() {
      more.disabled = true;
      await listVideos(state.moreVideos).finally(() => (more.disabled = false));
    }

    this.append(
      el(
        "header",
        { className: "top-bar" },
        span("brand grow", logo(), "Rotowalk"),
        span("muted", this.user.name),
        button("button quiet", signOut, "Sign out"),
      ),
      el(
        "main",
        {},
        div("row heading", el("h1", { className: "grow" }, "Videos"), add, picker),
        empty,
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
      empty.hidden = state.videos?.length !== 0 || state.uploads.length > 0;
      add.hidden = !empty.hidden;
      more.hidden = !state.moreVideos;
    };
    watch(["videos", "uploads", "moreVideos"], show, this.signal);
    this.#acceptDrops();
    listVideos(null);
    poll(refreshVideos, () => REFRESH_MS, this.signal);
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
      uploadVideos([...(event.dataTransfer?.files ?? [])]);
    });
  }
}

customElements.define("rw-library", LibraryPage);
