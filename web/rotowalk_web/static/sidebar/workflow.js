import * as api from "../api.js";
import { adopt, syncSoon } from "../editor/session.js";
import { framesToTrack, marked } from "../editor/tracking.js";
import { allSaved, newKey } from "../saving/edit-queue.js";
import { hasRole, isTeamwork, opened, state, watch } from "../store.js";
import { UNASSIGNED, assigneeMenu } from "../team/assignees.js";
import { STATUSES, takeNextTask } from "../team/projects.js";
import { button, div, el, span } from "../ui/dom.js";
import { Panel } from "../ui/panel.js";

/** @param {api.Write} write */
async function send(write) {
  await allSaved();
  const { id, revision } = opened().session;
  await adopt(await api.send(write, id, revision, newKey()).finally(syncSoon));
}

/** Until then, passing it on is not the next thing to do. */
const isTracked = () => marked().length > 0 && !framesToTrack();

function steps() {
  const { status, assignee, read_only: readOnly } = opened().session;
  const [reviews, isTheirs] = [hasRole("reviewer"), assignee?.id === state.user?.id];
  const working = status === "open" || status === "returned";
  /** @param {Parameters<typeof api.review>[0]} name @param {string} label */
  const step = (name, label, look = "") =>
    button(`button small ${look}`, () => send(api.review(name)), label);
  const onward = isTracked() ? "primary" : "";
  return [
    working && !readOnly && step("submit", "Submit", onward),
    status === "submitted" && reviews && step("approve", "Approve", onward),
    status === "submitted" && isTheirs && !reviews && step("withdraw", "Withdraw"),
    !working && reviews && step("send-back", "Send back"),
    (!working || !isTheirs) &&
      hasRole("annotator") &&
      button("button small", takeNextTask, "Next task"),
  ].filter((each) => each !== false);
}

/** Whose the session is, where it is in its review, and what can be done about that. */
export class Workflow extends Panel {
  /** @override */
  async build() {
    this.hidden = !isTeamwork() && opened().session.status === "open";
    if (this.hidden) return;
    const members = await api.members(opened().session.project_id);
    let shown = "";
    const show = () => {
      const { status, assignee, read_only: readOnly } = opened().session;
      if (shown === (shown = [status, assignee?.id, readOnly, isTracked()].join())) return;
      const who = hasRole("reviewer")
        ? assigneeMenu("Assignee", members, assignee, (user) => send(api.assign(user)))
        : span("muted name", assignee?.name ?? UNASSIGNED);
      const title = el(
        "strong",
        { className: `grow status ${status}`, role: "status" },
        STATUSES[status],
      );
      this.replaceChildren(div("row", title, who), div("row", ...steps()));
    };
    if (!this.signal.aborted) watch(["session", "timeline"], show, this.signal);
  }
}

customElements.define("rw-workflow", Workflow);
