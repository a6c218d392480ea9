/** @file How the project stands: by person, and video by video. */

import * as api from "../api.js";
import { sessionOf } from "../editor/session.js";
import { videoLink } from "../route.js";
import { newKey } from "../saving/edit-queue.js";
import { hasRole, project } from "../store.js";
import { button, div, el, span } from "../ui/dom.js";
import { setChoices } from "../ui/fields.js";
import { Panel } from "../ui/panel.js";
import { duration, figure, percent } from "../ui/wording.js";
import { UNASSIGNED, assigneeMenu } from "./assignees.js";
import { STATUSES } from "./projects.js";
import { layOut, section, table } from "./sections.js";

/** @import { Member, Status, Video } from "../schemas.js" */

const PAGE = 100;
const NOTHING = "–";

/** @param {string} label @param {string} value */
const total = (label, value) => div("", el("dt", {}, label), el("dd", {}, value));

export class DashboardPage extends Panel {
  #summary = el("dl", { className: "totals" });
  #people = table("People", ["Assignee", ...Object.values(STATUSES), "Clicks", "Time"]);
  #videos = table("Videos", ["Video", "Status", "Assignee", "Expected quality", "Clicks", "Time"]);
  #status = el("select", { ariaLabel: "Status" });
  #none = el("p", { className: "muted", hidden: true }, "No videos to show.");
  #more = button("button more", () => this.#list(), "Show more");
  /** @type {(Node | string)[][]} */
  #rows = [];
  /** @type {string | null} */
  #cursor = null;

  /** @override */
  build() {
    setChoices(this.#status, [["", "Any status"], ...Object.entries(STATUSES)]);
    this.#status.onchange = () => {
      [this.#rows, this.#cursor] = [[], null];
      this.#list();
    };
    const videos = section("Videos", this.#videos.node, this.#none, this.#more);
    videos.firstChild?.after(this.#status);
    layOut(
      this,
      "dashboard",
      ["Dashboard"],
      this.#summary,
      section("People", this.#people.node),
      videos,
    );
    this.#list().then(() => this.#total());
  }

  async #total() {
    const { videos, quality, shares } = await api.dashboard(project().id);
    const names = /** @type {Status[]} */ (Object.keys(STATUSES));
    /** @param {Status} name */
    const count = (name) => shares.reduce((sum, { statuses }) => sum + statuses[name], 0);
    this.#summary.replaceChildren(
      total("Videos", figure(videos)),
      ...names.map((name) => total(STATUSES[name], figure(count(name)))),
      total("Expected quality", quality === null ? NOTHING : percent(quality)),
    );
    this.#people.show(
      shares.map(({ assignee, statuses, clicks, seconds }) => [
        assignee?.name ?? UNASSIGNED,
        ...names.map((name) => figure(statuses[name])),
        figure(clicks),
        duration(seconds),
      ]),
    );
  }

  async #list() {
    const [rows, which] = [
      this.#rows,
      { project_id: project().id, status: this.#status.value || null },
    ];
    this.#more.hidden = true;
    const [page, members] = await Promise.all([
      api.videos(which, PAGE, this.#cursor),
      api.members(project().id),
    ]);
    if (rows !== this.#rows) return;
    rows.push(...page.items.map((video) => this.#row(video, members)));
    this.#videos.show(rows);
    this.#none.hidden = rows.length > 0;
    this.#cursor = page.next_cursor;
    this.#more.hidden = !page.next_cursor;
  }

  /** @param {Video} video @param {Member[]} members */
  #row({ id, name, work }, members) {
    /** @param {string | null} user */
    const assign = async (user) => {
      const session = await sessionOf(id);
      await api.send(api.assign(user), session.id, session.revision, newKey());
      await this.#total();
    };
    const [assignee, status] = [work?.assignee ?? null, work?.status ?? "open"];
    return [
      el("a", { className: "link", href: videoLink(id) }, name),
      span(`status ${status}`, STATUSES[status]),
      hasRole("reviewer")
        ? assigneeMenu(`Assignee of ${name}`, members, assignee, assign)
        : (assignee?.name ?? UNASSIGNED),
      work?.quality ? percent(work.quality) : NOTHING,
      figure(work?.clicks ?? 0),
      duration(work?.seconds ?? 0),
    ];
  }
}

customElements.define("rw-dashboard", DashboardPage);
