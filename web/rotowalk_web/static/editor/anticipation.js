/** @file Tells the server where the next click may come, so that it can do the slow part first. */

import * as api from "../api.js";
import { opened, state, watch } from "../store.js";
import { suggestionHere } from "./review.js";

/** A frame that is left sooner than this was only passed through. */
const REST_MS = 200;

const PROMPTING_TOOLS = ["click", "box"];

/** @param {AbortSignal} signal */
export function anticipateClicks(signal) {
  let timer = 0;
  let told = "";
  let telling = false;

  /** One at a time, so that a click never waits behind more than one. */
  async function tell() {
    const { shown, wanted, object, playing, tool, edits } = state;
    if (signal.aborted || telling || playing || edits.length) return;
    // Getting ready takes the cores from whoever is only looking through the frames.
    if (!state.pointer && !suggestionHere()) return;
    if (shown?.frame !== wanted || !PROMPTING_TOOLS.includes(tool)) return;
    const { id, engine, quality, download, job } = opened().session;
    const place = JSON.stringify([wanted, object, engine, quality, download?.state, job?.state]);
    if (place === told) return;
    [told, telling] = [place, true];
    // It only saves time. The click itself reports whatever is wrong.
    await api.anticipate(id, wanted, object).catch(() => {});
    telling = false;
    tellSoon();
  }

  function tellSoon() {
    clearTimeout(timer);
    timer = setTimeout(tell, REST_MS);
  }

  let wasOver = false;
  const onEntering = () => {
    if (state.pointer && !wasOver) tellSoon();
    wasOver = state.pointer !== null;
  };
  watch(["pointer"], onEntering, signal);
  watch(["shown", "wanted", "object", "playing", "tool", "session"], tellSoon, signal);
}
