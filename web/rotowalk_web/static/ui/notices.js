/** @file Short messages over the page. */

import { state, update, watch } from "../store.js";
import { button, div, keyedList, span } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { Panel } from "./panel.js";

/** @typedef {{label: string, run: () => unknown}} Offer */
/** @typedef {{id: number, text: string, problem: boolean, offer?: Offer}} Notice */

const NOTICE_MS = 4000;
const PROBLEM_MS = 15000;

let latest = 0;

/** @param {number} id */
const dismiss = (id) => update({ notices: state.notices.filter((notice) => notice.id !== id) });

/** @param {string} text @param {boolean} problem @param {Offer} [offer] */
function post(text, problem, offer) {
  const id = ++latest;
  const others = state.notices.filter((notice) => notice.text !== text);
  update({ notices: [...others, { id, text, problem, offer }] });
  setTimeout(dismiss, problem || offer ? PROBLEM_MS : NOTICE_MS, id);
}

/** @param {string} text @param {Offer} [offer] */
export const inform = (text, offer) => post(text, false, offer);

/** @param {string} text What went wrong, and what to do about it. */
export const complain = (text) => post(text, true);

/** @param {Notice} notice */
function noticeRow({ id, text, problem, offer }) {
  const close = iconButton("close", "Dismiss", () => dismiss(id));
  const node = div("notice", ...(problem ? [icon("alert")] : []), span("grow", text), close);
  if (offer) close.before(button("button small", () => (dismiss(id), offer.run()), offer.label));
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
