// The map on the page. It draws what it is given and reports clicks; it knows no rule.

import { byId, isCompact, show } from "../dom.js";
import { Camera } from "./camera.js";
import { listenForCursor } from "./cursor.js";
import { around, COUNTER, clamp, html, middle, parse, shape } from "./draw.js";
import { Fan } from "./fan.js";
import * as marks from "./marks.js";
import { grab, hexAt, stopsOf } from "./picking.js";
import { Pieces } from "./pieces.js";
import { Pointers } from "./pointers.js";
import { pointIn, steerByKeys, steerByPointer, steerByWheel, zoomButtons } from "./steering.js";
import { Tooltip } from "./tooltip.js";

/** @import { Beat, Controls, Gesture, MapInfo, Position, Scenery } from "../protocol.js" */
/** @typedef {import("../protocol.js").Snapshot["hint"]} Hint */
/** @import { Point } from "./draw.js" */
/** @import { Hit } from "./picking.js" */

const LEGIBLE = 36 / COUNTER;
const ROOMY = 64 / COUNTER;
const FAN_DELAY_MS = 450;
const FOLD_DELAY_MS = 180;
const RESULT_MS = 2600;

export class Board {
  #frame = html("div", "board");
  #layers = {
    territory: shape("g"),
    washes: shape("g"),
    tints: shape("g"),
    tokens: shape("g"),
    line: shape("g"),
    hover: shape("g"),
    areas: shape("g"),
    summary: shape("g"),
    marches: shape("g"),
    names: shape("g"),
    cursor: shape("g"),
    carried: shape("g"),
    objectives: shape("g"),
    labels: shape("g"),
    hint: shape("g"),
    effects: shape("g"),
    result: shape("g"),
  };
  /** @type {Scenery | null} */
  #scenery = null;
  /** @type {Controls | null} */
  #controls = null;
  /** @type {Hint} */
  #hint = null;
  /** @type {string[]} */
  #overlays = [];
  /** @type {Hit | null} */
  #pointed = null;
  /** @type {string | null} the stack that the pointer has rested on */
  #rested = null;
  /** @type {string | null} the hex last clicked */
  #clicked = null;
  /** @type {(() => void) | null} ends the beat being played */
  #endBeat = null;
  #framed = false;
  /** Whether the last press was a finger's. */
  #tapped = false;
  /** @type {string | null} the risky hex whose warning a finger has been shown */
  #warned = null;
  #spoken = html("div", "board-spoken unseen");
  #pointers;
  #fanTimer = 0;
  #listening = new AbortController();
  #resizing = new ResizeObserver(() => this.#measure());
  #map;
  #onGesture;
  #camera;
  #pieces;
  #fan;
  #tooltip;

  /**
   * @param {HTMLElement} container
   * @param {MapInfo} map
   * @param {(gesture: Gesture) => void} onGesture
   */
  constructor(container, map, onGesture) {
    this.#map = map;
    this.#onGesture = onGesture;
    this.#pieces = new Pieces(map);
    const bounds = around(Object.values(map.hexes), 110);
    const world = html("div", "board-world", ...this.#sheets(bounds));
    this.#camera = new Camera(world, bounds, () => {
      this.#point(null);
      this.#spread();
      this.#pointers?.draw();
    });
    this.#pointers = new Pointers(this.#camera);
    this.#fan = new Fan(this.#pieces, this.#camera);
    this.#tooltip = new Tooltip(this.#pieces, map.terms);
    this.#frame.append(world, this.#fan.leader, this.#fan.tray, this.#pointers.layer, zoomButtons(this), this.#spoken);
    (isCompact() ? byId("hex-card") : this.#frame).append(this.#tooltip.card); // on a phone it would cover the map
    world.ariaHidden = "true";
    Object.assign(this.#frame, { tabIndex: 0, role: "application", ariaLabel: "The map. Full stop and comma go through what can be picked, and Space picks." });
    this.#spoken.ariaLive = "polite";
    container.append(this.#frame);
    this.#listen();
    this.#resizing.observe(this.#frame);
    this.#measure();
  }

  /** @param {Position} position */
  setPosition(position) {
    this.#endBeat?.();
    this.#pieces.set(position);
    this.#frameOnce();
    this.#refresh();
  }

  /** @param {Scenery} scenery */
  setScenery(scenery) {
    const { territory } = scenery;
    if (territory !== this.#scenery?.territory) this.#layers.territory.replaceChildren(parse(territory));
    this.#scenery = scenery;
    this.#layers.objectives.replaceChildren(
      ...marks.objectives(this.#map, scenery.objectives),
      ...scenery.arrows.map((arrow) => marks.arrow(this.#map, arrow)),
    );
    this.#layers.tokens.replaceChildren(...marks.tokens(this.#map, scenery.tokens));
    this.setOverlays(this.#overlays);
    this.#refresh();
  }

  /** @param {string[]} ids */
  setOverlays(ids) {
    this.#overlays = ids;
    const shown = this.#scenery?.overlays.filter(({ id }) => ids.includes(id)) ?? [];
    this.#layers.washes.replaceChildren(...shown.map((overlay) => marks.wash(this.#map, overlay)));
    this.#drawLine();
  }

  /** @param {Controls | null} controls */
  setControls(controls) {
    this.#controls = controls;
    const targets = Object.entries(controls?.hexes ?? {})
      .filter(([hex]) => this.#map.hexes[hex])
      .map(([hex, highlight]) => {
        const drawn = marks.target(this.#map, hex, highlight);
        drawn.area.classList.toggle("is-whole", this.#takesWholeClick(hex));
        return drawn;
      });
    const origins = this.#pieces.hexesOf(controls?.selection.pieces ?? []).map((hex) =>
      marks.ring(this.#map, hex, "board-origin"),
    );
    const regions = controls?.regions.map(marks.region) ?? [];
    this.#layers.tints.replaceChildren(...regions, ...origins, ...targets.map(({ tint }) => tint));
    this.#layers.areas.replaceChildren(...targets.map(({ area }) => area));
    this.#layers.labels.replaceChildren(...targets.flatMap(({ words }) => words));
    this.#drawLine();
    this.#refresh();
    const carrying = this.#layers.carried.hasChildNodes();
    if (controls?.focus && !carrying) this.#reveal(controls.focus);
    this.#pointers.set(stopsOf(this.#map, this.#controls, this.#pieces).map(({ hex }) => this.#map.hexes[hex]), !controls?.focus && !carrying);
  }

  /** @param {Parameters<typeof marks.summary>[1] | null} summary */
  setSummary(summary) {
    this.#layers.summary.replaceChildren(...(summary ? marks.summary(this.#map, summary) : []));
    const sights = summary ? [...summary.fallen, ...summary.battles] : [];
    if (sights.length) this.#reveal(sights[0]);
  }

  /** @param {Record<string, string>} goals by piece */
  setMarches(goals) {
    const trips = Object.entries(goals).flatMap(([piece, to]) => this.#pieces.hexesOf([piece]).map((from) => ({ from, to, faction: "" })));
    this.#layers.marches.replaceChildren(...trips.map((trip) => marks.trip(this.#map, trip, "board-trip is-planned")));
  }

  /** @param {Hint} hint */
  setHint(hint) {
    this.#hint = hint;
    this.#layers.hint.replaceChildren(...marks.hintMarker(this.#map, hint?.hex ?? ""));
    this.#refresh();
    if (hint?.hex) this.#reveal(hint.hex);
  }

  /**
   * Apply a beat's changes, showing them over some time. A new beat or position cuts it short.
   * @param {Beat} beat
   * @param {number} milliseconds
   * @returns {Promise<void>}
   */
  play(beat, milliseconds) {
    this.#endBeat?.();
    const { effects } = this.#layers;
    const hex = beat.hex ?? "";
    const panning = milliseconds > 0 && this.#reveal(hex, milliseconds * 0.3);
    const timing = { delay: panning ? milliseconds * 0.3 : 0, duration: milliseconds * (panning ? 0.6 : 0.8) };
    this.#rested = this.#clicked = null;
    this.#fan.close();
    this.#tooltip.hide();
    if (beat.changes.length) this.#pieces.change(beat.changes, timing, effects);
    this.#drawNames();
    if (beat.combat && this.#map.hexes[hex]) {
      // The result outlasts its beat, to be read while the retreats and losses follow.
      const plate = marks.combatResult(this.#map, hex, beat.combat);
      this.#layers.result.replaceChildren(plate);
      const fade = { opacity: [1, 1, 0], offset: [0, 0.9, 1] };
      plate.animate(fade, Math.max(RESULT_MS, milliseconds)).onfinish = () => plate.remove();
    }
    if (milliseconds <= 0) return Promise.resolve();
    effects.append(marks.ring(this.#map, hex, `board-spot is-${beat.kind}`));
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.#endBeat?.(), milliseconds);
      this.#endBeat = () => {
        this.#endBeat = null;
        clearTimeout(timer);
        this.#pieces.settle();
        effects.replaceChildren();
        resolve();
      };
    });
  }

  /**
   * Bring a hex into view, and flash it.
   * @param {string} hex
   */
  show(hex) {
    this.#reveal(hex);
    const ring = this.#layers.result.appendChild(marks.ring(this.#map, hex, "board-spot"));
    ring.animate({ opacity: [1, 0.2, 1, 0] }, 1400).onfinish = () => ring.remove();
  }

  /** Show the whole theatre. */
  fit() {
    const [left, top, width, height] = this.#map.view;
    const view = { left, top, width, height };
    this.#camera.look(middle(view), Math.min(ROOMY, this.#camera.scaleFor(view)));
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#camera.zoom(factor);
  }

  destroy() {
    this.#endBeat?.();
    clearTimeout(this.#fanTimer);
    this.#listening.abort();
    this.#resizing.disconnect();
    this.#camera.destroy();
    this.#tooltip.card.remove();
    this.#frame.remove();
  }

  /**
   * Two sheets, each painted by itself: the ground, which is large and seldom changes, and all that lies on it.
   * @param {import("./draw.js").Rect} bounds
   */
  #sheets({ left, top, width, height }) {
    const viewBox = `${left} ${top} ${width} ${height}`;
    const { territory, washes, tints, tokens, hover } = this.#layers;
    const { line, areas, summary, marches, names, objectives, labels, hint, effects, result, cursor, carried } = this.#layers;
    const ground = /** @type {SVGSVGElement} */ (parse(this.#map.svg).firstElementChild);
    const edges = ground.getAttribute("viewBox")?.split(" ") ?? [];
    ["x", "y", "width", "height"].forEach((name, index) => ground.setAttribute(name, edges[index]));
    const lettering = [...ground.children].find((child) => child.querySelector("text"));
    ground.insertBefore(territory, lettering ?? null);
    const under = [shape("defs", {}, parse(this.#map.defs)), ...marks.boxes(this.#map), washes, tints, tokens, hover];
    const over = [line, areas, summary, marches, names, objectives, labels, hint, effects, result, cursor, carried];
    const table = shape("svg", { viewBox }, ...under, this.#pieces.layer, ...over);
    return [html("div", "board-sheet", shape("svg", { viewBox }, ground)), html("div", "board-sheet", table)];
  }

  #listen() {
    const frame = this.#frame;
    const { signal } = this.#listening;
    const dragging = {
      map: this.#map, pieces: this.#pieces, camera: this.#camera, carried: this.#layers.carried, onGesture: this.#onGesture,
      point: (/** @type {Hit | null} */ hit) => this.#point(hit),
      onDrop: (/** @type {string} */ hex) => this.#warns(hex) || this.#onGesture({ hex }),
    };
    steerByPointer(frame, this.#camera, (event) => grab(event, this.#hit(event), { ...dragging, controls: this.#controls }), signal);
    const cursor = {
      stops: () => stopsOf(this.#map, this.#controls, this.#pieces),
      hexAt: (/** @type {Point} */ point) => hexAt(this.#map, point),
      middle: () => this.#camera.toMap({ x: this.#camera.width / 2, y: this.#camera.height / 2 }),
      show: (/** @type {Hit | null} */ stop) => this.#showCursor(stop),
      pick: (/** @type {Hit} */ stop, /** @type {boolean} */ add) => this.#onGesture({ ...stop, add }),
    };
    listenForCursor(frame, this.#map, cursor, signal);
    steerByWheel(frame, this.#camera, signal);
    steerByKeys(this.#camera, { fit: () => this.fit(), clear: () => this.#clear() }, signal);
    /** @param {PointerEvent} event */
    const hover = (event) => {
      if (event.pointerType === "touch" || this.#layers.carried.hasChildNodes()) return;
      this.#point(frame.classList.contains("is-dragged") ? null : this.#hit(event));
      this.#tooltip.avoid(pointIn(frame, event), false);
    };
    /** @param {MouseEvent} event */
    const menu = (event) => {
      event.preventDefault();
      this.#clear();
    };
    frame.addEventListener("pointermove", hover, { signal });
    frame.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.#point(null), { signal });
    frame.addEventListener("pointerdown", (event) => (this.#tapped = event.pointerType === "touch"), { signal });
    frame.addEventListener("click", (event) => this.#click(event), { signal });
    frame.addEventListener("contextmenu", menu, { signal });
  }

  /** @param {Hit | null} stop */
  #showCursor(stop) {
    this.#layers.cursor.replaceChildren(marks.ring(this.#map, stop?.hex ?? "", "board-cursor", 1.1));
    this.#frame.dataset.cursor = stop?.hex ?? "";
    if (stop) this.#reveal(stop.hex, 0);
    this.#point(stop);
    this.#spoken.textContent = stop && this.#tooltip.card.innerText;
  }

  /**
   * A finger cannot hover, so its first touch of a risky hex only shows the warning.
   * @param {string} hex
   */
  #warns(hex) {
    const { tone, tip } = this.#controls?.hexes[hex] ?? {};
    const warns = this.#tapped && tone === "risky" && this.#warned !== hex;
    this.#warned = warns ? hex : null;
    if (warns) show("refusal", `${tip} Tap again to go there.`);
    return warns;
  }

  #measure() {
    this.#camera.resize(this.#frame.clientWidth, this.#frame.clientHeight);
    this.#frameOnce();
  }

  /** The first view: the theatre, or if its counters would be too small, the part where most pieces are. */
  #frameOnce() {
    const camera = this.#camera;
    if (this.#framed || !camera.width || !camera.height) return;
    this.fit();
    const places = Object.values(this.#pieces.position).map(({ hex }) => this.#map.hexes[hex]);
    this.#framed = places.length > 0;
    if (!this.#framed || camera.scale >= LEGIBLE) return;
    const [left, top, width, height] = this.#map.view;
    /** @type {(axis: "x" | "y", start: number, length: number, pixels: number) => number} */
    const centre = (axis, start, length, pixels) => {
      const half = Math.min(length, pixels / LEGIBLE) / 2;
      const sorted = places.map((place) => place[axis]).sort((a, b) => a - b);
      return clamp(sorted[sorted.length >> 1], start + half, start + length - half);
    };
    camera.look({ x: centre("x", left, width, camera.width), y: centre("y", top, height, camera.height) }, LEGIBLE);
  }

  /**
   * @param {string} hex
   * @param {number} [milliseconds]
   */
  #reveal(hex, milliseconds) {
    const centre = this.#map.hexes[hex];
    return Boolean(centre) && this.#camera.reveal(centre, milliseconds);
  }

  #drawLine() {
    const hexes = this.#overlays.includes("supply") ? (this.#controls?.line ?? []) : [];
    this.#layers.line.replaceChildren(...marks.supplyLine(this.#map, hexes));
  }

  /** Pieces hide the name printed in their hex, so it is taken off the ground and written under them. */
  #drawNames() {
    const covered = this.#pieces.hexesOf(Object.keys(this.#pieces.position)).filter((hex) => this.#map.hexes[hex].name);
    if (String(covered) === this.#layers.names.dataset.hexes) return;
    this.#layers.names.dataset.hexes = String(covered);
    this.#layers.names.replaceChildren(...covered.map((hex) => marks.caption(this.#map, hex)));
    const printed = this.#frame.querySelectorAll("[data-name-of]");
    for (const name of printed) name.classList.toggle("is-covered", covered.includes(name.getAttribute("data-name-of") ?? ""));
  }

  #refresh() {
    /** @type {Record<string, string[]>} */
    const states = { ...this.#scenery?.flags };
    const groups = { clickable: this.#controls?.pieces, selected: this.#controls?.selection.pieces, hinted: this.#hint?.pieces };
    for (const [state, names] of Object.entries(groups)) {
      for (const name of names ?? []) states[name] = [...(states[name] ?? []), state];
    }
    this.#pieces.setStates(states);
    this.#drawNames();
    this.#spread();
    this.#describe();
  }

  /**
   * Whether a hex is highlighted as a place to send the selection, so that a click in it means no piece there.
   * @param {string} hex
   */
  #takesWholeClick(hex) {
    const controls = this.#controls;
    if (!controls?.hexes[hex]) return false;
    const here = this.#pieces.at(hex);
    if (here.some((name) => controls.selection.pieces.includes(name))) return false;
    const sending = controls.selection.pieces.length > 0 && controls.hexes[hex].tone !== "chosen";
    return sending || !here.some((name) => controls.pieces.includes(name));
  }

  /**
   * @param {MouseEvent} event
   * @returns {Hit | null}
   */
  #hit(event) {
    const node = event.target;
    if (!(node instanceof Element) || node.closest(".board-buttons, .board-pointer")) return null;
    const read = (/** @type {string} */ name) => node.closest(`[${name}]`)?.getAttribute(name) ?? undefined;
    if (this.#fan.hex && this.#fan.tray.contains(node)) {
      return { hex: this.#fan.hex, piece: read("data-fanned"), fanned: true };
    }
    const named = read("data-target") ?? read("data-hex");
    const hex = named ?? hexAt(this.#map, this.#camera.toMap(pointIn(this.#frame, event)));
    return hex ? { hex, piece: read("data-piece") } : null;
  }

  /** @param {MouseEvent} event */
  #click(event) {
    if (event.target instanceof Node && this.#tooltip.card.contains(event.target)) return this.#point(null);
    const hit = this.#hit(event);
    if (!hit || (hit.fanned && !hit.piece)) return;
    const { hex, piece, fanned } = hit;
    clearTimeout(this.#fanTimer);
    if (!fanned) this.#rested = null;
    this.#clicked = piece ? hex : null;
    this.#pointed = hit;
    this.#tooltip.avoid(pointIn(this.#frame, event), this.#tapped);
    this.#describe();
    if (this.#warns(hex)) return;
    if (!piece) this.#onGesture({ hex });
    else this.#onGesture(fanned || event.shiftKey ? { hex, piece, add: true } : { hex, piece });
  }

  #clear() {
    this.#rested = this.#clicked = null;
    this.#spread();
    this.#onGesture({ clear: true });
  }

  /** @param {Hit | null} hit what the pointer is over */
  #point(hit) {
    const last = this.#pointed;
    if (hit?.hex === last?.hex && hit?.piece === last?.piece) return;
    this.#pointed = hit;
    this.#describe();
    if (hit?.hex === last?.hex) return;
    const hex = hit?.hex ?? null;
    clearTimeout(this.#fanTimer);
    if (hex === this.#rested) return;
    const rest = () => {
      this.#rested = hex;
      this.#spread();
    };
    const fold = () => {
      this.#rested = null;
      this.#spread();
      if (!hit?.fanned) this.#fanTimer = window.setTimeout(rest, FAN_DELAY_MS - FOLD_DELAY_MS);
    };
    this.#fanTimer = window.setTimeout(fold, FOLD_DELAY_MS);
  }

  #describe() {
    const { hex, piece } = this.#pointed ?? {};
    this.#layers.hover.replaceChildren(marks.ring(this.#map, hex ?? "", "board-hover"));
    if (!hex) return this.#tooltip.hide();
    const objective = this.#scenery?.objectives.find((objective) => objective.hex === hex);
    const area = this.#map.hexes[hex].area ?? "";
    const region = this.#controls?.regions.find(({ areas }) => areas.includes(area));
    const said = [this.#scenery?.notes[area], region?.tip, this.#controls?.hexes[hex]?.tip, objective?.note];
    const notes = said.flatMap((note) => note || []);
    this.#tooltip.show(this.#map.hexes[hex].label, notes, this.#pieces.at(hex), piece);
  }

  /** Fan out the stack that the pointer rests on, or else the one that the player is choosing from. */
  #spread() {
    const controls = this.#controls;
    if (!controls || this.#endBeat) return this.#fan.close();
    const selected = this.#pieces.hexesOf(controls.selection.pieces);
    const clickable = this.#pieces.hexesOf(controls.pieces);
    const chosen = selected.find((hex) => hex === this.#clicked) ?? selected.at(-1);
    const held = chosen ?? (clickable.length === 1 && controls.pieces.length > 1 ? clickable[0] : this.#clicked);
    const centres = (/** @type {string[]} */ hexes) => hexes.flatMap((hex) => this.#map.hexes[hex] ?? []);
    const obstacles = {
      targets: centres(Object.keys(controls.hexes)),
      clickable: centres(clickable),
      stacks: centres(this.#pieces.hexesOf(Object.keys(this.#pieces.position))),
    };
    for (const hex of [this.#rested, held]) {
      if (!hex || this.#pieces.at(hex).length < 2 || this.#takesWholeClick(hex)) continue;
      this.#fan.open(hex);
      if (this.#fan.place(this.#map.hexes[hex], obstacles, hex !== held)) return;
    }
    this.#fan.close();
  }
}
