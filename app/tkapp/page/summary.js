// What has happened since the player last moved, in one look: arrows, battles and cities on the map, and a few lines.

/** @import { Beat, Position, Scenery } from "./protocol.js" */
/** @import { Table } from "./table.js" */
import { button, html, show } from "./dom.js";
import { explained } from "./terms.js";

const HEADLINES = 6;

export class Summary {
  /** @type {{ position: Position, cities: Scenery["cities"] } | null} as they were before its first beat */
  start = null;
  /** @type {Beat[]} */
  beats = [];
  #table;
  #onPlay;

  /**
   * @param {Table} table
   * @param {() => void} onPlay
   */
  constructor(table, onPlay) {
    this.#table = table;
    this.#onPlay = onPlay;
  }

  clear() {
    this.start = null;
    this.beats = [];
    this.hide();
  }

  hide() {
    show("summary");
    this.#table.board.setSummary(null);
  }

  /** @param {Scenery} scenery */
  draw({ cities }) {
    const { start, beats } = this;
    if (!start) return;
    const { board, map } = this.#table;
    const moves = netMoves(start.position, beats);
    const battles = beats.filter((beat) => beat.combat);
    const fallen = Object.keys(cities).filter((hex) => cities[hex] && start.cities[hex] && cities[hex] !== start.cities[hex]);
    const news = beats.filter((beat) => beat.kind === "news");
    if (!moves.length && !battles.length && !fallen.length && !news.length) return this.hide();
    board.setSummary({ moves, battles: battles.flatMap((beat) => beat.hex ?? []), fallen });

    /** @type {(hex: string | null, text: string) => HTMLElement} */
    const line = (hex, text) => button({ class: "line" }, () => hex && board.show(hex), ...explained(text));
    const gains = fallen.map((hex) => line(hex, `${this.#table.label(start.cities[hex] ?? "")} loses ${map.hexes[hex].name} to ${this.#table.label(cities[hex] ?? "")}.`));
    const lines = [...gains, ...[...news, ...battles].map((beat) => line(beat.hex, beat.text))];
    const rest = lines.splice(HEADLINES);
    const movers = [...new Set(beats.filter((beat) => beat.changes.length || beat.kind === "news").map((beat) => beat.faction))];
    show(
      "summary",
      html("div", { class: "spread" }, html("h2", {}, "Meanwhile"), button({ id: "play-back" }, this.#onPlay, "Play it back"), button({ "aria-label": "Close the summary" }, () => this.clear(), "×")),
      html("p", { class: "quiet" }, `${movers.filter(Boolean).map((name) => this.#table.label(name)).join(", ")}: ${count(moves.length, "move")} and ${count(battles.length, "battle")}.`),
      ...lines,
      rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), ...rest),
    );
  }
}

/** @type {(number: number, thing: string) => string} */
const count = (number, thing) => `${number || "no"} ${thing}${number === 1 ? "" : "s"}`;

/**
 * From where each piece started to where it ended, once for each pair of hexes. A hidden one is followed beat by beat.
 * @param {Position} before
 * @param {Beat[]} beats
 */
function netMoves(before, beats) {
  /** @type {Map<string, { from: string, to: string, faction: string }>} */
  const trips = new Map();
  const places = new Map(Object.entries(before).map(([piece, { hex }]) => [piece, hex]));
  for (const [index, { kind, faction, changes, hex: to }] of beats.entries()) {
    const mover = changes.find(({ piece, hex }) => hex === to && places.has(piece) && places.get(piece) !== to);
    const from = places.get((mover ?? changes.find(({ hex }) => hex === null))?.piece ?? "");
    const key = mover?.piece ?? String(index);
    if (kind === "move" && from && to) trips.set(key, { from: trips.get(key)?.from ?? from, to, faction });
    for (const { piece, hex } of changes) hex === null ? places.delete(piece) : places.set(piece, hex);
  }
  return [...new Map([...trips.values()].filter(({ from, to }) => from !== to).map((trip) => [`${trip.from} ${trip.to}`, trip])).values()];
}
