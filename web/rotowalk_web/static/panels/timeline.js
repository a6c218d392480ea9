import { lastFrame } from "../editor/coverage.js";
import { goTo } from "../editor/navigation.js";
import { objects } from "../editor/objects.js";
import { opened, state, watch } from "../store.js";
import { div, el, keyedList, span } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { along, lane, markAt } from "./lane.js";

const MOST_TICKS = 16;

/**
 * Multiples of 1, 2 or 5 times a power of ten.
 * @param {number} frames
 */
function ticks(frames) {
  const least = Math.max(1, frames / MOST_TICKS);
  const power = 10 ** Math.floor(Math.log10(least));
  const gap = power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
  return Array.from({ length: Math.ceil(frames / gap) }, (_, place) => place * gap);
}

/** The whole video from left to right, with a lane for each object. Dragging on it scrubs. */
export class Timeline extends Panel {
  /** @override */
  build() {
    const ruler = el("div", {
      className: "ruler",
      role: "slider",
      tabIndex: 0,
      ariaLabel: "Timeline",
      ariaValueMin: "0",
    });
    const lanes = div("lanes");
    const playhead = span("playhead");
    const sheet = div("sheet", div("ruler-row", ruler), lanes, div("playhead-track", playhead));
    this.append(sheet);
    this.#scrubOn(sheet, ruler);

    const showLanes = keyedList(lanes, (object) => object.number, lane);
    const showRuler = () => {
      const labels = ticks(opened().video.frames).map((at) => markAt("tick", at, String(at)));
      ruler.replaceChildren(...labels);
      ruler.ariaValueMax = String(lastFrame());
    };
    const showPlayhead = () => {
      const frame = Math.min(state.wanted, lastFrame());
      playhead.style.left = along(frame + 0.5);
      ruler.ariaValueNow = String(frame);
    };
    watch(["video"], showRuler, this.signal);
    watch(["video", "wanted"], showPlayhead, this.signal);
    watch(
      ["video", "session", "edits", "timeline", "suggestions", "object"],
      () => showLanes(objects()),
      this.signal,
    );
  }

  /** @param {HTMLElement} sheet @param {HTMLElement} ruler */
  #scrubOn(sheet, ruler) {
    /** @param {PointerEvent} event */
    const scrub = (event) => {
      const { left, width } = ruler.getBoundingClientRect();
      goTo(Math.floor(((event.clientX - left) / width) * opened().video.frames));
    };
    sheet.onpointerdown = (event) => {
      if (event.button || /** @type {Element} */ (event.target).closest(".lane-name")) return;
      sheet.setPointerCapture(event.pointerId);
      scrub(event);
    };
    sheet.onpointermove = (event) => {
      if (sheet.hasPointerCapture(event.pointerId)) scrub(event);
    };
  }
}

customElements.define("rw-timeline", Timeline);
