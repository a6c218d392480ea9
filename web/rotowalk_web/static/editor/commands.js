/** @file What the editor can do. Keys, buttons and the help all come from this table. */

import { openNeighbour } from "../library/videos.js";
import { openExport } from "../dialogs/export-dialog.js";
import { openHelp } from "../dialogs/help-dialog.js";
import { openImport } from "../dialogs/import-dialog.js";
import { openSettings } from "../dialogs/settings-dialog.js";
import { cancelDrag, nudgePointer, pressByKey } from "../stage/pointer.js";
import { fit, zoom } from "../stage/view.js";
import { opened, state, update } from "../store.js";
import { magnify } from "../timeline/zoom.js";
import { resizeBrush } from "../tools/brush.js";
import { closePolygon, dropCorner } from "../tools/polygon.js";
import { TOOLS } from "../tools/tools.js";
import { lastFrame } from "./coverage.js";
import * as edits from "./edits.js";
import { changeSpeed, goTo, nearestKeyframe, step, togglePlaying } from "./navigation.js";
import { addObject, chooseObject, toggleHidden } from "./object-edits.js";
import { keyframesOf, unsavedEdits } from "./objects.js";
import { absence, clear, hasLock, toggleAbsent, toggleLock } from "./range-edits.js";
import { confirmMask, dismissSuggestion, offered, suggestionHere, visitNext } from "./review.js";
import { deselect, markEnd } from "./selection.js";
import { marked, track } from "./tracking.js";

/** @import { IconName } from "../ui/icons.js" */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} keys As `keyName` spells them.
 * @property {(key: string) => unknown} run
 * @property {() => void} [release] Runs when its key comes up.
 * @property {IconName} [icon]
 * @property {() => boolean} [enabled]
 * @property {() => boolean} [pressed]
 * @property {boolean} [repeats] Whether holding the key runs it again.
 */

const JUMP = 10;
const ZOOM_STEP = 1.4;
const BRUSH_STEP = 1.25;

/**
 * @param {string} label @param {string[]} keys @param {Command["run"]} run
 * @param {Partial<Command>} [more]
 * @returns {Command}
 */
const command = (label, keys, run, more) => ({ label, keys, run, ...more });

/** @type {(label: string, keys: string[], frames: number, icon?: IconName) => Command} */
const stepping = (label, keys, frames, icon) =>
  command(label, keys, () => step(frames), { icon, repeats: true });

/** @type {(label: string, key: string, direction: 1 | -1, icon: IconName) => Command} */
const toKeyframe = (label, key, direction, icon) =>
  command(label, [key], () => goTo(nearestKeyframe(direction) ?? state.wanted), {
    icon,
    enabled: () => nearestKeyframe(direction) !== undefined,
  });

/**
 * @param {string} label @param {string} key @param {IconName} icon
 * @param {"protect" | "outlineOnly" | "heat"} name
 */
const toggling = (label, key, icon, name) =>
  command(label, [key], () => update({ [name]: !state[name] }), {
    icon,
    pressed: () => state[name],
  });

/** @type {(label: string, key: string, tidy: "holes" | "specks") => Command} */
const tidying = (label, key, tidy) =>
  command(label, [key], () => edits.paintHere({ tidy, protect: state.protect }), {
    icon: tidy,
    enabled: () =>
      state.shown?.masks.has(state.object) ||
      unsavedEdits().some(({ object }) => object === state.object),
  });

function remove() {
  if (state.polygon) dropCorner();
  else if (state.selection) clear(state.selection);
  else edits.removeKeyframe();
}

function cancel() {
  if (state.polygon) update({ polygon: null });
  else if (!cancelDrag()) deselect();
}

/** @param {string} key */
const enter = (key) =>
  state.polygon && !state.pointer?.byKeys ? closePolygon() : pressByKey(key !== "Enter");

const isKeyframe = () => keyframesOf(state.object).includes(edits.here().frame);
const hasPicture = () => state.shown !== null;
const hasMarks = () => marked().length > 0 || unsavedEdits().some((edit) => "frame" in edit);

export const MOVE = {
  previous: stepping("Previous frame", ["D", "←"], -1, "previousFrame"),
  next: stepping("Next frame", ["F", "→"], 1, "nextFrame"),
  back: stepping(`Back ${JUMP} frames`, ["C"], -JUMP),
  forward: stepping(`Forward ${JUMP} frames`, ["V"], JUMP),
  previousKeyframe: toKeyframe("Previous keyframe", "E", -1, "previousKeyframe"),
  nextKeyframe: toKeyframe("Next keyframe", "R", 1, "nextKeyframe"),
  first: command("First frame", ["Home"], () => goTo(opened().session.start)),
  last: command("Last frame", ["End"], () => goTo(lastFrame())),
  goTo: command("Go to frame", ["G"], () => document.getElementById("frame-number")?.focus()),
  play: command("Play or pause", ["Space"], togglePlaying, {
    icon: "play",
    enabled: hasPicture,
    pressed: () => state.playing,
  }),
  slower: command("Play slower", ["<"], () => changeSpeed(-1)),
  faster: command("Play faster", [">"], () => changeSpeed(1)),
  previousVideo: command("Previous video", ["PageUp"], () => openNeighbour(-1), { icon: "up" }),
  nextVideo: command("Next video", ["PageDown"], () => openNeighbour(1), { icon: "down" }),
};

export const CHOOSE_TOOL = Object.entries(TOOLS).map(([tool, { label, key, icon }]) =>
  command(label, [key], () => update({ tool }), { icon, pressed: () => state.tool === tool }),
);

export const MARK = {
  thinner: command("Smaller brush", ["["], () => resizeBrush(1 / BRUSH_STEP), { repeats: true }),
  thicker: command("Larger brush", ["]"], () => resizeBrush(BRUSH_STEP), { repeats: true }),
  protect: toggling("Protect other objects", "Shift+P", "protect", "protect"),
  holes: tidying("Fill holes", "J", "holes"),
  specks: tidying("Remove specks", "Shift+J", "specks"),
  nudge: command("Move the pointer", ["Shift+←", "Shift+↑", "Shift+↓", "Shift+→"], nudgePointer, {
    repeats: true,
  }),
  enter: command("Click, right-click", ["Enter", "Shift+Enter"], enter),
};

export const EDIT = {
  select: command("Start or end a range", ["A"], markEnd, {
    icon: "range",
    pressed: () => state.anchor !== null,
  }),
  absent: command("Absent", ["O"], toggleAbsent, {
    icon: "absent",
    enabled: hasPicture,
    pressed: () => Boolean(absence()),
  }),
  lock: command("Lock", ["L"], () => toggleLock(state.object, state.selection), {
    icon: "lock",
    enabled: () => keyframesOf(state.object).length > 0,
    pressed: () => hasLock(state.object, state.selection),
  }),
  remove: command("Clear", ["Delete", "Backspace"], remove, {
    icon: "removeKeyframe",
    enabled: () => Boolean(state.polygon ?? state.selection) || isKeyframe(),
  }),
  cancel: command("Cancel, or deselect", ["Esc"], cancel, { icon: "close" }),
  undo: command("Undo", ["Ctrl+Z"], () => (state.polygon ? dropCorner() : edits.undo()), {
    icon: "undo",
    enabled: () => opened().session.can_undo || unsavedEdits().length > 0 || !!state.polygon,
  }),
  redo: command("Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], edits.redo, {
    icon: "redo",
    enabled: () => opened().session.can_redo || unsavedEdits().some((edit) => !edit.object),
  }),
};

export const OBJECTS = {
  add: command("Add object", ["N"], addObject, { icon: "plus" }),
  choose: command("Choose object", [..."123456789"], (key) => chooseObject(Number(key))),
  rename: command("Rename object", ["F2"], () => update({ renaming: state.object })),
  hide: command("Hide object", ["H"], () => toggleHidden(state.object)),
};

export const WORK = {
  track: command("Track", ["T"], () => track(state.selection), {
    icon: "track",
    enabled: hasMarks,
  }),
  settings: command("Tracking settings", [","], openSettings, { icon: "settings" }),
  suggestion: command("Next suggestion", ["S"], visitNext, {
    icon: "spot",
    enabled: () => offered().length > 0,
  }),
  confirm: command("Looks right", ["Y"], confirmMask, {
    icon: "check",
    enabled: () => hasMarks() && !isKeyframe(),
  }),
  dismiss: command("Dismiss suggestion", ["I"], dismissSuggestion, {
    icon: "close",
    enabled: () => suggestionHere() !== null,
  }),
  import: command("Import", ["Ctrl+I"], openImport, { icon: "upload", enabled: hasPicture }),
  export: command("Export", ["Ctrl+E"], openExport, { icon: "download", enabled: hasMarks }),
};

export const VIEW = {
  zoomOut: command("Zoom out", ["-"], () => zoom(1 / ZOOM_STEP), { icon: "minus", repeats: true }),
  zoomIn: command("Zoom in", ["+", "="], () => zoom(ZOOM_STEP), { icon: "plus", repeats: true }),
  fit: command("Fit to window", ["0"], fit, { icon: "fit" }),
  bare: command("Hold for the bare frame", ["Z"], () => update({ bare: true }), {
    release: () => update({ bare: false }),
  }),
  outline: toggling("Outline only", "Shift+O", "outline", "outlineOnly"),
  heat: toggling("Uncertainty heat map", "U", "heat", "heat"),
  wider: command("Zoom the timeline out", ["↓"], () => magnify(1 / 2), {
    icon: "minus",
    enabled: () => state.magnified !== null,
  }),
  closer: command("Zoom the timeline in", ["↑"], () => magnify(2), { icon: "plus" }),
  help: command("Keys and help", ["F1", "?"], () => openHelp(SECTIONS), { icon: "help" }),
};

/** @type {Record<string, Command[]>} */
export const SECTIONS = {
  Move: Object.values(MOVE),
  Objects: Object.values(OBJECTS),
  Mark: [...CHOOSE_TOOL, ...Object.values(MARK)],
  Track: Object.values(WORK),
  Edit: Object.values(EDIT),
  View: Object.values(VIEW),
};
