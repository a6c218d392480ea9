/** @file Where each object goes, and the chosen one's speed. A sudden leap is often an error. */

import * as api from "../api.js";
import { goTo } from "../editor/navigation.js";
import { colourOf, nameOf } from "../editor/objects.js";
import { marked } from "../editor/tracking.js";
import { poll } from "../polling.js";
import { frameSize, opened, state, watch } from "../store.js";
import { div, el, setText, span, svg } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { figure } from "../ui/wording.js";

/** @import { Path } from "../schemas.js" */

const REFRESH_MS = 1000;

/** More paths than this are a tangle, so the rest are drawn only when chosen. */
const MOST_PATHS = 8;

/** @param {Path} path @param {(point: number) => string} placeOf It breaks where there is no speed. */
const line = ({ speed }, placeOf) =>
  speed.map((value, point) => `${value === null ? "M" : "L"}${placeOf(point)}`).join("");

/** @param {number} pixelsPerFrame */
const perSecond = (pixelsPerFrame) =>
  `${figure(Math.round(pixelsPerFrame * (opened().video.fps ?? 1)))} px/s`;

/** @param {Path} path */
const topSpeed = ({ speed }) => Math.max(0, ...speed.map(Number));

/** @param {Path} path @param {number} frame From 0 at its first frame to 1 at its last. */
const partWay = ({ frames }, frame) =>
  (frame - frames[0]) / (frames[frames.length - 1] - frames[0] || 1);

export class PathPlot extends Panel {
  /** @type {Map<number, Path>} */
  #paths = new Map();
  #version = "";
  #map = svg("svg", { role: "img", class: "map" });
  #dot = svg("path", { class: "now" });
  #chart = svg("svg", {
    role: "img",
    class: "chart",
    viewBox: "0 0 1 1",
    preserveAspectRatio: "none",
  });
  #cursor = svg("path", { class: "now" });
  #speed = span("grow");
  #fastest = el("button", { className: "link" });
  #plots = div(
    "plots",
    this.#map,
    div("row", el("h3", {}, "Speed"), this.#speed, this.#fastest),
    this.#chart,
  );
  #none = el(
    "p",
    { className: "none" },
    "Once the object is tracked, its path and speed show here.",
  );

  /** @override */
  build() {
    this.#plots.hidden = this.#none.hidden = true;
    this.append(this.#none, this.#plots);
    this.#chart.onclick = ({ clientX }) => {
      const { left, width } = this.#chart.getBoundingClientRect();
      const frames = this.#paths.get(state.object)?.frames ?? [0];
      goTo(
        Math.round(
          frames[0] + ((clientX - left) / width) * (frames[frames.length - 1] - frames[0]),
        ),
      );
    };
    const hurry = poll(
      () => this.#load(),
      () => REFRESH_MS,
      this.signal,
    );
    watch(["object"], hurry, this.signal);
    watch(["shown"], () => this.#showFrame(), this.signal);
  }

  async #load() {
    const { id, revision, job } = opened().session;
    const version = JSON.stringify([revision, job, state.object]);
    if (version === this.#version) return;
    const chosen = marked().filter(
      ({ number }, place) => place < MOST_PATHS || number === state.object,
    );
    const paths = await Promise.all(chosen.map(({ number }) => api.pathOf(id, number)));
    if (this.signal.aborted) return;
    this.#paths = new Map(chosen.map(({ number }, place) => [number, paths[place]]));
    this.#version = version;
    this.#showPaths();
  }

  #showPaths() {
    const [own, { width, height }] = [this.#paths.get(state.object), frameSize()];
    this.#plots.hidden = !own?.speed.some((speed) => speed !== null);
    this.#none.hidden = !this.#plots.hidden;
    if (!own) return;
    const lines = [...this.#paths].map(([number, path]) =>
      svg("path", {
        d: line(path, (point) => `${path.x[point]} ${path.y[point]}`),
        stroke: colourOf(number),
        opacity: number === state.object ? "1" : "0.35",
      }),
    );
    this.#map.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.#map.ariaLabel = `The path of ${nameOf(state.object)}`;
    const ground = svg("rect", { width: String(width), height: String(height) });
    this.#map.replaceChildren(ground, ...lines, this.#dot);

    const top = topSpeed(own);
    /** @param {number} point */
    const heightAt = (point) =>
      0.97 - (0.9 * (own.speed[point] ?? own.speed[point + 1] ?? 0)) / (top || 1);
    const d = line(own, (point) => `${partWay(own, own.frames[point])} ${heightAt(point)}`);
    this.#chart.ariaLabel = `The speed of ${nameOf(state.object)}`;
    this.#chart.replaceChildren(svg("path", { d, stroke: colourOf(state.object) }), this.#cursor);
    setText(this.#fastest, `top ${perSecond(top)}`);
    this.#fastest.onclick = () => goTo(own.frames[own.speed.indexOf(top)]);
    this.#showFrame();
  }

  #showFrame() {
    const [own, frame] = [this.#paths.get(state.object), state.shown?.frame ?? 0];
    if (!own?.frames.length) return;
    const point = own.frames.findIndex((each) => each >= frame);
    const seen = point >= 0 && (own.frames[point] === frame || own.speed[point] !== null);
    this.#dot.setAttribute("d", seen ? `M${own.x[point]} ${own.y[point]}h0` : "");
    this.#cursor.setAttribute("d", `M${partWay(own, frame)} 0v1`);
    const speed = own.speed[point] ?? null;
    setText(this.#speed, speed === null ? "" : perSecond(speed));
  }
}

customElements.define("rw-path", PathPlot);
