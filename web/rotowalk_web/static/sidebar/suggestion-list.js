import { WORK } from "../editor/commands.js";
import { colourOf, nameOf } from "../editor/objects.js";
import { keyOf, offered, suggestionHere, visit, wasVisited } from "../editor/review.js";
import { framesToTrack, marked } from "../editor/tracking.js";
import { isActive } from "../polling.js";
import { state, watch } from "../store.js";
import { button, div, el, keyedList, setText, span } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { commandButton, keyHint } from "../panels/command-button.js";
import { qualityGauge } from "./quality-gauge.js";

/** @import { Suggestion } from "../schemas.js" */

function whyNone() {
  if (isActive(state.session?.job)) return "Suggestions appear as tracking goes on.";
  if (marked().length && !framesToTrack()) {
    return "Nothing looks doubtful. Play the video to check, then export.";
  }
  return state.session?.job && marked().length
    ? "Some frames are not tracked yet. Press T to track them."
    : "After tracking, the places where a click helps most are listed here.";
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

  /** @param {Suggestion} suggestion */
  function show(suggestion) {
    current = suggestion;
    const isOurs = suggestion.session_id === state.session?.id;
    node.style.setProperty("--object", isOurs ? colourOf(suggestion.object) : null);
    setText(name, suggestion.video_name ?? nameOf(suggestion.object));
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
    const none = el("p", { className: "none" });
    /** @param {import("../editor/commands.js").Command} command @param {string} caption */
    const answer = (command, caption) =>
      commandButton(
        { ...command, icon: undefined },
        this.signal,
        "button small",
        caption,
        keyHint(command),
      );
    const answers = div(
      "row answers",
      answer(WORK.suggestion, "Next"),
      answer(WORK.confirm, "Looks right"),
      answer(WORK.dismiss, "Dismiss"),
    );
    this.append(qualityGauge(this.signal), answers, none, list);

    const showRows = keyedList(list, keyOf, suggestionRow);
    const show = () => {
      showRows(offered());
      none.hidden = offered().length > 0;
      answers.hidden = !state.session?.job && !none.hidden;
      if (!none.hidden) setText(none, whyNone());
    };
    watch(["suggestions", "visited", "session", "timeline", "queue"], show, this.signal);
    let here = suggestionHere();
    const showIfMoved = () => here !== (here = suggestionHere()) && show();
    watch(["suggestion", "shown"], showIfMoved, this.signal);
  }
}

customElements.define("rw-suggestions", SuggestionList);
