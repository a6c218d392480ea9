/** @file Short messages over the page. */

import { state, update, watch } from "../store.js";
import { div, keyedList, span } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { Panel } from "./panel.js";

const NOTICE_MS = 4000;
const PROBLEM_MS = 15000;

let latest = 0;

/** @param {number} id */
const dismiss = (id) => update({ notices: state.notices.filter((notice) => notice.id !== id) });

/** @param {string} text @param {boolean} problem */
function post(text, problem) {
  const id = ++latest;
  const others = state.notices.filter((notice) => notice.text !== text);
  update({ notices: [...others, { id, text, problem }] });
  setTimeout(dismiss, problem ? PROBLEM_MS : NOTICE_MS, id);
}

/** @param {string} text */
export const inform = (text) => post(text, false);

/** @param {string} text What went wrong, and what to do about it. */
export const complain = (text) => post(text, true);

/** @param {typeof state.notices[number]} notice */
function noticeRow({ id, text, problem }) {
  const close = iconButton("close", "Dismiss", () => dismiss(id));
  const node = div("notice", ...(problem ? [icon("alert")] : []), span("grow", text), close);
  node.role = problem ? "alert" : "status";
  return { node, show() {} };
}

export class Notices extends Panel {
  /** @override */
  build() {
    const show = keyedList(this, (notice) => notice.id, noticeRow);
    watch(["notices"], () => show(state.notices), this.signal);
  }
}

customElements.define("rw-notices", Notices);
