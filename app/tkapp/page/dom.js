// Building and finding elements. Text only ever enters the page as text.

/** @typedef {Node | string | null | false} Child */
/** @typedef {Record<string, string | number | null>} Attributes */

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== null && child !== false));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} onClick
 * @param {Child[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Fill an element, and hide it if that leaves it empty.
 * @param {string} id
 * @param {Child[]} children
 */
export function show(id, ...children) {
  const element = byId(id);
  fill(element, ...children);
  element.hidden = !element.hasChildNodes();
}

/**
 * @template {HTMLElement} E
 * @param {E} element
 * @param {string | undefined} colour
 */
export function tint(element, colour) {
  element.style.setProperty("--tint", colour ?? "transparent");
  return element;
}

/** @param {"start" | "busy" | "ready" | "over" | "replay" | "offline"} state */
export function setState(state) {
  document.body.dataset.state = state;
}

/** A phone, upright or on its side. The style sheet has the same limits. */
export const isCompact = () => matchMedia("(max-width: 900px), (max-height: 500px)").matches;

/** @param {string} name */
export const capitalised = (name) => name.charAt(0).toUpperCase() + name.slice(1);

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Whether a key press belongs to a form control rather than to the page's shortcuts.
 * @param {KeyboardEvent} event
 */
export function isForControl(event) {
  if (!(event.target instanceof Element)) return false;
  if (event.target.closest("select, [type=search]")) return true;
  return ["Enter", " "].includes(event.key) && !!event.target.closest("button, a, summary, [type=checkbox]");
}

/**
 * The pips of a six-sided die, as cells of a three-by-three grid. Any other die shows its number.
 * @param {number} roll
 * @param {number} sides
 */
export function pipsOf(roll, sides) {
  return sides === 6 ? [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]][roll - 1] : undefined;
}
