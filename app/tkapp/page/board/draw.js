// Making the board's elements. Only `parse` reads markup, and only the server's drawings are given to it.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ left: number, top: number, width: number, height: number }} Rect */

const SVG = "http://www.w3.org/2000/svg";

/** The side of a counter, in the map's units. */
export const COUNTER = 40;

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  const node = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function html(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * A group holding the elements that some SVG markup describes.
 * @param {string} markup
 */
export function parse(markup) {
  const parsed = new DOMParser().parseFromString(`<g xmlns="${SVG}">${markup}</g>`, "image/svg+xml");
  return document.adoptNode(parsed.documentElement);
}

/** @param {Point} point */
export function translate({ x, y }) {
  return `translate(${x} ${y})`;
}

/**
 * A square around the origin.
 * @param {string} className
 * @param {number} side
 */
export function square(className, side) {
  return shape("rect", { class: className, x: -side / 2, y: -side / 2, width: side, height: side, rx: 3.5 });
}

/**
 * A few characters on a rounded plate.
 * @param {string} className
 * @param {string} words
 * @param {Point} at
 */
export function badge(className, words, at) {
  const width = Math.max(15, 7 + 6.6 * words.length);
  const plate = shape("rect", { x: -width / 2, y: -7.5, width, height: 15, rx: 7.5 });
  const lettering = shape("text", { y: 3.6 }, words);
  return shape("g", { class: `board-badge ${className}`, transform: translate(at) }, plate, lettering);
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * The rectangle that holds some points, with a margin.
 * @param {Point[]} points
 * @param {number} margin
 * @returns {Rect}
 */
export function around(points, margin) {
  const xs = points.map((point) => point.x);
  const ys = points.map((point) => point.y);
  const left = Math.min(...xs) - margin;
  const top = Math.min(...ys) - margin;
  return { left, top, width: Math.max(...xs) + margin - left, height: Math.max(...ys) + margin - top };
}

/** @param {Rect} rect */
export function middle({ left, top, width, height }) {
  return { x: left + width / 2, y: top + height / 2 };
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
