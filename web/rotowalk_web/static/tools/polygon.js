import { polygonMask } from "../masks/shapes.js";
import { currentView } from "../stage/view.js";
import { frameSize, state, update, watch } from "../store.js";
import { painting, savePainting } from "./brush.js";

/** @import { Place } from "../masks/shapes.js" */

/** In CSS pixels: a click this near the first or the last corner is on it. */
const ON_FIRST = 8;
const ON_LAST = 3;

export function closePolygon() {
  const { polygon } = state;
  update({ polygon: null });
  if (!polygon) return;
  savePainting(painting(polygon, polygonMask(polygon.corners, frameSize()), polygon.erases));
}

export function dropCorner() {
  const { polygon } = state;
  const corners = polygon?.corners.slice(0, -1) ?? [];
  update({ polygon: polygon && corners.length ? { ...polygon, corners } : null });
}

/** @param {Place} one @param {Place} other */
const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) * currentView().scale;

/** @type {import("./tools.js").Tool} */
export const polygonTool = {
  label: "Polygon",
  key: "P",
  icon: "polygon",
  hint: "Click each corner, then the first again. Begin with a right click to erase.",
  cursor: "crosshair",
  paints: true,

  /** One that is left unfinished is closed, since undo is cheaper than drawing it again. */
  attend(signal) {
    const closeIfLeft = () => {
      const { polygon, tool, object, wanted } = state;
      if (tool !== "polygon" || polygon?.object !== object || polygon.frame !== wanted)
        closePolygon();
    };
    watch(["tool", "object", "wanted"], closeIfLeft, signal);
    signal.addEventListener("abort", closePolygon);
  },

  press({ x, y }, target, reversed) {
    const drawn = state.polygon ?? { ...target, corners: [], erases: reversed };
    const { corners } = drawn;
    const onLast = corners.length > 0 && apart({ x, y }, corners[corners.length - 1]) < ON_LAST;
    if (corners.length >= 3 && (onLast || apart({ x, y }, corners[0]) < ON_FIRST)) closePolygon();
    else if (!onLast) update({ polygon: { ...drawn, corners: [...corners, { x, y }] } });
    return null;
  },
};
