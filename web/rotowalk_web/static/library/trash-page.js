/** @file What has been deleted, and can still be brought back. */

import * as api from "../api.js";
import { hasRole, project } from "../store.js";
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
  /** @override */
  build() {
    const list = el("ul", { ariaLabel: "Trash" });
    const note = el("p", { className: "muted" });
    const empty = button(
      "button",
      () => destroy(() => api.emptyTrash(project().id), "Everything in the trash"),
      "Empty the trash",
    );
    empty.hidden = true;
    this.append(
      header("trash", this.signal),
      el(
        "main",
        {},
        div("row heading", el("h1", { className: "grow" }, "Trash"), empty),
        note,
        list,
      ),
    );

    async function refresh() {
      const items = await api.trash(project().id);
      showRows(items);
      empty.hidden = !items.length || !hasRole("admin");
      note.textContent = `${items.length ? "" : "The trash is empty. "}Deleted videos and sessions stay here for 30 days.`;
    }

    /** @param {() => Promise<unknown>} ask @param {string} what */
    async function destroy(ask, what) {
      const consequence = `${what} will be deleted, with its masks. This cannot be undone.`;
      if (!(await confirmed("Delete for good?", consequence, "Delete"))) return;
      await ask();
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
        hasRole("admin")
          ? button(
              "button quiet",
              () => destroy(() => api.destroy(item.id), what),
              "Delete for good",
            )
          : "",
      );
      return { node, show() {} };
    }

    const showRows = keyedList(list, (/** @type {Trashed} */ item) => item.id, row);
    refresh();
  }
}

customElements.define("rw-trash", TrashPage);
