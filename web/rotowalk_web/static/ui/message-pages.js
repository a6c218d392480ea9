/** @file Pages for when the one that was asked for cannot be shown. */

import { LIBRARY } from "../route.js";
import { state } from "../store.js";
import { button, el } from "./dom.js";
import { logo } from "./icons.js";
import { counted } from "./wording.js";

/** @import { ApiError } from "../api.js" */
/** @import { Child } from "./dom.js" */

/** @param {string} title @param {...Child} children */
const page = (title, ...children) =>
  el("main", { className: "message-page" }, logo(), el("h1", {}, title), ...children);

const retry = () => button("button", () => location.reload(), "Try again");

/** @param {boolean} linkFailed */
export const signedOutPage = (linkFailed) =>
  page(
    linkFailed ? "That sign-in link has expired" : "Sign in to Rotowalk",
    el(
      "p",
      {},
      "Open the link that Rotowalk printed when it started. A link works once, and only for a " +
        "short while. For a new one, run this where Rotowalk runs:",
    ),
    el("pre", {}, `rotowalk token --link --url ${location.origin}`),
    el("p", {}, "If the server was started with --data or --database, add the same here."),
    state.edits.length
      ? `${counted(state.edits.length, "edit")} will be saved once you are signed in.`
      : "",
  );

/** @param {ApiError} error */
export const problemPage = (error) =>
  page(
    error.status === 404 ? "This is no longer here" : "This page could not be opened",
    el("p", {}, error.message),
    error.status === 404
      ? el("a", { className: "button", href: LIBRARY }, "Go to the library")
      : retry(),
  );
