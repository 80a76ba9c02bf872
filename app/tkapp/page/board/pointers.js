// Arrows at the edge of the frame, which point to what can be picked beyond it.

import { clamp, html } from "./draw.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./draw.js" */

const INSET = 15;
const COMPASS = ["east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east"];

export class Pointers {
  layer = html("div", "");
  /** @type {Point[]} */
  #points = [];
  #camera;

  /** @param {Camera} camera */
  constructor(camera) {
    this.#camera = camera;
  }

  /**
   * @param {Point[]} points
   * @param {boolean} follow whether to bring the nearest into view, if none is
   */
  set(points, follow) {
    this.#points = points;
    const beyond = this.#beyond();
    if (follow && beyond.length && beyond.length === points.length) this.#camera.reveal(beyond[0].point);
    this.draw();
  }

  draw() {
    const { width, height } = this.#camera;
    const nearest = new Map(this.#beyond().reverse().map((each) => [each.octant, each]));
    const arrows = [...nearest.values()].map(({ point, octant, dx, dy }) => {
      const arrow = html("button", "board-pointer", "➤");
      const share = Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy));
      const [x, y] = [clamp(width / 2 + dx * share, INSET, width - INSET), clamp(height / 2 + dy * share, INSET, height - INSET)];
      arrow.type = "button";
      arrow.tabIndex = -1;
      arrow.title = arrow.ariaLabel = `More to pick in the ${COMPASS[octant]}`;
      arrow.style.transform = `translate(${x}px, ${y}px) rotate(${Math.atan2(dy, dx)}rad)`;
      arrow.addEventListener("click", () => this.#camera.reveal(point));
      return arrow;
    });
    this.layer.replaceChildren(...arrows);
  }

  /** Those that are off screen, the nearest first. */
  #beyond() {
    const camera = this.#camera;
    const all = this.#points.map((point) => {
      const { x, y } = camera.toScreen(point);
      const [dx, dy] = [x - camera.width / 2, y - camera.height / 2];
      return { point, dx, dy, octant: (Math.round((4 * Math.atan2(dy, dx)) / Math.PI) + 8) % 8 };
    });
    const beyond = all.filter(({ dx, dy }) => Math.abs(dx) > camera.width / 2 || Math.abs(dy) > camera.height / 2);
    return beyond.sort((a, b) => Math.hypot(a.dx, a.dy) - Math.hypot(b.dx, b.dy));
  }
}
