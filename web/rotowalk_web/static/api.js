/** @file Every request that the page makes. */

import { sentence } from "./ui/wording.js";

/** @import { Engine, Format, Job, Prompt, Session, Settings } from "./schemas.js" */
/** @import { Quality, Suggestion, Timeline, Video } from "./schemas.js" */

const ROOT = "api/v1";
const UNREACHABLE = "The server cannot be reached. Check that Rotowalk is still running.";
const SIGNED_OUT = "You are signed out. Sign in again in another tab, then carry on here.";

/** @param {ArrayBuffer} bytes */
const asText = (bytes) => new TextDecoder().decode(bytes);

/** A request that failed, with a message for the person. */
export class ApiError extends Error {
  /** @param {number} status 0 when no answer came. @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }

  /** Whether the same request can succeed later, as it is. */
  get passing() {
    return [0, 401, 429, 502, 503, 504].includes(this.status);
  }
}

/** @param {number} status @param {string} body Problem details, unless a proxy answered. */
function refusal(status, body) {
  if (status === 401) return new ApiError(status, SIGNED_OUT);
  try {
    return new ApiError(status, sentence(JSON.parse(body).detail));
  } catch {
    return new ApiError(status, `The server answered with error ${status}. Try again shortly.`);
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Blob | object} [body] Sent as JSON unless it is a Blob.
 * @param {Record<string, string>} [headers]
 * @returns {Promise<ArrayBuffer>}
 */
async function request(method, path, body, headers) {
  const content =
    !body || body instanceof Blob
      ? body
      : new Blob([JSON.stringify(body)], { type: "application/json" });
  let response, answer;
  try {
    response = await fetch(ROOT + path, { method, headers, body: content });
    answer = await response.arrayBuffer();
  } catch {
    throw new ApiError(0, UNREACHABLE);
  }
  if (!response.ok) throw refusal(response.status, asText(answer));
  return answer;
}

/** @param {Parameters<typeof request>} args */
const json = async (...args) => JSON.parse(asText(await request(...args)));

/** @param {string} path */
const items = async (path) => (await json("GET", path)).items;

/** @param {string} code */
export const signIn = (code) => request("POST", "/auth/sign-in", { code });
export const signOut = () => request("POST", "/auth/sign-out");
/** @type {() => Promise<{name: string}>} */
export const me = () => json("GET", "/me");

/** @type {(cursor: string | null) => Promise<{items: Video[], next_cursor: string | null}>} */
export const videos = (cursor) =>
  json("GET", `/videos?${new URLSearchParams({ limit: "48", ...(cursor && { cursor }) })}`);
/** @type {(id: string) => Promise<Video>} */
export const video = (id) => json("GET", `/videos/${id}`);
/** @type {() => Promise<Video>} */
export const addDemo = () => json("POST", "/videos/demo");
/** @param {string} id */
export const deleteVideo = (id) => request("DELETE", `/videos/${id}`);
/** @param {string} id */
export const thumbnailUrl = (id) => `${ROOT}/videos/${id}/frames/0?size=560`;
/** @param {string} id @param {number} frame */
export const picture = async (id, frame) =>
  new Blob([await request("GET", `/videos/${id}/frames/${frame}`)]);

/**
 * Uses XMLHttpRequest, because fetch does not report how much has been sent.
 * @param {File} file
 * @param {(sent: number) => void} onProgress In bytes.
 * @param {AbortSignal} signal
 * @returns {Promise<Video | null>} null when cancelled.
 */
export function upload(file, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const transfer = new XMLHttpRequest();
    transfer.open("POST", `${ROOT}/videos?${new URLSearchParams({ name: file.name })}`);
    transfer.upload.onprogress = (event) => onProgress(event.loaded);
    transfer.onload = () =>
      transfer.status === 201
        ? resolve(JSON.parse(transfer.responseText))
        : reject(refusal(transfer.status, transfer.responseText));
    transfer.onerror = () =>
      reject(new ApiError(0, "The upload broke off. Check the file and the connection."));
    transfer.onabort = () => resolve(null);
    signal.onabort = () => transfer.abort();
    transfer.send(file);
  });
}

/** @type {(videoId: string) => Promise<Session[]>} */
export const sessions = (videoId) => items(`/sessions?video_id=${videoId}`);
/** @type {(videoId: string) => Promise<Session>} */
export const addSession = (videoId) => json("POST", "/sessions", { video_id: videoId });
/** @type {(id: string) => Promise<Session>} */
export const session = (id) => json("GET", `/sessions/${id}`);
/** @type {(id: string, frame: number) => Promise<Prompt[]>} */
export const prompts = (id, frame) => items(`/sessions/${id}/keyframes/${frame}`);
/** @type {(id: string, bins: number) => Promise<Timeline>} */
export const timeline = (id, bins) => json("GET", `/sessions/${id}/timeline?bins=${bins}`);
/** @type {(id: string) => Promise<Suggestion[]>} */
export const suggestions = (id) => items(`/sessions/${id}/suggestions`);
/** @type {(id: string) => Promise<Quality>} */
export const quality = (id) => json("GET", `/sessions/${id}/quality`);

/**
 * An indexed PNG of a frame's masks, or null while it has none.
 * @param {string} id @param {number} frame @param {number} [object] That one alone, uncovered.
 */
export async function masks(id, frame, object) {
  const query = object ? `&object=${object}` : "";
  const png = await request("GET", `/sessions/${id}/masks/${frame}?missing=empty${query}`);
  return png.byteLength ? png : null;
}

/**
 * A write to a session's log of edits. It names the revision that its author saw, and a key
 * that makes sending it again harmless.
 * @typedef {(id: string, revision: number, key: string) => Promise<Session>} Write
 */

/** @type {(method: string, path: string, body?: Blob | object) => Write} */
const write = (method, path, body) => (id, revision, key) =>
  json(method, `/sessions/${id}${path}`, body, {
    "If-Match": `"${revision}"`,
    "Idempotency-Key": key,
  });

/** @param {number} frame @param {Prompt} prompt */
export const putPrompt = (frame, prompt) => write("POST", "/prompts", { frame, ...prompt });
/** @param {number} frame @param {number} object @param {Blob} png */
export const putKeyframe = (frame, object, png) =>
  write("PUT", `/keyframes/${frame}?object=${object}`, png);
/** @param {number} frame @param {number} object */
export const deleteKeyframe = (frame, object) =>
  write("DELETE", `/keyframes/${frame}?object=${object}`);
/** @param {number} frame @param {number} object */
export const confirm = (frame, object) => write("POST", "/confirm", { frame, object });
/** @param {number} frame @param {number} object */
export const dismiss = (frame, object) => write("POST", "/dismiss", { frame, object });
/** @param {number} object @param {string} name */
export const putObject = (object, name) => write("PUT", `/objects/${object}`, { name });
/** @param {number} object */
export const deleteObject = (object) => write("DELETE", `/objects/${object}`);
/** @param {Partial<Settings>} settings */
export const patchSession = (settings) => write("PATCH", "", settings);
export const undo = write("POST", "/undo");
export const redo = write("POST", "/redo");

/** @param {string} id @param {number} frame @param {number} object */
export const anticipate = (id, frame, object) =>
  request("POST", `/sessions/${id}/anticipate`, { frame, object });
/** @type {(id: string) => Promise<Job>} */
export const propagate = (id) => json("POST", `/sessions/${id}/propagate`, {});
/** @type {() => Promise<Engine[]>} */
export const engines = () => items("/engines");
/** @type {() => Promise<Format[]>} */
export const formats = () => items("/formats");
/** @type {(id: string, format: string) => Promise<Job>} */
export const addExport = (id, format) => json("POST", `/sessions/${id}/exports`, { format });
/** @type {(id: string) => Promise<Job>} */
export const job = (id) => json("GET", `/jobs/${id}`);
/** @param {string} id */
export const cancel = (id) => request("POST", `/jobs/${id}/cancel`);
/** @param {string} id */
export const resultUrl = (id) => `${ROOT}/jobs/${id}/result`;
