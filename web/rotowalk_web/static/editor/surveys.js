/** @file What the guide makes of the open session: its timeline, suggestions and quality. */

import * as api from "../api.js";
import { isActive } from "../polling.js";
import { opened, state, update } from "../store.js";
import { framesInSight } from "../timeline/zoom.js";
import { isStale } from "./objects.js";
import { isFixed } from "./review.js";

/** @import { Suggestion } from "../schemas.js" */

/** About one for every two pixels of a wide timeline. */
const TIMELINE_BINS = 800;

/** A long video's survey takes the server a while, so it leaves tracking this many times as long. */
const REST = 5;

/**
 * While a correction is carried through, the server has nothing to say of the masks that it has
 * outdated. What it said before still stands, so that the person can move on.
 * @param {Suggestion[]} fresh @param {Suggestion[]} earlier
 */
function withPending(fresh, earlier) {
  const pending = earlier.filter(
    (each) =>
      each.session_id === state.session?.id && isStale(each.object, each.frame) && !isFixed(each),
  );
  return [...fresh, ...pending].sort((one, other) => other.score - one.score);
}

/**
 * Gives a function that asks again for whatever has changed since it last did.
 * @param {AbortSignal} signal
 */
export function surveyor(signal) {
  let [surveyed, charted, restUntil] = ["", "", 0];

  return async () => {
    const { session, video } = opened();
    const { id } = session;
    const version = JSON.stringify([session.revision, session.job, video.frames]);
    const chart = `${session.revision} ${framesInSight()}`;
    const resting = isActive(session.job) && performance.now() < restUntil;
    if (!video.frames || (chart === charted && (version === surveyed || resting))) return;
    const began = performance.now();
    const timeline = await api.timeline(id, TIMELINE_BINS, framesInSight());
    if (signal.aborted) return;
    update({ timeline });

    if (version !== surveyed) {
      const [own, quality, queue] = await Promise.all([
        api.suggestions(id),
        api.qualityOf(id),
        state.queue && api.queue(opened().session.project_id),
      ]);
      if (signal.aborted) return;
      const suggestions = own.map((each) => ({ ...each, session_id: id }));
      const settling = timeline.objects.some(({ stale }) => stale.length);
      update({
        suggestions: withPending(suggestions, state.suggestions),
        queue: queue && state.queue && withPending(queue, state.queue),
        quality: settling ? state.quality : quality,
      });
    }
    [surveyed, charted] = [version, chart];
    restUntil = performance.now() + REST * (performance.now() - began);
  };
}
