/** @file What has been deleted, and can still be brought back. */

import * as api from "../api.js";
import { TRASH } from "../route.js";
import { confirmed } from "../ui/dialog.js";
import { button, div, el, keyedList, span } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { inform } from "../ui/notices.js";
import { Panel } from "../ui/panel.js";
import { counted } from "../ui/wording.js";
import { header } from "./header.js";

/** @import { Trashed } from "../schemas.js" */

const DAY_MS = 24 * 3600 * 1000;

export class TrashPage extends Panel {
  /** @param {{name: string}} user */
  constructor(user) {
    super();
    this.user = user;
  }

  /** @override */
  build() {
    /** @type {Trashed[]} */
    let items = [];
    const list = el("ul", { ariaLabel: "Trash" });
    const note = el("p", { className: "muted" });
    const empty = button(
      "button",
      () => destroy(items, "Everything in the trash"),
      "Empty the trash",
    );
    empty.hidden = true;
    this.append(
      header(this.user, TRASH, this.signal),
      el(
        "main",
        {},
        div("row heading", el("h1", { className: "grow" }, "Trash"), empty),
        note,
        list,
      ),
    );

    async function refresh() {
      showRows((items = await api.trash()));
      empty.hidden = !items.length;
      note.textContent = `${items.length ? "" : "The trash is empty. "}Deleted videos and sessions stay here for 30 days.`;
    }

    /** @param {Trashed[]} chosen @param {string} what */
    async function destroy(chosen, what) {
      const consequence = `${what} will be deleted, with its masks. This cannot be undone.`;
      if (!(await confirmed("Delete for good?", consequence, "Delete"))) return;
      for (const { id } of chosen) await api.destroy(id);
      await refresh();
    }

    /** @param {Trashed} item */
    function row(item) {
      const what = item.kind === "video" ? `“${item.name}”` : `A session on “${item.name}”`;
      const days = Math.ceil((Date.parse(item.expires_at) - Date.now()) / DAY_MS);
      async function restore() {
        await api.restore(item.id);
        inform(`${what} is back in the library.`);
        await refresh();
      }
      const node = el(
        "li",
        { className: "row" },
        icon(item.kind === "video" ? "film" : "track"),
        span("name grow", item.kind === "video" ? item.name : what),
        span("muted", `${counted(days, "day")} left`),
        button("button", restore, "Restore"),
        button("button quiet", () => destroy([item], what), "Delete for good"),
      );
      return { node, show() {} };
    }

    const showRows = keyedList(list, (/** @type {Trashed} */ item) => item.id, row);
    refresh();
  }
}

customElements.define("rw-trash", TrashPage);
