import { nameOf } from "../editor/objects.js";
import { state, watch } from "../store.js";
import { button, el } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";

/** @param {import("./edit-queue.js").Edit} edit */
function subject({ session, object, frame }) {
  if (!object || session !== state.session?.id) return "The session";
  return `“${nameOf(object)}”${frame === undefined ? "" : ` on frame ${frame}`}`;
}

/** Asks what to do with an edit that the server would not take. It stays until answered. */
export class ObstacleDialog extends Panel {
  /** @override */
  build() {
    const dialog = el("dialog", { className: "question", role: "alertdialog" });
    this.append(dialog);
    const show = () => {
      const { obstacle } = state;
      if (!obstacle || obstacle.kind === "away") return dialog.close();
      const [title, text, discard, keep] =
        obstacle.kind === "conflict"
          ? [
              "This was changed elsewhere",
              `${subject(state.edits[0])} was edited in another tab, or by someone else, before ` +
                "your edit arrived. Yours has not been saved.",
              "Keep theirs",
              "Apply mine",
            ]
          : ["Your edit was not saved", obstacle.message, "Discard it", "Try again"];
      dialog.ariaLabel = title;
      // The dialog interrupts work at the keyboard, so no button starts out under the next key.
      dialog.replaceChildren(
        el("h2", { tabIndex: -1, autofocus: true }, title),
        el("p", {}, text),
        el(
          "footer",
          {},
          button("button", () => obstacle.decide(false), discard),
          button("button primary", () => obstacle.decide(true), keep),
        ),
      );
      if (!dialog.open) dialog.showModal();
    };
    dialog.onclose = show;
    watch(["obstacle"], show, this.signal);
  }
}

customElements.define("rw-obstacle", ObstacleDialog);
