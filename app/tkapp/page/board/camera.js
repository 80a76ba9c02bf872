// Which part of the map is on screen.

import { clamp, middle, prefersStillness } from "./draw.js";

/** @import { Point, Rect } from "./draw.js" */

const MAX_SCALE = 3;
const SHARPEN_MS = 160;
const GLIDE_MS = 260;
const EDGE = 45; // a hex whose centre is nearer than this to the frame's edge counts as off screen

/**
 * Panning and zooming only change the world's CSS transform, which needs no painting. When a zoom has come to rest,
 * the world is given its new size, and so painted sharply, once.
 */
export class Camera {
  /** Pixels to one of the map's units. */
  scale = 1;
  width = 0;
  height = 0;
  #centre;
  #painted = 0;
  #sharpening = 0;
  #gliding = 0;
  #world;
  #bounds;
  #onMove;

  /**
   * @param {HTMLElement} world
   * @param {Rect} bounds the part of the plane that the world shows
   * @param {() => void} onMove
   */
  constructor(world, bounds, onMove) {
    this.#world = world;
    this.#bounds = bounds;
    this.#onMove = onMove;
    this.#centre = middle(bounds);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    this.width = width;
    this.height = height;
    this.#set(this.#centre, this.scale);
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return {
      x: (x - this.#centre.x) * this.scale + this.width / 2,
      y: (y - this.#centre.y) * this.scale + this.height / 2,
    };
  }

  /** @param {Point} point */
  toMap({ x, y }) {
    return {
      x: (x - this.width / 2) / this.scale + this.#centre.x,
      y: (y - this.height / 2) / this.scale + this.#centre.y,
    };
  }

  /**
   * The largest scale that shows all of a rectangle.
   * @param {Rect} rect
   */
  scaleFor(rect) {
    return Math.min(this.width / rect.width, this.height / rect.height);
  }

  /**
   * @param {Point} centre
   * @param {number} scale
   */
  look(centre, scale) {
    cancelAnimationFrame(this.#gliding);
    this.#set(centre, scale);
    this.#sharpen();
  }

  /**
   * Drag the map by some pixels.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    cancelAnimationFrame(this.#gliding);
    this.#set({ x: this.#centre.x - dx / this.scale, y: this.#centre.y - dy / this.scale }, this.scale);
  }

  /**
   * @param {number} factor
   * @param {Point} pivot the point of the screen that stays still
   */
  zoom(factor, pivot = { x: this.width / 2, y: this.height / 2 }) {
    cancelAnimationFrame(this.#gliding);
    const fixed = this.toMap(pivot);
    const scale = this.#allowed(this.scale * factor);
    const x = fixed.x - (pivot.x - this.width / 2) / scale;
    const y = fixed.y - (pivot.y - this.height / 2) / scale;
    this.#set({ x, y }, scale);
    clearTimeout(this.#sharpening);
    this.#sharpening = window.setTimeout(() => this.#sharpen(), SHARPEN_MS);
  }

  /**
   * Bring a point towards the middle, if it is off screen. Returns whether it was.
   * @param {Point} point
   * @param {number} milliseconds
   */
  reveal(point, milliseconds = GLIDE_MS) {
    const { x, y } = this.toScreen(point);
    const edge = EDGE * this.scale;
    const inside = (/** @type {number} */ at, /** @type {number} */ size) => at >= edge && at <= size - edge;
    if (inside(x, this.width) && inside(y, this.height)) return false;
    const from = this.#centre;
    const dx = (x - clamp(x, this.width / 3, (2 * this.width) / 3)) / this.scale;
    const dy = (y - clamp(y, this.height / 3, (2 * this.height) / 3)) / this.scale;
    const duration = prefersStillness() ? 0 : Math.min(milliseconds, GLIDE_MS);
    const start = performance.now();
    const step = () => {
      const left = duration ? Math.max(0, 1 - (performance.now() - start) / duration) : 0;
      const share = 1 - left * left;
      this.#set({ x: from.x + dx * share, y: from.y + dy * share }, this.scale);
      if (left) this.#gliding = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.#gliding);
    step();
    return true;
  }

  destroy() {
    cancelAnimationFrame(this.#gliding);
    clearTimeout(this.#sharpening);
  }

  /** @param {number} scale */
  #allowed(scale) {
    return clamp(scale, this.scaleFor(this.#bounds), MAX_SCALE);
  }

  /**
   * @param {Point} centre
   * @param {number} scale
   */
  #set(centre, scale) {
    if (!this.width || !this.height) return;
    const { left, top, width, height } = this.#bounds;
    this.scale = this.#allowed(scale);
    // The map may leave a quarter of the frame empty, so that its rim can be brought out from under the buttons.
    const reachX = Math.min(width / 2, this.width / 4 / this.scale);
    const reachY = Math.min(height / 2, this.height / 4 / this.scale);
    this.#centre = {
      x: clamp(centre.x, left + reachX, left + width - reachX),
      y: clamp(centre.y, top + reachY, top + height - reachY),
    };
    if (this.#painted) this.#transform();
    else this.#sharpen();
    this.#onMove();
  }

  #sharpen() {
    this.#painted = this.scale;
    this.#world.style.width = `${this.#bounds.width * this.scale}px`;
    this.#world.style.height = `${this.#bounds.height * this.scale}px`;
    this.#transform();
  }

  #transform() {
    const { x, y } = this.toScreen({ x: this.#bounds.left, y: this.#bounds.top });
    const stretch = this.scale / this.#painted;
    this.#world.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${stretch})`;
  }
}
