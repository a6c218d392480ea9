import * as api from "../api.js";
import { goTo } from "../editor/navigation.js";
import { enqueue } from "../saving/edit-queue.js";
import { opened, state, watch } from "../store.js";
import { button, div, el, keyedList, span } from "../ui/dom.js";
import { iconButton } from "../ui/icons.js";
import { inform } from "../ui/notices.js";
import { Panel } from "../ui/panel.js";
import { moment } from "../ui/wording.js";

/** @import { Entry } from "../schemas.js" */

/** @type {Record<string, string>} */
const VERBS = {
  mark: "Marked",
  unmark: "Removed a keyframe of",
  name: "Described",
  remove: "Removed",
  confirm: "Confirmed",
  dismiss: "Dismissed a suggestion for",
  lock: "Changed the locks of",
  absence: "Changed the absences of",
  clear: "Cleared",
  attribute: "Changed an attribute of",
  swap: "Swapped",
  split: "Split",
  merge: "Merged",
  settings: "Changed the settings",
  range: "Changed the range",
  import: "Imported",
  submit: "Submitted",
  withdraw: "Withdrew",
  approve: "Approved",
  send_back: "Sent back",
  undo: "Undid an edit of",
  redo: "Redid an edit of",
};

/** @param {Entry} entry */
function summary({ kind, objects, frame, note }) {
  if (kind === "assign") return `Assigned to ${note ?? "nobody"}`;
  if (kind === "restore") return `Went back to revision ${note}`;
  const what = objects.length
    ? ` object${objects.length > 1 ? "s" : ""} ${objects.join(", ")}`
    : "";
  return (VERBS[kind] + what).replace(/ of$/, "") + (frame === null ? "" : `, frame ${frame}`);
}

/** @param {Entry} entry */
function entryRow(entry) {
  const { revision, author, created_at: time, frame } = entry;
  const details = span("muted", `#${revision} · ${author.name} · ${moment(time)}`);
  const go = button(
    "entry grow",
    () => frame !== null && goTo(frame),
    span("text", summary(entry)),
    details,
  );
  const restore = iconButton("undo", `Go back to revision ${revision}`, () => {
    enqueue({ write: api.restoreRevision(revision), untracked: true });
    inform(`Going back to revision ${revision}. That too can be undone.`);
  });
  const show = () =>
    (restore.hidden = Boolean(state.session?.read_only) || revision === state.session?.revision);
  return { node: el("li", { className: "row" }, go, restore), show };
}

/** Who changed what, newest first. */
export class HistoryList extends Panel {
  /** @override */
  build() {
    const list = el("ol", { ariaLabel: "History" });
    const showRows = keyedList(list, (/** @type {Entry} */ each) => each.revision, entryRow);
    /** @type {{items: Entry[], next_cursor: string | null}} */
    let page = { items: [], next_cursor: null };
    let revision = -1;

    /** @param {boolean} older */
    async function load(older) {
      const [asked, before] = [revision, older ? page.items : []];
      const found = await api.history(opened().session.id, older ? page.next_cursor : null);
      if (asked !== revision) return;
      page = { ...found, items: [...before, ...found.items] };
      showRows(page.items);
      more.hidden = !page.next_cursor;
    }
    const more = Object.assign(
      button("button small", () => load(true), "Show older"),
      { hidden: true },
    );
    this.append(list, div("foot", more));
    const follow = () =>
      revision !== (revision = state.session?.revision ?? revision) && load(false);
    watch(["session"], follow, this.signal);
  }
}

customElements.define("rw-history", HistoryList);
