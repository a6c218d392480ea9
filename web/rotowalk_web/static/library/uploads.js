/** @file Sending files to the library. */

import * as api from "../api.js";
import { state, update } from "../store.js";
import { complain } from "../ui/notices.js";
import { listed } from "./videos.js";

/** @typedef {{id: number, file: File, sent: number, cancel: AbortController}} Upload */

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
