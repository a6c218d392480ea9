/** @file Saves edits one at a time, in the order that they were made, and drops none unasked. */

import * as api from "../api.js";
import { adopt, syncSoon } from "../editor/session.js";
import { insist } from "../polling.js";
import { frameSize, opened, state, until, update } from "../store.js";
import { complain } from "../ui/notices.js";
import { sentence } from "../ui/wording.js";
import { followUp } from "./follow-up.js";
import * as outbox from "./outbox.js";
import { writeOf } from "./writes.js";

/** @import { Size } from "../masks/mask.js" */
/** @import { Paint } from "../masks/paint.js" */
/** @import { Place } from "../masks/shapes.js" */
/** @import { Box, Point, Session, Traits } from "../schemas.js" */

/**
 * Something drawn for one object on one frame.
 * @typedef {{object: number, frame: number, point?: Point, box?: Box, paint?: Paint,
 *   unsnapped?: {video: string, side: number, path: Place[]}}} Mark
 */

/**
 * A mark, or a write with what it changes, so that the page can show that before it is saved. One
 * without a frame concerns the whole object, and one without an object may concern anything.
 * @typedef {Partial<Mark> & {write?: api.Write, traits?: Partial<Traits>, deletes?: boolean,
 *   untracked?: boolean}} Change With `untracked`, no tracking follows by itself.
 */

/**
 * Plain JSON, which the outbox keeps.
 * @typedef {Change & {session: string, revision: number, size: Size, key: string,
 *   madeAt: number, user?: string}} Edit
 */

/**
 * The queue waits by itself while the server is `away`. The others wait for the person to decide.
 * @typedef {{kind: "away", message: string}
 *   | {kind: "conflict" | "fault", message: string, decide: (keep: boolean) => void}} Obstacle
 */

/** crypto.randomUUID exists only on HTTPS and localhost. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** @template Answer @param {() => Answer | Promise<Answer>} ask @returns {Promise<Answer>} */
const persistently = (ask) =>
  insist(ask, ({ message }) => update({ obstacle: { kind: "away", message } }));

/** @param {"conflict" | "fault"} kind @param {string} message @returns {Promise<boolean>} */
async function personKeeps(kind, message) {
  const keep = await new Promise((decide) => update({ obstacle: { kind, message, decide } }));
  update({ obstacle: null });
  return keep;
}

/** @param {Edit} edit @param {Edit} other */
const samePlace = (edit, other) =>
  edit.frame !== undefined &&
  edit.session === other.session &&
  edit.object === other.object &&
  edit.frame === other.frame;

/**
 * Waiting edits were made in full knowledge of the saved one, but not of what others wrote in the
 * meantime. So their revision moves on only where that skips nothing that could conflict.
 * @param {Edit} saved @param {Session} session
 */
function rebase(saved, { id, revision }) {
  for (const edit of state.edits) {
    const follows = edit.session === id && edit.revision === revision - 1;
    if (edit === saved || !(follows || samePlace(edit, saved))) continue;
    edit.revision = Math.max(edit.revision, revision);
    outbox.keep(edit);
  }
}

/** @param {Edit[]} edits */
function drop(edits) {
  edits.forEach(outbox.forget);
  update({ edits: state.edits.filter((edit) => !edits.includes(edit)), obstacle: null });
}

/** @param {Edit} edit */
async function send(edit) {
  /** @template Answer @param {() => Promise<Answer>} ask */
  const asItsAuthor = (ask) =>
    persistently(async () => {
      const changed = state.obstacle && edit.user && (await api.me()).id !== edit.user;
      if (changed) throw new api.ApiError(401, "Somebody else is signed in. Sign in as yourself.");
      return ask();
    });
  const write = await asItsAuthor(() => writeOf(edit));
  try {
    return await asItsAuthor(() => api.send(write, edit.session, edit.revision, edit.key));
  } catch (error) {
    if (!(error instanceof api.ApiError && error.code === "idempotency_key_reused")) throw error;
    // Another tab has saved it, and this request was built on the result.
    return persistently(() => api.session(edit.session));
  }
}

/** @param {Edit} edit */
async function save(edit) {
  for (;;) {
    try {
      const session = await send(edit);
      update({ obstacle: null });
      rebase(edit, session);
      outbox.forget(edit);
      if (!edit.untracked) followUp(session, edit.object);
      return await adopt(session);
    } catch (error) {
      const status = error instanceof api.ApiError ? error.status : 500;
      const { message } = /** @type {Error} */ (error);
      if (status === 412) {
        const theirs = await persistently(() => api.session(edit.session));
        await adopt(theirs);
        if (!(await personKeeps("conflict", message))) {
          return drop(state.edits.filter((other) => other !== edit && samePlace(other, edit)));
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
    drop(state.edits.slice(0, 1));
    syncSoon();
  }
}

/** @param {Change} change */
export function enqueue(change) {
  const { id: session, revision, read_only: obstacle } = opened().session;
  if (obstacle) return complain(sentence(obstacle));
  const madeAt = Math.max(Date.now(), (state.edits.at(-1)?.madeAt ?? 0) + 1);
  const edit = {
    ...change,
    session,
    revision,
    size: frameSize(),
    key: newKey(),
    madeAt,
    user: state.user?.id,
  };
  outbox.keep(edit);
  update({ edits: [...state.edits, edit] });
  if (state.edits.length === 1) drain();
}

/**
 * Send what this person has left in an earlier tab.
 * @param {string} user
 */
export function resumeEdits(user) {
  update({ edits: outbox.kept().filter((edit) => (edit.user ?? user) === user) });
  drain();
}

export const allSaved = () => until(["edits"], () => !state.edits.length);
