/** @file Going from suggestion to suggestion. */

import { reveal } from "../stage/view.js";
import { state, update } from "../store.js";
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
