/** @file What the pages of settings and tables are made of. */

import { header } from "../library/header.js";
import { openDialog } from "../ui/dialog.js";
import { button, div, el, setText } from "../ui/dom.js";

/** @import { Child } from "../ui/dom.js" */

/**
 * @param {import("../ui/panel.js").Panel} page @param {import("../route.js").PlainPage} here
 * @param {Child[]} heading Its title, and then any buttons. @param {...Child} sections
 */
export function layOut(page, here, [title, ...actions], ...sections) {
  page.className = "plain-page";
  const top = div("row heading", el("h1", { className: "grow" }, title), ...actions);
  page.append(header(here, page.signal), el("main", {}, top, ...sections));
}

/** @param {string} title @param {...Child} children */
export const section = (title, ...children) => el("section", {}, el("h2", {}, title), ...children);

/** @param {string} verb @param {Child[]} fields @param {(data: FormData) => Promise<unknown>} send */
export function inlineForm(verb, fields, send) {
  const form = el(
    "form",
    { className: "row" },
    ...fields,
    el("button", { className: "button" }, verb),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    await send(new FormData(form));
  };
  return form;
}

/** @param {string} label @param {string[]} columns */
export function table(label, columns) {
  const body = el("tbody");
  const head = el(
    "thead",
    {},
    el("tr", {}, ...columns.map((name) => el(name ? "th" : "td", {}, name))),
  );
  const node = div("table", el("table", { ariaLabel: label }, head, body));
  node.hidden = true;

  /** @param {Child[][]} rows */
  function show(rows) {
    node.hidden = !rows.length;
    body.replaceChildren(
      ...rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell)))),
    );
  }
  return { node, show };
}

/** @param {string} title @param {string} advice @param {string} secret @param {...Child} notes */
export function showOnce(title, advice, secret, ...notes) {
  const field = el("input", {
    value: secret,
    readOnly: true,
    ariaLabel: title,
    className: "grow",
  });
  const copy = button("button primary", copySecret, "Copy");
  function copySecret() {
    field.select();
    navigator.clipboard.writeText(secret).then(
      () => setText(copy, "Copied"),
      () => setText(copy, "Press Ctrl+C"),
    );
  }
  copy.hidden = !navigator.clipboard; // Browsers offer it only over HTTPS and on localhost.
  const explanation = el("p", {}, `${advice} It is shown only now.`);
  openDialog(title, "form", explanation, div("row secret", field, copy), ...notes);
  field.select();
}
