/** @file Going from suggestion to suggestion. */

import * as api from "../api.js";
import { reveal } from "../stage/view.js";
import { state, update } from "../store.js";
import { enqueue } from "./edit-queue.js";
import { here } from "./edits.js";
import { goTo } from "./navigation.js";
import { keyframesOf } from "./objects.js";

/** @import { Suggestion } from "../schemas.js" */

/** @param {Suggestion} suggestion */
export const keyOf = ({ object, frame }) => `${object}@${frame}`;

/** @param {Suggestion} suggestion */
export const wasVisited = (suggestion) => state.visited.map(keyOf).includes(keyOf(suggestion));

/** @param {Suggestion} suggestion */
export const isFixed = ({ object, frame }) => keyframesOf(object).includes(frame);

/** The suggestion that the person was taken to, while its frame is on screen. */
export const suggestionHere = () =>
  state.suggestion?.frame === state.shown?.frame ? state.suggestion : null;

/** @param {Suggestion} suggestion */
export function visit(suggestion) {
  goTo(suggestion.frame);
  reveal(suggestion);
  update({ suggestion, object: suggestion.object, visited: [...state.visited, suggestion] });
}

/** The best one not seen yet. After the last, the round starts again. */
export function visitNext() {
  if (state.suggestions.every(wasVisited)) update({ visited: [] });
  const next = state.suggestions.find((suggestion) => !wasVisited(suggestion));
  if (next) visit(next);
}

/** Once a suggestion is answered, on to one not seen yet, if there is any. */
function moveOn() {
  if (state.suggestions.every(wasVisited)) update({ suggestion: null });
  else visitNext();
}

/** Make a keyframe of the chosen object's mask on screen. */
export function confirmMask() {
  const { object, frame } = here();
  enqueue(here(), () => api.confirm(frame, object));
  if (suggestionHere()?.object === object) moveOn();
}

export function dismissSuggestion() {
  const suggestion = suggestionHere();
  if (!suggestion) return;
  const { object, frame } = suggestion;
  enqueue({ object, frame }, () => api.dismiss(frame, object));
  moveOn();
}
