/** @file Sending files to the library, in parts, so that a broken connection loses little. */

import * as api from "../api.js";
import { insist } from "../polling.js";
import { project, state, update } from "../store.js";
import { complain } from "../ui/notices.js";
import { listed } from "./videos.js";
import { fitsInZip, zipOf } from "./zipping.js";

/**
 * @typedef {object} Upload
 * @property {number} id
 * @property {string} name
 * @property {number} done From 0 to 1.
 * @property {boolean} away Whether it is waiting for the server.
 * @property {AbortController} cancel
 */

const IMAGE = /\.(jpe?g|png|tiff?|bmp|webp|p[gp]m)$/i;

/** @param {number} id */
const forget = (id) => update({ uploads: state.uploads.filter((upload) => upload.id !== id) });

/** @param {Upload} upload @param {File} file @param {string} projectId */
async function send({ id, name, cancel: { signal } }, file, projectId) {
  /** @param {Partial<Upload>} news */
  const note = (news) =>
    update({
      uploads: state.uploads.map((each) => (each.id === id ? { ...each, ...news } : each)),
    });
  /** @param {number} sent */
  const progress = (sent) => note({ done: sent / file.size, away: false });
  /** @param {api.ApiError} error */
  async function wait(error) {
    signal.throwIfAborted();
    if (error.status === 507) throw error;
    await file.slice(0, 1).arrayBuffer(); // A file that has changed fails as a network does.
    note({ away: true });
  }
  if (!file.size) throw new Error("The file is empty.");
  const begin = () => api.beginUpload(projectId, name, file.size, String(file.lastModified));
  let transfer = await insist(begin, wait);
  while (transfer.received < file.size && !signal.aborted) {
    transfer = await insist(() => api.sendPart(transfer, file, progress, signal), wait);
  }
  if (transfer.received < file.size) return api.abandonUpload(transfer.id);
  const video = await insist(() => api.video(transfer.id), wait);
  const others = listed().filter((other) => other.id !== video.id);
  if (project().id === projectId) update({ videos: [video, ...others] });
}

let latestId = 0;
let turn = Promise.resolve();

/**
 * One at a time, which leaves the browser's connections free for the editor.
 * @param {string} name @param {() => File | Promise<File>} file
 */
function enqueue(name, file) {
  const upload = { id: ++latestId, name, done: 0, away: false, cancel: new AbortController() };
  const [{ signal }, projectId] = [upload.cancel, project().id];
  signal.addEventListener("abort", () => forget(upload.id));
  update({ uploads: [upload, ...state.uploads] });
  turn = turn.then(async () => {
    try {
      if (!signal.aborted) await send(upload, await file(), projectId);
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (!signal.aborted) complain(`“${name}” was not added. ${message}`);
    }
    forget(upload.id);
  });
}

/**
 * Several images are one video. In a folder of images, nothing else counts.
 * @param {File[]} files @param {string} [folder]
 */
export function uploadVideos(files, folder) {
  const visible = files.filter(({ name }) => !name.startsWith("."));
  const images = visible.filter(({ name }) => IMAGE.test(name));
  const isSequence = images.length > (folder ? visible.length / 2 : 1);
  if (isSequence && !fitsInZip(images)) complain("That is many images: zip them, and add the zip.");
  else if (isSequence) enqueue(folder ?? images[0].name, () => zipOf(images, "images.zip"));
  if (isSequence && folder) return;
  const others = isSequence || folder ? visible.filter(({ name }) => !IMAGE.test(name)) : visible;
  for (const file of others) enqueue(file.name, () => file);
}

/** @param {FileSystemDirectoryEntry} folder */
async function uploadFolder(folder) {
  const [reader, files] = [folder.createReader(), /** @type {File[]} */ ([])];
  /** @type {() => Promise<FileSystemEntry[]>} It gives them a hundred at a time. */
  const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await more(); entries.length; entries = await more()) {
    for (const entry of /** @type {FileSystemFileEntry[]} */ (entries.filter((e) => e.isFile))) {
      files.push(await new Promise((resolve, reject) => entry.file(resolve, reject)));
    }
  }
  if (files.length) uploadVideos(files, folder.name);
  else complain(`“${folder.name}” has no files directly in it.`);
}

/** @param {DataTransfer} dropped */
export function uploadDropped({ items }) {
  const files = [];
  for (const item of items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) uploadFolder(/** @type {FileSystemDirectoryEntry} */ (entry));
    else if (file) files.push(file);
  }
  uploadVideos(files);
}
