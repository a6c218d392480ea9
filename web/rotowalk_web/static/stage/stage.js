/** @file The frame on screen: its picture on one canvas, and what lies over it on another. */

import { state, update, watch } from "../store.js";
import { TOOLS } from "../tools/tools.js";
import { blankContext, onResize } from "../ui/canvas.js";
import { el } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { Callout } from "./callout.js";
import { listenToDevices } from "./devices.js";
import { paintGuides } from "./guides.js";
import { paintMasks, paintPicture } from "./painting.js";
import { sceneOf } from "./scene.js";
import { currentView } from "./view.js";

export class Stage extends Panel {
  #picture = el("canvas", { role: "img", ariaLabel: "The video" });
  #overlay = el("canvas", { className: "overlay" });
  /** @type {unknown[]} What the picture was last drawn from. */
  #drawn = [];
  #request = 0;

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

    const redraw = () => void (this.#request ||= requestAnimationFrame(() => this.#draw()));
    watch(["session", "timeline", "edits", "gesture", "polygon", "suggestion"], redraw, signal);
    watch(["object", "hidden", "tool", "brushSize", "view", "stageSize"], redraw, signal);
    watch(["opacity", "outlineOnly", "heat", "bare"], redraw, signal);
    let drewPointer = false;
    const followPointer = () => {
      const draws = Boolean(TOOLS[state.tool].paints || state.pointer?.byKeys);
      if (draws || drewPointer) redraw();
      drewPointer = draws;
    };
    watch(["pointer"], followPointer, signal);
    // Drawn at once, so that the picture is never behind the counter, not even by one refresh.
    watch(["shown"], () => this.#draw(), signal);

    const style = () => {
      const { brightness, contrast, tool } = state;
      const plain = brightness === 1 && contrast === 1;
      this.#picture.style.filter = plain ? "" : `brightness(${brightness}) contrast(${contrast})`;
      this.#overlay.style.cursor = TOOLS[tool].cursor;
    };
    watch(["brightness", "contrast", "tool"], style, signal);
  }

  #draw() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    const { shown, stageSize } = state;
    if (!shown) return;
    const sources = [shown.picture, stageSize, ...Object.values(currentView())];
    if (sources.some((source, place) => source !== this.#drawn[place])) {
      paintPicture(blankContext(this.#picture, stageSize), shown.picture);
      this.#picture.ariaLabel = `Frame ${shown.frame}`;
      this.#drawn = sources;
    }
    const context = blankContext(this.#overlay, stageSize);
    if (state.bare) return;
    const scene = sceneOf(shown);
    paintMasks(context, scene.masks, shown);
    paintGuides(context, scene);
  }
}

customElements.define("rw-stage", Stage);
