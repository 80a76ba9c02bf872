// Positions, worked out from beats.

/** @import { Beat, Position, Snapshot } from "./protocol.js" */

/**
 * @param {Position} before
 * @param {Pick<Beat, "changes">[]} beats
 */
export function positionAfter(before, beats) {
  const position = { ...before };
  for (const { piece, hex, face, level } of beats.flatMap((beat) => beat.changes)) {
    if (hex === null) delete position[piece];
    else position[piece] = { hex, face, level };
  }
  return position;
}

/**
 * A snapshot's position, with the pieces that its beats change where they were before.
 * @param {Position} before
 * @param {Snapshot} snapshot
 */
export function beforeBeats(before, { position, beats }) {
  const start = { ...position };
  for (const { piece } of beats.flatMap((beat) => beat.changes)) {
    if (piece in before) start[piece] = before[piece];
    else delete start[piece];
  }
  return start;
}
