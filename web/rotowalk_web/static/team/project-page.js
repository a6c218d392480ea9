/** @file A project's name, classes, members and invitations. */

import * as api from "../api.js";
import { LIBRARY, invitationLink } from "../route.js";
import { ROLES, hasRole, project, state } from "../store.js";
import { confirmed } from "../ui/dialog.js";
import { button, el, setText } from "../ui/dom.js";
import { checkbox, labelled, setChoices } from "../ui/fields.js";
import { inform } from "../ui/notices.js";
import { Panel } from "../ui/panel.js";
import { capitalised, moment } from "../ui/wording.js";
import { openNewProject, showPage } from "./projects.js";
import { inlineForm, layOut, section, showOnce, table } from "./sections.js";

/** @import { Member } from "../schemas.js" */

/** @type {Record<string, string>} */
const RIGHTS = {
  viewer: "A viewer can see everything, and export.",
  annotator: "An annotator can add videos, label them and submit them.",
  reviewer: "A reviewer can label, assign, approve and send back.",
  admin: "An admin can do everything, including inviting people.",
};

const LOCAL_LINK =
  "This address works only on this computer. For others, open Rotowalk at an address that they can reach.";

const isLocal = () => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(location.hostname);

/** @param {string} label @param {string} role */
function roleMenu(label, role) {
  const menu = el("select", { ariaLabel: label, name: "role", disabled: !hasRole("admin") });
  setChoices(
    menu,
    ROLES.map((each) => [each, capitalised(each)]),
  );
  menu.value = role;
  return menu;
}

function settings() {
  const { id, name, classes, review } = project();
  const lines = el("textarea", { name: "classes", value: classes.join("\n"), rows: 4 });
  const fields = el(
    "fieldset",
    { disabled: !hasRole("admin") },
    labelled("Name", { name: "name", value: name, required: true, maxLength: 255 }),
    el(
      "label",
      { className: "field" },
      "Classes, one on each line. If there are none, any is allowed.",
      lines,
    ),
    checkbox("Use review: “Export all” takes only approved videos", {
      name: "review",
      checked: review,
    }),
  );
  if (!hasRole("admin")) return fields;
  const form = inlineForm("Save", [fields], async (data) => {
    const wanted = lines.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    await api.changeProject(id, {
      name: String(data.get("name")),
      classes: wanted,
      review: data.has("review"),
    });
    inform("Saved.");
    showPage();
  });
  form.className = "";
  return form;
}

/** @param {Member} member */
function memberRow({ id, name, role }) {
  const [menu, isMe] = [roleMenu(`Role of ${name}`, role), id === state.user?.id];
  menu.onchange = () => api.setRole(project().id, id, menu.value).finally(() => showPage());
  async function remove() {
    const who = isMe ? "You" : name;
    const consequence = `${who} will no longer see this project. The work that is done stays.`;
    if (!(await confirmed(isMe ? "Leave?" : "Remove?", consequence, isMe ? "Leave" : "Remove")))
      return;
    await api.removeMember(project().id, id);
    showPage();
  }
  return [
    name,
    menu,
    (isMe ? project().members > 1 : hasRole("admin"))
      ? button("button small", remove, isMe ? "Leave" : "Remove")
      : "",
  ];
}

function invitations() {
  const [{ id }, list] = [project(), table("Invitations", ["Role", "Expires", ""])];
  /** @type {() => Promise<void>} */
  const refresh = async () =>
    list.show(
      (await api.invitations(id)).map((each) => [
        capitalised(each.role),
        moment(each.expires_at),
        button("button small", () => api.withdrawInvitation(id, each.id).then(refresh), "Withdraw"),
      ]),
    );
  const [role, rights] = [roleMenu("Invite as", "annotator"), el("p", { className: "muted" })];
  const explain = () => setText(rights, RIGHTS[role.value]);
  role.onchange = explain;
  explain();
  const field = el("label", { className: "field" }, "Invite as", role);
  const form = inlineForm("Make a link", [field], async (data) => {
    const { code } = await api.invite(id, String(data.get("role")));
    showOnce(
      "Invitation link",
      `Send it to one ${data.get("role")}. It works once, for 7 days.`,
      invitationLink(code),
      isLocal() ? el("p", { className: "warning" }, LOCAL_LINK) : "",
    );
    await refresh();
  });
  refresh();
  return section("Invitations", form, rights, list.node);
}

async function deleteProject() {
  if (!(await confirmed("Delete this project?", "It must have no videos left.", "Delete"))) return;
  await api.deleteProject(project().id);
  showPage(LIBRARY);
}

export class ProjectPage extends Panel {
  /** @override */
  build() {
    const members = table("Members", ["Name", "Role", ""]);
    api.members(project().id).then((found) => members.show(found.map(memberRow)));
    const remove = hasRole("admin") ? button("button quiet", deleteProject, "Delete project") : "";
    const create = state.user?.may_create_projects
      ? button("button", openNewProject, "New project")
      : "";
    layOut(
      this,
      "project",
      [project().name, remove, create],
      section("Settings", settings()),
      section("Members", members.node),
      hasRole("admin") ? invitations() : "",
    );
  }
}

customElements.define("rw-project", ProjectPage);
