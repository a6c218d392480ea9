/** @file Keeps a person's preferences in the browser. */

import { PREFERENCES, state, update, watch } from "./store.js";

const KEY = "rotowalk.preferences";

export function keepPreferences() {
  const names = /** @type {(keyof typeof PREFERENCES)[]} */ (Object.keys(PREFERENCES));
  update(JSON.parse(localStorage.getItem(KEY) ?? "{}"));
  const keep = () => localStorage.setItem(KEY, JSON.stringify(state, names));
  watch(names, keep, new AbortController().signal);
}
