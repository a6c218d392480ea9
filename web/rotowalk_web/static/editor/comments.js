/** @file The open session's comments. */

import * as api from "../api.js";
import { opened, state, update, watch } from "../store.js";
import { el } from "../ui/dom.js";
import { formDialog } from "../ui/form-dialog.js";
import { syncSoon } from "./session.js";

/** @param {AbortSignal} signal */
export function followComments(signal) {
  let known = 0;
  async function load() {
    const { id, discussion } = opened().session;
    if (discussion === known) return;
    known = discussion;
    const comments = await api.comments(id);
    if (!signal.aborted && discussion === known) update({ comments });
  }
  watch(["session"], () => state.session && load(), signal);
}

/** @param {number} frame @param {{x: number, y: number}} [spot] */
export function openComment(frame, spot) {
  const text = el("textarea", { ariaLabel: "Comment", required: true, rows: 3, maxLength: 5000 });
  const { form, signal } = formDialog(
    `Comment on frame ${frame}`,
    "Add comment",
    [text],
    async () => {
      await api.addComment(opened().session.id, { text: text.value, frame, ...spot });
      update({ tab: "Comments" });
      syncSoon();
    },
  );
  form.closest("dialog")?.classList.add("beside");
  update({ newPin: spot ?? null });
  signal.addEventListener("abort", () => update({ newPin: null }));
  text.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  };
}
