/** @file Keeps the open session in step with the server. */

import * as api from "../api.js";
import { isActive, poll } from "../polling.js";
import { LIBRARY } from "../route.js";
import { opened, state, update, watch } from "../store.js";
import { complain } from "../ui/notices.js";
import { sentence } from "../ui/wording.js";
import { reloadMasks, show } from "./frames.js";
import { surveyor } from "./surveys.js";

/** @import { Session } from "../schemas.js" */

const BUSY_MS = 400;
const IDLE_MS = 3000;
/**
 * The video's newest session, or a first one.
 * @param {string} videoId
 */
export const sessionOf = async (videoId) =>
  (await api.sessions(videoId))[0] ?? api.addSession(videoId, state.newQuality);

/**
 * The session that the editor is following, if it is open.
 * @type {{id: string, hurry: () => void} | null}
 */
let followed = null;

/** Ask the server now, not at the next turn. */
export const syncSoon = () => followed?.hurry();

/**
 * Take in the session as the server sent it. Resolves when its masks are shown.
 * @param {Session} session
 */
export async function adopt(session) {
  if (session.id !== followed?.id) return;
  const before = opened().session;
  if (session.revision < before.revision) return;
  if (JSON.stringify(session) === JSON.stringify(before)) return show();
  const { job } = session;
  if (job?.state === "failed" && (job.id !== before.job?.id || isActive(before.job))) {
    complain(`Tracking stopped. ${sentence(job.error ?? "")} The masks so far are kept.`);
  }
  update({ session });
  await reloadMasks();
}

/**
 * Follow the open session until the signal aborts.
 * @param {AbortSignal} signal
 */
export function followSession(signal) {
  const { id, video_id: videoId } = opened().session;
  const survey = surveyor(signal);

  async function sync() {
    const reading = opened().video.status === "processing";
    const [session, video] = await Promise.all([
      api.session(id),
      reading ? api.video(videoId) : opened().video,
    ]);
    if (signal.aborted) return;
    update({ video, outage: null });
    await Promise.all([adopt(session), survey()]);
  }

  /** @param {unknown} error */
  function report(error) {
    if (!(error instanceof api.ApiError)) throw error;
    if (signal.aborted) return;
    if (error.status !== 404) return update({ outage: error.message });
    complain(`“${opened().video.name}” has been deleted. It may still be in the trash.`);
    location.hash = LIBRARY;
  }

  const busy = () =>
    [state.session?.job, state.session?.download].some(isActive) ||
    state.video?.status === "processing" ||
    state.edits.length > 0;
  const pause = () => (busy() ? BUSY_MS : IDLE_MS);
  followed = { id, hurry: poll(() => sync().catch(report), pause, signal) };
  watch(["magnified"], syncSoon, signal);
  signal.addEventListener("abort", () => (followed = null));
}
