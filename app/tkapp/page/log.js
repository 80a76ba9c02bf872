// The log: one line for each beat.

/** @import { Beat, MapInfo } from "./protocol.js" */
import { button, byId, html, tint } from "./dom.js";

// The panels above the log grow and shrink; its latest line stays in view.
new ResizeObserver(([{ target }]) => target.scrollTo(0, target.scrollHeight)).observe(byId("log"));

export class Log {
  /** @type {Beat[]} */
  beats = [];
  #list = byId("log");
  #map;
  #onClick;

  /**
   * @param {MapInfo} map
   * @param {(beat: Beat, index: number) => void} onClick
   */
  constructor(map, onClick) {
    this.#map = map;
    this.#onClick = onClick;
  }

  /** @param {Beat[]} beats */
  add(beats) {
    if (!beats.length) return;
    for (const beat of beats) {
      const index = this.beats.push(beat) - 1;
      const line = button({ class: "line", tabindex: beat.hex ? null : -1 }, () => this.#onClick(beat, index), beat.text);
      const item = html("li", { "data-kind": beat.kind, class: beat.hex ? "placed" : null }, line);
      this.#list.append(tint(item, this.#map.factions[beat.faction]?.colour));
    }
    this.#list.scrollTop = this.#list.scrollHeight;
  }

  /** @param {number} length */
  truncate(length) {
    while (this.beats.length > length) {
      this.beats.pop();
      this.#list.lastElementChild?.remove();
    }
  }
}
