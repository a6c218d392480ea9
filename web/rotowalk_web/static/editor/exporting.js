/** @file From the press of a button to a file in the downloads folder. */

import * as api from "../api.js";
import { isActive, progressOf, sleep } from "../polling.js";
import { opened } from "../store.js";
import { el } from "../ui/dom.js";
import { sentence } from "../ui/wording.js";
import { track } from "./tracking.js";

/** @import { Job } from "../schemas.js" */

const POLL_MS = 300;

/**
 * Wait for a job, and throw unless it succeeds.
 * @param {Job} job @param {(fraction: number) => void} report @param {AbortSignal} signal
 */
async function finish(job, report, signal) {
  while (isActive(job)) {
    report(progressOf(job));
    await sleep(POLL_MS);
    signal.throwIfAborted();
    job = await api.job(job.id);
  }
  if (job.state !== "succeeded") throw new Error(sentence(job.error ?? "the job was cancelled"));
}

/**
 * Aborting cancels the export. Tracking is left to go on, since its masks are of use anyway.
 * @param {string} format
 * @param {boolean} trackFirst
 * @param {(stage: string, fraction: number) => void} report
 * @param {AbortSignal} signal
 */
export async function exportAndDownload(format, trackFirst, report, signal) {
  const { id } = opened().session;
  if (trackFirst) await finish(await track(null), (done) => report("Tracking", done), signal);
  const job = await api.addExport(id, format);
  try {
    await finish(job, (done) => report("Exporting", done), signal);
  } finally {
    if (signal.aborted) await api.cancel(job.id);
  }
  if (!signal.aborted) el("a", { href: api.resultUrl(job.id), download: "" }).click();
}
