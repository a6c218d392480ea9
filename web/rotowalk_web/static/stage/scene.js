/** @file What lies over the picture: the saved masks and clicks, with unsaved marks on top. */

import { findObject, unsavedEdits } from "../editor/objects.js";
import { EMPTY } from "../masks/mask.js";
import { stroked } from "../masks/stroke.js";
import { frameSize, state } from "../store.js";

/** @import { Shown } from "../editor/frames.js" */

/** @param {Shown} shown */
export function sceneOf(shown) {
  const masks = new Map([...shown.masks].filter(([number]) => findObject(number)));
  const prompt = shown.prompts.find(({ object }) => object === state.object);
  const points = [...(prompt?.points ?? [])];
  let box = prompt?.box;

  for (const mark of [...unsavedEdits(), ...(state.gesture ? [state.gesture] : [])]) {
    if (mark.frame !== shown.frame || !mark.object) continue;
    if (mark.stroke) {
      masks.set(mark.object, stroked(masks.get(mark.object) ?? EMPTY, mark.stroke, frameSize()));
    }
    if (mark.object !== state.object) continue;
    if (mark.point) points.push(mark.point);
    box = mark.box ?? box;
  }
  return { masks, points, box };
}
