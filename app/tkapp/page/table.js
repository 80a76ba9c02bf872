// What the game and the replay share: the map, its overlays, the status bar, the log and the other tabs.

/** @import { Beat, Gesture, MapInfo, Scenery } from "./protocol.js" */
import { gamePath } from "./api.js";
import { Board } from "./board/board.js";
import { button, byId, capitalised, fill, html, isCompact, show, tint } from "./dom.js";
import { drawSections, drawTrays, Folds, swatch } from "./displays.js";
import { Log } from "./log.js";
import { showCombat } from "./panels.js";
import { explained, glossary, setTerms } from "./terms.js";

const PANES = ["log", "goals", "trays", "duties"];
const THEATRE_COLOURS = ["#e69f00", "#0072b2", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#7a3fa0", "#8c6d31"];

export class Table {
  /** @type {Set<string>} */
  #overlays = new Set();
  /** @type {string[]} */
  #goals;
  /** @type {Scenery | null} */
  #scenery = null;
  /** @type {number | null} */
  #chance = null;
  #theatres;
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
    setTerms(map.terms);
    this.#theatres = mode === "game" && Object.keys(map.theatres).length ? [theatreOverlay(map)] : [];
    byId(isCompact() ? "menu-layers" : "stage").append(byId("layers"));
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
    const dismiss = ({ target }) => target instanceof Element && target.closest("#refusal")?.setAttribute("hidden", "");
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
    fill(byId("prompt"), ...explained(text, true));
  }

  /** @param {Beat} beat */
  announce(beat) {
    this.say(beat.faction, beat.text);
    if (beat.combat) showCombat(beat);
    if (beat.kind === "turn" || beat.kind === "phase") markStep(beat.text);
  }

  /**
   * @param {Scenery} given
   * @param {number | null} chance the first faction's, of winning
   */
  setScenery(given, chance = null) {
    const scenery = { ...given, overlays: [...given.overlays, ...this.#theatres] };
    const { status } = scenery;
    this.#chance = chance;
    this.#scenery = scenery;
    for (const [name, colour] of Object.entries(scenery.palette)) byId("table").style.setProperty(name, colour);
    this.board.setScenery(scenery);
    const facts = status.facts.map(([label, value]) => html("div", { class: "fact" }, html("small", {}, label), html("b", {}, ...explained(value))));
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
    fill(byId("trays"), ...(this.#tab === "trays" ? this.trays(this.#scenery?.trays ?? []) : []));
    if (this.#tab === "goals" && this.#scenery) this.#showGoals(this.#scenery);
    const panel = this.#scenery?.panels.find(({ id }) => id === this.#tab);
    if (panel) fill(byId("panel"), ...this.sections(panel.sections));
  }

  /** @param {Scenery["trays"]} trays */
  trays(trays) {
    return drawTrays(this.map, trays, this.#folds);
  }

  /** @param {Scenery["standing"]} sections */
  sections(sections) {
    return drawSections(this.map, sections, this.#folds, (hex) => this.board.show(hex));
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
  #showGoals({ objectives, status, standing, leaders, last_turn }) {
    const places = objectives.map(({ hex, holder, note }) =>
      button(
        { class: "line", title: holder ? `Held by: ${this.label(holder)}` : null },
        () => this.board.show(hex),
        swatch(this.map.factions[holder ?? ""]?.colour),
        html("b", {}, this.map.hexes[hex]?.label ?? hex),
        html("div", { class: "quiet" }, note),
      ),
    );
    const first = Object.values(this.map.factions)[0].label;
    const winners = leaders.length ? `the ${leaders.map((name) => this.label(name)).join(" and ")} side would win` : "it would be a draw";
    fill(
      byId("goals"),
      html("h2", {}, status.result ?? `If it ended now, ${winners}.`),
      !status.result && html("p", {}, `The game ends after ${last_turn} at the latest. This is turn ${status.turn_number} of ${status.turns}.`),
      this.#chance !== null && html("p", { id: "chance" }, `The AI gives the ${first} side a chance of ${Math.round(100 * this.#chance)}% to win. `, html("meter", { value: this.#chance, "aria-label": `Chance for ${first}` })),
      ...this.sections(standing),
      this.#goals.length > 0 && this.#folds.make({ heading: "How to win" }, () => this.#goals.map((goal) => html("p", {}, ...explained(goal)))),
      Boolean(status.weather) && html("h3", {}, `Weather: ${status.weather}`),
      html("p", {}, status.weather_note),
      places.length > 0 && this.#folds.make({ heading: "Objectives", folded: true }, () => places),
      Object.keys(this.map.terms).length > 0 && this.#folds.make({ heading: "The game's words", folded: true }, glossary),
    );
  }
}

/** @param {MapInfo} map */
function theatreOverlay({ theatres }) {
  const legend = [...new Set(Object.values(theatres))].sort().map((label, index) => ({ label, colour: THEATRE_COLOURS[index % THEATRE_COLOURS.length] }));
  const colours = Object.fromEntries(legend.map(({ label, colour }) => [label, colour]));
  return { id: "theatres", label: "Theatres", legend, hexes: Object.fromEntries(Object.entries(theatres).map(([hex, name]) => [hex, colours[name]])) };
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
  for (const part of ["hand", "secret", "handover", "skipped", "checklist", "sheet", "left", "summary"]) show(part);
  delete byId("duties").dataset.key;
  byId("duties-tab").hidden = true;
  for (const part of ["map", "buttons", "log", "more-tabs"]) fill(byId(part));
  for (const part of document.querySelectorAll("[data-only]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-only") !== mode);
  }
  document.title = `${title} · tkenv`;
  fill(byId("title"), title);
  byId("menu").removeAttribute("open");
  byId("export").setAttribute("href", `${gamePath(id)}/export`);
  byId("as-scenario").setAttribute("href", `${gamePath(id)}/scenario`);
  byId("to-replay").setAttribute("href", `#/replay/${encodeURIComponent(id)}`);
  byId("to-game").setAttribute("href", `#/game/${encodeURIComponent(id)}`);
  byId("export").hidden = false;
  byId("skip").hidden = true;
  byId("table").hidden = false;
}
