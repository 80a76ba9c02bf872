// The screen of `tk edit`. The server holds the file: each change is sent to it, and its answer is drawn.

import { messageOf, patiently, post, Refused, request } from "../api.js";
import { button, byId, capitalised, fill, html, inputById, setState, show } from "../dom.js";
import { openBalance } from "./balance.js";
import { Canvas } from "./canvas.js";
import { chartForm, FormMaker, valueAt } from "./forms.js";
import { Scan } from "./scan.js";
import { Tools } from "./tools.js";

/** @import { Change, EditorState, Forms, Path, Value } from "./protocol.js" */

const PATH = "/api/editor";

/** @param {AbortSignal} signal */
export async function openEditor(signal) {
  const [forms, state] = /** @type {[Forms, EditorState]} */ (await Promise.all([`${PATH}/forms`, PATH].map((path) => patiently(path, signal))));
  byId("editor").hidden = false;
  await new Editor(forms, state, signal).begin();
  if (forms.recovered && !state.saved) show("editor-notice", "Your unsaved edits are back. Undo returns to the file as it was saved.");
}

class Editor {
  #tab = "map";
  #ground = "";
  #names = "";
  #waiting = 0;
  #queue = Promise.resolve();
  /** The control to return to, once the forms have been drawn again. */
  #focus = "";
  #forms;
  #state;
  #signal;
  #maker;
  #canvas;
  #tools;
  #scan;

  /**
   * @param {Forms} forms
   * @param {EditorState} state
   * @param {AbortSignal} signal
   */
  constructor(forms, state, signal) {
    this.#forms = forms;
    this.#state = state;
    this.#signal = signal;
    this.#maker = new FormMaker(forms);
    const point = (/** @type {string | null} */ hex) => show("editor-pointed", hex && `${hex} ${this.#state.hexes[hex].name}`);
    this.#canvas = new Canvas(byId("editor-map"), state, { point, clear: () => this.#tools.choose(null) }, signal);
    this.#tools = new Tools(this.#canvas, this.#maker, { state: () => this.#state, change: (change) => this.#change(change), redraw: () => this.#drawSide() });
    this.#scan = new Scan(forms.game, this.#canvas.scan, () => this.#drawSide());
  }

  async begin() {
    this.#listen();
    openBalance(this.#forms.agents, () => this.#state.version, this.#signal);
    await this.#scan.recall();
    await this.#take(this.#state);
    setState("ready");
  }

  /** @param {Change} change */
  #change(change) {
    this.#send("change", { change }, change.do === "move" || change.do === "remove");
  }

  /**
   * Requests take turns.
   * @param {string} what
   * @param {object} body
   * @param {boolean} isByIndex whether it holds only for the state that is on the screen now
   */
  #send(what, body = {}, isByIndex = false) {
    const seen = this.#state.version;
    this.#waiting += 1;
    setState("busy");
    setTimeout(() => (inputById("editor-forms").disabled = this.#waiting > 0)); // once Tab has moved the focus on
    this.#queue = this.#queue.then(async () => {
      let state = this.#state;
      try {
        if (isByIndex && seen !== state.version) throw new Error("The last change was still being made. Please try that again.");
        state = await post(`${PATH}/${what}`, { ...body, version: state.version }, this.#signal);
        show("editor-notice");
      } catch (error) {
        if (this.#signal.aborted) return;
        const isStale = error instanceof Refused && error.stale;
        show("editor-notice", messageOf(error), isStale && what === "save" && button({}, () => this.#send("reload"), "Load the file again"));
        if (isStale) state = await patiently(PATH, this.#signal);
      }
      this.#waiting -= 1;
      await this.#take(state).catch((error) => show("editor-notice", messageOf(error)));
      if (!this.#waiting) setState("ready");
    });
  }

  /** @param {EditorState} state */
  async #take(state) {
    this.#state = state;
    if (state.ground !== this.#ground) this.#canvas.setGround(/** @type {{ svg: string }} */ (await request(`${PATH}/ground`)).svg);
    this.#ground = state.ground;
    this.#canvas.setState(state);
    document.title = `${state.file} · tkenv`;
    fill(byId("editor-title"), state.title);
    fill(byId("editor-file"), `${state.file}: ${state.saved ? "saved" : "not saved yet"}`);
    fill(byId("editor-text"), state.text);
    inputById("editor-undo").disabled = !state.can_undo;
    inputById("editor-redo").disabled = !state.can_redo;
    if (this.#names !== (this.#names = JSON.stringify([state.names, state.factions]))) {
      const lists = Object.entries(state.names).map(([kind, names]) => html("datalist", { id: `names-${kind}` }, ...names.map((value) => html("option", { value }))));
      fill(byId("editor-names"), ...lists);
      fill(byId("editor-faction"), ...state.factions.map((value) => html("option", { value }, `as ${capitalised(value)}`)));
    }
    const problems = state.problems.map(({ text, hexes: [hex] }) => html("li", {}, text, " ", hex ? button({}, () => this.#visit(hex), "Show") : null));
    show("editor-problems", ...problems);
    this.#drawSide();
  }

  /** @param {string} hex */
  #visit(hex) {
    this.#tab = "map";
    this.#canvas.show(hex);
    this.#tools.choose(hex);
  }

  #drawSide() {
    const { data, charts, hexes } = this.#state;
    /** @type {(path: Path, value: Value) => void} */
    const set = (path, value) => this.#change({ do: "set", path, value });
    const tables = (/** @type {Path} */ path, /** @type {string[]} */ but) => this.#maker.entries(this.#maker.formAt(path), valueAt(data, path), path, set, but);
    const [tools, scan] = [this.#tools.draw(), this.#scan.draw(hexes)];
    /** @type {Record<string, (() => (Node | string | null)[]) | undefined>} */
    const tabs = {
      map: () => tools,
      charts: () => [
        ...charts.map((chart) => chartForm(chart, (headings, rows) => this.#change({ do: "chart", path: chart.path, headings, rows }))),
        tables(["charts"], ["format", ...charts.flatMap(({ path }) => (path.length === 2 ? [String(path[1])] : []))]),
      ],
      data: () => [tables([], ["format", "game"])],
      scan: () => scan,
    };
    const [pane, focus] = [inputById("editor-forms"), this.#focus];
    byId("editor").dataset.tab = this.#tab;
    for (const tab of byId("editor-tabs").querySelectorAll("button")) tab.ariaPressed = String(tab.dataset.tab === this.#tab);
    pane.disabled = true; // so that a control that is taken away reports no change
    fill(pane, ...(tabs[this.#tab]?.() ?? []));
    pane.disabled = this.#waiting > 0;
    if (focus) /** @type {HTMLElement | null} */ (pane.querySelector(`[data-path="${CSS.escape(focus)}"]`))?.focus({ preventScroll: true });
  }

  async #play() {
    await this.#queue;
    try {
      /** @type {{ id: string }} */
      const { id } = await post(`${PATH}/play`, { version: this.#state.version, faction: inputById("editor-faction").value }, this.#signal);
      location.hash = `#/game/${id}`;
    } catch (error) {
      show("editor-notice", this.#state.problems.length ? "Mend the problems first." : messageOf(error));
    }
  }

  #find() {
    const wanted = inputById("editor-find").value.trim().toLowerCase();
    const hex = Object.keys(this.#state.hexes).find((number) => [number, this.#state.hexes[number].name].some((each) => each && each.toLowerCase() === wanted));
    const found = hex ?? this.#state.sites.find(({ label }) => wanted && label.toLowerCase().includes(wanted))?.hex;
    show("editor-notice", !found && "No hex or unit has that name.");
    if (found) this.#visit(found);
  }

  #listen() {
    const options = { signal: this.#signal };
    const saveAs = () => {
      const name = prompt("A name for the new file, beside this one:", this.#state.file);
      if (name) this.#send("save", { name });
    };
    const commands = { undo: () => this.#send("undo"), redo: () => this.#send("redo"), save: () => this.#send("save"), "save-as": saveAs, play: () => this.#play() };
    for (const [name, command] of Object.entries(commands)) byId(`editor-${name}`).addEventListener("click", command, options);
    byId("editor-find").addEventListener("keydown", (event) => event.key === "Enter" && this.#find(), options);
    for (const tab of byId("editor-tabs").querySelectorAll("button")) {
      tab.addEventListener("click", () => (this.#tab = tab.dataset.tab ?? "") && this.#drawSide(), options);
    }
    /** @param {Event} event */
    const noteFocus = ({ target }) => (this.#focus = target instanceof HTMLInputElement || target instanceof HTMLSelectElement ? (target.dataset.path ?? "") : "");
    for (const kind of ["focusin", "pointerdown"]) document.addEventListener(kind, noteFocus, options);
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const isTyping = event.target instanceof HTMLInputElement;
      const name = { s: "save", z: isTyping ? "" : event.shiftKey ? "redo" : "undo", y: isTyping ? "" : "redo" }[event.key.toLowerCase()];
      if (!name || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (isTyping) event.target.blur(); // so that what was typed is saved too
      byId(`editor-${name}`).click();
    };
    window.addEventListener("keydown", press, options);
  }
}
