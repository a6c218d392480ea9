/** @file Signs in, and shows the page that the URL names. */

import * as api from "./api.js";
import { EditorPage } from "./editor/editor-page.js";
import { goTo } from "./editor/navigation.js";
import { sessionOf } from "./editor/session.js";
import { LibraryPage } from "./library/library-page.js";
import { TrashPage } from "./library/trash-page.js";
import { ObstacleDialog } from "./saving/obstacle-dialog.js";
import { keepPreferences } from "./preferences.js";
import { LIBRARY, currentRoute, rewrite, sessionLink } from "./route.js";
import { resumeEdits } from "./saving/edit-queue.js";
import { state, update } from "./store.js";
import { el } from "./ui/dom.js";
import { problemPage, signedOutPage } from "./ui/message-pages.js";
import { Notices, complain } from "./ui/notices.js";

/** @import { Route } from "./route.js" */

/** @param {Route} route @returns {Promise<HTMLElement>} */
async function pageFor(route) {
  if (route.page === "sign-in") {
    rewrite(LIBRARY);
    // A link that is used up does no harm to someone who is signed in: the next request decides.
    await api.signIn(route.code).catch(() => {});
  }
  update({ projects: await api.projects() });
  if (route.page === "trash") return new TrashPage(await api.me());
  if (route.page !== "video" && route.page !== "session") return new LibraryPage(await api.me());

  const session = await (route.page === "video" ? sessionOf(route.id) : api.session(route.id));
  const video = await api.video(session.video_id);
  return route.page === "session"
    ? new EditorPage(video, session, route.frame, route.inQueue)
    : new EditorPage(video, session, 0, false);
}

const outlet = el("div", { className: "outlet" });
let visits = 0;

async function navigate() {
  const visit = ++visits;
  const route = currentRoute();
  const editing = outlet.firstChild instanceof EditorPage;
  if (editing && route.page === "session" && route.id === state.session?.id) {
    return goTo(route.frame);
  }
  const page = await pageFor(route).catch((error) => {
    if (!(error instanceof api.ApiError)) throw error;
    return error.status === 401 ? signedOutPage(route.page === "sign-in") : problemPage(error);
  });
  if (visit !== visits) return;
  document.title = "Rotowalk";
  outlet.replaceChildren(page);
  if (page instanceof EditorPage) rewrite(sessionLink(page.session.id, page.frame, page.inQueue));
}

addEventListener("hashchange", navigate);

// Any action may fail at the server. This is the one place that tells the person.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof api.ApiError)) return;
  event.preventDefault();
  complain(event.reason.message);
});

addEventListener("beforeunload", (event) => {
  if (state.edits.length || state.uploads.length) event.preventDefault();
});

// Left to itself, the browser would leave the page to play a file that is dropped on it.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

keepPreferences();
resumeEdits();
document.body.append(outlet, new Notices(), new ObstacleDialog());
navigate();
