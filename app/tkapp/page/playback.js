// The pace at which beats are shown.

/** @import { Beat } from "./protocol.js" */
/** @import { Table } from "./table.js" */
import { inputById } from "./dom.js";

const MILLISECONDS = { turn: 700, phase: 150, move: 450, combat: 1600, loss: 600, news: 1300, other: 350 };
const LONGEST_ANIMATION = 700;
const OWN_MOVE = 130;
const SUMMARY = 1500;
const EVERY_MOVE_KEY = "tkenv.every-move.1";
const SPEED_KEY = "tkenv.speed.1";

const speed = inputById("speed");
speed.value = localStorage.getItem(SPEED_KEY) ?? "1";
speed.value ||= "1";
// The same choice is offered beside the prompt while something is playing.
const pace = inputById("pace");
pace.append(...speed.cloneNode(true).childNodes);
pace.value = speed.value;
for (const select of [speed, pace]) {
  select.addEventListener("change", () => {
    speed.value = pace.value = select.value;
    localStorage.setItem(SPEED_KEY, select.value);
    pace.blur();
  });
}

const everyMove = inputById("every-move");
everyMove.checked = localStorage.getItem(EVERY_MOVE_KEY) === "true";
everyMove.addEventListener("change", () => localStorage.setItem(EVERY_MOVE_KEY, String(everyMove.checked)));

export const showsEveryMove = () => everyMove.checked;

/** How long the summary of a turn stays, when nobody plays. */
export const summaryDuration = () => (isInstant() ? 0 : SUMMARY / Number(speed.value));

export const isInstant = () => speed.value === "0";

/**
 * How long a beat lasts at the chosen speed.
 * @param {Beat} beat
 * @param {boolean} own whether the player made it, and so need not be shown it
 */
export function duration(beat, own) {
  const factor = Number(speed.value) || 1;
  if (own) return beat.changes.length || beat.combat ? OWN_MOVE / Math.max(factor, 1) : 0;
  return MILLISECONDS[beat.kind] / factor;
}

export class Playback {
  #table;
  #wake = () => {};

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /**
   * Animate a beat, then linger so that its text can be read.
   * @param {Beat} beat
   * @param {number} milliseconds
   */
  async play(beat, milliseconds) {
    await Promise.all([
      milliseconds > 0 && this.wait(milliseconds),
      this.#table.board.play(beat, Math.min(milliseconds, LONGEST_ANIMATION)),
    ]);
  }

  /**
   * Wait until woken, or for a time at most.
   * @param {number} milliseconds
   * @returns {Promise<void>}
   */
  wait(milliseconds) {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, milliseconds);
    });
  }

  wake() {
    this.#wake();
  }
}
