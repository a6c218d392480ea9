/** @file What the URL's hash means. */

/**
 * @typedef {{page: "library"} | {page: "sign-in", code: string} | {page: "video", id: string}
 *   | {page: "session", id: string, frame: number}} Route
 */

export const LIBRARY = "#/";

/** @param {string} id */
export const videoLink = (id) => `#/videos/${id}`;

/** @param {string} id @param {number} frame */
export const sessionLink = (id, frame) => `#/sessions/${id}/frames/${frame}`;

/** @returns {Route} */
export function currentRoute() {
  const signIn = location.hash.match(/^#sign-in=(.+)$/);
  if (signIn) return { page: "sign-in", code: signIn[1] };
  const video = location.hash.match(/^#\/videos\/([\w-]+)$/);
  if (video) return { page: "video", id: video[1] };
  const session = location.hash.match(/^#\/sessions\/([\w-]+)(?:\/frames\/(\d+))?$/);
  if (session) return { page: "session", id: session[1], frame: Number(session[2] ?? 0) };
  return { page: "library" };
}

/**
 * Change the address without a step in the history and without routing.
 * @param {string} hash
 */
export const rewrite = (hash) => history.replaceState(null, "", hash);
