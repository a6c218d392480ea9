/** @file The pages for somebody who is not signed in yet. */

import * as api from "../api.js";
import { LIBRARY, rewrite } from "../route.js";
import * as outbox from "../saving/outbox.js";
import { button, el, setText } from "../ui/dom.js";
import { page } from "../ui/message-pages.js";
import { counted } from "../ui/wording.js";
import { chooseProject, showPage } from "./projects.js";

/** @typedef {{name: string, password: string}} Account */

/** @param {string} verb @param {boolean} isNew @param {(account: Account) => Promise<unknown>} send */
function accountForm(verb, isNew, send) {
  const name = el("input", {
    required: true,
    autofocus: true,
    autocomplete: "username",
    maxLength: 255,
  });
  const password = el("input", { type: "password", required: true, maxLength: 255 });
  password.autocomplete = isNew ? "new-password" : "current-password";
  const problem = el("p", { className: "problem", role: "alert" });
  const form = el(
    "form",
    {},
    el("label", {}, "Name", name),
    el("label", {}, isNew ? "Password, of 10 characters or more" : "Password", password),
    el("button", { className: "button primary" }, verb),
    problem,
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      await send({ name: name.value, password: password.value });
      location.reload(); // Nothing of an earlier person stays in the page.
    } catch (error) {
      const { status, message } = /** @type {api.ApiError} */ (error);
      setText(problem, status === 401 ? "The name or the password is wrong." : message);
    }
  };
  return form;
}

/** @param {string} text */
const option = (text) => el("code", {}, text);

/** @param {boolean} linkFailed */
export function signInPage(linkFailed) {
  const { length } = outbox.kept();
  return page(
    linkFailed ? "That sign-in link has expired" : "Sign in to Rotowalk",
    accountForm("Sign in", false, api.signIn),
    el(
      "details",
      { open: linkFailed },
      el("summary", { className: "link" }, "No password, or forgotten it?"),
      el("p", {}, "This prints a sign-in link. Run it where Rotowalk runs:"),
      el("pre", {}, `rotowalk token --link --url ${location.origin}`),
      el(
        "p",
        {},
        "Add the server’s ",
        option("--data"),
        " or ",
        option("--database"),
        ", if it has one, and ",
        option("--user NAME"),
        " for anybody but the owner.",
      ),
    ),
    length ? `${counted(length, "edit")} will be saved once you are signed in.` : "",
  );
}

/** @param {string} code */
export async function invitationPage(code) {
  const [{ project, role }, user] = await Promise.all([
    api.invitation(code),
    api.me().catch(() => null),
  ]);
  const title = `Join ${project} as ${/^[aeiou]/.test(role) ? "an" : "a"} ${role}`;
  async function join() {
    chooseProject((await api.join(code)).id);
    showPage(LIBRARY);
  }
  if (user) return page(title, button("button primary", join, `Join as ${user.name}`));

  const form = accountForm("Create my account", true, async (account) => {
    await api.accept({ code, ...account });
    rewrite(LIBRARY);
  });
  const other = button(
    "link",
    () => (form.replaceWith(accountForm("Sign in", false, api.signIn)), other.remove()),
    "I have an account already",
  );
  return page(title, form, other);
}
