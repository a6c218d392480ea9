/** @file What lies over the picture: the saved masks and clicks, with unsaved marks on top. */

import { findObject, unsavedEdits } from "../editor/objects.js";
import { painted } from "../masks/paint.js";
import { state } from "../store.js";

/** @import { Shown } from "../editor/frames.js" */

/** @param {Shown} shown */
export function sceneOf(shown) {
  const masks = new Map(shown.masks);
  const prompt = shown.prompts.find(({ object }) => object === state.object);
  const points = [...(prompt?.points ?? [])];
  let box = prompt?.box;

  for (const mark of [...unsavedEdits(), ...(state.gesture ? [state.gesture] : [])]) {
    const { object, paint } = mark;
    if (mark.frame !== shown.frame || !object) continue;
    if (paint) masks.set(object, painted(masks, object, paint));
    if (object !== state.object) continue;
    if (mark.point) points.push(mark.point);
    box = mark.box ?? box;
  }
  const visible = [...masks].filter(([k]) => findObject(k) && !state.hidden.includes(k));
  const chosenLast = visible.sort(([a], [b]) => +(a === state.object) - +(b === state.object));
  if (state.hidden.includes(state.object)) return { masks: chosenLast, points: [], box: null };
  return { masks: chosenLast, points, box };
}
