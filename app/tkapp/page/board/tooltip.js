// The card that describes the hex under the pointer. It lies in a corner, where it hides none of the hexes nearby.

import { html, shape } from "./draw.js";

/** @import { Point } from "./draw.js" */
/** @import { Pieces } from "./pieces.js" */

const FLAGS = ["unsupplied", "low-supply", "fortified", "done"];
const EXPLAINED = 3; // in a larger stack, only the marker under the pointer is
const LISTED = 8;
const CORNER = 420; // the card changes corner when the pointer comes within this many pixels of it

export class Tooltip {
  card = html("div", "board-tooltip");
  #pieces;
  #terms;

  /**
   * @param {Pieces} pieces
   * @param {Record<string, string>} terms
   */
  constructor(pieces, terms) {
    this.#terms = terms;
    this.#pieces = pieces;
    this.card.setAttribute("role", "tooltip");
    this.card.addEventListener("click", () => this.hide());
    this.hide();
  }

  /**
   * @param {string} title
   * @param {string[]} notes
   * @param {string[]} names of the pieces to list
   * @param {string | undefined} pointed the piece under the pointer
   */
  show(title, notes, names, pointed) {
    const listed = names.filter((name, index) => index < LISTED || name === pointed);
    this.card.replaceChildren(
      html("strong", "", title),
      ...notes.map((note) => html("div", "board-note", note)),
      ...listed.map((name) => this.#row(name, name === pointed && names.length > 1, name === pointed || names.length <= EXPLAINED)),
      names.length > listed.length ? `and ${names.length - listed.length} more` : "",
    );
    this.card.hidden = false;
  }

  /**
   * @param {Point} pointer
   * @param {boolean} tapped whether it is a finger, on a map that may be too narrow for the card to step aside
   */
  avoid({ x, y }, tapped) {
    this.card.classList.toggle("is-tapped", tapped);
    this.card.classList.toggle("is-low", tapped && y < (this.card.parentElement?.clientHeight ?? 0) / 2);
    this.card.classList.toggle("is-aside", x < CORNER && y < CORNER);
  }

  /**
   * What a marker does.
   * @param {string} name
   */
  #meaning(name) {
    const { label, marker } = this.#pieces.face(name);
    const named = Object.keys(marker ? this.#terms : {}).filter((term) => /^[A-Z]/.test(term) && label.toLowerCase().includes(term.toLowerCase()));
    return this.#terms[named.sort((a, b) => b.length - a.length)[0]] ?? "";
  }

  hide() {
    this.card.hidden = true;
    this.card.replaceChildren();
  }

  /**
   * @param {string} name
   * @param {boolean} pointed
   * @param {boolean} explained
   */
  #row(name, pointed, explained) {
    const { id, label } = this.#pieces.face(name);
    const flags = this.#pieces.states(name).filter((state) => FLAGS.includes(state)).map((flag) => flag.replace("-", " "));
    const picture = shape("svg", { viewBox: "-20 -20 40 40" }, shape("use", { href: `#${id}` }));
    return html("div", pointed ? "board-row is-pointed" : "board-row", picture, html("span", "", [label, ...flags].join(" · "), html("div", "board-note", explained ? this.#meaning(name) : "")));
  }
}
