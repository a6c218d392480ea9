import { openComment } from "../editor/comments.js";
import { pixelAt } from "./click.js";

/** @type {import("./tools.js").Tool} */
export const pin = {
  label: "Comment",
  key: "Shift+C",
  icon: "comment",
  hint: "Click a spot to pin a comment to it.",
  cursor: "crosshair",
  looks: true,
  press(pointer, { frame }) {
    const spot = pixelAt(pointer);
    return spot && { move() {}, release: () => openComment(frame, spot) };
  },
};
