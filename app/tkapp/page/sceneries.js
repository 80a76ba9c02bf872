// A replay's sceneries, one for each mark, which are fetched as they are needed.

/** @import { Replay, Scenery } from "./protocol.js" */
import { gamePath, patiently } from "./api.js";

export class Sceneries {
  /** @type {Map<number, Scenery>} */
  #known = new Map();
  #wanted = 0;
  #fetching = false;
  #id;
  #replay;
  #handlers;
  #signal;

  /**
   * @param {string} id
   * @param {Replay} replay
   * @param {{ onArrival: () => void, onFailure: (error: unknown) => unknown }} handlers
   * @param {AbortSignal} signal
   */
  constructor(id, replay, handlers, signal) {
    this.#id = id;
    this.#replay = replay;
    this.#handlers = handlers;
    this.#signal = signal;
    this.#known.set(0, replay.scenery);
  }

  /**
   * A mark's scenery, if it is here. `onArrival` is called after each that has been fetched.
   * @param {number} mark
   */
  at(mark) {
    this.#wanted = mark;
    if (!this.#fetching) this.#fetch().catch((error) => this.#signal.aborted || this.#handlers.onFailure(error));
    return this.#known.get(mark);
  }

  /** The mark in view comes first, and then its neighbours, so that stepping and playing never wait. */
  #missing() {
    return [0, 1, -1].map((step) => this.#wanted + step).find((mark) => mark in this.#replay.marks && !this.#known.has(mark));
  }

  /** One request at a time, so that dragging the slider does not queue one for every turn that it passes. */
  async #fetch() {
    this.#fetching = true;
    try {
      for (let mark = this.#missing(); mark !== undefined; mark = this.#missing()) {
        const path = `${gamePath(this.#id)}/replay/${mark}?version=${this.#replay.version}`;
        this.#known.set(mark, await patiently(path, this.#signal));
        this.#handlers.onArrival();
      }
    } finally {
      this.#fetching = false;
    }
  }
}
