import { EDIT, MOVE, VIEW, WORK } from "../editor/commands.js";
import { lastFrame } from "../editor/coverage.js";
import { SPEEDS, goTo } from "../editor/navigation.js";
import { opened, state, update, watch } from "../store.js";
import { div, el, setText, span } from "../ui/dom.js";
import { setChoices } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";
import { capitalised, clock, frameRange } from "../ui/wording.js";
import { commandButton } from "../panels/command-button.js";

const LEGEND = {
  keyframe: "Keyframe",
  quality: "Quality",
  stale: "Stale",
  suggested: "Suggestion",
};

/** The frame counter the buttons that move through the video, and those for a selection. */
export class Transport extends Panel {
  /** @override */
  build() {
    const { signal } = this;
    this.append(
      this.#counter(),
      div(
        "row playback",
        commandButton(MOVE.previousKeyframe, signal),
        commandButton(MOVE.previous, signal),
        commandButton(MOVE.play, signal, "icon-button play", icon("pause")),
        commandButton(MOVE.next, signal),
        commandButton(MOVE.nextKeyframe, signal),
        this.#speedMenu(),
      ),
      div(
        "row timeline-tools",
        ...this.#legendOrSelection(),
        commandButton(EDIT.select, signal),
        commandButton(VIEW.wider, signal),
        commandButton(VIEW.closer, signal),
      ),
    );
  }

  #speedMenu() {
    const menu = el("select", { ariaLabel: "Playback speed", title: "Playback speed (< and >)" });
    setChoices(
      menu,
      SPEEDS.map((speed) => [speed, `${speed}×`]),
    );
    menu.onchange = () => update({ speed: Number(menu.value) });
    watch(["speed"], () => (menu.value = String(state.speed)), this.signal);
    return menu;
  }

  #legendOrSelection() {
    const keys = Object.entries(LEGEND).map(([kind, text]) => span("row", span(kind), text));
    const [legend, range] = [div("row legend", ...keys), el("strong")];
    /** @param {import("../editor/commands.js").Command} command @param {string} caption */
    const action = (command, caption) =>
      commandButton({ ...command, icon: undefined }, this.signal, "button small", caption);
    const actions = el(
      "div",
      { className: "row selected", role: "group", ariaLabel: "Selection" },
      range,
      action(WORK.track, "Track"),
      action(EDIT.remove, "Clear"),
      action(EDIT.lock, "Lock"),
      action(EDIT.absent, "Absent"),
      commandButton(EDIT.cancel, this.signal),
    );
    const show = () => {
      [legend.hidden, actions.hidden] = [Boolean(state.selection), !state.selection];
      if (state.selection) setText(range, capitalised(frameRange(...state.selection)));
    };
    watch(["selection"], show, this.signal);
    return [legend, actions];
  }

  #counter() {
    const number = el("input", { id: "frame-number", inputMode: "numeric", autocomplete: "off" });
    const total = span("muted");
    const time = span("muted time");
    const show = () => {
      const { fps, status } = opened().video;
      const frame = state.shown?.frame ?? 0;
      if (document.activeElement !== number) number.value = String(frame);
      setText(total, `/ ${lastFrame()}${status === "processing" ? " read so far" : ""}`);
      setText(time, fps ? clock(frame / fps, 2) : "");
    };
    number.onfocus = () => number.select();
    number.onblur = show;
    number.onkeydown = (event) => {
      if (event.key === "Enter" && /^\s*\d+\s*$/.test(number.value)) goTo(Number(number.value));
      if (event.key === "Enter" || event.key === "Escape") number.blur();
    };
    watch(["shown", "video", "session"], show, this.signal);
    const label = el("label", { className: "muted", htmlFor: number.id }, "Frame");
    return div("row counter", label, number, total, time);
  }
}

customElements.define("rw-transport", Transport);
