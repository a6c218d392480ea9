/** @file Building nodes. Strings only ever become text, never markup. */

/** @typedef {Node | string} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** @param {string} className @param {...Child} children */
export const div = (className, ...children) => el("div", { className }, ...children);

/** @param {string} className @param {...Child} children */
export const span = (className, ...children) => el("span", { className }, ...children);

/** @param {string} className @param {() => unknown} onclick @param {...Child} children */
export const button = (className, onclick, ...children) =>
  el("button", { type: "button", className, onclick: () => void onclick() }, ...children);

/** @param {string} tag @param {Record<string, string>} attributes @param {...Node} children */
export function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/**
 * Leaves the same text alone, so that a screen reader does not repeat it.
 * @param {Node} node @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * A list whose rows outlast changes to it, so that focus, typing and half-made clicks survive.
 * @template Item
 * @param {HTMLElement} parent
 * @param {(item: Item) => string | number} keyOf
 * @param {(item: Item) => {node: HTMLElement, show: (item: Item) => void}} create
 * @returns {(items: Item[]) => void} Shows these items.
 */
export function keyedList(parent, keyOf, create) {
  /** @type {Map<string | number, ReturnType<typeof create>>} */
  const rows = new Map();
  return (items) => {
    const keys = new Set(items.map(keyOf));
    for (const [key, row] of rows) {
      if (keys.has(key)) continue;
      rows.delete(key);
      row.node.remove();
    }
    items.forEach((item, place) => {
      const row = rows.get(keyOf(item)) ?? create(item);
      rows.set(keyOf(item), row);
      const occupant = parent.children.item(place);
      if (occupant !== row.node) parent.insertBefore(row.node, occupant);
      row.show(item);
    });
  };
}
