// Panning and zooming by mouse, trackpad, touch and keys.

import { clamp, html } from "./draw.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./draw.js" */
/** @typedef {{ move: (to: Point) => void, drop: (at: Point | null) => void }} Carried */

const ZOOM_STEP = 1.25;
const KEY_STEP = 90;
const SLOP = 7; // a press that moves fewer pixels than this is a click
const SCROLL_PAUSE_MS = 250;

/**
 * Where in the frame an event happened.
 * @param {HTMLElement} frame
 * @param {MouseEvent} event
 */
export function pointIn(frame, event) {
  const { left, top } = frame.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/**
 * One pointer drags the map, or what `grab` finds under it, and two pinch. The click that ends a drag goes no further.
 * @param {HTMLElement} frame
 * @param {Camera} camera
 * @param {(event: PointerEvent) => Carried | null} grab
 * @param {AbortSignal} signal
 */
export function steerByPointer(frame, camera, grab, signal) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let dragged = false;
  /** @type {Carried | null} */
  let carried = null;

  /** @param {PointerEvent} event */
  function press(event) {
    if (event.isPrimary) {
      pressed.clear();
      dragged = false;
    }
    carried?.drop(null);
    carried = event.isPrimary && event.button === 0 ? grab(event) : null;
    if (event.button <= 1) pressed.set(event.pointerId, pointIn(frame, event));
  }

  /** @param {PointerEvent} event */
  function move(event) {
    const from = pressed.get(event.pointerId);
    if (!from) return;
    const to = pointIn(frame, event);
    const other = [...pressed.values()].find((point) => point !== from);
    if (!dragged && !other && distance(from, to) < SLOP) return;
    dragged = true;
    frame.setPointerCapture(event.pointerId);
    if (carried) return carried.move(to);
    frame.classList.add("is-dragged");
    pressed.set(event.pointerId, to);
    camera.pan((to.x - from.x) / pressed.size, (to.y - from.y) / pressed.size);
    if (other) {
      const pivot = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
      camera.zoom(Math.max(1, distance(to, other)) / Math.max(1, distance(from, other)), pivot);
    }
  }

  /** @param {PointerEvent} event */
  function release(event) {
    carried?.drop(dragged && event.type === "pointerup" ? pointIn(frame, event) : null);
    carried = null;
    pressed.delete(event.pointerId);
    if (!pressed.size) frame.classList.remove("is-dragged");
  }

  /** @param {MouseEvent} event */
  function click(event) {
    if (dragged && event.detail) event.stopImmediatePropagation();
  }

  frame.addEventListener("pointerdown", press, { signal });
  frame.addEventListener("pointermove", move, { signal });
  window.addEventListener("pointerup", release, { signal });
  window.addEventListener("pointercancel", release, { signal });
  frame.addEventListener("click", click, { signal, capture: true });
}

/**
 * A wheel zooms, two fingers on a trackpad pan, and a pinch, which arrives as Ctrl and the wheel, zooms.
 * Browsers do not name the device, but a wheel's first step is large and straight.
 * @param {HTMLElement} frame
 * @param {Camera} camera
 * @param {AbortSignal} signal
 */
export function steerByWheel(frame, camera, signal) {
  let last = -Infinity;
  let notched = false;

  /** @param {WheelEvent} event */
  function turn(event) {
    event.preventDefault();
    const inPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const dy = inPixels ? event.deltaY : event.deltaY * 33;
    if (event.timeStamp - last > SCROLL_PAUSE_MS) notched = !inPixels || (event.deltaX === 0 && Math.abs(dy) >= 40);
    last = event.timeStamp;
    if (notched) camera.zoom(ZOOM_STEP ** clamp(-dy / 120, -2, 2), pointIn(frame, event));
    else if (event.ctrlKey) camera.zoom(Math.exp(clamp(-dy / 100, -0.3, 0.3)), pointIn(frame, event));
    else camera.pan(-event.deltaX, -dy);
  }

  frame.addEventListener("wheel", turn, { signal, passive: false });
}

/**
 * Keys work anywhere on the page, unless a field or a dialog has them or the page has already used them.
 * @param {Camera} camera
 * @param {{ fit: () => void, clear: () => void }} commands
 * @param {AbortSignal} signal
 */
export function steerByKeys(camera, { fit, clear }, signal) {
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => camera.pan(KEY_STEP, 0),
    ArrowRight: () => camera.pan(-KEY_STEP, 0),
    ArrowUp: () => camera.pan(0, KEY_STEP),
    ArrowDown: () => camera.pan(0, -KEY_STEP),
    "+": () => camera.zoom(ZOOM_STEP),
    "=": () => camera.zoom(ZOOM_STEP),
    "-": () => camera.zoom(1 / ZOOM_STEP),
    0: fit,
    Escape: clear,
  };

  /** @param {KeyboardEvent} event */
  function press(event) {
    const command = keys[event.key];
    if (!command || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const fields = "input:not([type=checkbox]), select, textarea, dialog";
    if (event.target instanceof Element && event.target.closest(fields)) return;
    event.preventDefault();
    command();
  }

  window.addEventListener("keydown", press, { signal });
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** @param {{ zoom: (factor: number) => void, fit: () => void }} board */
export function zoomButtons(board) {
  /** @type {[string, string, () => void][]} */
  const commands = [
    ["+", "Zoom in (+)", () => board.zoom(ZOOM_STEP)],
    ["−", "Zoom out (−)", () => board.zoom(1 / ZOOM_STEP)],
    ["Fit", "Fit the whole theatre (0)", () => board.fit()],
  ];
  const buttons = commands.map(([sign, title, command]) => {
    const button = html("button", "", sign);
    button.type = "button";
    button.title = button.ariaLabel = title;
    button.addEventListener("click", command);
    return button;
  });
  return html("div", "board-buttons", ...buttons);
}
