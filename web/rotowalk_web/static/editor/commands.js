/** @file What the editor can do. Keys, buttons and the help all come from this table. */

import { openExport } from "../panels/export-dialog.js";
import { openHelp } from "../panels/help-dialog.js";
import { openSettings } from "../panels/settings-dialog.js";
import { fit, zoom } from "../stage/view.js";
import { opened, state, update } from "../store.js";
import { resizeBrush } from "../tools/brush.js";
import { TOOLS } from "../tools/tools.js";
import { lastFrame } from "./coverage.js";
import * as edits from "./edits.js";
import { goTo, nearestKeyframe, step, togglePlaying } from "./navigation.js";
import { keyframesOf, unsavedEdits } from "./objects.js";
import { confirmMask, dismissSuggestion, suggestionHere, visitNext } from "./review.js";
import { marked, track } from "./tracking.js";

/** @import { IconName } from "../ui/icons.js" */

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} keys As `keyName` spells them.
 * @property {(key: string) => unknown} run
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
};

export const CHOOSE_TOOL = Object.entries(TOOLS).map(([tool, { label, key, icon }]) =>
  command(label, [key], () => update({ tool }), { icon, pressed: () => state.tool === tool }),
);

export const MARK = {
  thinner: command("Smaller brush", ["["], () => resizeBrush(1 / BRUSH_STEP), { repeats: true }),
  thicker: command("Larger brush", ["]"], () => resizeBrush(BRUSH_STEP), { repeats: true }),
  absent: command("Mark absent on this frame", ["O"], edits.markAbsent, {
    icon: "absent",
    enabled: hasPicture,
  }),
  removeKeyframe: command("Remove this keyframe", ["Delete", "Backspace"], edits.removeKeyframe, {
    icon: "removeKeyframe",
    enabled: () => keyframesOf(state.object).includes(edits.here().frame),
  }),
  undo: command("Undo", ["Ctrl+Z"], edits.undo, {
    icon: "undo",
    enabled: () => opened().session.can_undo || unsavedEdits().length > 0,
  }),
  redo: command("Redo", ["Ctrl+Shift+Z", "Ctrl+Y"], edits.redo, {
    icon: "redo",
    enabled: () => opened().session.can_redo || unsavedEdits().some((edit) => !edit.object),
  }),
};

export const OBJECTS = {
  add: command("Add object", ["N"], edits.addObject, { icon: "plus" }),
  choose: command("Choose object", [..."123456789"], (key) => edits.chooseObject(Number(key))),
  rename: command("Rename object", ["F2"], () => update({ renaming: state.object })),
};

export const WORK = {
  track: command("Track", ["T"], track, { icon: "track", enabled: hasMarks }),
  settings: command("Tracking settings", [","], openSettings, { icon: "settings" }),
  suggestion: command("Next suggestion", ["S"], visitNext, {
    icon: "spot",
    enabled: () => state.suggestions.length > 0,
  }),
  confirm: command("Looks right: make it a keyframe", ["Y"], confirmMask, {
    icon: "check",
    enabled: () => hasMarks() && !keyframesOf(state.object).includes(edits.here().frame),
  }),
  dismiss: command("Dismiss this suggestion", ["I"], dismissSuggestion, {
    icon: "close",
    enabled: () => suggestionHere() !== null,
  }),
  export: command("Export", ["Ctrl+E"], openExport, { icon: "download", enabled: hasMarks }),
};

export const VIEW = {
  zoomOut: command("Zoom out", ["-"], () => zoom(1 / ZOOM_STEP), { icon: "minus", repeats: true }),
  zoomIn: command("Zoom in", ["+", "="], () => zoom(ZOOM_STEP), { icon: "plus", repeats: true }),
  fit: command("Fit to window", ["0"], fit, { icon: "fit" }),
  help: command("Keys and help", ["F1", "?"], () => openHelp(SECTIONS), { icon: "help" }),
};

/** @type {Record<string, Command[]>} */
export const SECTIONS = {
  Move: Object.values(MOVE),
  Mark: [...CHOOSE_TOOL, ...Object.values(MARK)],
  Objects: Object.values(OBJECTS),
  Track: Object.values(WORK),
  View: Object.values(VIEW),
};
