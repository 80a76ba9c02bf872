// The log: one line for each beat.

/** @import { Beat, MapInfo } from "./protocol.js" */
import { button, byId, html, tint } from "./dom.js";

// The panels above the log grow and shrink; its latest line stays in view.
new ResizeObserver(([{ target }]) => target.scrollTo(0, target.scrollHeight)).observe(byId("log"));

// A long game has tens of thousands of beats. Only so many of the latest have a line each; before them, only headlines.
const DETAILED = 1500;
const HEADLINES = ["turn", "news"];

export class Log {
  /** @type {Beat[]} */
  beats = [];
  #list = byId("log");
  #detailFrom = 0;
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
    const first = this.beats.length;
    for (const beat of beats) this.beats.push(beat);
    if (this.beats.length - this.#detailFrom > 2 * DETAILED) this.#redraw();
    else this.#draw(first);
  }

  /** @param {number} length */
  truncate(length) {
    if (length >= this.beats.length) return;
    const dropped = this.beats.splice(length).length;
    if (length < this.#detailFrom) this.#redraw();
    else for (let line = 0; line < dropped; line++) this.#list.lastElementChild?.remove();
  }

  #redraw() {
    this.#detailFrom = Math.max(0, this.beats.length - DETAILED);
    this.#list.replaceChildren();
    this.#draw(0);
  }

  /** @param {number} first */
  #draw(first) {
    for (let index = first; index < this.beats.length; index++) {
      const beat = this.beats[index];
      if (index < this.#detailFrom && !HEADLINES.includes(beat.kind)) continue;
      const line = button({ class: "line", tabindex: beat.hex ? null : -1 }, () => this.#onClick(beat, index), beat.text);
      const item = html("li", { "data-kind": beat.kind, class: beat.hex ? "placed" : null }, line);
      this.#list.append(tint(item, this.#map.factions[beat.faction]?.colour));
    }
    this.#list.scrollTop = this.#list.scrollHeight;
  }
}
