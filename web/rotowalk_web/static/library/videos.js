/** @file The library's actions: list, upload and delete videos. */

import * as api from "../api.js";
import { videoLink } from "../route.js";
import { state, update } from "../store.js";
import { confirmed } from "../ui/dialog.js";
import { complain } from "../ui/notices.js";

/** @import { Video } from "../schemas.js" */

/** @typedef {{id: number, file: File, sent: number, cancel: AbortController}} Upload */

const listed = () => state.videos ?? [];

/** @param {string | null} cursor null starts again from the newest. */
export async function listVideos(cursor) {
  const page = await api.videos(cursor);
  update({ videos: [...(cursor ? listed() : []), ...page.items], moreVideos: page.next_cursor });
}

/** Ask again about the videos that are still being read. One may have been deleted since. */
export async function refreshVideos() {
  for (const { id } of listed().filter((video) => video.status === "processing")) {
    const latest = await api.video(id).catch((error) => {
      if (error.status !== 404) throw error;
      return [];
    });
    update({ videos: listed().flatMap((video) => (video.id === id ? latest : video)) });
  }
}

export async function openDemo() {
  location.hash = videoLink((await api.addDemo()).id);
}

/** @param {Video} video */
export async function deleteVideo({ id, name }) {
  const consequence = `“${name}” and its masks will be deleted. This cannot be undone.`;
  if (!(await confirmed("Delete this video?", consequence, "Delete"))) return;
  await api.deleteVideo(id);
  update({ videos: listed().filter((video) => video.id !== id) });
}

/** @param {number} id */
const forget = (id) => update({ uploads: state.uploads.filter((upload) => upload.id !== id) });

/** @param {Upload} upload */
async function send({ id, file, cancel }) {
  if (cancel.signal.aborted) return;
  /** @param {number} sent */
  const progress = (sent) =>
    update({ uploads: state.uploads.map((each) => (each.id === id ? { ...each, sent } : each)) });
  try {
    const video = await api.upload(file, progress, cancel.signal);
    if (video) update({ videos: [video, ...listed().filter((other) => other.id !== video.id)] });
  } catch (error) {
    if (!(error instanceof api.ApiError)) throw error;
    complain(`“${file.name}” was not added. ${error.message}`);
  } finally {
    forget(id);
  }
}

let latestId = 0;
let turn = Promise.resolve();

/**
 * One at a time, which leaves the browser's connections free for the editor.
 * @param {File[]} files
 */
export function uploadVideos(files) {
  for (const file of files) {
    const upload = { id: ++latestId, file, sent: 0, cancel: new AbortController() };
    upload.cancel.signal.addEventListener("abort", () => forget(upload.id));
    update({ uploads: [upload, ...state.uploads] });
    turn = turn.then(() => send(upload));
  }
}
