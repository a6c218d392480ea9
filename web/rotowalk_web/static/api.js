/** @file Every request that the page makes. */

import { sentence } from "./ui/wording.js";

/** @import { Comment, Dashboard, Entry, Me, Member, Role } from "./schemas.js" */
/** @import { Engine, Format, Job, Prompt, Session, Settings } from "./schemas.js" */
/** @import { PackedMask, Path, Project, Quality, ServerFile, Span, Suggestion } from "./schemas.js" */
/** @import { Timeline, Traits, Transfer, Trashed, Video } from "./schemas.js" */

const ROOT = "api/v1";
const UNREACHABLE = "The server cannot be reached. Check that Rotowalk is still running.";
const SIGNED_OUT = "You are signed out. Sign in again, here or in another tab.";

/** A request that failed, with a message for the person. */
export class ApiError extends Error {
  /** @param {number} status 0 when no answer came. @param {string} message */
  constructor(status, message, code = "") {
    super(message);
    this.code = code;
    this.status = status;
  }

  /** Whether the same request can succeed later, as it is. */
  get passing() {
    return [0, 401, 429, 502, 503, 504, 507].includes(this.status);
  }
}

/** @param {number} status @param {string} body Problem details, unless a proxy answered. */
function refusal(status, body) {
  if (status === 401) return new ApiError(status, SIGNED_OUT);
  try {
    const { detail, code } = JSON.parse(body);
    return new ApiError(status, sentence(detail), code);
  } catch {
    return new ApiError(status, `The server answered with error ${status}. Try again shortly.`);
  }
}

/**
 * @template Answer
 * @param {(response: Response) => Promise<Answer>} read
 * @param {string} method
 * @param {string} path
 * @param {Blob | object} [body] Sent as JSON unless it is a Blob.
 * @param {Record<string, string>} [headers]
 */
async function exchange(read, method, path, body, headers) {
  const content =
    !body || body instanceof Blob
      ? body
      : new Blob([JSON.stringify(body)], { type: "application/json" });
  try {
    const response = await fetch(ROOT + path, { method, headers, body: content });
    if (!response.ok) throw refusal(response.status, await response.text());
    return await read(response);
  } catch (error) {
    throw error instanceof ApiError ? error : new ApiError(0, UNREACHABLE);
  }
}

/** @typedef {[string, string, (Blob | object)?, Record<string, string>?]} Request As above. */

/** @param {Request} parts */
const request = (...parts) => exchange((response) => response.arrayBuffer(), ...parts);
/** @param {Request} parts */
const json = (...parts) => exchange((response) => response.json(), ...parts);

/** @param {string} path */
const items = async (path) => (await json("GET", path)).items;

/** @param {{code: string} | {name: string, password: string}} proof */
export const signIn = (proof) => request("POST", "/auth/sign-in", proof);
export const signOut = () => request("POST", "/auth/sign-out");
/** @type {(code: string) => Promise<{project: string, role: Role}>} */
export const invitation = (code) => json("POST", "/auth/invitation", { code });
/** @param {{code: string, name: string, password: string}} account */
export const accept = (account) => request("POST", "/auth/accept", account);
/** @type {(code: string) => Promise<Project>} */
export const join = (code) => json("POST", "/me/projects", { code });

/** @type {() => Promise<Me>} */
export const me = () => json("GET", "/me");
/** @type {(name: string) => Promise<Me>} */
export const renameMe = (name) => json("PATCH", "/me", { name });
/** @param {{old: string, new: string}} both */
export const changePassword = (both) => request("PUT", "/me/password", both);
/** @type {() => Promise<{id: string, name: string | null, created_at: string}[]>} */
export const tokens = () => items("/me/tokens");
/** @type {(name: string) => Promise<{token: string}>} */
export const addToken = (name) => json("POST", "/me/tokens", { name });
/** @param {string} id */
export const revokeToken = (id) => request("DELETE", `/me/tokens/${id}`);

/** @type {() => Promise<Project[]>} */
export const projects = () => items("/projects");
/** @type {(name: string) => Promise<Project>} */
export const addProject = (name) => json("POST", "/projects", { name });
/** @param {string} id @param {Partial<Project>} change */
export const changeProject = (id, change) => request("PATCH", `/projects/${id}`, change);
/** @param {string} id */
export const deleteProject = (id) => request("DELETE", `/projects/${id}`);
/** @type {(id: string) => Promise<Member[]>} */
export const members = (id) => items(`/projects/${id}/members`);
/** @param {string} id @param {string} user @param {string} role */
export const setRole = (id, user, role) =>
  request("PUT", `/projects/${id}/members/${user}`, { role });
/** @param {string} id @param {string} user */
export const removeMember = (id, user) => request("DELETE", `/projects/${id}/members/${user}`);
/** @type {(id: string) => Promise<{id: string, role: Role, expires_at: string}[]>} */
export const invitations = (id) => items(`/projects/${id}/invitations`);
/** @type {(id: string, role: string) => Promise<{code: string}>} */
export const invite = (id, role) => json("POST", `/projects/${id}/invitations`, { role });
/** @param {string} id @param {string} which */
export const withdrawInvitation = (id, which) =>
  request("DELETE", `/projects/${id}/invitations/${which}`);
/** @type {(id: string) => Promise<Dashboard>} */
export const dashboard = (id) => json("GET", `/projects/${id}/dashboard`);
/** @type {(id: string) => Promise<{session_id: string | null, frame: number}>} */
export const nextTask = (id) => json("POST", `/projects/${id}/next-task`);

/** @param {Record<string, string | number | boolean | null | undefined>} parameters */
const query = (parameters) =>
  new URLSearchParams(
    Object.entries(parameters).flatMap(([name, value]) =>
      value === null || value === undefined ? [] : [[name, String(value)]],
    ),
  );

/**
 * @param {{project_id: string, q?: string, status?: string | null}} which
 * @param {number} limit @param {string | null} [cursor]
 * @returns {Promise<{items: Video[], next_cursor: string | null}>}
 */
export const videos = (which, limit, cursor) =>
  json("GET", `/videos?${query({ ...which, limit, cursor })}`);
/** @param {string} id @param {string} name */
export const renameVideo = (id, name) => request("PATCH", `/videos/${id}`, { name });
/** @type {(id: string) => Promise<Video>} */
export const video = (id) => json("GET", `/videos/${id}`);
/** @type {(project: string) => Promise<Video>} */
export const addDemo = (project) => json("POST", `/videos/demo?project_id=${project}`);
/** @param {string} id */
export const deleteVideo = (id) => request("DELETE", `/videos/${id}`);
/** @param {string} id */
export const thumbnailUrl = (id) => `${ROOT}/videos/${id}/frames/0?size=560`;
/** @param {string} id @param {number} frame @param {number} size The most for its longer side. */
export const picture = (id, frame, size) =>
  exchange((response) => response.blob(), "GET", `/videos/${id}/frames/${frame}?size=${size}`);
/** @param {string} id @param {number[]} frames @param {number} size */
export function pictures(id, frames, size) {
  /** @param {Response} response */
  async function split(response) {
    const lengths = String(response.headers.get("Frame-Lengths")).split(",").map(Number);
    const [all, ends] = [await response.blob(), [0]];
    for (const length of lengths) ends.push(ends[ends.length - 1] + length);
    return lengths.map((_, place) => all.slice(ends[place], ends[place + 1]));
  }
  return exchange(
    split,
    "GET",
    `/videos/${id}/frames?size=${size}&frame=${frames.join("&frame=")}`,
  );
}
/** @param {string} id @param {number} frame @param {number} side */
export const superpixels = async (id, frame, side) =>
  new Uint16Array(await request("GET", `/videos/${id}/frames/${frame}/superpixels?side=${side}`));

/** @type {(project: string) => Promise<Trashed[]>} */
export const trash = (project) => items(`/trash?limit=10000&project_id=${project}`);
/** @param {string} project */
export const emptyTrash = (project) => request("DELETE", `/projects/${project}/trash`);
/** @param {string} id */
export const restore = (id) => request("POST", `/trash/${id}/restore`);
/** @param {string} id */
export const destroy = (id) => request("DELETE", `/trash/${id}`);

/** @type {(project: string, name: string, size: number, fingerprint: string) => Promise<Transfer>} */
export const beginUpload = (project, name, size, fingerprint) =>
  json("POST", `/uploads?project_id=${project}`, { name, size, fingerprint });
/** @param {string} id */
export const abandonUpload = (id) => request("DELETE", `/uploads/${id}`);

/**
 * Uses XMLHttpRequest, because fetch does not report how much has been sent.
 * @param {Transfer} upload @param {Blob} file
 * @param {(sent: number) => void} onProgress In bytes of the whole file.
 * @param {AbortSignal} signal
 * @returns {Promise<Transfer>} As it was, when cancelled.
 */
export function sendPart(upload, file, onProgress, signal) {
  const { id, received, part_size: size } = upload;
  return new Promise((resolve, reject) => {
    const transfer = new XMLHttpRequest();
    transfer.open("PUT", `${ROOT}/uploads/${id}?offset=${received}`);
    transfer.upload.onprogress = (event) => onProgress(received + event.loaded);
    transfer.onload = () =>
      transfer.status === 200
        ? resolve(JSON.parse(transfer.responseText))
        : reject(refusal(transfer.status, transfer.responseText));
    transfer.onerror = () => reject(new ApiError(0, UNREACHABLE));
    transfer.onabort = () => resolve(upload);
    signal.onabort = () => transfer.abort();
    transfer.send(file.slice(received, received + size));
  });
}

/** @type {(path: string | null) => Promise<ServerFile[]>} */
export const files = (path) => items(`/files?${query({ path })}`);
/** @type {(project: string, path: string) => Promise<Video>} */
export const addInPlace = (project, path) =>
  json("POST", `/videos/in-place?project_id=${project}`, { path });

/** @type {(videoId: string) => Promise<Session[]>} */
export const sessions = (videoId) => items(`/sessions?video_id=${videoId}`);
/** @type {(videoId: string, quality: string | null) => Promise<Session>} */
export const addSession = (videoId, quality) =>
  json("POST", "/sessions", { video_id: videoId, quality });
/** @type {(id: string) => Promise<Session>} */
export const session = (id) => json("GET", `/sessions/${id}`);
/** @type {(id: string, frame: number) => Promise<Prompt[]>} */
export const prompts = (id, frame) => items(`/sessions/${id}/keyframes/${frame}`);
/** @param {string} id */
export const deleteSession = (id) => request("DELETE", `/sessions/${id}`);
/** @type {(id: string, bins: number, frames: Span) => Promise<Timeline>} */
export const timeline = (id, bins, [start, stop]) =>
  json("GET", `/sessions/${id}/timeline?${query({ bins, start, stop })}`);
/** @type {(id: string) => Promise<Omit<Suggestion, "session_id">[]>} */
export const suggestions = (id) => items(`/sessions/${id}/suggestions`);
/** @type {(project: string) => Promise<Suggestion[]>} */
export const queue = (project) => items(`/suggestions?limit=40&project_id=${project}`);
/** @type {(id: string) => Promise<Comment[]>} */
export const comments = (id) => items(`/sessions/${id}/comments`);
/** @param {string} id @param {{text: string, frame: number, x?: number, y?: number}} comment */
export const addComment = (id, comment) => request("POST", `/sessions/${id}/comments`, comment);
/** @param {string} id @param {string} comment @param {boolean} resolved */
export const resolveComment = (id, comment, resolved) =>
  request("PATCH", `/sessions/${id}/comments/${comment}`, { resolved });
/** @type {(id: string, cursor: string | null) => Promise<{items: Entry[], next_cursor: string | null}>} */
export const history = (id, cursor) => json("GET", `/sessions/${id}/history?${query({ cursor })}`);
/** @type {(id: string) => Promise<Quality>} */
export const qualityOf = (id) => json("GET", `/sessions/${id}/quality`);
/** @type {(id: string, object: number) => Promise<Path>} */
export const pathOf = (id, object) => json("GET", `/sessions/${id}/objects/${object}/path`);

/**
 * @param {string} id @param {Span} frames
 * @param {boolean} [heat]
 * @returns {Promise<{frame: number, masks: PackedMask[]}[]>}
 */
export const masks = (id, [start, stop], heat) =>
  items(`/sessions/${id}/masks?${query({ start, stop, heat })}`);

/** @typedef {{method: string, path: string, body?: Blob | object}} Write An edit of a session. */

/**
 * @param {Write} write @param {string} id
 * @param {number} revision That its author saw. @param {string} key Makes a repeat harmless.
 * @returns {Promise<Session>}
 */
export const send = ({ method, path, body }, id, revision, key) =>
  json(method, `/sessions/${id}${path}`, body, {
    "If-Match": `"${revision}"`,
    "Idempotency-Key": key,
  });

/** @type {(method: string, path: string, body?: Blob | object) => Write} */
const write = (method, path, body) => ({ method, path, body });

/** @param {number} frame @param {Prompt} prompt */
export const putPrompt = (frame, prompt) => write("POST", "/prompts", { frame, ...prompt });
/** @param {number} frame @param {number} object @param {Blob} png */
export const putKeyframe = (frame, object, png) =>
  write("PUT", `/keyframes/${frame}?object=${object}`, png);
/** @param {number} frame @param {Blob} png Of any objects. */
export const putKeyframes = (frame, png) => write("PUT", `/keyframes/${frame}`, png);
/** @param {number} frame @param {number} object */
export const deleteKeyframe = (frame, object) =>
  write("DELETE", `/keyframes/${frame}?object=${object}`);
/** @param {number} frame @param {number} object */
export const confirm = (frame, object) => write("POST", "/confirm", { frame, object });
/** @param {number} frame @param {number} object */
export const dismiss = (frame, object) => write("POST", "/dismiss", { frame, object });
/** @param {number} object @param {Partial<Traits>} traits */
export const putObject = (object, traits) => write("PUT", `/objects/${object}`, traits);
/** @param {number} object */
export const deleteObject = (object) => write("DELETE", `/objects/${object}`);

/**
 * @typedef {"absent" | "present" | "lock" | "unlock" | "clear" | "attributes"
 *   | "swap" | "split" | "merge"} Operation
 */

/** @param {number} object @param {Operation} operation @param {object} body */
export const operate = (object, operation, body) =>
  write("POST", `/objects/${object}/${operation}`, body);
/** @param {Partial<Settings>} settings */
export const patchSession = (settings) => write("PATCH", "", settings);
/** @param {string | null} user_id */
export const assign = (user_id) => write("PUT", "/assignee", { user_id });
/** @param {"submit" | "withdraw" | "approve" | "send-back"} step */
export const review = (step) => write("POST", `/${step}`);
/** @param {number} revision */
export const restoreRevision = (revision) => write("POST", "/restore", { revision });
export const undo = write("POST", "/undo");
export const redo = write("POST", "/redo");

/** @param {string} id @param {number} frame @param {number} object */
export const anticipate = (id, frame, object) =>
  request("POST", `/sessions/${id}/anticipate`, { frame, object });
/**
 * @param {string} id
 * @param {{start?: number, stop?: number, objects?: number[], stale?: boolean}} part
 * @returns {Promise<Job>}
 */
export const propagate = (id, part) => json("POST", `/sessions/${id}/propagate`, part);
/** @type {(project: string) => Promise<{items: Job[]}>} */
export const propagateAll = (project) => json("POST", `/propagate?project_id=${project}`);
/** @type {() => Promise<Engine[]>} */
export const engines = () => items("/engines");
/** @type {() => Promise<Format[]>} */
export const formats = () => items("/formats");
/** @type {(id: string, options: object) => Promise<Job>} */
export const exportSession = (id, options) => json("POST", `/sessions/${id}/exports`, options);
/** @type {(id: string, options: object) => Promise<Job>} */
export const exportProject = (id, options) => json("POST", `/projects/${id}/exports`, options);
/** @type {(id: string, file: Blob, options: Parameters<typeof query>[0]) => Promise<Job>} */
export const addImport = (id, file, options) =>
  json("POST", `/sessions/${id}/imports?${query(options)}`, file);
/** @type {(id: string) => Promise<Job>} */
export const job = (id) => json("GET", `/jobs/${id}`);
/** @param {string} id */
export const cancel = (id) => request("POST", `/jobs/${id}/cancel`);
/** @param {string} id */
export const resultUrl = (id) => `${ROOT}/jobs/${id}/result`;
