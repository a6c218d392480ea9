/** @file A person's name, password and API tokens. */

import * as api from "../api.js";
import { project, state } from "../store.js";
import { button, el } from "../ui/dom.js";
import { labelled } from "../ui/fields.js";
import { inform } from "../ui/notices.js";
import { Panel } from "../ui/panel.js";
import { moment } from "../ui/wording.js";
import { openNewProject, showPage } from "./projects.js";
import { inlineForm, layOut, section, showOnce, table } from "./sections.js";

const NAME = { name: "name", required: true, maxLength: 255 };

function passwordForm() {
  const kind = { type: "password", required: true, maxLength: 255 };
  const old = labelled("Old password", { ...kind, name: "old", autocomplete: "current-password" });
  const wanted = labelled("New password", {
    ...kind,
    placeholder: "10 characters or more",
    name: "new",
    autocomplete: "new-password",
  });
  return inlineForm("Set password", [state.user?.has_password ? old : "", wanted], async (data) => {
    await api.changePassword({ old: String(data.get("old") ?? ""), new: String(data.get("new")) });
    inform("Your password is set, and other browsers are signed out.");
    showPage();
  });
}

function tokenSection() {
  const list = table("Tokens", ["Name", "Made", ""]);
  /** @type {() => Promise<void>} */
  const refresh = async () =>
    list.show(
      (await api.tokens()).map(({ id, name, created_at }) => [
        name ?? "Unnamed",
        moment(created_at),
        button("button small", () => api.revokeToken(id).then(refresh), "Revoke"),
      ]),
    );
  const form = inlineForm("Make a token", [labelled("What it is for", NAME)], async (data) => {
    const { token } = await api.addToken(String(data.get("name")));
    showOnce("Your token", "A program with it can do all that you can.", token);
    await refresh();
  });
  refresh();
  return section("API tokens", list.node, form);
}

export class AccountPage extends Panel {
  /** @override */
  build() {
    const name = labelled("Name", { ...NAME, value: state.user?.name, autocomplete: "username" });
    const rename = inlineForm("Rename", [name], async (data) => {
      await api.renameMe(String(data.get("name")));
      showPage();
    });
    const create = button("button", openNewProject, "New project");
    create.hidden = !state.user?.may_create_projects || Boolean(project());
    const alone = el("p", { className: "muted" }, "You are in no project. Ask for an invitation.");
    layOut(
      this,
      "account",
      ["Account", create],
      project() ? "" : alone,
      section("Signing in", rename, passwordForm()),
      tokenSection(),
    );
  }
}

customElements.define("rw-account", AccountPage);
