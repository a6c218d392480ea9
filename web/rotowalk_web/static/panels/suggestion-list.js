import { WORK } from "../editor/commands.js";
import { colourOf, nameOf } from "../editor/objects.js";
import { keyOf, suggestionHere, visit, wasVisited } from "../editor/review.js";
import { framesToTrack, marked } from "../editor/tracking.js";
import { isActive } from "../polling.js";
import { state, watch } from "../store.js";
import { button, el, keyedList, setText, span } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { counted, percent } from "../ui/wording.js";
import { commandButton, keyHint } from "./command-button.js";

/** @import { Suggestion } from "../schemas.js" */

const QUALITY = "How well the masks are expected to overlap the true ones, on average.";

function whyNone() {
  if (isActive(state.session?.job)) return "Suggestions appear as tracking goes on.";
  if (marked().length && !framesToTrack()) {
    return "Nothing looks doubtful. Play the video to check, then export.";
  }
  return state.session?.job && marked().length
    ? "Track again to carry your edits through the video and get new suggestions."
    : "After tracking, the places where a click helps most are listed here.";
}

function expectation() {
  const { quality, poor } = state.quality ?? { quality: null, poor: 0 };
  if (quality === null || !state.session?.job) return "";
  return `Expected quality ${percent(quality)} · ${counted(poor, "mask")} likely poor`;
}

/** @param {Suggestion} first */
function suggestionRow(first) {
  let current = first;
  const name = span("name grow");
  const reason = span("reason");
  const score = el("meter", { ariaLabel: "Worth", title: "How much a fix would repair" });
  const title = span("row", el("strong", {}, `Frame ${first.frame}`), name, score);
  const go = button("suggestion", () => visit(current), title, reason);
  const node = el("li", {}, go);
  node.style.setProperty("--object", colourOf(first.object));

  /** @param {Suggestion} suggestion */
  function show(suggestion) {
    current = suggestion;
    setText(name, nameOf(suggestion.object));
    setText(reason, suggestion.reason);
    score.value = suggestion.score;
    const here = suggestionHere();
    const chosen = String(here !== null && keyOf(here) === keyOf(suggestion));
    if (chosen === "true" && go.ariaCurrent !== chosen) node.scrollIntoView({ block: "nearest" });
    go.ariaCurrent = chosen;
    go.classList.toggle("visited", wasVisited(suggestion));
  }
  return { node, show };
}

/** The places where a click is worth most, best first. */
export class SuggestionList extends Panel {
  /** @override */
  build() {
    const list = el("ol", { ariaLabel: "Suggestions" });
    const count = span("count");
    const none = el("p", { className: "none" });
    const hint = keyHint(WORK.suggestion);
    const next = commandButton(WORK.suggestion, this.signal, "button small", "Next", hint);
    const answers = [WORK.confirm, WORK.dismiss].map((each) => commandButton(each, this.signal));
    const quality = el("p", { className: "quality", title: QUALITY });
    const title = el("h2", { className: "grow" }, "Suggestions", count);
    this.append(el("header", {}, title, ...answers, next), quality, none, list);
    const showRows = keyedList(list, keyOf, suggestionRow);
    const show = () => {
      showRows(state.suggestions);
      setText(count, String(state.suggestions.length || ""));
      setText(quality, expectation());
      none.hidden = state.suggestions.length > 0;
      if (!none.hidden) setText(none, whyNone());
    };
    watch(
      ["suggestions", "suggestion", "visited", "shown", "session", "timeline", "quality"],
      show,
      this.signal,
    );
  }
}

customElements.define("rw-suggestions", SuggestionList);
