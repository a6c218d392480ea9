/** @file What the URL's hash means. */

/**
 * @typedef {{page: "library"} | {page: "trash"} | {page: "sign-in", code: string}
 *   | {page: "video", id: string}
 *   | {page: "session", id: string, frame: number, inQueue: boolean}} Route
 */

export const LIBRARY = "#/";
export const TRASH = "#/trash";

/** @param {string} id */
export const videoLink = (id) => `#/videos/${id}`;

/** @param {string} id @param {number} frame @param {boolean} inQueue That of all videos. */
export const sessionLink = (id, frame, inQueue = false) =>
  `#/sessions/${id}/frames/${frame}${inQueue ? "/queue" : ""}`;

/** @returns {Route} */
export function currentRoute() {
  const { hash } = location;
  const signIn = hash.match(/^#sign-in=(.+)$/);
  if (signIn) return { page: "sign-in", code: signIn[1] };
  const video = hash.match(/^#\/videos\/([\w-]+)$/);
  if (video) return { page: "video", id: video[1] };
  const [, id, frame, queue] =
    hash.match(/^#\/sessions\/([\w-]+)(?:\/frames\/(\d+))?(\/queue)?$/) ?? [];
  if (id) return { page: "session", id, frame: Number(frame ?? 0), inQueue: Boolean(queue) };
  return hash === TRASH ? { page: "trash" } : { page: "library" };
}

/**
 * Change the address without a step in the history and without routing.
 * @param {string} hash
 */
export const rewrite = (hash) => history.replaceState(null, "", hash);
