/** @file The line over the picture that says why the person is here, or why there is no picture. */

import { nameOf } from "../editor/objects.js";
import { isFixed, suggestionHere } from "../editor/review.js";
import { opened, state, watch } from "../store.js";
import { el, span } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";
import { sentence } from "../ui/wording.js";
import { onStage } from "./view.js";

/** @import { IconName } from "../ui/icons.js" */

/** @returns {[icon: IconName, title: string, text: string] | null} */
function message() {
  const { video } = opened();
  if (video.status === "failed") {
    return ["alert", "This file could not be read", sentence(video.error ?? "")];
  }
  if (state.frameError) return ["alert", `Frame ${state.wanted} did not load`, state.frameError];
  if (state.obstacle?.kind === "away") {
    return [
      "alert",
      "Your edits are kept in this browser until they can be saved",
      state.obstacle.message,
    ];
  }
  if (!state.shown) return ["film", video.frames ? "Loading the frame…" : "Reading the video…", ""];
  const suggestion = suggestionHere();
  if (!suggestion) return null;
  return isFixed(suggestion)
    ? ["check", "Corrected", "Tracking follows by itself. Press S for the next."]
    : [
        "spot",
        `${nameOf(suggestion.object)}: ${suggestion.reason}`,
        "Click to fix it, or press Y if it looks right.",
      ];
}

export class Callout extends Panel {
  /** @override */
  build() {
    this.role = "status";
    let said = "";
    const show = () => {
      const parts = message();
      const spot = suggestionHere();
      this.hidden = !parts;
      this.classList.toggle(
        "high",
        spot !== null && onStage(spot).y > 0.6 * state.stageSize.height,
      );
      if (!parts || parts.join() === said) return;
      said = parts.join();
      this.replaceChildren(icon(parts[0]), el("strong", {}, parts[1]), span("muted", parts[2]));
    };
    watch(["video", "session", "shown", "frameError", "obstacle", "suggestion"], show, this.signal);
    watch(["view", "stageSize"], show, this.signal);
  }
}

customElements.define("rw-callout", Callout);
