/** @file Dialogs that ask for some values, and then do something that can take long or fail. */

import { openDialog } from "./dialog.js";
import { button, div, el, setText, span } from "./dom.js";
import { percent } from "./wording.js";

/** @import { Child } from "./dom.js" */

/**
 * @typedef {object} Task
 * @property {FormData} data
 * @property {(stage: string) => (fraction: number) => void} reporter
 * @property {AbortSignal} signal Aborts when the dialog closes.
 */

/**
 * @param {string} title @param {string} verb @param {Child[]} children
 * @param {(task: Task) => Promise<unknown>} submit The dialog closes, unless this gives "stay".
 */
export function formDialog(title, verb, children, submit) {
  const life = new AbortController();
  const fields = el("fieldset", {}, ...children);
  const problem = el("p", { className: "problem", role: "alert", hidden: true });
  const [stage, bar] = [span("muted"), el("progress", { ariaLabel: title })];
  const progress = Object.assign(div("row grow", bar, stage), { hidden: true });
  const start = el("button", { className: "button primary" }, verb);
  const cancel = button("button", () => dialog.close(), "Cancel");
  const form = el("form", {}, fields, problem, el("footer", {}, progress, cancel, start));
  const dialog = openDialog(title, "form", form);
  dialog.onclose = () => life.abort();

  /** @type {Task["reporter"]} */
  const reporter = (name) => (fraction) => {
    [progress.hidden, bar.value] = [false, fraction];
    setText(stage, `${name} ${percent(fraction)}`);
  };

  form.onsubmit = async (event) => {
    event.preventDefault();
    const data = new FormData(form);
    problem.hidden = fields.disabled = start.disabled = true;
    try {
      if ((await submit({ data, reporter, signal: life.signal })) !== "stay") dialog.close();
    } catch (error) {
      problem.hidden = false;
      setText(problem, /** @type {Error} */ (error).message);
    }
    fields.disabled = start.disabled = false;
    progress.hidden = true;
  };
  return { form, start, signal: life.signal };
}
