// The log: a line for each beat, to which the rest of a stack's move or of a battle is added.

/** @import { Beat, MapInfo } from "./protocol.js" */
import { button, byId, html, tint } from "./dom.js";
import { explained } from "./terms.js";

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
    this.beats.splice(length);
    if (length < this.#detailFrom) return this.#redraw();
    const last = () => Number(this.#list.lastElementChild?.getAttribute("data-beat") ?? -1);
    let first = length;
    while (last() >= length || (last() >= 0 && first >= length)) {
      first = last(); // the last line that stays is drawn again, since it may have lost its end
      this.#list.lastElementChild?.remove();
    }
    this.#draw(Math.min(first, length));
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
      const before = this.#list.lastElementChild?.firstElementChild;
      if (beat.joins && before && index > this.#detailFrom) {
        before.append(html("span", { class: "joined" }, ` ${beat.joins}`));
        continue;
      }
      const line = button({ class: "line", tabindex: -1 }, () => this.#onClick(beat, index), ...explained(beat.text));
      const item = html("li", { "data-beat": index, "data-kind": beat.kind, class: beat.hex ? "placed" : null }, line);
      this.#list.append(tint(item, this.#map.factions[beat.faction]?.colour));
    }
    this.#list.scrollTop = this.#list.scrollHeight;
  }
}
