/** @file The video's name, whether the work is saved, and the buttons that move it on. */

import { MARK, VIEW, WORK } from "../editor/commands.js";
import { framesToTrack, marked, progressOf, stopTracking } from "../editor/tracking.js";
import { isActive } from "../polling.js";
import { LIBRARY } from "../route.js";
import { opened, state, watch } from "../store.js";
import { div, el, setText, span } from "../ui/dom.js";
import { iconButton, logo } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";
import { counted, duration, percent } from "../ui/wording.js";
import { commandButton, keyHint } from "./command-button.js";

/** @returns {[kind: string, text: string]} */
function saveStatus() {
  if (state.obstacle) return ["trouble", `${counted(state.edits.length, "edit")} not saved yet`];
  if (state.edits.length) return ["busy", "Saving…"];
  return state.outage ? ["trouble", "Not connected"] : ["saved", "Saved"];
}

/** A correction ends where it agrees with the masks there are, so its time has only a bound. */
function timeLeft() {
  const { estimate, job } = opened().session;
  if (!estimate.most_seconds) return "";
  const bounded = estimate.most_seconds > 1.5 * estimate.seconds;
  const time = bounded
    ? `At most ${duration(estimate.most_seconds)}`
    : `About ${duration(estimate.seconds)}`;
  return `${time} ${isActive(job) ? "left" : "to track"}`;
}

export class TopBar extends Panel {
  /** @override */
  build() {
    const { signal } = this;
    const { name } = opened().video;
    this.className = "top-bar";
    this.role = "banner";
    this.append(
      el("a", { className: "brand", href: LIBRARY }, logo(), span("crumb", "Videos")),
      span("slash", "/"),
      el("h1", { title: name }, name),
      this.#saveStatus(),
      span("grow"),
      commandButton(MARK.undo, signal),
      commandButton(MARK.redo, signal),
      commandButton(VIEW.help, signal),
      span("divider"),
      ...this.#trackAndExport(),
    );
  }

  #saveStatus() {
    const node = el("span", { className: "save-status", role: "status" });
    const show = () => {
      const [kind, text] = saveStatus();
      node.dataset.kind = kind;
      node.title = state.obstacle?.message ?? state.outage ?? "Every edit is saved as you make it.";
      setText(node, text);
    };
    watch(["edits", "obstacle", "outage"], show, this.signal);
    return node;
  }

  /** The button that comes next in the work stands out. */
  #trackAndExport() {
    const start = commandButton(WORK.track, this.signal, "button", "Track", keyHint(WORK.track));
    const finish = commandButton(WORK.export, this.signal, "button", "Export");
    const bar = el("progress", { ariaLabel: "Tracking" });
    const text = span("");
    const progress = div("tracking", text, bar, iconButton("close", "Stop tracking", stopTracking));
    const estimate = span("muted estimate");
    const show = () => {
      const { video, session } = opened();
      const job = isActive(session.job) ? session.job : null;
      start.classList.toggle("primary", !job && framesToTrack() > 0);
      finish.classList.toggle("primary", marked().length > 0 && framesToTrack() === 0);
      progress.hidden = !job;
      setText(estimate, timeLeft());
      if (!job) return;
      bar.value = progressOf(job);
      const waiting = video.status === "processing" ? "Waiting for the video…" : "Starting…";
      setText(text, job.done ? `Tracking ${percent(bar.value)}` : waiting);
    };
    watch(["session", "timeline", "video"], show, this.signal);
    return [estimate, progress, commandButton(WORK.settings, this.signal), start, finish];
  }
}

customElements.define("rw-top-bar", TopBar);
