/** @file Modal dialogs. */

import { button, el } from "./dom.js";
import { iconButton } from "./icons.js";

/** @import { Child } from "./dom.js" */

/**
 * Show a dialog, which removes itself when it closes or the person goes to another page.
 * @param {string} title @param {string} className @param {...Child} children
 */
export function openDialog(title, className, ...children) {
  const dialog = el("dialog", { className, ariaLabel: title });
  const close = () => dialog.close();
  dialog.append(el("h2", {}, title), ...children, iconButton("close", "Close", close));
  addEventListener("hashchange", close);
  dialog.addEventListener("close", () => {
    removeEventListener("hashchange", close);
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Ask before something that cannot be undone.
 * @param {string} title @param {string} consequence @param {string} verb
 * @returns {Promise<boolean>}
 */
export function confirmed(title, consequence, verb) {
  const dialog = openDialog(
    title,
    "question",
    el("p", {}, consequence),
    el(
      "footer",
      {},
      button("button", () => dialog.close(), "Cancel"),
      button("button danger", () => dialog.close(verb), verb),
    ),
  );
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === verb)));
}
