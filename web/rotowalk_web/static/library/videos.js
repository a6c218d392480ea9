/** @file The library's list, and what can be done to the videos in it. */

import * as api from "../api.js";
import { LIBRARY, videoLink } from "../route.js";
import { allSaved } from "../saving/edit-queue.js";
import { opened, project, state, until, update } from "../store.js";
import { inform } from "../ui/notices.js";
import { counted } from "../ui/wording.js";

/** @import { Session, Video } from "../schemas.js" */

const PAGE = 48;
const LARGEST_PAGE = 1000;

export const listed = () => state.videos ?? [];

const searched = () => ({ project_id: project().id, q: state.search });

/** An answer counts only if nothing has changed the list since it was asked for. */
let asked = 0;

/** Ask again for as many as are listed. */
export async function refreshVideos() {
  const [turn, before] = [++asked, state.videos];
  const page = await api.videos(
    searched(),
    Math.min(LARGEST_PAGE, Math.max(PAGE, listed().length)),
  );
  if (turn !== asked || state.videos !== before) return;
  const beyond = page.next_cursor ? listed().slice(LARGEST_PAGE) : [];
  const moreVideos = beyond.length ? state.moreVideos : page.next_cursor;
  update({ videos: [...page.items, ...beyond], moreVideos });
}

export async function listMore() {
  const cursor = state.moreVideos;
  const page = await api.videos(searched(), PAGE, cursor);
  if (cursor !== state.moreVideos) return;
  update({ videos: [...listed(), ...page.items], moreVideos: page.next_cursor });
}

/** @param {string} search */
export function searchVideos(search) {
  update({ search, videos: listed().slice(0, PAGE) });
  return refreshVideos();
}

/**
 * From the editor, go to the next video of the library, or to the one before.
 * @param {1 | -1} direction
 */
export async function openNeighbour(direction) {
  const { id } = opened().video;
  const neighbour = () => {
    const usable = listed().filter(({ status }) => status !== "failed");
    // Ids sort by age, and the library has the newest first.
    return direction > 0
      ? usable.find((each) => each.id < id)
      : usable.findLast((each) => each.id > id);
  };
  if (!state.videos) await refreshVideos();
  while (state.moreVideos && (listed().at(-1)?.id ?? "") >= id) await listMore();
  const video = neighbour();
  if (video) location.hash = videoLink(video.id);
  else
    inform(`This is the ${direction > 0 ? "last" : "first"} video.`, {
      label: "Go to the library",
      run: () => (location.hash = LIBRARY),
    });
}

export async function openDemo() {
  location.hash = videoLink((await api.addDemo(project().id)).id);
}

/** @param {Video} video @param {string} name */
export async function renameVideo({ id }, name) {
  await api.renameVideo(id, name);
  update({ videos: listed().map((video) => (video.id === id ? { ...video, name } : video)) });
}

/** @param {string} id @param {string} what */
const offerUndo = (id, what) =>
  inform(`${what} is in the trash for 30 days.`, {
    label: "Undo",
    run: () => api.restore(id).then(refreshVideos),
  });

/** @param {Video} video */
export async function deleteVideo({ id, name }) {
  await allSaved();
  await api.deleteVideo(id);
  update({ videos: listed().filter((video) => video.id !== id) });
  offerUndo(id, `“${name}”`);
}

/** @param {Session} session @param {Video} video */
export async function deleteSession({ id }, { name }) {
  await allSaved();
  location.hash = LIBRARY;
  await until(["session"], () => state.session?.id !== id);
  await api.deleteSession(id);
  offerUndo(id, `The session on “${name}”`);
  await refreshVideos();
}

export async function trackAll() {
  await allSaved();
  const { length } = (await api.propagateAll(project().id)).items;
  inform(
    length
      ? `Tracking ${counted(length, "video")}. That goes on if you close this page.`
      : "Nothing to track. Open a video and click its objects first.",
  );
  await refreshVideos();
}
