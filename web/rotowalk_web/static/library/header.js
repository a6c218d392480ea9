import * as api from "../api.js";
import { pageLink } from "../route.js";
import { saveStatus } from "../saving/save-status.js";
import { isTeamwork, project, state } from "../store.js";
import { projectMenu } from "../team/projects.js";
import { confirmed } from "../ui/dialog.js";
import { button, el, span } from "../ui/dom.js";
import { logo } from "../ui/icons.js";
import { capitalised } from "../ui/wording.js";

/** @import { PlainPage } from "../route.js" */

const NO_PASSWORD =
  "You have no password, so you will need a new sign-in link from the server’s command line. " +
  "You can set a password under your name.";

async function signOut() {
  if (!state.user?.has_password && !(await confirmed("Sign out?", NO_PASSWORD, "Sign out"))) return;
  await api.signOut();
  location.reload();
}

/**
 * The bar above every page but the editor.
 * @param {PlainPage} here @param {AbortSignal} signal
 */
export function header(here, signal) {
  /** @param {PlainPage} page */
  const link = (page, text = capitalised(page)) =>
    el("a", { href: pageLink(page), ariaCurrent: page === here ? "page" : null }, text);
  /** @type {PlainPage[]} */
  const pages = project() ? ["library", "dashboard", "project", "trash"] : [];
  const shown = pages.filter((page) => page !== "dashboard" || isTeamwork());
  return el(
    "header",
    { className: "top-bar" },
    span("brand", logo(), "Rotowalk"),
    projectMenu(),
    el("nav", { className: "row pages", ariaLabel: "Project" }, ...shown.map((page) => link(page))),
    saveStatus(signal),
    el("nav", { className: "account", ariaLabel: "Account" }, link("account", state.user?.name)),
    button("button quiet", signOut, "Sign out"),
  );
}
