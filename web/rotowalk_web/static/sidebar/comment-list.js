import * as api from "../api.js";
import { openComment } from "../editor/comments.js";
import { goTo } from "../editor/navigation.js";
import { syncSoon } from "../editor/session.js";
import { hasRole, opened, state, watch } from "../store.js";
import { button, div, el, keyedList, setText, span } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";

/** @import { Comment } from "../schemas.js" */

/** @param {Comment} first */
function commentRow({ id, author, text, frame }) {
  const place = state.comments.findIndex((each) => each.id === id) + 1;
  const title = span(
    "row",
    el("strong", {}, `${place}. Frame ${frame}`),
    span("name muted", author.name),
  );
  const done = el("input", { type: "checkbox", ariaLabel: `Comment ${place} is resolved` });
  done.disabled = !hasRole("annotator");
  done.onchange = () => api.resolveComment(opened().session.id, id, done.checked).finally(syncSoon);
  const node = el(
    "li",
    {},
    button("entry", () => goTo(frame), title, span("text", text)),
    el("label", { className: "row muted" }, done, "Resolved"),
  );
  return { node, show: (/** @type {Comment} */ now) => (done.checked = now.resolved) };
}

export class CommentList extends Panel {
  /** @override */
  build() {
    const [list, none] = [el("ol", { ariaLabel: "Comments" }), el("p", { className: "none" })];
    const add = button(
      "button small",
      () => openComment(state.shown?.frame ?? 0),
      "Comment on this frame",
    );
    add.hidden = !hasRole("annotator");
    this.append(list, none, div("foot", add));
    setText(none, "No comments yet. With the comment tool, one can be pinned to a spot.");
    const showRows = keyedList(list, (/** @type {Comment} */ each) => each.id, commentRow);
    const show = () => {
      showRows(state.comments);
      none.hidden = state.comments.length > 0;
    };
    watch(["comments"], show, this.signal);
  }
}

customElements.define("rw-comments", CommentList);
