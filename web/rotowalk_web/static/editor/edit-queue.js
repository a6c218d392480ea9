/** @file Saves edits one at a time, in the order that they were made, and drops none unasked. */

import * as api from "../api.js";
import { sleep } from "../polling.js";
import { opened, state, until, update } from "../store.js";
import { complain } from "../ui/notices.js";
import { adopt, syncSoon } from "./session.js";

/** @import { Stroke } from "../masks/stroke.js" */
/** @import { Box, Point, Session } from "../schemas.js" */

/**
 * Something drawn for one object on one frame.
 * @typedef {{object: number, frame: number, point?: Point, box?: Box, stroke?: Stroke}} Mark
 */

/**
 * What an edit changes, so that the page can show it before it is saved. One without a frame
 * concerns the whole object, and one without an object may concern anything.
 * @typedef {Partial<Mark> & {name?: string, deletes?: boolean}} Change
 */

/**
 * Makes the request. It runs only once all earlier edits are saved, so it can build on them.
 * @typedef {(session: string) => api.Write | Promise<api.Write>} Prepare
 */

/** @typedef {Change & {session: string, revision: number, prepare: Prepare}} Edit */

/**
 * The queue waits by itself while the server is `away`. The others wait for the person to decide.
 * @typedef {{kind: "away", message: string}
 *   | {kind: "conflict" | "fault", message: string, decide: (keep: boolean) => void}} Obstacle
 */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

/** crypto.randomUUID exists only on HTTPS and localhost. */
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @template Answer @param {() => Answer | Promise<Answer>} ask @returns {Promise<Answer>} */
async function persistently(ask) {
  for (let pause = FIRST_RETRY_MS; ; pause = Math.min(2 * pause, LONGEST_RETRY_MS)) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof api.ApiError && error.passing)) throw error;
      update({ obstacle: { kind: "away", message: error.message } });
      await sleep(pause);
    }
  }
}

/** @param {"conflict" | "fault"} kind @param {string} message @returns {Promise<boolean>} */
async function personKeeps(kind, message) {
  const keep = await new Promise((decide) => update({ obstacle: { kind, message, decide } }));
  update({ obstacle: null });
  return keep;
}

/** @param {Edit} edit @param {Edit} other */
const samePlace = (edit, other) =>
  edit.session === other.session && edit.object === other.object && edit.frame === other.frame;

/**
 * Waiting edits were made in full knowledge of the saved one, but not of what others wrote in the
 * meantime. So their revision moves on only where that skips nothing that could conflict.
 * @param {Edit} saved @param {Session} session
 */
function rebase(saved, { id, revision }) {
  for (const edit of state.edits) {
    const follows = edit.session === id && edit.revision === revision - 1;
    if (follows || samePlace(edit, saved)) edit.revision = Math.max(edit.revision, revision);
  }
}

/** @param {Edit} edit */
async function save(edit) {
  for (;;) {
    try {
      const write = await persistently(() => edit.prepare(edit.session));
      const key = newKey();
      const session = await persistently(() => write(edit.session, edit.revision, key));
      update({ obstacle: null });
      rebase(edit, session);
      return await adopt(session);
    } catch (error) {
      const status = error instanceof api.ApiError ? error.status : 500;
      const { message } = /** @type {Error} */ (error);
      if (status === 412) {
        const theirs = await persistently(() => api.session(edit.session));
        await adopt(theirs);
        if (!(await personKeeps("conflict", message))) {
          return update({ edits: state.edits.filter((e) => e === edit || !samePlace(e, edit)) });
        }
        edit.revision = theirs.revision;
      } else if (status < 500) return complain(message);
      else if (!(await personKeeps("fault", message))) return;
    }
  }
}

async function drain() {
  while (state.edits.length) {
    try {
      await save(state.edits[0]);
    } catch (error) {
      complain(/** @type {Error} */ (error).message);
    }
    update({ edits: state.edits.slice(1), obstacle: null });
    syncSoon();
  }
}

/** @param {Change} change @param {Prepare} prepare */
export function enqueue(change, prepare) {
  const { id, revision } = opened().session;
  update({ edits: [...state.edits, { ...change, session: id, revision, prepare }] });
  if (state.edits.length === 1) drain();
}

export const allSaved = () => until(["edits"], () => !state.edits.length);
