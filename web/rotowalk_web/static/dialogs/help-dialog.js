import { openDialog } from "../ui/dialog.js";
import { div, el } from "../ui/dom.js";

const POINTER = [
  { label: "Include, or paint", keys: ["Click"] },
  { label: "Exclude, or erase", keys: ["Right-click", "Alt+click"] },
  { label: "Zoom at the pointer", keys: ["Wheel", "Pinch"] },
  { label: "Pan the picture", keys: ["Shift+drag", "Swipe"] },
  { label: "Select on the timeline", keys: ["Shift+drag"] },
];

/**
 * A long run of keys is named as one.
 * @param {string[]} keys
 */
function shortened(keys) {
  if (keys.length <= 2) return keys;
  return [keys[0].startsWith("Shift") ? "Shift+arrows" : `${keys[0]}–${keys.at(-1)}`];
}

/** @param {Record<string, {label: string, keys: string[]}[]>} sections */
export function openHelp(sections) {
  const lists = Object.entries({ ...sections, Pointer: POINTER }).map(([title, commands]) => {
    const rows = commands.map(({ label, keys }) =>
      div(
        "row",
        el("dt", { className: "grow" }, label),
        el("dd", {}, ...shortened(keys).map((key) => el("kbd", {}, key))),
      ),
    );
    return el("section", {}, el("h3", {}, title), el("dl", {}, ...rows));
  });
  openDialog(
    "Keys",
    "help",
    el("p", {}, "Click an object, track it, and fix what is suggested. Every edit saves itself."),
    div("columns", ...lists),
  );
}
