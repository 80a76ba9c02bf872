// The counters, in their stacks. The layout is that of tkenv/render/counters.py.

import { positionAfter } from "../positions.js";
import { badge, COUNTER, prefersStillness, shape, square } from "./draw.js";

/** @import { Beat, MapInfo, Position } from "../protocol.js" */
/** @import { Point } from "./draw.js" */

const BAND = 12; // the strip at a counter's foot that holds its factors
const HALO = "M-20 20V-17q0 -3 3 -3h34q3 0 3 3V20"; // open at the foot, to hide no factors of the unit below
const RAMPART = "M-23 -23h46v46h-46z";
const STACK_HEIGHT = 54;
const SMALLEST = 0.68;
const BOX_ROOM = 52; // the width of a box's rows, before it is scaled to its size
const MARKER_SPOTS = [
  [-22, -11],
  [22, 8],
  [-22, 8],
  [0, -26],
];

export class Pieces {
  layer = shape("g");
  /** @type {Position} */
  position = {};
  /** @type {Map<string, string[]>} each hex's pieces, the lowest first */
  #stacks = new Map();
  /** @type {Map<string, SVGGElement>} */
  #nodes = new Map();
  /** @type {Record<string, string[]>} */
  #states = {};
  #map;

  /** @param {MapInfo} map */
  constructor(map) {
    this.#map = map;
  }

  /**
   * A hex's pieces: the units from the top down, then the markers.
   * @param {string} hex
   */
  at(hex) {
    const names = [...(this.#stacks.get(hex) ?? [])].reverse();
    return names.sort((a, b) => Number(this.face(a).marker) - Number(this.face(b).marker));
  }

  /** @param {string[]} names */
  hexesOf(names) {
    return [...new Set(names.flatMap((name) => this.position[name]?.hex ?? []))];
  }

  /** @param {string} name */
  face(name) {
    return this.#info(name).faces[this.position[name].face];
  }

  /** @param {string} name */
  #info(name) {
    return this.#map.pieces[name] ?? this.#map.pieces[name.split("@")[0]];
  }

  /** @param {string} name */
  states(name) {
    return this.#states[name] ?? [];
  }

  /**
   * A new drawing of a piece, around the origin.
   * @param {string} name
   */
  draw(name) {
    const node = shape("g", {}, ...counter());
    this.#dress(node, name);
    return node;
  }

  /** @param {Record<string, string[]>} states by piece: "selected", "clickable", "hinted", or one of the scenery's flags */
  setStates(states) {
    this.#states = states;
    for (const [name, node] of this.#nodes) this.#dress(node, name);
  }

  /** @param {Position} position */
  set(position) {
    const drawable = Object.entries(position).filter(
      ([name, { hex, face }]) => this.#map.hexes[hex] && this.#info(name)?.faces[face],
    );
    this.position = Object.fromEntries(drawable);
    for (const [name, node] of this.#nodes) {
      if (this.position[name]) continue;
      node.remove();
      this.#nodes.delete(name);
    }
    this.#stacks.clear();
    const height = (/** @type {string} */ name) => this.position[name].level ?? this.face(name).rank;
    const names = Object.keys(this.position).sort((a, b) => height(a) - height(b) || (a < b ? -1 : 1));
    for (const name of names) {
      const { hex } = this.position[name];
      this.#stacks.set(hex, [...(this.#stacks.get(hex) ?? []), name]);
    }
    const hexes = this.#map.hexes;
    const fromNorth = [...this.#stacks.keys()].sort((a, b) => hexes[a].y - hexes[b].y || hexes[a].x - hexes[b].x);
    // A node that is already in its place stays there, so that a press on it still becomes a click.
    let next = this.layer.firstChild;
    for (const node of fromNorth.flatMap((hex) => this.#lay(hex))) {
      if (node === next) next = node.nextSibling;
      else this.layer.insertBefore(node, next);
    }
  }

  /**
   * Apply a beat's changes. Pieces slide to their places, appear, fade away, or blink as they turn over.
   * @param {Beat["changes"]} changes
   * @param {{ duration: number, delay: number }} timing
   * @param {SVGGElement} effects where the pictures of lost pieces go
   */
  change(changes, timing, effects) {
    const before = this.position;
    const after = positionAfter(before, [{ changes }]);
    if (!timing.duration) return this.set(after);
    /** @type {KeyframeAnimationOptions} */
    const options = { ...timing, easing: "ease-in-out", fill: "backwards" };
    const places = new Map([...this.#nodes].map(([name, node]) => [name, node.style.transform]));
    for (const [name, transform] of places) {
      if (after[name]) continue;
      const ghost = effects.appendChild(this.draw(name));
      ghost.style.transform = transform;
      ghost.animate({ opacity: [1, 0] }, { ...options, fill: "both" });
    }
    this.set(after);
    for (const [name, node] of this.#nodes) {
      const from = places.get(name);
      if (!from) node.animate({ opacity: [0, 1] }, options);
      else if (before[name].face !== after[name].face) node.animate({ opacity: [1, 0.15, 1] }, options);
      if (from && from !== node.style.transform && !prefersStillness()) {
        node.animate({ transform: [from, node.style.transform] }, options);
        if (before[name].hex !== after[name].hex) this.layer.append(node);
      }
    }
  }

  /** End any animation, and put the pieces that slid over the others back in their order. */
  settle() {
    for (const animation of this.layer.getAnimations({ subtree: true })) animation.cancel();
    this.set(this.position);
  }

  /**
   * Place a hex's pieces. Each unit lies a band above the one under it, and markers lie beside them.
   * @param {string} hex
   */
  #lay(hex) {
    const { x, y } = this.#map.hexes[hex];
    const names = this.#stacks.get(hex) ?? [];
    if (this.#map.hexes[hex].spread) return this.#spread(hex, names);
    const units = names.filter((name) => !this.face(name).marker);
    const markers = names.filter((name) => this.face(name).marker);
    const above = Math.max(0, units.length - 1);
    const scale = Math.max(SMALLEST, Math.min(1, STACK_HEIGHT / (COUNTER + BAND * above)));
    const rise = Math.min(BAND * scale, (STACK_HEIGHT - COUNTER * scale) / Math.max(1, above));
    const lean = Math.min(3, 12 / Math.max(1, above));
    const laid = units.map((name, level) =>
      this.#place(name, { x: x + lean * (level - above / 2), y: y - rise * (level - above / 2) }, scale),
    );
    const alone = units.length ? undefined : markers.shift();
    if (alone) laid.push(this.#place(alone, { x, y }, 0.7));
    markers.forEach((name, number) => {
      const [dx, dy] = MARKER_SPOTS[number % MARKER_SPOTS.length];
      const lap = 3 * Math.floor(number / MARKER_SPOTS.length);
      laid.push(this.#place(name, { x: x + dx + lap, y: y + dy + lap }, 0.45));
    });
    return laid;
  }

  /**
   * Place a box's pieces side by side, in rows.
   * @param {string} hex
   * @param {string[]} names
   */
  #spread(hex, names) {
    const { x, y, size = 1 } = this.#map.hexes[hex];
    const columns = Math.max(2, Math.ceil(Math.sqrt(names.length)));
    const rows = Math.ceil(names.length / columns);
    const cell = Math.min((COUNTER + 2) / size, BOX_ROOM / columns);
    return names.map((name, number) => {
      const across = (number % columns) - (Math.min(columns, names.length) - 1) / 2;
      const down = Math.floor(number / columns) - (rows - 1) / 2;
      return this.#place(name, { x: x + cell * across, y: y + cell * down }, cell / (COUNTER + 2));
    });
  }

  /**
   * @param {string} name
   * @param {Point} at
   * @param {number} scale
   */
  #place(name, { x, y }, scale) {
    const node = this.#nodes.get(name) ?? shape("g", { "data-piece": name }, ...counter());
    this.#nodes.set(name, node);
    update(node, "data-hex", this.position[name].hex);
    const { size = 1, ...centre } = this.#map.hexes[this.position[name].hex];
    node.style.transform = `translate(${centre.x + (x - centre.x) * size}px, ${centre.y + (y - centre.y) * size}px) scale(${scale * size})`;
    this.#dress(node, name);
    return node;
  }

  /**
   * @param {SVGGElement} node
   * @param {string} name
   */
  #dress(node, name) {
    update(node, "class", ["board-piece", ...this.states(name).map((state) => `is-${state}`)].join(" "));
    const picture = node.querySelector("use");
    if (picture) update(picture, "href", `#${this.face(name).id}`);
  }
}

/** A counter's parts, from the bottom up. The style sheet shows those that its state calls for. */
function counter() {
  return [
    square("board-shadow", COUNTER),
    shape("path", { class: "board-halo", d: HALO }),
    shape("path", { class: "board-glow", d: HALO }),
    shape("use"),
    square("board-edge", COUNTER),
    shape("path", { class: "board-rampart", d: RAMPART }),
    badge("board-unsupplied", "!", { x: -24, y: 11 }),
  ];
}

/**
 * Set an attribute only if it differs, which spares the browser a repaint.
 * @param {Element} node
 * @param {string} name
 * @param {string} value
 */
function update(node, name, value) {
  if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}
