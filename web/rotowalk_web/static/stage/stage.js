/** @file The frame on screen: its picture on one canvas, and what lies over it on another. */

import { state, update, watch } from "../store.js";
import { TOOLS } from "../tools/tools.js";
import { blankContext, onResize } from "../ui/canvas.js";
import { el } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { Callout } from "./callout.js";
import { listenToDevices } from "./devices.js";
import { paintGuides } from "./guides.js";
import { paintMasks, paintPicture, placePicture } from "./painting.js";
import { sceneOf } from "./scene.js";
import { currentView } from "./view.js";

/** @import { Place } from "../masks/shapes.js" */
/** @import { Box } from "../schemas.js" */

/** In CSS pixels, beyond what the brush can take. */
const POINTER_REACH = 14;

export class Stage extends Panel {
  #picture = el("canvas", { role: "img", hidden: true });
  #overlay = el("canvas", { className: "overlay" });
  /** @type {ImageBitmap | null} */
  #drawn = null;
  #request = 0;
  #wholeIsDue = false;
  /** @type {Place[]} Where the pointer was last drawn, and has been since. */
  #trail = [];

  /** @override */
  build() {
    const { signal } = this;
    this.append(this.#picture, this.#overlay, new Callout());
    listenToDevices(this.#overlay, signal);
    const measure = () => {
      const { width, height } = this.getBoundingClientRect();
      update({ stageSize: { width, height } });
    };
    measure();
    onResize(this, measure, signal);
    signal.addEventListener("abort", () => cancelAnimationFrame(this.#request));

    const redraw = () => this.#redraw(true);
    watch(
      ["session", "timeline", "edits", "polygon", "suggestion", "comments", "newPin"],
      redraw,
      signal,
    );
    watch(["object", "hidden", "tool", "brushSize", "view", "stageSize"], redraw, signal);
    watch(["opacity", "outlineOnly", "heat", "bare"], redraw, signal);
    watch(["gesture"], () => this.#redraw(!state.gesture?.paint || !state.pointer), signal);
    watch(["pointer"], () => this.#followPointer(), signal);
    // Drawn at once, so that the picture is never behind the counter, not even by one refresh.
    watch(["shown"], () => this.#draw(true), signal);

    const style = () => {
      const { brightness, contrast, tool } = state;
      const plain = brightness === 1 && contrast === 1;
      this.#picture.style.filter = plain ? "" : `brightness(${brightness}) contrast(${contrast})`;
      this.#overlay.style.cursor = TOOLS[tool].cursor;
    };
    watch(["brightness", "contrast", "tool"], style, signal);
  }

  #followPointer() {
    const isDrawn = TOOLS[state.tool].paints || state.pointer?.byKeys;
    if (isDrawn || this.#trail.length) this.#redraw(!TOOLS[state.tool].sized);
    if (!isDrawn) this.#trail = [];
    else if (state.pointer) this.#trail.push(state.pointer);
  }

  /** @param {boolean} whole Or else only where the brush has been. */
  #redraw(whole) {
    this.#wholeIsDue ||= whole;
    this.#request ||= requestAnimationFrame(() => this.#draw(this.#wholeIsDue));
  }

  /** @returns {Box} */
  #aroundTrail() {
    const reach = 2 * (state.brushSize + 4) * currentView().scale + POINTER_REACH;
    const [xs, ys] = [this.#trail.map(({ x }) => x), this.#trail.map(({ y }) => y)];
    return [
      Math.min(...xs) - reach,
      Math.min(...ys) - reach,
      Math.max(...xs) + reach,
      Math.max(...ys) + reach,
    ];
  }

  /** @param {boolean} whole */
  #draw(whole) {
    cancelAnimationFrame(this.#request);
    const part = whole || !this.#trail.length ? null : this.#aroundTrail();
    [this.#request, this.#wholeIsDue] = [0, false];
    this.#trail = state.pointer ? this.#trail.slice(-1) : [];
    const { shown, stageSize } = state;
    if (!shown) return;
    if (shown.picture !== this.#drawn) {
      paintPicture(this.#picture, (this.#drawn = shown.picture));
      this.#picture.ariaLabel = `Frame ${shown.frame}`;
    }
    placePicture(this.#picture);
    this.#picture.hidden = false;
    const context = blankContext(this.#overlay, stageSize, part);
    if (state.bare) return;
    const scene = sceneOf(shown);
    paintMasks(context, scene.masks, shown);
    paintGuides(context, scene);
  }
}

customElements.define("rw-stage", Stage);
