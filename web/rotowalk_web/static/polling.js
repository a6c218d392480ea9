/** @file Asking the server again and again. */

import * as api from "./api.js";
import { sentence } from "./ui/wording.js";

/** @import { Job } from "./schemas.js" */

const JOB_MS = 300;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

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
        if (!(error instanceof api.ApiError)) throw error;
      }
      await Promise.race([sleep(pause()), hurried]);
    }
  })();
  return () => hurry();
}

/**
 * Ask until the server is there to answer.
 * @template Answer
 * @param {() => Answer | Promise<Answer>} ask @param {(error: api.ApiError) => unknown} onAway
 * @returns {Promise<Answer>}
 */
export async function insist(ask, onAway) {
  for (let pause = FIRST_RETRY_MS; ; pause = Math.min(2 * pause, LONGEST_RETRY_MS)) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof api.ApiError && error.passing)) throw error;
      await onAway(error);
      await sleep(pause);
    }
  }
}

/**
 * Wait for a job, and throw unless it succeeds.
 * @param {Job} job @param {(fraction: number) => void} report @param {AbortSignal} signal
 */
export async function finish(job, report, signal) {
  while (isActive(job)) {
    report(progressOf(job));
    await sleep(JOB_MS);
    signal.throwIfAborted();
    job = await insist(
      () => api.job(job.id),
      () => signal.throwIfAborted(),
    );
  }
  if (job.state !== "succeeded") throw new Error(sentence(job.error ?? "the job was cancelled"));
  return job;
}

/** @type {typeof finish} As `finish`, and aborting cancels the job. */
export const finishOrCancel = (job, report, signal) =>
  finish(job, report, signal).finally(() => signal.aborted && api.cancel(job.id));
