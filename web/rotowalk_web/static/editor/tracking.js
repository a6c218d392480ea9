/** @file Starting and stopping a propagation, and how much is left for one to do. */

import * as api from "../api.js";
import { allSaved } from "../saving/edit-queue.js";
import { opened, state, update } from "../store.js";
import { countBetween, frameCount } from "./coverage.js";
import { laneOf } from "./objects.js";
import { adopt, syncSoon } from "./session.js";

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
 * Track from every edit made so far.
 * @param {[start: number, stop?: number] | null} frames All of them, if null.
 */
export async function track(frames) {
  const { id } = opened().session;
  await allSaved();
  const job = await api.propagate(id, { start: frames?.[0], stop: frames?.[1] });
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
