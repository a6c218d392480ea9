/** @file Choosing a project, and taking up work in it. */

import * as api from "../api.js";
import { LIBRARY, sessionLink } from "../route.js";
import { project, state, update } from "../store.js";
import { el } from "../ui/dom.js";
import { labelled, setChoices } from "../ui/fields.js";
import { formDialog } from "../ui/form-dialog.js";
import { inform } from "../ui/notices.js";

export const STATUSES = {
  open: "Open",
  submitted: "Submitted",
  returned: "Sent back",
  approved: "Approved",
};

/** @param {string} id */
export function chooseProject(id) {
  if (id !== project()?.id) update({ videos: null, moreVideos: null, search: "", queue: null });
  update({ projectId: id });
}

/** Show a page, or the same one afresh. */
export function showPage(hash = location.hash) {
  if (hash === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = hash;
}

export function openNewProject() {
  const field = labelled("Name", { name: "name", required: true, maxLength: 255 });
  formDialog("New project", "Create", [field], async ({ data }) => {
    chooseProject((await api.addProject(String(data.get("name")))).id);
    showPage(LIBRARY);
  });
}

export function projectMenu() {
  const menu = el("select", { ariaLabel: "Project", hidden: state.projects.length < 2 });
  setChoices(
    menu,
    state.projects.map(({ id, name }) => [id, name]),
  );
  menu.value = project()?.id;
  menu.onchange = () => {
    chooseProject(menu.value);
    showPage();
  };
  return menu;
}

export async function takeNextTask() {
  const { session_id: id, frame } = await api.nextTask(project().id);
  if (!id) return inform("Nothing is waiting for you in this project.");
  const { status } = await api.session(id);
  update({ tab: status === "returned" ? "Comments" : "Fix" });
  location.hash = sessionLink(id, frame);
}
