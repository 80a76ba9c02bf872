// A hex cursor, for playing without a pointer.

import { isForControl } from "../dom.js";

/** @import { MapInfo } from "../protocol.js" */
/** @import { Point } from "./draw.js" */
/** @typedef {{ hex: string, piece?: string }} Stop */

/** @type {Record<string, [number, number] | undefined>} in the map's units */
const STEPS = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -52], ArrowDown: [0, 52] };

/**
 * The full stop and the comma go through what can be picked. While the cursor shows, the arrows move it and Space picks.
 * @param {HTMLElement} frame
 * @param {MapInfo} map
 * @param {{ stops: () => Stop[], hexAt: (point: Point) => string | null, middle: () => Point, show: (stop: Stop | null) => void, pick: (stop: Stop, add: boolean) => void }} board
 * @param {AbortSignal} signal
 */
export function listenForCursor(frame, map, board, signal) {
  /** @type {Stop | null} */
  let at = null;
  /** Where the arrows have led, which keeps a straight line across rows that are staggered. */
  let point = { x: 0, y: 0 };

  /** @param {Stop | null} stop */
  function jump(stop) {
    at = stop;
    if (stop) point = { x: map.hexes[stop.hex].x + 1, y: map.hexes[stop.hex].y };
    board.show(stop);
  }

  /** @param {number} direction */
  function cycle(direction) {
    const stops = board.stops();
    const index = stops.findIndex(({ hex, piece }) => hex === at?.hex && piece === at?.piece);
    const away = (/** @type {Stop} */ { hex }) => Math.hypot(map.hexes[hex].x - board.middle().x, map.hexes[hex].y - board.middle().y);
    const middle = board.hexAt(board.middle());
    const nearest = [...stops].sort((a, b) => away(a) - away(b))[0] ?? (middle ? { hex: middle } : null);
    jump(index < 0 ? nearest : stops[(index + direction + stops.length) % stops.length]);
    frame.focus();
  }

  /** @param {KeyboardEvent} event */
  function press(event) {
    if (isForControl(event) || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = STEPS[event.key];
    if (event.key === "." || event.key === ",") cycle(event.key === "." ? 1 : -1);
    else if (at && event.key === " ") event.repeat || board.pick(at, event.shiftKey);
    else if (at && step && !event.shiftKey) {
      const next = { x: point.x + step[0], y: point.y + step[1] };
      const hex = board.hexAt(next);
      if (hex) [point, at] = [next, { hex }];
      board.show(at);
    } else return;
    event.preventDefault();
  }

  window.addEventListener("keydown", press, { signal });
  frame.addEventListener("focus", () => at || !frame.matches(":focus-visible") || cycle(1), { signal });
  frame.addEventListener("pointerdown", () => at && jump(null), { signal });
}
