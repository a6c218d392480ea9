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
import { AccountPage } from "./team/account-page.js";
import { DashboardPage } from "./team/dashboard-page.js";
import { ProjectPage } from "./team/project-page.js";
import { chooseProject } from "./team/projects.js";
import { invitationPage, signInPage } from "./team/sign-in.js";
import { el } from "./ui/dom.js";
import { problemPage } from "./ui/message-pages.js";
import { Notices, complain } from "./ui/notices.js";

/** @import { Route } from "./route.js" */

const PAGES = {
  library: LibraryPage,
  dashboard: DashboardPage,
  project: ProjectPage,
  trash: TrashPage,
  account: AccountPage,
};

/** @param {Route} route @returns {Promise<HTMLElement>} */
async function pageFor(route) {
  if (route.page === "invitation") return invitationPage(route.code);
  if (route.page === "sign-in") {
    rewrite(LIBRARY);
    // A link that is used up does no harm to someone who is signed in: the next request decides.
    await api.signIn({ code: route.code }).catch(() => {});
  }
  const [user, projects] = await Promise.all([api.me(), api.projects()]);
  if (!state.user) resumeEdits(user.id);
  update({ user, projects });
  if (route.page !== "video" && route.page !== "session") {
    const page = route.page === "sign-in" ? "library" : route.page;
    return new PAGES[projects.length ? page : "account"]();
  }
  const session = await (route.page === "video" ? sessionOf(route.id) : api.session(route.id));
  const video = await api.video(session.video_id);
  chooseProject(session.project_id);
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
    return error.status === 401 ? signInPage(route.page === "sign-in") : problemPage(error);
  });
  if (visit !== visits) return;
  document.title = "Rotowalk";
  outlet.replaceChildren(page);
  // Browsers heed the attribute only once for each load.
  /** @type {HTMLElement | null} */ (page.querySelector("[autofocus]"))?.focus();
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
document.body.append(outlet, new Notices(), new ObstacleDialog());
navigate();
