import { state, update, watch } from "../store.js";
import { button, el } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";
import { counted } from "../ui/wording.js";
import { CommentList } from "./comment-list.js";
import { HistoryList } from "./history-list.js";
import { Workflow } from "./workflow.js";
import { ModelDownload } from "./model-download.js";
import { ObjectDetails } from "./object-details.js";
import { ObjectList } from "./object-list.js";
import { PathPlot } from "./path-plot.js";
import { Steps } from "./steps.js";
import { SuggestionList } from "./suggestion-list.js";

const TABS = {
  Fix: SuggestionList,
  Details: ObjectDetails,
  Path: PathPlot,
  Comments: CommentList,
  History: HistoryList,
};

/** The objects, and beneath them one of several panels. A panel exists only while it is open. */
export class Sidebar extends Panel {
  /** @override */
  build() {
    const names = /** @type {(keyof typeof TABS)[]} */ (Object.keys(TABS));
    const tabs = names.map((tab) =>
      Object.assign(
        button("", () => update({ tab }), tab),
        { role: "tab" },
      ),
    );
    const list = el("div", { className: "tabs", role: "tablist" }, ...tabs);
    const body = el("div", { className: "tab-panel", role: "tabpanel" });
    const current = () => names.findIndex((name) => name === state.tab);
    list.onkeydown = ({ key }) => {
      const move = { ArrowLeft: names.length - 1, ArrowRight: 1 }[key];
      if (!move) return;
      const next = (current() + move) % names.length;
      update({ tab: names[next] });
      tabs[next].focus();
    };
    this.append(new Workflow(), new ModelDownload(), new Steps(), new ObjectList(), list, body);

    const show = () => {
      tabs.forEach((tab, place) => {
        tab.ariaSelected = String(place === current());
        tab.tabIndex = place === current() ? 0 : -1;
      });
      body.ariaLabel = state.tab;
      body.replaceChildren(new TABS[names[current()]]());
    };
    watch(["tab"], show, this.signal);

    const comments = tabs[names.indexOf("Comments")];
    const showOpenComments = () => {
      const { length } = state.comments.filter(({ resolved }) => !resolved);
      comments.classList.toggle("marked", length > 0);
      comments.title = length ? counted(length, "open comment") : "";
    };
    watch(["comments"], showOpenComments, this.signal);
  }
}

customElements.define("rw-sidebar", Sidebar);
