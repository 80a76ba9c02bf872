// The editor's map. It draws what it is given, and reports each click or stroke as points of the map.

import { Camera } from "../board/camera.js";
import { around, badge, html, middle, parse, shape } from "../board/draw.js";
import { pointIn, steerByKeys, steerByPointer, steerByWheel, zoomButtons } from "../board/steering.js";

/** @import { Point } from "../board/draw.js" */
/** @import { EditorState } from "./protocol.js" */
/**
 * @typedef {object} Tool
 * @property {(from: Point) => boolean} grabs whether a drag from here is a stroke. Otherwise it pans
 * @property {(points: Point[]) => SVGElement[]} sketch of a stroke so far
 * @property {(points: Point[]) => void} use a click has one point
 */

const STROKE_STEP = 8; // in the map's units, so that a quick stroke skips no hex
const HEX_RADIUS = 36;
const CLOSEST = 1.3;

export class Canvas {
  /** @type {Tool | null} */
  tool = null;
  scan = shape("g");
  #frame = html("div", "board");
  #ground = shape("g", { class: "editor-ground" });
  #layers = Object.fromEntries(["territory", "tints", "pieces", "marks", "chosen", "sketch"].map((name) => [name, shape("g", { class: `editor-${name}` })]));
  #state;
  #camera;

  /**
   * @param {HTMLElement} container
   * @param {EditorState} state
   * @param {{ point: (hex: string | null) => void, clear: () => void }} on
   * @param {AbortSignal} signal
   */
  constructor(container, state, on, signal) {
    this.#state = state;
    const bounds = around(Object.values(state.hexes), 110);
    const viewBox = Object.values(bounds).join(" ");
    const { territory, ...over } = this.#layers;
    const sheets = [[this.scan, this.#ground], Object.values(over)].map((parts) => html("div", "board-sheet", shape("svg", { viewBox }, ...parts)));
    const world = html("div", "board-world", ...sheets);
    this.#ground.append(territory);
    this.#camera = new Camera(world, bounds, () => {});
    Object.assign(this.#frame, { role: "application", ariaLabel: "The map" });
    this.#frame.append(world, zoomButtons(this));
    container.replaceChildren(this.#frame);
    const resizing = new ResizeObserver(() => this.#camera.resize(this.#frame.clientWidth, this.#frame.clientHeight));
    resizing.observe(this.#frame);
    signal.addEventListener("abort", () => resizing.disconnect());
    this.#camera.resize(this.#frame.clientWidth, this.#frame.clientHeight);
    this.fit();
    this.#listen(on, signal);
  }

  /** @param {string} markup */
  setGround(markup) {
    const ground = /** @type {SVGSVGElement} */ (parse(markup).firstElementChild);
    const edges = ground.getAttribute("viewBox")?.split(" ") ?? [];
    ["x", "y", "width", "height"].forEach((name, index) => ground.setAttribute(name, edges[index]));
    ground.insertBefore(this.#layers.territory, [...ground.children].find((child) => child.querySelector("text")) ?? null);
    this.#ground.replaceChildren(ground);
  }

  /** @param {EditorState} state */
  setState(state) {
    const { territory, pieces, marks, sketch } = this.#layers;
    if (state.territory !== this.#state.territory || !territory.hasChildNodes()) territory.replaceChildren(parse(state.territory));
    this.#state = state;
    pieces.replaceChildren(parse(state.pieces));
    const faulty = [...new Set(state.problems.flatMap(({ hexes }) => hexes))];
    marks.replaceChildren(...faulty.flatMap((hex) => [this.outline([hex], "is-faulty"), badge("is-faulty", "!", { x: state.hexes[hex].x - 22, y: state.hexes[hex].y - 20 })]));
    sketch.replaceChildren();
  }

  /**
   * @param {"tints" | "chosen"} layer
   * @param {string[]} hexes
   */
  mark(layer, hexes) {
    this.#layers[layer].replaceChildren(this.outline(hexes, ""));
  }

  /**
   * @param {string[]} hexes
   * @param {string} className
   */
  outline(hexes, className) {
    const { corners, hexes: centres } = this.#state;
    const rings = hexes.flatMap((hex) => centres[hex] ?? []).map(({ x, y }) => `M${corners.map(([dx, dy]) => `${x + dx} ${y + dy}`).join(" ")}z`);
    return shape("path", { class: className, d: rings.join(""), "data-hexes": hexes.length < 9 ? hexes.join(" ") : "" });
  }

  /**
   * The hex that a point lies in, if any, and then the nearest other.
   * @param {Point} point
   */
  hexesAt({ x, y }) {
    const near = Object.entries(this.#state.hexes)
      .filter(([, centre]) => Math.abs(centre.x - x) < 2 * HEX_RADIUS && Math.abs(centre.y - y) < 2 * HEX_RADIUS)
      .map(([hex, centre]) => ({ hex, distance: Math.hypot(centre.x - x, centre.y - y) }))
      .sort((a, b) => a.distance - b.distance);
    return near[0]?.distance <= HEX_RADIUS ? near.slice(0, 2).map(({ hex }) => hex) : [];
  }

  /** @param {string} hex */
  show(hex) {
    this.#camera.look(this.#state.hexes[hex], Math.max(this.#camera.scale, 1));
  }

  fit() {
    const [left, top, width, height] = this.#state.view;
    const view = { left, top, width, height };
    this.#camera.look(middle(view), Math.min(CLOSEST, this.#camera.scaleFor(view)));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#camera.zoom(factor);
  }

  /**
   * @param {{ point: (hex: string | null) => void, clear: () => void }} on
   * @param {AbortSignal} signal
   */
  #listen({ point, clear }, signal) {
    const [frame, camera] = [this.#frame, this.#camera];
    const pointOf = (/** @type {MouseEvent} */ event) => camera.toMap(pointIn(frame, event));
    const isOnMap = (/** @type {Event} */ event) => !(event.target instanceof Element && event.target.closest(".board-buttons"));
    /** @param {PointerEvent} event */
    const grab = (event) => {
      const [points, tool] = [[pointOf(event)], this.tool];
      if (event.shiftKey || !isOnMap(event) || !tool?.grabs(points[0])) return null;
      /** @param {Point} onScreen */
      const move = (onScreen) => {
        const [from, to] = [points[points.length - 1], camera.toMap(onScreen)];
        const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / STROKE_STEP);
        for (let step = 1; step <= steps; step++) points.push({ x: from.x + ((to.x - from.x) * step) / steps, y: from.y + ((to.y - from.y) * step) / steps });
        this.#layers.sketch.replaceChildren(...tool.sketch(points));
      };
      return { move, drop: (/** @type {Point | null} */ at) => (at ? tool.use(points) : this.#layers.sketch.replaceChildren()) };
    };
    steerByPointer(frame, camera, grab, signal);
    steerByWheel(frame, camera, signal);
    steerByKeys(camera, { fit: () => this.fit(), clear }, signal);
    frame.addEventListener("click", (event) => isOnMap(event) && this.tool?.use([pointOf(event)]), { signal });
    frame.addEventListener("pointermove", (event) => point(this.hexesAt(pointOf(event))[0] ?? null), { signal });
  }
}
