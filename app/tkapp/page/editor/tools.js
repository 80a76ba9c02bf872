// The Map tab: the tools, and the forms of the chosen hex. What can be painted or placed follows from the schemas.

import { shape } from "../board/draw.js";
import { button, html } from "../dom.js";
import { spoken, valueAt } from "./forms.js";

/** @import { Point } from "../board/draw.js" */
/** @import { Canvas, Tool } from "./canvas.js" */
/** @import { FormMaker, Setter } from "./forms.js" */
/** @import { Change, EditorState, Table, Value } from "./protocol.js" */

const HEX = ["map", "hexes"];
const HEXSIDES = ["map", "hexsides"];
const ROUTES = ["rail", "road"]; // they run from hex to hex, and the other kinds along hexsides
const NEAR_A_SIDE = 11; // a stroke takes a hexside if it comes this near to its middle

/**
 * @param {string} label
 * @param {string[]} options
 * @param {number} chosen
 * @param {(index: number) => void} choose
 */
function chooser(label, options, chosen, choose) {
  const select = html("select", { "data-path": label }, ...options.map((option) => html("option", {}, option)));
  select.selectedIndex = chosen;
  select.addEventListener("change", () => choose(select.selectedIndex));
  return html("label", { class: "line" }, html("span", {}, label), select);
}

export class Tools {
  #name = "Select";
  /** @type {string | null} */
  #hex = null;
  /** @type {number[]} the sites that the next click moves */
  #moving = [];
  /** @type {{ field: number, value: Value, kind: number, erase: number, holder: number, row: Table }} */
  #brush = { field: 0, value: null, kind: 0, erase: 0, holder: 0, row: {} };
  #canvas;
  #maker;
  #editor;

  /**
   * @param {Canvas} canvas
   * @param {FormMaker} maker
   * @param {{ state: () => EditorState, change: (change: Change) => void, redraw: () => void }} editor
   */
  constructor(canvas, maker, editor) {
    this.#canvas = canvas;
    this.#maker = maker;
    this.#editor = editor;
  }

  /** @param {string | null} hex */
  choose(hex) {
    [this.#name, this.#hex, this.#moving] = ["Select", hex, []];
    this.#editor.redraw();
  }

  draw() {
    const state = this.#editor.state();
    const tools = {
      Select: () => this.#selecting(state),
      ...(this.#maker.formAt([...HEX, ""]) && { "Paint hexes": () => this.#painting(state) }),
      ...(this.#maker.formAt(HEXSIDES) && { "Hexsides and routes": () => this.#linking(state) }),
      ...(state.holders.length > 0 && { Place: () => this.#placing(state) }),
    };
    const take = (/** @type {string} */ name) => this.#redraw(() => ([this.#name, this.#moving] = [name, []]));
    const buttons = Object.keys(tools).map((name) => button({ "aria-pressed": String(name === this.#name) }, () => take(name), name));
    this.#canvas.mark("tints", []);
    this.#canvas.mark("chosen", this.#name === "Select" && this.#hex ? [this.#hex] : []);
    const { tool, parts } = (tools[/** @type {"Select"} */ (this.#name)] ?? tools.Select)();
    this.#canvas.tool = tool;
    return [html("div", { class: "row" }, ...buttons), ...parts];
  }

  /** @param {() => unknown} change */
  #redraw(change) {
    change();
    this.#editor.redraw();
  }

  /**
   * The hexes that a stroke passes through, in order.
   * @param {Point[]} points
   */
  #trail(points) {
    return points.flatMap((point) => this.#canvas.hexesAt(point).slice(0, 1)).filter((hex, index, all) => hex !== all[index - 1]);
  }

  /** @param {EditorState} state */
  #selecting(state) {
    const { change } = this.#editor;
    const sitesIn = (/** @type {string | null} */ hex) => [...state.sites.keys()].filter((index) => state.sites[index].hex === hex);
    const unitsAt = (/** @type {Point} */ point) => sitesIn(this.#trail([point])[0]).filter((index) => ["at", "place"].includes(state.sites[index].field ?? ""));
    /** @type {Tool} */
    const tool = {
      grabs: (from) => unitsAt(from).length > 0,
      sketch: (points) => [this.#canvas.outline(this.#trail(points.slice(-1)), "")],
      use: (points) => {
        const [to = null] = this.#trail(points.slice(-1));
        const sites = points.length > 1 ? unitsAt(points[0]) : this.#moving;
        if (to && sites.length) change({ do: "move", sites, to });
        this.choose(to);
      },
    };
    const hex = this.#hex;
    if (!hex) return { tool, parts: [html("p", { class: "quiet" }, "Click a hex to change it or what is in it. Drag a stack to move it.")] };
    /** @type {Setter} */
    const set = (path, value) => change({ do: "set", path, value });
    const entries = sitesIn(hex).map((index) => {
      const { label, entry, field } = state.sites[index];
      const isMoving = this.#moving.includes(index);
      const move = button({ "aria-pressed": String(isMoving) }, () => this.#redraw(() => (this.#moving = isMoving ? [] : [index])), isMoving ? "Click a hex" : "Move");
      const remove = button({}, () => change({ do: "remove", site: index }), "Remove");
      const form = field && this.#maker.folded("Change it", this.#maker.formAt(entry), valueAt(state.data, entry), entry, set, `${hex} ${label}`);
      return html("section", { class: "site card" }, html("div", { class: "row" }, html("b", {}, label), move, remove), form);
    });
    const form = this.#maker.formAt([...HEX, hex]);
    const ground = form && this.#maker.entries(form, valueAt(state.data, [...HEX, hex]), [...HEX, hex], (path, value) => change({ do: "paint", hexes: [hex], field: String(path[3]), value }));
    const { name } = state.hexes[hex];
    return { tool, parts: [html("h2", {}, name ? `${name} (${hex})` : hex), ...entries, ground ?? null] };
  }

  /** @param {EditorState} state */
  #painting(state) {
    const brush = this.#brush;
    const fields = Object.entries(this.#maker.fieldsOf(this.#maker.formAt([...HEX, ""])));
    const [field, form] = fields[brush.field];
    const alike = (/** @type {string} */ hex) => JSON.stringify(valueAt(state.data, [...HEX, hex, field])) === JSON.stringify(brush.value);
    this.#canvas.mark("tints", Object.keys(state.hexes).filter(alike));
    /** @type {Tool} */
    const tool = {
      grabs: () => true,
      sketch: (points) => [this.#canvas.outline([...new Set(this.#trail(points))], "")],
      use: (points) => this.#editor.change({ do: "paint", hexes: [...new Set(this.#trail(points))], field, value: brush.value }),
    };
    const parts = [
      chooser("What", fields.map(([name]) => spoken([name])), brush.field, (index) => this.#redraw(() => Object.assign(brush, { field: index, value: null }))),
      html("label", { class: "line" }, html("span", {}, "Value"), this.#maker.control(form, brush.value ?? undefined, ["Value"], (_, value) => this.#redraw(() => (brush.value = value)))),
      html("p", { class: "quiet" }, "Click or drag to paint, and hold Shift to drag the map. Hexes that have this value are outlined, and an empty value erases. To move a border, paint the area or country."),
    ];
    return { tool, parts };
  }

  /** @param {EditorState} state */
  #linking({ hexes }) {
    const brush = this.#brush;
    const kinds = Object.keys(this.#maker.fieldsOf(this.#maker.formAt(HEXSIDES)));
    const isRoute = ROUTES.includes(kinds[brush.kind]);
    const between = (/** @type {string[]} */ [a, b]) => ({ x: (hexes[a].x + hexes[b].x) / 2, y: (hexes[a].y + hexes[b].y) / 2, dx: hexes[b].x - hexes[a].x, dy: hexes[b].y - hexes[a].y });
    /** @param {Point[]} points */
    const pairsOf = (points) => {
      if (isRoute && points.length > 1) return this.#trail(points).flatMap((hex, index, all) => (index ? [[all[index - 1], hex]] : []));
      const isNear = (/** @type {string[]} */ pair, /** @type {Point} */ { x, y }) => points.length < 2 || Math.hypot(between(pair).x - x, between(pair).y - y) < NEAR_A_SIDE;
      return points.map((point) => this.#canvas.hexesAt(point)).filter((pair, index) => pair.length > 1 && isNear(pair, points[index]));
    };
    /** @param {string[]} pair */
    const line = (pair) => {
      const { x, y, dx, dy } = between(pair);
      const [across, down] = isRoute ? [dx / 2, dy / 2] : [-dy * 0.29, dx * 0.29];
      return `M${x - across} ${y - down}L${x + across} ${y + down}`;
    };
    /** @type {Tool} */
    const tool = {
      grabs: () => true,
      sketch: (points) => [shape("path", { d: pairsOf(points).map(line).join("") })],
      use: (points) => this.#editor.change({ do: "link", kind: kinds[brush.kind], pairs: pairsOf(points), erase: Boolean(brush.erase) }),
    };
    const parts = [
      chooser("Kind", kinds.map((kind) => spoken([kind])), brush.kind, (index) => this.#redraw(() => (brush.kind = index))),
      chooser("Mode", ["draw", "erase"], brush.erase, (index) => (brush.erase = index)),
      html("p", { class: "quiet" }, `Click a hexside, or drag ${isRoute ? "from hex to hex" : "along the hexsides"}. Hold Shift to drag the map.`),
    ];
    return { tool, parts };
  }

  /** @param {EditorState} state */
  #placing({ holders, sites }) {
    const brush = this.#brush;
    const { path, field } = holders[brush.holder] ?? holders[0];
    this.#canvas.mark("tints", sites.filter(({ entry }) => path.every((step, index) => entry[index] === step)).map(({ hex }) => hex));
    /** @type {Tool} */
    const tool = {
      grabs: () => false,
      sketch: () => [],
      use: (points) => this.#trail(points).forEach((hex) => this.#editor.change({ do: "put", path, hex, row: { ...brush.row } })),
    };
    const parts = [
      chooser("Into", holders.map((holder) => spoken(holder.path)), brush.holder, (index) => this.#redraw(() => Object.assign(brush, { holder: index, row: {} }))),
      field && this.#maker.entries(this.#maker.formAt([...path, 0]), brush.row, ["new"], ([, key], value) => (brush.row[key] = value), [field]),
      html("p", { class: "quiet" }, "Click a hex to put one there. To move or remove it, use Select."),
    ];
    return { tool, parts };
  }
}
