import { marked } from "../editor/tracking.js";
import { opened, watch } from "../store.js";
import { div, el } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { Panel } from "../ui/panel.js";

/** Holds the id of the first session that reached the last step. No other shows the steps. */
const LEARNT_IN = "rotowalk.steps-learnt-in";

/** @param {string} name */
const key = (name) => el("kbd", {}, name);

const instructions = () => ({
  Click: ["Click the object in the picture. Add clicks until its outline is right."],
  Track: ["Press ", key("T"), " to follow it through the whole video, in both directions."],
  Fix: ["Press ", key("S"), " to visit a doubtful spot. Click to fix it: tracking follows."],
});

function currentStep() {
  if (!marked().length) return 0;
  const { id, job } = opened().session;
  return job?.state === "succeeded" || localStorage.getItem(LEARNT_IN) === id ? 2 : 1;
}

/** The three steps of the work, shown in a newcomer's first session. */
export class Steps extends Panel {
  /** @override */
  build() {
    const { id, read_only: readOnly } = opened().session;
    this.hidden = Boolean(readOnly) || (localStorage.getItem(LEARNT_IN) ?? id) !== id;
    const dismiss = () => {
      localStorage.setItem(LEARNT_IN, "none");
      this.hidden = true;
    };
    const steps = Object.entries(instructions()).map(([title, words]) => ({
      item: el("li", {}, title),
      text: el("p", {}, ...words),
    }));
    const list = el("ol", { ariaLabel: "Steps" }, ...steps.map(({ item }) => item));
    this.append(
      div("row", list, iconButton("close", "Hide these steps", dismiss)),
      ...steps.map(({ text }) => text),
    );
    const show = () => {
      this.hidden ||= opened().session.status !== "open";
      if (currentStep() === 2 && !this.hidden) localStorage.setItem(LEARNT_IN, id);
      steps.forEach(({ item, text }, place) => {
        text.hidden = place !== currentStep();
        item.ariaCurrent = text.hidden ? null : "step";
        item.classList.toggle("done", place < currentStep());
      });
    };
    watch(["session"], show, this.signal);
  }
}

customElements.define("rw-steps", Steps);
