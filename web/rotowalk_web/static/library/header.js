import * as api from "../api.js";
import { LIBRARY, TRASH } from "../route.js";
import { saveStatus } from "../saving/save-status.js";
import { button, el, span } from "../ui/dom.js";
import { logo } from "../ui/icons.js";

async function signOut() {
  await api.signOut();
  location.reload();
}

/**
 * The bar above the library and the trash.
 * @param {{name: string}} user @param {string} here The page's address. @param {AbortSignal} signal
 */
export function header(user, here, signal) {
  const links = Object.entries({ Library: LIBRARY, Trash: TRASH }).map(([name, href]) =>
    el("a", { href, ariaCurrent: href === here ? "page" : null }, name),
  );
  return el(
    "header",
    { className: "top-bar" },
    span("brand", logo(), "Rotowalk"),
    el("nav", { className: "row grow" }, ...links),
    saveStatus(signal),
    span("muted", user.name),
    button("button quiet", signOut, "Sign out"),
  );
}
