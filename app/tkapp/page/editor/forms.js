// Forms for any value of a scenario, drawn from the game's schemas.

import { button, fill, html } from "../dom.js";

/** @import { Chart, Form, Forms, Path, Table, Value } from "./protocol.js" */
/** @typedef {(path: Path, value: Value) => void} Setter */

const MOST_ROWS = 60; // a longer table gets a box to search it
const MOST_IN_A_LINE = 12; // items of a list

/**
 * @param {Value | undefined} value
 * @returns {value is Table}
 */
export const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * @param {Value | undefined} value
 * @param {Path} path
 */
export function valueAt(value, path) {
  return path.reduce((found, step) => (typeof found === "object" ? /** @type {Table | null} */ (found)?.[step] : undefined), value);
}

/** @param {Path} path */
export const spoken = (path) => path.join(" ").replaceAll("_", " ");

/** @param {Form} form */
const holdsMore = (form) => Boolean(form.spec ?? form.entry ?? form.item);

/**
 * For a value that no schema describes, such as a position.
 * @param {Value | undefined} value
 * @param {string | number} key
 * @returns {Form}
 */
function formLike(value, key) {
  if (typeof value === "boolean") return { kinds: ["bool"] };
  return typeof value === "number" ? { kinds: ["int"] } : { kinds: ["str"], names: key === "place" ? "place" : undefined };
}

/**
 * @param {Form} form
 * @param {string} text
 * @returns {Value}
 */
function read({ kinds }, text) {
  if (kinds.includes("bool") && ["yes", "no"].includes(text)) return text === "yes";
  const isNumber = (kinds.includes("int") || kinds.includes("float")) && /^[-+]?\d{1,15}([.,]\d+)?$/.test(text.trim());
  return isNumber ? Number(text.replace(",", ".")) : text.trim() || null;
}

/** @param {Value | undefined} value */
const written = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? ""));

/**
 * @param {Value | undefined} value
 * @param {string | number} key
 */
function titleOf(value, key) {
  const text = isTable(value) ? (value.name ?? value.title ?? value.names ?? value.counter ?? value.unit ?? value.hex) : null;
  return [typeof key === "number" ? key + 1 : spoken([key]), text].filter(Boolean).join(": ");
}

export class FormMaker {
  /** What the reader has opened or searched for, which outlasts each drawing. */
  #opened = new Set();
  /** @type {Map<string, string>} */
  #searches = new Map();
  #forms;

  /** @param {Forms} forms */
  constructor(forms) {
    this.#forms = forms;
  }

  /**
   * @param {Form | undefined} form
   * @returns {Record<string, Form>}
   */
  fieldsOf(form) {
    return this.#forms.specs[form?.spec ?? ""] ?? {};
  }

  /** @param {Path} path */
  formAt(path) {
    /** @type {(form: Form | undefined, step: string | number) => Form | undefined} */
    const within = (form, step) => (typeof step === "number" ? form?.item : (this.fieldsOf(form)[step] ?? form?.entry?.[1]));
    return path.reduce(within, this.#forms.root);
  }

  /**
   * A line for each entry of a table or a list.
   * @param {Form | undefined} form
   * @param {Value | undefined} value
   * @param {Path} path
   * @param {Setter} set
   * @param {string[]} but keys to leave out
   * @returns {HTMLElement}
   */
  entries(form, value, path, set, but = []) {
    const fields = this.fieldsOf(form);
    const keys = Array.isArray(value) ? [...value.keys()] : Object.keys({ ...fields, ...(isTable(value) ? value : {}) });
    const lines = html("div", { class: "lines" });
    const id = JSON.stringify(path);
    const draw = () => {
      const wanted = (this.#searches.get(id) ?? "").toLowerCase();
      const matching = keys.filter((key) => !but.includes(String(key)) && `${key} ${JSON.stringify(valueAt(value, [key]))}`.toLowerCase().includes(wanted));
      const rows = matching.slice(0, MOST_ROWS).map((key) => {
        const inner = typeof key === "number" ? form?.item : (fields[key] ?? form?.entry?.[1]);
        return this.#line(inner, valueAt(value, [key]), [...path, key], set, Boolean(form) && !form?.spec);
      });
      fill(lines, ...rows, matching.length > MOST_ROWS && html("p", { class: "quiet" }, `Search to see the other ${matching.length - MOST_ROWS}.`));
    };
    const search = html("input", { type: "search", placeholder: "Search", "aria-label": `Search ${spoken(path)}`, value: this.#searches.get(id) ?? "" });
    search.addEventListener("input", () => this.#searches.set(id, search.value) && draw());
    draw();
    return html("div", { class: "entries" }, keys.length > MOST_ROWS && search, lines, form ? this.#adder(form, value, path, set) : null);
  }

  /**
   * One control for a plain value, or for a short list of them.
   * @param {Form} form
   * @param {Value | undefined} value
   * @param {Path} path
   * @param {Setter} set
   */
  control(form, value, path, set) {
    const own = form.item ?? form;
    const words = form.item || form.kinds.includes("str") ? [] : [...(form.words ?? []), ...(form.kinds.includes("bool") ? ["yes", "no"] : [])];
    const text = Array.isArray(value) ? value.map(written).join("; ") : written(value);
    const attributes = { "data-path": path.join("/"), "aria-label": spoken(path) };
    const options = [...new Set(["", ...words, text])].map((word) => html("option", { value: word }, word || (form.usual === undefined ? "" : `(${written(form.usual)})`)));
    const hint = form.item ? (own.words ?? ["one", "another"]).slice(0, 3).join("; ") : written(form.usual);
    const control = words.length ? html("select", attributes, ...options) : html("input", { ...attributes, list: own.names ? `names-${own.names}` : null, placeholder: hint });
    control.value = text;
    control.addEventListener("change", () => {
      const items = control.value.split(";").flatMap((item) => read(own, item) ?? []);
      set(path, form.item ? items : read(form, control.value));
    });
    return control;
  }

  /**
   * @param {Form | undefined} form
   * @param {Value | undefined} value
   * @param {Path} path
   * @param {Setter} set
   * @param {boolean} removable
   */
  #line(form, value, path, set, removable) {
    const key = path[path.length - 1];
    const remove = removable && button({ class: "remove", "aria-label": `Remove ${spoken(path)}`, title: "Remove" }, () => set(path, null), "×");
    const isShortList = form?.item && !holdsMore(form.item) && !form.item.several && (Array.isArray(value) ? value.length : 0) <= MOST_IN_A_LINE;
    const isPlain = typeof value === "object" ? isShortList : value !== undefined || !form || !holdsMore(form) || isShortList || form.words;
    if (isPlain) return html("label", { class: "line" }, html("span", {}, titleOf(undefined, key)), this.control(form ?? formLike(value, key), value, path, set), remove);
    return html("div", { class: "line is-table" }, this.folded(titleOf(value, key), form, value, path, set), remove);
  }

  /**
   * The entries, which are drawn once they are opened.
   * @param {string} title
   * @param {Form | undefined} form
   * @param {Value | undefined} value
   * @param {Path} path
   * @param {Setter} set
   * @param {string} id by which it stays open
   */
  folded(title, form, value, path, set, id = JSON.stringify(path)) {
    const details = html("details", {}, html("summary", { class: value === undefined ? "quiet" : null }, title));
    const draw = () => details.children.length < 2 && details.append(this.entries(form, value, path, set));
    details.addEventListener("toggle", () => (details.open ? this.#opened.add(id) && draw() : this.#opened.delete(id)));
    details.open = this.#opened.has(id);
    if (details.open) draw();
    return details;
  }

  /**
   * @param {Form} form
   * @param {Value | undefined} value
   * @param {Path} path
   * @param {Setter} set
   */
  #adder({ item, entry }, value, path, set) {
    const inner = item ?? entry?.[1];
    if (!inner) return null;
    /** @type {{ key: Value, value: Value }} */
    const draft = { key: item ? (Array.isArray(value) ? value.length : 0) : null, value: inner.item ? [] : holdsMore(inner) ? {} : null };
    const key = entry && this.control(entry[0], undefined, [...path, "new key"], (_, typed) => (draft.key = typed));
    const first = !holdsMore(inner) && this.control(inner, undefined, [...path, "new value"], (_, typed) => (draft.value = typed));
    const add = () => {
      const added = [...path, typeof draft.key === "number" ? draft.key : String(draft.key)];
      if (draft.key !== null && draft.value !== null && this.#opened.add(JSON.stringify(added))) set(added, draft.value);
    };
    return html("div", { class: "line is-new" }, key ?? null, first, button({ "aria-label": `Add to ${spoken(path)}` }, add, "Add"));
  }
}

/**
 * A table with a row for each roll, and a box for each result.
 * @param {Chart} chart
 * @param {(headings: string[], rows: string[][]) => void} set
 */
export function chartForm({ path, corner, headings, fixed, rows }, set) {
  const cells = [headings, ...rows].map((row) => [...row]);
  /** @type {(row: number, column: number) => HTMLElement} */
  const box = (row, column) => {
    const label = `${spoken(path)}, ${row ? `${corner} ${row}` : "heading"}, column ${headings[column]}`;
    const size = Math.max(...cells.map((each) => each[column]?.length ?? 0), 2);
    const input = html("input", { value: cells[row][column] ?? "", size, "aria-label": label, "data-path": [...path, row, column].join("/") });
    input.addEventListener("change", () => {
      cells[row][column] = input.value;
      set(cells[0], cells.slice(1));
    });
    return input;
  };
  const head = html("tr", {}, html("th", {}, corner), ...headings.map((heading, column) => html("th", {}, fixed ? heading : box(0, column))));
  const body = rows.map((_, row) => html("tr", {}, html("th", {}, String(row + 1)), ...headings.map((_, column) => html("td", {}, box(row + 1, column)))));
  return html("section", { class: "chart" }, html("h3", {}, spoken(path.slice(1))), html("table", {}, head, ...body));
}
