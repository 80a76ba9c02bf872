// A scan of a printed map, laid under the drawn one. It is kept in this browser, and is never sent to the server.

import { shape } from "../board/draw.js";
import { button, byId, html, show } from "../dom.js";

/** @import { Point } from "../board/draw.js" */
/** @import { EditorState } from "./protocol.js" */
/** @typedef {{ hex: string, at: Point | null }} Pin a hex, and its centre in the scan's pixels */

const STORE = "tkenv-scans";
const LEAST_SPREAD = 0.02; // of a triangle: its area, as a share of the square on its longest side

/**
 * Twice the area of a triangle, or 0 if it is nearly a line.
 * @param {Point[]} corners
 */
function spread([a, b, c]) {
  const area = (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
  const longest = Math.max(...[[a, b], [b, c], [c, a]].map(([p, q]) => Math.hypot(p.x - q.x, p.y - q.y)));
  return Math.abs(area) > 2 * LEAST_SPREAD * longest ** 2 ? area : 0;
}

/**
 * The transform that takes the origin and the ends of the two unit vectors to these points.
 * @param {Point[]} corners
 */
const onto = ([a, b, c]) => new DOMMatrix([b.x - a.x, b.y - a.y, c.x - a.x, c.y - a.y, a.x, a.y]);

export class Scan {
  /** @type {{ pins: Pin[], opacity: number }} */
  #kept;
  #url = "";
  #size = { width: 0, height: 0 };
  #key;
  #layer;
  #redraw;

  /**
   * @param {string} game whose map it is
   * @param {SVGGElement} layer
   * @param {() => void} redraw
   */
  constructor(game, layer, redraw) {
    this.#key = `/scans/${game}`;
    this.#layer = layer;
    this.#redraw = redraw;
    this.#kept = JSON.parse(localStorage.getItem(this.#key) ?? "null") ?? { pins: [0, 1, 2].map(() => ({ hex: "", at: null })), opacity: 0.45 };
  }

  async recall() {
    const found = await (await caches.open(STORE)).match(this.#key);
    if (found) await this.#load(await found.blob());
  }

  /** @param {Blob} picture */
  async #load(picture) {
    const image = html("img", { src: URL.createObjectURL(picture) });
    await image.decode();
    URL.revokeObjectURL(this.#url);
    [this.#url, this.#size] = [image.src, { width: image.naturalWidth, height: image.naturalHeight }];
  }

  /** @param {File | undefined} file none forgets the scan */
  async #take(file) {
    try {
      const store = await caches.open(STORE);
      if (file) await this.#load(file);
      else this.#url = "";
      for (const pin of this.#kept.pins) pin.at = null;
      await (file ? store.put(this.#key, new Response(file)) : store.delete(this.#key));
      show("editor-notice");
    } catch {
      show("editor-notice", "The browser cannot open or keep that file. Save the scan as JPEG or PNG.");
    }
    this.#redraw();
  }

  /**
   * Lay it under the map, if it can be, and return the tab's controls.
   * @param {EditorState["hexes"]} hexes
   */
  draw(hexes) {
    localStorage.setItem(this.#key, JSON.stringify(this.#kept));
    const file = html("input", { type: "file", accept: "image/*", id: "scan-file", "aria-label": "A scan" });
    file.addEventListener("change", () => file.files?.[0] && this.#take(file.files[0]));
    const about = html("p", { class: "quiet" }, "Lay a scan of your own printed map under this one. It stays in this browser, and is no part of the saved file.");
    const state = html("p", { id: "scan-state", role: "status" }, this.#lay(hexes));
    if (!this.#url) return [about, file];
    const opacity = html("input", { type: "range", min: 0, max: 1, step: 0.05, value: this.#kept.opacity });
    opacity.addEventListener("input", () => (this.#kept.opacity = Number(opacity.value)) >= 0 && this.#lay(hexes));
    const pins = this.#kept.pins.map((pin, index) => {
      const hex = html("input", { value: pin.hex, placeholder: "Number or name", "aria-label": `Hex ${index + 1}`, "data-path": `pin/${index}` });
      hex.addEventListener("input", () => (pin.hex = hex.value) && state.replaceChildren(this.#lay(hexes)));
      return html("div", { class: "line is-new" }, hex, button({}, () => this.#pick(pin), pin.at ? "Point again" : "Point it out"));
    });
    return [about, file, ...pins, state, html("label", { class: "line" }, html("span", {}, "The drawn map"), opacity), button({}, () => this.#take(undefined), "Remove the scan")];
  }

  /**
   * Returns how it stands, in words.
   * @param {EditorState["hexes"]} hexes
   */
  #lay(hexes) {
    const { pins, opacity } = this.#kept;
    const named = (/** @type {string} */ text) => Object.entries(hexes).find(([number, { name }]) => [number, name].some((each) => each && each.toLowerCase() === text.trim().toLowerCase()));
    const [from, to] = [pins.flatMap(({ at }) => at ?? []), pins.flatMap(({ hex }) => named(hex)?.[1] ?? [])];
    const stranger = pins.find(({ hex }) => hex.trim() && !named(hex));
    const isWhole = Boolean(this.#url) && from.length === 3 && to.length === 3;
    const fits = isWhole && spread(from) * spread(to) > 0;
    byId("editor-map").style.setProperty("--ground", String(fits ? opacity : 1));
    this.#layer.replaceChildren(...(fits ? [shape("image", { href: this.#url, ...this.#size, transform: onto(to).multiply(onto(from).inverse()).toString() })] : []));
    if (stranger) return `The map has no hex ${stranger.hex}.`;
    if (!isWhole) return "Name three hexes that lie far apart, and point out the centre of each on the scan.";
    return fits ? "The scan lies under the map." : "Those hexes lie in a line, or two have changed places.";
  }

  /** @param {Pin} pin */
  #pick(pin) {
    const image = html("img", { src: this.#url, alt: "The scan" });
    const zoom = button({}, () => image.classList.toggle("is-large"), "Zoom");
    const dialog = html("dialog", { id: "scan-picker" }, html("div", { class: "row" }, html("b", {}, `Click the centre of ${pin.hex || "the hex"}.`), zoom, button({}, () => dialog.close(), "Cancel")), html("div", {}, image));
    image.addEventListener("click", (event) => {
      const { left, top, width, height } = image.getBoundingClientRect();
      pin.at = { x: ((event.clientX - left) * this.#size.width) / width, y: ((event.clientY - top) * this.#size.height) / height };
      dialog.close();
      this.#redraw();
    });
    dialog.addEventListener("close", () => dialog.remove());
    byId("editor").append(dialog);
    dialog.showModal();
  }
}
