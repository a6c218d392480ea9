/** @file What the URL's hash means. */

/** @typedef {"library" | "dashboard" | "project" | "trash" | "account"} PlainPage */

/**
 * @typedef {{page: PlainPage} | {page: "sign-in", code: string} | {page: "invitation", code: string}
 *   | {page: "video", id: string}
 *   | {page: "session", id: string, frame: number, inQueue: boolean}} Route
 */

export const LIBRARY = "#/";

/** @type {PlainPage[]} */
const NAMED = ["dashboard", "project", "trash", "account"];

/** @param {PlainPage} page */
export const pageLink = (page) => (page === "library" ? LIBRARY : `#/${page}`);

/** @param {string} code */
export const invitationLink = (code) => new URL(`#invitation=${code}`, location.href).href;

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
  const invitation = hash.match(/^#invitation=(.+)$/);
  if (invitation) return { page: "invitation", code: invitation[1] };
  const video = hash.match(/^#\/videos\/([\w-]+)$/);
  if (video) return { page: "video", id: video[1] };
  const [, id, frame, queue] =
    hash.match(/^#\/sessions\/([\w-]+)(?:\/frames\/(\d+))?(\/queue)?$/) ?? [];
  if (id) return { page: "session", id, frame: Number(frame ?? 0), inQueue: Boolean(queue) };
  return { page: NAMED.find((page) => pageLink(page) === hash) ?? "library" };
}

/**
 * Change the address without a step in the history and without routing.
 * @param {string} hash
 */
export const rewrite = (hash) => history.replaceState(null, "", hash);
