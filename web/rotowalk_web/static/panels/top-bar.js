/** @file The video's name, whether the work is saved, and the buttons that move it on. */

import * as api from "../api.js";
import { EDIT, MOVE, VIEW, WORK } from "../editor/commands.js";
import { framesToTrack, marked, stopTracking } from "../editor/tracking.js";
import { isActive, progressOf } from "../polling.js";
import { LIBRARY, sessionLink } from "../route.js";
import { saveStatus } from "../saving/save-status.js";
import { opened, state, watch } from "../store.js";
import { div, el, setText, span } from "../ui/dom.js";
import { setChoices } from "../ui/fields.js";
import { iconButton, logo } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";
import { duration, moment, percent } from "../ui/wording.js";
import { commandButton, keyHint } from "./command-button.js";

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
      commandButton(MOVE.previousVideo, signal),
      commandButton(MOVE.nextVideo, signal),
      this.#sessionMenu(),
      saveStatus(signal),
      span("grow"),
      commandButton(EDIT.undo, signal),
      commandButton(EDIT.redo, signal),
      commandButton(VIEW.help, signal),
      span("divider"),
      ...this.#trackAndExport(),
    );
  }

  /** Shown only where the video has more than one. */
  #sessionMenu() {
    const { session, video } = opened();
    const menu = el("select", { ariaLabel: "Session", hidden: true });
    menu.onchange = () => (location.hash = sessionLink(menu.value, state.wanted));
    api.sessions(video.id).then((all) => {
      setChoices(
        menu,
        all.map(({ id, created_at }) => [id, moment(created_at)]),
      );
      Object.assign(menu, { value: session.id, hidden: all.length < 2 });
    });
    return menu;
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
    return [
      estimate,
      progress,
      ...[WORK.import, WORK.settings].map((each) => commandButton(each, this.signal)),
      start,
      finish,
    ];
  }
}

customElements.define("rw-top-bar", TopBar);
