// What the game and the replay share: the map, its overlays, the status bar, the log and the other tabs.

/** @import { Beat, Gesture, MapInfo, Scenery } from "./protocol.js" */
import { gamePath } from "./api.js";
import { Board } from "./board/board.js";
import { button, byId, capitalised, fill, html, show, tint } from "./dom.js";
import { Folds, showPanel, showTrays, swatch } from "./displays.js";
import { Log } from "./log.js";
import { showCombat } from "./panels.js";

const PANES = ["log", "goals", "trays"];

export class Table {
  /** @type {Set<string>} */
  #overlays = new Set();
  /** @type {string[]} */
  #goals;
  /** @type {Scenery | null} */
  #scenery = null;
  #tab = "log";
  #folds = new Folds();

  /**
   * @param {{ id: string, mode: "game" | "replay", title: string, goals: string[], map: MapInfo }} game
   * @param {{ onGesture: (gesture: Gesture) => void, onLine?: (index: number) => void }} handlers
   * @param {AbortSignal} signal
   */
  constructor({ id, mode, title, goals, map }, { onGesture, onLine }, signal) {
    this.map = map;
    this.#goals = goals;
    reset(id, mode, title);
    this.board = new Board(byId("map"), map, onGesture);
    signal.addEventListener("abort", () => this.board.destroy());
    this.log = new Log(map, (beat, index) => {
      onLine?.(index);
      if (beat.hex) this.board.show(beat.hex);
      if (beat.combat) showCombat(beat);
    });

    /** @param {Event} event */
    const onTab = ({ target }) => {
      const name = target instanceof HTMLElement && target.dataset.tab;
      if (name) this.#openTab(name);
    };
    byId("tabs").addEventListener("click", onTab, { signal });
    this.#openTab("log");
    /** @param {Event} event */
    const dismiss = ({ target }) => target instanceof Element && target.closest("#refusal, #advice")?.setAttribute("hidden", "");
    byId("notices").addEventListener("click", dismiss, { signal });
    const menu = byId("menu");
    /** @param {Event} event */
    const closeMenu = (event) => event.composedPath().includes(menu) || menu.removeAttribute("open");
    document.addEventListener("pointerdown", closeMenu, { signal, capture: true });
  }

  /** @param {string} faction */
  label(faction) {
    return this.map.factions[faction]?.label ?? capitalised(faction);
  }

  /**
   * Say what is wanted or what is happening, and on whose part.
   * @param {string | null} faction
   * @param {string} text
   */
  say(faction, text) {
    show("mover", faction ? this.label(faction) : null);
    tint(byId("orders"), this.map.factions[faction ?? ""]?.colour);
    fill(byId("prompt"), text);
  }

  /** @param {Beat} beat */
  announce(beat) {
    this.say(beat.faction, beat.text);
    if (beat.combat) showCombat(beat);
    if (beat.kind === "turn" || beat.kind === "phase") markStep(beat.text);
  }

  /** @param {Scenery} scenery */
  setScenery(scenery) {
    const { status } = scenery;
    this.#scenery = scenery;
    for (const [name, colour] of Object.entries(scenery.palette)) byId("table").style.setProperty(name, colour);
    this.board.setScenery(scenery);
    const facts = status.facts.map(([label, value]) => html("div", { class: "fact" }, html("small", {}, label), html("b", {}, value)));
    fill(byId("facts"), ...facts);
    fill(byId("turn-number"), `Turn ${status.turn_number} of ${status.turns}`);
    fill(byId("turn"), status.turn);
    fill(byId("weather"), status.weather);
    byId("weather-fact").title = status.weather_note;
    byId("weather-fact").hidden = !status.weather;
    fill(byId("score"), status.score_note);
    byId("score-fact").title = [status.score_note, ...this.#goals].join("\n");
    const steps = status.sequence.map((step) => html("li", { "aria-current": step.current ? "step" : null }, step.label));
    fill(byId("sequence"), ...steps);
    byId("sequence").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
    this.#showOverlays(scenery);
    this.#showGoals(scenery);
    if (!byId("more-tabs").hasChildNodes()) {
      fill(byId("more-tabs"), ...scenery.panels.map(({ id, label }) => html("button", { type: "button", "data-tab": id }, label)));
    }
    this.#showTab();
  }

  /** @param {string} name */
  #openTab(name) {
    this.#tab = name;
    const pane = PANES.includes(name) ? name : "panel";
    for (const id of [...PANES, "panel"]) byId(id).hidden = id !== pane;
    for (const tab of byId("tabs").querySelectorAll("button")) tab.ariaPressed = String(tab.dataset.tab === name);
    this.#showTab();
    byId(pane).scrollTop = pane === "log" ? byId(pane).scrollHeight : 0;
  }

  /** Only the open tab is drawn: the others can hold hundreds of counters and cards. */
  #showTab() {
    if (this.#tab === "trays") showTrays(this.map, this.#scenery?.trays ?? [], this.#folds);
    else fill(byId("trays"));
    const panel = this.#scenery?.panels.find(({ id }) => id === this.#tab);
    if (panel) showPanel(this.map, panel.sections, this.#folds, (hex) => this.board.show(hex));
  }

  /** @param {Scenery} scenery */
  #showOverlays(scenery) {
    const toggles = scenery.overlays.map(({ id, label }) => {
      const toggle = () => {
        if (!this.#overlays.delete(id)) this.#overlays.add(id);
        element.setAttribute("aria-pressed", String(this.#overlays.has(id)));
        this.board.setOverlays([...this.#overlays]);
        this.#showLegend(scenery);
      };
      const element = button({ "data-overlay": id, "aria-pressed": String(this.#overlays.has(id)) }, toggle, label);
      return element;
    });
    fill(byId("overlays"), ...toggles);
    this.#showLegend(scenery);
  }

  /** @param {Scenery} scenery */
  #showLegend({ overlays }) {
    const keys = overlays.filter((overlay) => this.#overlays.has(overlay.id)).flatMap((overlay) => overlay.legend);
    show("legend", ...keys.map(({ colour, label }) => html("div", {}, swatch(colour), label)));
  }

  /** @param {Scenery} scenery */
  #showGoals({ objectives, status }) {
    const places = objectives.map(({ hex, holder, note }) =>
      button(
        { class: "line", title: holder ? `Held by: ${this.label(holder)}` : null },
        () => this.board.show(hex),
        swatch(this.map.factions[holder ?? ""]?.colour),
        html("b", {}, this.map.hexes[hex]?.label ?? hex),
        html("div", { class: "quiet" }, note),
      ),
    );
    fill(
      byId("goals"),
      ...this.#goals.map((goal) => html("p", {}, goal)),
      Boolean(status.weather) && html("h3", {}, `Weather: ${status.weather}`),
      html("p", {}, status.weather_note),
      places.length > 0 && html("h3", {}, "Objectives"),
      ...places,
    );
  }
}

/**
 * Mark the step of the sequence of play that a heading names, if it names one. The longest name wins.
 * @param {string} heading
 */
function markStep(heading) {
  const steps = [...byId("sequence").querySelectorAll("li")];
  const [current] = steps
    .filter((step) => heading.toLowerCase().endsWith(step.innerText.toLowerCase()))
    .sort((a, b) => b.innerText.length - a.innerText.length);
  for (const step of steps) step.ariaCurrent = step === current ? "step" : null;
}

/**
 * Clear away the last game, and show the parts that belong to this mode.
 * @param {string} id
 * @param {"game" | "replay"} mode
 * @param {string} title
 */
function reset(id, mode, title) {
  for (const part of ["refusal", "advice", "problem", "result", "lesson", "odds", "combat", "info", "turning"]) show(part);
  for (const part of ["hand", "secret", "handover"]) show(part);
  for (const part of ["map", "buttons", "log", "more-tabs"]) fill(byId(part));
  for (const part of document.querySelectorAll("[data-only]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-only") !== mode);
  }
  document.title = `${title} · tkenv`;
  fill(byId("title"), title);
  byId("menu").removeAttribute("open");
  byId("export").setAttribute("href", `${gamePath(id)}/export`);
  byId("to-replay").setAttribute("href", `#/replay/${encodeURIComponent(id)}`);
  byId("to-game").setAttribute("href", `#/game/${encodeURIComponent(id)}`);
  byId("export").hidden = false;
  byId("skip").hidden = true;
  byId("table").hidden = false;
}
