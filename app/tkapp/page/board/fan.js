// A stack spread out beside its hex, so that each piece can be read and clicked.

import { clamp, html, shape } from "./draw.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./draw.js" */
/** @import { Pieces } from "./pieces.js" */

/**
 * What a fan should leave uncovered, as the centres of hexes.
 * @typedef {{ targets: Point[], clickable: Point[], stacks: Point[] }} Obstacles
 */

const CELL = 56; // pixels for each piece
const PADDING = 4;
const COLUMNS = 6;
const HEX_REACH = 33; // in the map's units
const STRIDE = 30;
const STRIDES = 2; // so that it stays by its hex
const DIRECTIONS = [
  [0, -1],
  [0, 1],
  [-1, 0],
  [1, 0],
  [-1, -1],
  [1, -1],
  [-1, 1],
  [1, 1],
];

export class Fan {
  tray = html("div", "board-fan");
  leader = html("div", "board-leader");
  /** @type {string | null} */
  hex = null;
  #width = 0;
  #height = 0;
  #spot = -1;
  #pieces;
  #camera;

  /**
   * @param {Pieces} pieces
   * @param {Camera} camera
   */
  constructor(pieces, camera) {
    this.#pieces = pieces;
    this.#camera = camera;
    this.close();
  }

  /** @param {string} hex */
  open(hex) {
    if (hex !== this.hex) this.#spot = -1;
    this.hex = hex;
    const names = this.#pieces.at(hex);
    const cells = names.map((name) => this.#cell(name));
    const unchanged = (/** @type {Node} */ cell, /** @type {number} */ index) =>
      cell.isEqualNode(this.tray.children[index]);
    if (cells.length !== this.tray.children.length || !cells.every(unchanged)) this.tray.replaceChildren(...cells);
    this.#width = CELL * Math.min(COLUMNS, names.length) + 2 * PADDING;
    this.#height = CELL * Math.ceil(names.length / COLUMNS) + 2 * PADDING;
    this.tray.style.width = `${this.#width}px`;
  }

  close() {
    this.hex = null;
    this.tray.hidden = this.leader.hidden = true;
    this.tray.replaceChildren();
  }

  /**
   * Lay the fan near its stack, over no highlighted hex and few stacks. Returns whether there is such a place.
   * @param {Point} centre of its hex
   * @param {Obstacles} obstacles
   * @param {boolean} touching whether it must lie next to the hex, for the pointer to cross over to it
   */
  place(centre, obstacles, touching) {
    const camera = this.#camera;
    const from = camera.toScreen(centre);
    const reach = HEX_REACH * camera.scale;
    const [halfWidth, halfHeight] = [this.#width / 2, this.#height / 2];
    const targets = [from, ...obstacles.targets.map((point) => camera.toScreen(point))];
    const clickable = obstacles.clickable.map((point) => camera.toScreen(point));
    const stacks = obstacles.stacks.map((point) => camera.toScreen(point));
    const onScreen = from.x > 0 && from.x < camera.width && from.y > 0 && from.y < camera.height;
    const spots = onScreen ? (touching ? 4 : STRIDES * DIRECTIONS.length) : 0;
    let best = null;
    for (let spot = 0; spot < spots; spot++) {
      const [dx, dy] = DIRECTIONS[spot % DIRECTIONS.length];
      const strides = Math.floor(spot / DIRECTIONS.length);
      const gap = reach + 1 + STRIDE * strides;
      const x = clamp(from.x + dx * (gap + halfWidth), halfWidth, camera.width - halfWidth);
      const y = clamp(from.y + dy * (gap + halfHeight), halfHeight, camera.height - halfHeight);
      const covers = (/** @type {Point} */ point, /** @type {number} */ margin) =>
        Math.abs(point.x - x) < halfWidth + margin && Math.abs(point.y - y) < halfHeight + margin;
      if (targets.some((point) => covers(point, reach))) continue;
      const hidden = (/** @type {Point[]} */ points) => points.filter((point) => covers(point, reach * 0.7)).length;
      const distance = spot === this.#spot ? strides - 4 : strides + (dx && dy ? 0.7 : 0); // it would rather stay put
      const cost = distance + 5 * hidden(clickable) + 2 * hidden(stacks);
      if (!best || cost < best.cost) best = { spot, cost, x, y };
    }
    this.tray.hidden = this.leader.hidden = !best;
    if (!best) return false;
    this.#spot = best.spot;
    this.tray.style.left = `${Math.round(best.x - halfWidth)}px`;
    this.tray.style.top = `${Math.round(best.y - halfHeight)}px`;
    this.#lead(from, { x: best.x, y: best.y }, reach * 0.75);
    return true;
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {number} gap the pixels left out at the start
   */
  #lead(from, to, gap) {
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    this.leader.style.width = `${Math.hypot(to.x - from.x, to.y - from.y) - gap}px`;
    this.leader.style.transform = `translate(${from.x}px, ${from.y}px) rotate(${angle}rad) translateX(${gap}px)`;
  }

  /** @param {string} name */
  #cell(name) {
    const picture = shape("svg", { viewBox: "-26 -27 52 52", width: CELL, height: CELL }, this.#pieces.draw(name));
    const cell = html("button", "", picture);
    cell.type = "button";
    cell.dataset.fanned = name;
    cell.setAttribute("aria-label", this.#pieces.face(name).label);
    cell.setAttribute("aria-pressed", String(this.#pieces.states(name).includes("selected")));
    return cell;
  }
}
