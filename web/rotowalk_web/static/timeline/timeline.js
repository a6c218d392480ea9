import { lastFrame, nearestCovered } from "../editor/coverage.js";
import { goTo } from "../editor/navigation.js";
import { objects } from "../editor/objects.js";
import { deselect, select } from "../editor/selection.js";
import { opened, state, watch } from "../store.js";
import { onResize } from "../ui/canvas.js";
import { div, el, keyedList, span } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { zoomFactor } from "../ui/wheel.js";
import { lane, paintLanes } from "./lane.js";
import { along, followPlayhead, frameAt, framesInSight, magnify, scrollTo } from "./zoom.js";

const MOST_TICKS = 16;

/** A long video needs far more zoom than a picture does, so a notch counts this many times. */
const ZOOM_PACE = 2;

/** Multiples of 1, 2 or 5 times a power of ten. */
function ticks() {
  const [start, stop] = framesInSight();
  const least = Math.max(1, (stop - start) / MOST_TICKS);
  const power = 10 ** Math.floor(Math.log10(least));
  const gap = power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
  const first = Math.ceil(start / gap);
  return Array.from({ length: Math.ceil(stop / gap) - first }, (_, place) => (first + place) * gap);
}

/** @param {number} fraction */
const length = (fraction) => `${100 * fraction}%`;

/** @param {number} frame */
function tick(frame) {
  const node = span("tick", String(frame));
  node.style.left = length(along(frame + 0.5));
  return node;
}

/** The video from left to right, with a lane for each object. Dragging on it scrubs. */
export class Timeline extends Panel {
  #ruler = el("div", {
    className: "ruler",
    role: "slider",
    tabIndex: 0,
    ariaLabel: "Timeline",
    ariaValueMin: "0",
  });

  /** @override */
  build() {
    const [ruler, { signal }] = [this.#ruler, this];
    const [lanes, playhead, selection] = [div("lanes"), span("playhead"), span("selection")];
    const scroller = el("input", {
      type: "range",
      className: "scroller",
      ariaLabel: "First frame in sight",
    });
    const sheet = div(
      "sheet",
      div("ruler-row", ruler),
      lanes,
      div("playhead-track", selection, playhead),
    );
    this.append(div("scrolling", sheet), scroller);
    this.#dragOn(sheet);
    sheet.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    scroller.oninput = () => scrollTo(scroller.valueAsNumber);

    const showRuler = () => {
      const [[start, stop], { frames }] = [framesInSight(), opened().video];
      ruler.replaceChildren(...ticks().map(tick));
      ruler.ariaValueMax = String(lastFrame());
      Object.assign(scroller, {
        max: frames - stop + start,
        value: start,
        disabled: !state.magnified,
      });
      scroller.style.setProperty("--share", length((stop - start) / frames));
    };
    const showPlayhead = () => {
      const [frame, [start, stop]] = [
        Math.min(state.wanted, lastFrame()),
        state.selection ?? [0, 0],
      ];
      playhead.style.translate = `calc(${100 * along(frame + 0.5)}cqw - 1px)`;
      ruler.ariaValueNow = String(frame);
      selection.hidden = !state.selection;
      const [left, right] = [start, stop].map((end) => Math.max(-0.01, Math.min(1.01, along(end))));
      Object.assign(selection.style, { left: length(left), width: length(right - left) });
    };
    const showRows = keyedList(lanes, (object) => object.number, lane);
    const showLanes = () => {
      showRows(objects());
      paintLanes(lanes, objects());
    };
    watch(["wanted"], followPlayhead, signal);
    watch(["video", "magnified"], showRuler, signal);
    watch(["video", "magnified", "wanted", "selection"], showPlayhead, signal);
    watch(
      ["video", "magnified", "session", "edits", "timeline", "suggestions", "object"],
      showLanes,
      signal,
    );
    onResize(this, showLanes, signal);
  }

  /** @param {MouseEvent} event */
  #fractionAt({ clientX }) {
    const { left, width } = this.#ruler.getBoundingClientRect();
    return Math.max(0, Math.min(1 - 1e-9, (clientX - left) / width));
  }

  /**
   * With Shift it selects too.
   * @param {HTMLElement} sheet
   */
  #dragOn(sheet) {
    /** @type {number | null} */
    let from = null;
    /** @param {PointerEvent} event */
    const frameOf = (event) => nearestCovered(Math.floor(frameAt(this.#fractionAt(event))));
    /** @param {PointerEvent} event */
    const scrub = (event) => {
      goTo(frameOf(event));
      if (from !== null) select(from, frameOf(event));
    };
    sheet.onpointerdown = (event) => {
      if (event.button || /** @type {Element} */ (event.target).closest(".lane-name")) return;
      sheet.setPointerCapture(event.pointerId);
      from = event.shiftKey ? frameOf(event) : null;
      if (event.shiftKey) deselect();
      scrub(event);
    };
    sheet.onpointermove = (event) => {
      if (sheet.hasPointerCapture(event.pointerId)) scrub(event);
    };
  }

  /**
   * Over the names, it is left to scroll the lanes.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    const { deltaX, deltaY, shiftKey, target } = event;
    if (/** @type {Element} */ (target).closest(".lane-name")) return;
    event.preventDefault();
    if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY)) {
      const moved = frameAt((deltaX || deltaY) / this.#ruler.clientWidth);
      return scrollTo((deltaX || deltaY) > 0 ? Math.ceil(moved) : Math.floor(moved));
    }
    magnify(zoomFactor(event) ** ZOOM_PACE, frameAt(this.#fractionAt(event)));
  }
}

customElements.define("rw-timeline", Timeline);
