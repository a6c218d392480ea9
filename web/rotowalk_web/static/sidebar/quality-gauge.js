import { isActive } from "../polling.js";
import { opened, state, watch } from "../store.js";
import { div, el, setText, span } from "../ui/dom.js";
import { counted } from "../ui/wording.js";

const MEANING = "How well the masks are expected to overlap the true ones, on average.";

/** @type {Map<string, number>} By session, the quality when it was first seen fully tracked. */
const firstSeen = new Map();

/** @param {number} fraction */
const points = (fraction) => (100 * fraction).toFixed(1);

/**
 * The session's expected quality, and how much the person's review has added to it.
 * @param {AbortSignal} signal
 */
export function qualityGauge(signal) {
  const [value, gain, poor] = [el("strong"), span("gain"), span("muted poor")];
  const bar = el("progress", { ariaLabel: "Expected quality" });
  const node = div("gauge", div("row", span("grow", "Expected quality"), gain, value), bar, poor);
  node.title = MEANING;

  const show = () => {
    const [{ id, job, objects }, summary] = [opened().session, state.quality];
    const quality = job ? (summary?.quality ?? null) : null;
    node.hidden = quality === null;
    if (!summary || quality === null) return;
    if (!summary.untracked && !firstSeen.has(id)) firstSeen.set(id, quality);
    const risen = quality - (firstSeen.get(id) ?? quality);
    bar.value = quality;
    setText(value, `${points(quality)}%`);
    setText(gain, risen >= 0.0005 ? `+${points(risen)}` : "");
    const updating = isActive(job) ? "Updating…" : "Out of date until it is tracked";
    const verdict = summary.poor
      ? `${counted(summary.poor, "mask")} likely poor`
      : "No mask looks poor";
    const extent = summary.untracked ? ", so far" : "";
    setText(poor, objects.some(({ outdated }) => outdated) ? updating : verdict + extent);
  };
  watch(["quality", "session"], show, signal);
  return node;
}
