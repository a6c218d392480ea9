import { state, watch } from "../store.js";
import { el, setText } from "../ui/dom.js";
import { counted } from "../ui/wording.js";

/** @returns {[kind: string, text: string]} */
function status() {
  if (state.obstacle) return ["trouble", `${counted(state.edits.length, "edit")} not saved yet`];
  if (state.edits.length) return ["busy", "Saving…"];
  return state.outage ? ["trouble", "Not connected"] : ["saved", "Saved"];
}

/**
 * Says whether the person's work is on the server.
 * @param {AbortSignal} signal
 */
export function saveStatus(signal) {
  const node = el("span", { className: "save-status", role: "status" });
  const show = () => {
    const [kind, text] = status();
    node.dataset.kind = kind;
    node.title = state.obstacle?.message ?? state.outage ?? "Every edit is saved as you make it.";
    setText(node, text);
  };
  watch(["edits", "obstacle", "outage"], show, signal);
  return node;
}
