// The tabs that a game fills in: trays of counters, and panels of tracks, facts, lines and cards.

/** @import { MapInfo, Section, Tray } from "./protocol.js" */
import { cardFace } from "./cards.js";
import { button, html, tint } from "./dom.js";
import { face } from "./panels.js";
import { explained, prose } from "./terms.js";

/** @param {string | undefined} colour */
export const swatch = (colour) => tint(html("i", { class: "swatch" }), colour);

/** Sections that open and close, and stay as the player left them when they are redrawn. */
export class Folds {
  /** @type {Map<string, boolean>} */
  #open = new Map();

  /**
   * @param {{ heading: string, colour?: string, count?: number, folded?: boolean }} about
   * @param {() => Node[]} contents
   */
  make({ heading, colour, count, folded }, contents) {
    const title = html("h3", {}, colour ? swatch(colour) : null, heading, count === undefined ? null : ` (${count})`);
    const summary = html("summary", {}, title);
    const details = html("details", {}, summary);
    const draw = () => {
      if (details.open && details.childElementCount === 1) details.append(...contents());
    };
    details.open = this.#open.get(heading) ?? !folded;
    draw();
    summary.addEventListener("click", () => this.#open.set(heading, !details.open));
    details.addEventListener("toggle", draw);
    return details;
  }
}

/**
 * @param {MapInfo} map
 * @param {Tray[]} trays
 * @param {Folds} folds
 */
export function drawTrays(map, trays, folds) {
  return trays.map(({ label, faction, count, pieces }, index) => {
    const about = { heading: label, colour: map.factions[faction ?? ""]?.colour, count, folded: !!faction && index > 0 };
    const figures = () => pieces.map((piece) => html("figure", {}, face(map, piece), html("figcaption", {}, ...explained(piece.note))));
    return folds.make(about, () => [html("div", { class: "tray" }, ...figures())]);
  });
}

/**
 * @param {MapInfo} map
 * @param {Section[]} sections
 * @param {Folds} folds
 * @param {(hex: string) => void} onHex
 */
export function drawSections(map, sections, folds, onHex) {
  return sections.map((section) => {
    const { heading, faction, folded, track, facts, table, lines, cards, text } = section;
    const count = folded ? (cards ?? lines ?? facts)?.length : undefined;
    return folds.make({ heading, colour: map.factions[faction ?? ""]?.colour, count, folded }, () => [
      ...(track ? [drawTrack(map, track)] : []),
      ...(facts ?? []).map(([label, value]) => html("p", { class: "spread entry" }, html("span", {}, ...explained(label)), html("b", {}, ...explained(value)))),
      ...(table ? [drawTable(table)] : []),
      ...(lines ?? []).map(({ label, note, hex }) =>
        button({ class: "line" }, () => hex && onHex(hex), html("b", {}, label), html("span", { class: "quiet" }, ...explained(` ${note}`))),
      ),
      ...(text ? [html("p", {}, ...prose(text))] : []),
      ...(cards ?? []).map((card) => cardFace(map, card)),
    ]);
  });
}

/** @param {NonNullable<Section["table"]>} table */
function drawTable({ heads, rows }) {
  const lines = rows.map(([first, ...rest]) => html("tr", {}, html("th", { scope: "row" }, first), ...rest.map((cell) => html("td", {}, cell))));
  return html("table", { class: "figures" }, html("tr", {}, ...heads.map((head) => html("th", { scope: "col" }, ...explained(head)))), ...lines);
}

/**
 * @param {MapInfo} map
 * @param {NonNullable<Section["track"]>} track
 */
function drawTrack(map, track) {
  const boxes = track.map(({ label, note, faction, marks }) => {
    const box = html("li", { title: note }, label, ...marks.map((mark) => html("b", {}, mark)));
    return tint(box, map.factions[faction ?? ""]?.colour);
  });
  return html("ol", { class: "track" }, ...boxes);
}
