import { pan } from "../stage/view.js";

/** @type {import("./tools.js").Tool} */
export const hand = {
  label: "Pan",
  key: "M",
  icon: "pan",
  hint: "Drag to move the picture. With any tool, Shift-drag does the same.",
  cursor: "grab",
  press(start) {
    let last = start.onStage;
    return {
      move({ onStage }) {
        pan(onStage.x - last.x, onStage.y - last.y);
        last = onStage;
      },
      release() {},
    };
  },
};
