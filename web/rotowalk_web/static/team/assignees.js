import { el } from "../ui/dom.js";
import { setChoices } from "../ui/fields.js";

/** @import { Member, User } from "../schemas.js" */

export const UNASSIGNED = "Unassigned";

/**
 * @param {string} label @param {Member[]} members @param {User | null} assignee
 * @param {(user: string | null) => Promise<unknown>} assign
 */
export function assigneeMenu(label, members, assignee, assign) {
  const menu = el("select", { ariaLabel: label });
  const able = members.filter(({ id, role }) => role !== "viewer" && id !== assignee?.id);
  const people = [{ id: "", name: UNASSIGNED }, ...(assignee ? [assignee] : []), ...able];
  setChoices(
    menu,
    people.map(({ id, name }) => [id, name]),
  );
  let saved = (menu.value = assignee?.id ?? "");
  menu.onchange = async () => {
    const wanted = menu.value;
    await assign(wanted || null)
      .then(() => (saved = wanted))
      .finally(() => (menu.value = saved));
  };
  return menu;
}
