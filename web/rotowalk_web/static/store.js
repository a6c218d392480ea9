/** @file The page's state. Actions call `update`, and whatever shows the state calls `watch`. */

/** @import { Comment, Me, Project, Role } from "./schemas.js" */
/** @import { Quality, Session, Span, Suggestion, Timeline, Video } from "./schemas.js" */
/** @import { Edit, Mark, Obstacle } from "./saving/edit-queue.js" */
/** @import { Shown } from "./editor/frames.js" */
/** @import { Upload } from "./library/uploads.js" */
/** @import { Place } from "./masks/shapes.js" */
/** @import { View } from "./stage/view.js" */
/** @import { Notice } from "./ui/notices.js" */

/**
 * @typedef {object} AppState
 * @property {Notice[]} notices
 * @property {Me | null} user
 * @property {Project[]} projects
 * @property {string | null} projectId The one last chosen.
 * @property {Video[] | null} videos The library, once it has been listed.
 * @property {string | null} moreVideos The cursor of its next page.
 * @property {string} search
 * @property {Upload[]} uploads
 * @property {Edit[]} edits Those not saved yet, oldest first. They outlast the editor.
 * @property {Obstacle | null} obstacle Why the oldest edit is not getting through.
 * @property {Suggestion[] | null} queue Of all videos, while the person works through it.
 * @property {Suggestion | null} suggestion The one that the person was last taken to.
 * @property {Suggestion[]} visited
 * @property {string} tool
 * @property {number} brushSize Its diameter, in the video's pixels.
 * @property {boolean} protect Whether painting keeps off other objects.
 * @property {number} opacity Of a mask's fill.
 * @property {boolean} outlineOnly
 * @property {string | null} newQuality The one last chosen, with which a new session starts.
 * @property {boolean} heat
 * @property {number} speed Of playback, as a multiple of the video's.
 * @property {string} tab The one that is open in the sidebar.
 * @property {{width: number, height: number}} stageSize In CSS pixels.
 */

/**
 * @typedef {object} EditorState
 * @property {Video | null} video
 * @property {Session | null} session
 * @property {Timeline | null} timeline
 * @property {Span | null} magnified The frames that the timeline is zoomed to.
 * @property {Span | null} selection
 * @property {number | null} anchor The end of the selection that stays, while the other moves.
 * @property {Quality | null} quality
 * @property {Suggestion[]} suggestions
 * @property {Comment[]} comments
 * @property {{x: number, y: number} | null} newPin The spot of the comment that is being written.
 * @property {number} wanted The frame asked for. What is on screen is `shown`.
 * @property {Shown | null} shown
 * @property {string | null} frameError
 * @property {string | null} outage Why the session cannot be read from the server.
 * @property {boolean} playing
 * @property {number} object The one that the tools work on.
 * @property {number[]} hidden
 * @property {number | null} renaming
 * @property {Mark | null} gesture The stroke or box being dragged.
 * @property {(Mark & {corners: Place[], erases: boolean}) | null} polygon The one being drawn.
 * @property {(Place & {byKeys: boolean}) | null} pointer Where it is on the stage.
 * @property {View | null} view null while the picture is fitted to the stage.
 * @property {boolean} bare Whether the picture is shown with nothing over it.
 * @property {number} brightness
 * @property {number} contrast
 */

/** @typedef {AppState & EditorState} State */

/** @type {EditorState} */
export const BLANK_EDITOR = {
  video: null,
  session: null,
  timeline: null,
  magnified: null,
  selection: null,
  anchor: null,
  quality: null,
  suggestions: [],
  comments: [],
  newPin: null,
  wanted: 0,
  shown: null,
  frameError: null,
  outage: null,
  playing: false,
  object: 1,
  hidden: [],
  renaming: null,
  gesture: null,
  polygon: null,
  pointer: null,
  view: null,
  bare: false,
  brightness: 1,
  contrast: 1,
};

/** What a person sets once, and finds again the next day. */
export const PREFERENCES = {
  brushSize: 20,
  protect: false,
  opacity: 0.4,
  outlineOnly: false,
  projectId: /** @type {string | null} */ (null),
  newQuality: /** @type {string | null} */ (null),
};

/** @type {Readonly<State>} */
export const state = {
  notices: [],
  user: null,
  projects: [],
  videos: null,
  moreVideos: null,
  search: "",
  uploads: [],
  edits: [],
  obstacle: null,
  queue: null,
  suggestion: null,
  visited: [],
  tool: "click",
  heat: false,
  speed: 1,
  tab: "Fix",
  stageSize: { width: 1, height: 1 },
  ...PREFERENCES,
  ...BLANK_EDITOR,
};

/** @type {Set<{keys: (keyof State)[], react: () => void}>} */
const watchers = new Set();
/** @type {Set<keyof State>} */
let changed = new Set();

function announce() {
  const keys = changed;
  changed = new Set();
  for (const watcher of watchers) if (watcher.keys.some((key) => keys.has(key))) watcher.react();
}

/**
 * Values are replaced, never changed in place. Watchers hear of all changes of one task together.
 * @param {Partial<State>} patch
 */
export function update(patch) {
  for (const key of /** @type {(keyof State)[]} */ (Object.keys(patch))) {
    if (state[key] === patch[key]) continue;
    if (!changed.size) queueMicrotask(announce);
    changed.add(key);
  }
  Object.assign(state, patch);
}

/**
 * Call `react` now, and whenever one of the keys changes, until the signal aborts.
 * @param {(keyof State)[]} keys @param {() => void} react @param {AbortSignal} signal
 */
export function watch(keys, react, signal) {
  const watcher = { keys, react };
  watchers.add(watcher);
  signal.addEventListener("abort", () => watchers.delete(watcher));
  react();
}

/**
 * Resolves as soon as a condition on these keys holds.
 * @param {(keyof State)[]} keys @param {() => boolean} holds
 */
export async function until(keys, holds) {
  const waiting = new AbortController();
  await new Promise((resolve) => watch(keys, () => holds() && resolve(null), waiting.signal));
  waiting.abort();
}

/** The one whose library is shown, for code that runs only where there is one. */
export const project = () =>
  state.projects.find(({ id }) => id === state.projectId) ?? state.projects[0];

/** @type {Role[]} Each may do all that those before it may. */
export const ROLES = ["viewer", "annotator", "reviewer", "admin"];

/** @param {Role} least */
export const hasRole = (least) => ROLES.indexOf(project().role) >= ROLES.indexOf(least);

/** Somebody who works alone is shown nothing of assignments and reviews. */
export const isTeamwork = () => project().review || project().members > 1;

/** The video and the session, for code that runs only inside the editor. */
export function opened() {
  const { video, session } = state;
  if (!video || !session) throw new Error("no session is open");
  return { video, session };
}

/** The frames' size. It is known once a frame is shown. */
export const frameSize = () => ({
  width: state.video?.width ?? 1,
  height: state.video?.height ?? 1,
});
