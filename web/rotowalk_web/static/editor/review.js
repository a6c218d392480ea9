/** @file Going from suggestion to suggestion, in one session or through all videos. */

import * as api from "../api.js";
import { boxOf } from "../masks/mask.js";
import { currentRoute, sessionLink } from "../route.js";
import { enqueue } from "../saving/edit-queue.js";
import { closeIn, fit } from "../stage/view.js";
import { project, state, update, watch } from "../store.js";
import { inform } from "../ui/notices.js";
import { here } from "./edits.js";
import { goTo } from "./navigation.js";
import { keyframesOf, reveal } from "./objects.js";
import { deselect } from "./selection.js";

/** @import { Suggestion } from "../schemas.js" */

/** @param {Suggestion} suggestion */
export const keyOf = ({ session_id, object, frame }) => `${session_id} ${object}@${frame}`;

/** Those that the person is working through. */
export const offered = () => state.queue ?? state.suggestions;

/** @param {Suggestion} suggestion */
export const wasVisited = (suggestion) => state.visited.map(keyOf).includes(keyOf(suggestion));

/** @param {Suggestion} suggestion */
export const isFixed = ({ object, frame }) => keyframesOf(object).includes(frame);

/** The suggestion that the person was taken to, while its frame is on screen. */
export function suggestionHere() {
  const { suggestion, session, shown } = state;
  const isHere = suggestion?.session_id === session?.id && suggestion?.frame === shown?.frame;
  return isHere ? suggestion : null;
}

/** @param {Suggestion} suggestion */
export function visit(suggestion) {
  const { session_id: id, frame } = suggestion;
  update({ suggestion: { ...suggestion }, visited: [...state.visited, suggestion], tab: "Fix" });
  deselect();
  if (id === state.session?.id && currentRoute().page === "session") goTo(frame);
  else location.hash = sessionLink(id, frame, true);
}

/** The best one not seen yet. After the last, the round starts again. */
export function visitNext() {
  if (offered().every(wasVisited)) update({ visited: [] });
  const next = offered().find((suggestion) => !wasVisited(suggestion));
  if (next) visit(next);
}

/** From the library, begin on the queue of all videos. */
export async function reviewAll() {
  const queue = await api.queue(project().id);
  if (!queue.length) return inform("Nothing to review. Suggestions come from tracked videos.");
  update({ queue, visited: [] });
  visit(queue[0]);
}

/** Once a suggestion is answered, on to one not seen yet, if there is any. */
function moveOn() {
  if (!offered().every(wasVisited)) return visitNext();
  update({ suggestion: null });
  fit();
}

/** Make a keyframe of the chosen object's mask on screen. */
export function confirmMask() {
  const { object, frame } = here();
  enqueue({ object, frame, write: api.confirm(frame, object) });
  if (suggestionHere()?.object === object) moveOn();
}

export function dismissSuggestion() {
  const suggestion = suggestionHere();
  if (!suggestion) return;
  const { object, frame } = suggestion;
  enqueue({ object, frame, write: api.dismiss(frame, object) });
  moveOn();
}

/**
 * When a suggestion's frame arrives, choose its object and zoom to its spot.
 * @param {AbortSignal} signal
 */
export function arriveAtSuggestions(signal) {
  /** @type {Suggestion | null} */
  let reached = null;
  function arrive() {
    const suggestion = suggestionHere();
    if (!suggestion || suggestion === reached) return;
    reached = suggestion;
    const { object, region } = suggestion;
    const mask = state.shown?.masks.get(object);
    closeIn(suggestion, mask ? [region, boxOf(mask)] : [region]);
    update({ object });
    reveal(object);
  }
  watch(["suggestion", "shown"], arrive, signal);
}
