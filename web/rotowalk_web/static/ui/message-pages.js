/** @file Pages for when the one that was asked for cannot be shown. */

import { LIBRARY } from "../route.js";
import { button, el } from "./dom.js";
import { logo } from "./icons.js";

/** @import { ApiError } from "../api.js" */
/** @import { Child } from "./dom.js" */

/** @param {string} title @param {...Child} children */
export const page = (title, ...children) =>
  el("main", { className: "message-page" }, logo(), el("h1", {}, title), ...children);

const retry = () => button("button", () => location.reload(), "Try again");

/** @param {ApiError} error */
export const problemPage = (error) =>
  page(
    error.status === 404 ? "This is no longer here" : "This page could not be opened",
    el("p", {}, error.message),
    error.status === 404
      ? el("a", { className: "button", href: LIBRARY }, "Go to the library")
      : retry(),
  );
