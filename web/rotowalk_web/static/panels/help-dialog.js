import { openDialog } from "../ui/dialog.js";
import { div, el } from "../ui/dom.js";

const POINTER = [
  { label: "Include, or paint", keys: ["Click"] },
  { label: "Exclude, or erase", keys: ["Right-click", "Alt+click"] },
  { label: "Zoom at the pointer", keys: ["Wheel", "Pinch"] },
  { label: "Pan", keys: ["Shift+drag", "Middle-drag"] },
];

/**
 * A long run of keys is named by its ends.
 * @param {string[]} keys
 */
const shortened = (keys) => (keys.length > 2 ? [`${keys[0]}–${keys.at(-1)}`] : keys);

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
