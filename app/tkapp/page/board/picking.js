// What can be picked on the map, and what a press or a drag lands on.

import { COUNTER, translate } from "./draw.js";

/** @import { Controls, Gesture, MapInfo } from "../protocol.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./draw.js" */
/** @import { Pieces } from "./pieces.js" */
/** @import { Carried } from "./steering.js" */
/** @typedef {{ hex: string, piece?: string, fanned?: boolean }} Hit */
/**
 * @typedef {object} Dragging
 * @property {MapInfo} map
 * @property {Controls | null} controls
 * @property {Pieces} pieces
 * @property {Camera} camera
 * @property {SVGGElement} carried the layer in which the stack follows the pointer
 * @property {(hit: Hit | null) => void} point
 * @property {(gesture: Gesture) => void} onGesture
 * @property {(hex: string) => void} onDrop
 */

/**
 * What can be picked: the highlighted hexes, and the pieces unless they are only waiting for their turn to move.
 * @param {MapInfo} map
 * @param {Controls | null} controls
 * @param {Pieces} drawn
 * @returns {Hit[]}
 */
export function stopsOf(map, controls, drawn) {
  const { hexes = {}, pieces = [], draggable = false, selection } = controls ?? {};
  const targets = Object.keys(hexes).filter((hex) => map.hexes[hex] && hexes[hex].tone !== "chosen");
  if (draggable) return (selection?.pieces.length && targets.length ? targets : drawn.hexesOf(pieces)).map((hex) => ({ hex }));
  const each = pieces.flatMap((piece) => drawn.hexesOf([piece]).map((hex) => ({ hex, piece })));
  return [...targets.map((hex) => ({ hex })), ...each];
}

/**
 * @param {MapInfo} map
 * @param {Point} point
 */
export function hexAt(map, { x, y }) {
  let least = Math.max(...map.corners.map(([dx, dy]) => dx * dx + dy * dy));
  let nearest = null;
  for (const hex in map.hexes) {
    const centre = map.hexes[hex];
    const distance = (centre.x - x) ** 2 + (centre.y - y) ** 2;
    if (centre.size && distance < (COUNTER * centre.size) ** 2 / 2) return hex;
    if (!centre.size && distance <= least) [least, nearest] = [distance, hex];
  }
  return nearest;
}

/**
 * The stack under a press, if it can be dragged. A finger drags only what is selected, and otherwise pans.
 * @param {PointerEvent} event
 * @param {Hit | null} hit
 * @param {Dragging} board
 * @returns {Carried | null}
 */
export function grab(event, hit, { map, controls, pieces, camera, carried, point, onGesture, onDrop }) {
  const { hex, piece, fanned } = hit ?? {};
  const here = hex ? pieces.at(hex).filter((name) => controls?.pieces.includes(name)) : [];
  const onStack = piece !== undefined || (event.target instanceof Element && event.target.hasAttribute("data-target"));
  const held = here.filter((name) => controls?.selection.pieces.includes(name));
  if (!hex || !controls?.draggable || !here.length || !onStack || (event.pointerType === "touch" && !held.length)) return null;
  const single = Boolean(fanned || event.shiftKey) && piece !== undefined;
  return {
    move: (to) => {
      if (!carried.hasChildNodes()) {
        carried.append(pieces.draw(single ? piece : (held[0] ?? here[0])));
        if (single || !held.length) onGesture({ hex, piece: piece ?? here[0], add: single, afresh: true });
      }
      carried.setAttribute("transform", translate(camera.toMap(to)));
      const under = hexAt(map, camera.toMap(to));
      point(under ? { hex: under } : null);
    },
    drop: (at) => {
      const to = at && carried.hasChildNodes() ? hexAt(map, camera.toMap(at)) : null;
      carried.replaceChildren();
      if (to && to !== hex) onDrop(to);
    },
  };
}
