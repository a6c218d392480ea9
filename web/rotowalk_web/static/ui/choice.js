/** @file A radio button or a checkbox on a card, with a line that explains it. */

import { el, span } from "./dom.js";

/** @param {Partial<HTMLInputElement>} input @param {string} title @param {string} explanation */
export const choice = (input, title, explanation) =>
  el(
    "label",
    { className: "choice" },
    el("input", input),
    span("", el("strong", {}, title), span("muted", explanation)),
  );
