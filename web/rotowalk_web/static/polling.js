/** @file Asking the server again and again. */

import { ApiError } from "./api.js";

/** @import { Job } from "./schemas.js" */

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** @param {Job | null | undefined} job */
export const isActive = (job) => job?.state === "queued" || job?.state === "running";

/**
 * From 0 to 1.
 * @param {Job} job
 */
export const progressOf = (job) => (job.total ? job.done / job.total : 0);

/**
 * Run `ask` until the signal aborts, never twice at once. A request that fails is tried again.
 * @param {() => Promise<void>} ask
 * @param {() => number} pause Milliseconds to wait before the next time.
 * @param {AbortSignal} signal
 * @returns {() => void} Cuts the next pause short.
 */
export function poll(ask, pause, signal) {
  let hurry = () => {};
  (async () => {
    while (!signal.aborted) {
      const hurried = new Promise((resolve) => (hurry = () => resolve(null)));
      try {
        await ask();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
      }
      await Promise.race([sleep(pause()), hurried]);
    }
  })();
  return () => hurry();
}
