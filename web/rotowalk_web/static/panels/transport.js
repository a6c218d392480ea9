import { MOVE } from "../editor/commands.js";
import { lastFrame } from "../editor/coverage.js";
import { goTo } from "../editor/navigation.js";
import { opened, state, watch } from "../store.js";
import { div, el, setText, span } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";
import { clock } from "../ui/wording.js";
import { commandButton } from "./command-button.js";

const LEGEND = {
  keyframe: "Keyframe",
  fresh: "Tracked",
  stale: "Stale",
  doubt: "Doubt",
  suggested: "Suggestion",
};

/** The frame counter and the buttons that move through the video. */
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
      ),
      div(
        "row legend",
        ...Object.entries(LEGEND).map(([kind, text]) => span("row", span(kind), text)),
      ),
    );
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
