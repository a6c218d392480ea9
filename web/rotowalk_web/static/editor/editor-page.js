/** @file Lays out the editor, and runs what it needs for as long as it is on the page. */

import { Sidebar } from "../sidebar/sidebar.js";
import { ToolOptions } from "../panels/tool-options.js";
import { ToolRail } from "../panels/tool-rail.js";
import { TopBar } from "../panels/top-bar.js";
import { currentRoute, rewrite, sessionLink } from "../route.js";
import { Stage } from "../stage/stage.js";
import { BLANK_EDITOR, state, update, watch } from "../store.js";
import { Timeline } from "../timeline/timeline.js";
import { Transport } from "../timeline/transport.js";
import { TOOLS } from "../tools/tools.js";
import { el } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { anticipateClicks } from "./anticipation.js";
import { followComments } from "./comments.js";
import { nearestCovered } from "./coverage.js";
import { followFrames } from "./frames.js";
import { listenToKeys } from "./keyboard.js";
import { runPlayback } from "./navigation.js";
import { findObject, objects } from "./objects.js";
import { arriveAtSuggestions } from "./review.js";
import { followAnchor } from "./selection.js";
import { followSession } from "./session.js";

/** @import { Session, Video } from "../schemas.js" */

/** Browsers limit how often a page may change its address, so it waits for a frame to rest. */
const ADDRESS_MS = 200;

function keepAnObjectChosen() {
  if (!findObject(state.object)) update({ object: objects()[0].number });
}

/** While a video is being read, a link can name a frame that has not come yet. */
function keepToItsFrames() {
  if (state.video?.status === "ready") update({ wanted: nearestCovered(state.wanted) });
}

export class EditorPage extends Panel {
  /**
   * @param {Video} video @param {Session} session @param {number} frame
   * @param {boolean} inQueue Whether suggestions come from all videos.
   */
  constructor(video, session, frame, inQueue) {
    super();
    this.inQueue = inQueue;
    this.video = video;
    this.session = session;
    this.frame = frame;
  }

  /** @override */
  build() {
    const { video, session, signal } = this;
    document.title = `${video.name} · Rotowalk`;
    update({ ...BLANK_EDITOR, video, session, wanted: this.frame });
    update(
      this.inQueue ? { queue: state.queue ?? [] } : { queue: null, suggestion: null, visited: [] },
    );
    watch(["session"], keepToItsFrames, signal);
    watch(["session", "edits"], keepAnObjectChosen, signal);
    followFrames(signal);
    followSession(signal);
    followComments(signal);
    anticipateClicks(signal);
    runPlayback(signal);
    listenToKeys(signal);
    followAnchor(signal);
    arriveAtSuggestions(signal);
    for (const tool of Object.values(TOOLS)) tool.attend?.(signal);
    this.#keepAddress();
    this.append(
      new TopBar(),
      new ToolRail(),
      el("main", {}, new ToolOptions(), new Stage()),
      el("aside", {}, new Sidebar()),
      el("footer", {}, new Transport(), new Timeline()),
    );
  }

  #keepAddress() {
    let timer = 0;
    const write = () => {
      const route = currentRoute();
      const here = route.page === "session" && route.id === this.session.id;
      if (here && this.isConnected) rewrite(sessionLink(route.id, state.wanted, this.inQueue));
    };
    const writeSoon = () => {
      clearTimeout(timer);
      timer = setTimeout(write, ADDRESS_MS);
    };
    watch(["wanted"], writeSoon, this.signal);
  }
}

customElements.define("rw-editor", EditorPage);
