/** @file The canvas: it draws the frame on screen, and hands the pointer to the chosen tool. */

import { here } from "../editor/edits.js";
import { goTo } from "../editor/navigation.js";
import { state, update, watch } from "../store.js";
import { TOOLS } from "../tools/tools.js";
import { el } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { Callout } from "./callout.js";
import { paintBrushTip, paintFrame } from "./painting.js";
import { toFrame, zoom } from "./view.js";

/** @import { Place } from "../masks/stroke.js" */
/** @import { Drag, Pointer } from "../tools/tools.js" */

const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;
/** Zoom per pixel of scrolling. A pinch on a touchpad comes as small scrolls with Ctrl held. */
const WHEEL_ZOOM = 0.002;
const PINCH_ZOOM = 0.01;

export class Stage extends Panel {
  #canvas = el("canvas", { role: "img" });
  /** @type {Place | null} */
  #hover = null;
  /** @type {Drag | null} */
  #drag = null;
  #request = 0;

  /** @override */
  build() {
    const canvas = this.#canvas;
    this.append(canvas, new Callout());
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerleave = () => this.#hoverAt(null);
    canvas.onpointerup = canvas.onpointercancel = () => this.#release();
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });

    const observer = new ResizeObserver(([{ contentRect }]) => {
      update({ stageSize: { width: contentRect.width, height: contentRect.height } });
    });
    observer.observe(this);
    this.signal.addEventListener("abort", () => {
      observer.disconnect();
      cancelAnimationFrame(this.#request);
    });
    this.#followDensity();

    const redraw = () => this.#redraw();
    watch(["shown", "session", "timeline", "edits", "gesture", "suggestion"], redraw, this.signal);
    watch(["object", "tool", "brushSize", "view", "stageSize"], redraw, this.signal);
    watch(["tool"], () => (canvas.style.cursor = TOOLS[state.tool].cursor), this.signal);
    // Drawn at once, so that the picture is never behind the counter, not even by one refresh.
    watch(["shown"], () => this.#draw(), this.signal);
  }

  /** The density changes when the window moves to another screen. */
  #followDensity() {
    this.#redraw();
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener(
      "change",
      () => this.#followDensity(),
      { once: true, signal: this.signal },
    );
  }

  #redraw() {
    this.#request ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    const canvas = this.#canvas;
    const width = Math.round(state.stageSize.width * devicePixelRatio);
    const height = Math.round(state.stageSize.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.reset();
    if (!state.shown) return;
    context.scale(devicePixelRatio, devicePixelRatio);
    paintFrame(context, state.shown);
    canvas.ariaLabel = `Frame ${state.shown.frame}`;
    if (this.#hover && TOOLS[state.tool].sized) {
      paintBrushTip(context, this.#hover, state.brushSize / 2);
    }
  }

  /** @param {MouseEvent} event @returns {Pointer} */
  #locate(event) {
    const { left, top } = this.#canvas.getBoundingClientRect();
    const onStage = { x: event.clientX - left, y: event.clientY - top };
    return { ...toFrame(onStage), onStage };
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!state.shown || this.#drag || event.button > RIGHT_BUTTON) return;
    const tool = event.button === MIDDLE_BUTTON || event.shiftKey ? TOOLS.pan : TOOLS[state.tool];
    if (state.playing && tool !== TOOLS.pan) goTo(state.shown.frame);
    const reversed = event.button === RIGHT_BUTTON || event.altKey;
    this.#canvas.setPointerCapture(event.pointerId);
    this.#drag = tool.press(this.#locate(event), here(), reversed);
  }

  /** @param {PointerEvent} event */
  #move(event) {
    if (!event.isPrimary) return;
    const pointer = this.#locate(event);
    this.#drag?.move(pointer);
    this.#hoverAt(pointer.onStage);
  }

  #release() {
    this.#drag?.release();
    this.#drag = null;
    update({ gesture: null });
  }

  /** @param {Place | null} place */
  #hoverAt(place) {
    this.#hover = place;
    if (TOOLS[state.tool].sized) this.#redraw();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const rate = event.ctrlKey ? PINCH_ZOOM : WHEEL_ZOOM;
    const exponent = Math.max(-0.5, Math.min(0.5, -event.deltaY * rate));
    zoom(Math.exp(exponent), this.#locate(event).onStage);
  }
}

customElements.define("rw-stage", Stage);
