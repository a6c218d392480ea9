/** @file Starting and stopping a propagation, and how much is left for one to do. */

import * as api from "../api.js";
import { opened, state, update } from "../store.js";
import { countBetween, frameCount } from "./coverage.js";
import { allSaved } from "./edit-queue.js";
import { laneOf } from "./objects.js";
import { adopt, syncSoon } from "./session.js";

/** @import { Job } from "../schemas.js" */

/** The objects that have something to be tracked from. */
export const marked = () => opened().session.objects.filter(({ keyframes }) => keyframes.length);

/** The most frames on which any one marked object has a stale mask, or none. */
export function framesToTrack() {
  const left = marked().map(({ number }) =>
    (laneOf(number)?.fresh ?? []).reduce(
      (rest, span) => rest - countBetween(...span),
      frameCount(),
    ),
  );
  return Math.max(0, ...left);
}

/**
 * From 0 to 1.
 * @param {Job} job
 */
export const progressOf = (job) => (job.total ? job.done / job.total : 0);

/** Track from every edit made so far. */
export async function track() {
  const { id } = opened().session;
  await allSaved();
  const job = await api.propagate(id);
  await adopt(await api.session(id));
  update({ suggestion: null, visited: [] });
  syncSoon();
  return job;
}

export async function stopTracking() {
  const job = state.session?.job;
  if (job) await api.cancel(job.id);
  syncSoon();
}
