// The replay screen: any moment of a saved game, reached by step, turn, slider, log or graph.

/** @import { MapInfo, Replay, Scenery } from "./protocol.js" */
import { gamePath, messageOf, patiently, Refused } from "./api.js";
import { button, byId, fill, html, inputById, isForControl, setState, show } from "./dom.js";
import { drawGraph } from "./graph.js";
import { lastCombat, showCombat } from "./panels.js";
import { duration, isInstant, Playback } from "./playback.js";
import { positionAfter } from "./positions.js";
import { Sceneries } from "./sceneries.js";
import { Table } from "./table.js";

const SHORTEST_BEAT = 20;

/** @type {Record<string, string>} */
const KEYS = {
  ArrowRight: "replay-next",
  ArrowLeft: "replay-back",
  "Shift+ArrowRight": "replay-next-turn",
  "Shift+ArrowLeft": "replay-back-turn",
  " ": "replay-play",
};

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {number} played the step to begin at
 */
export async function openReplay(id, signal, played = 0) {
  /** @type {[Replay, MapInfo]} */
  const [replay, map] = await Promise.all([patiently(`${gamePath(id)}/replay`, signal), patiently(`${gamePath(id)}/map`, signal)]);
  new ReplayScreen(id, replay, map, signal).seek(played);
}

class ReplayScreen {
  #replay;
  #table;
  #playback;
  #moveCursor;
  #played = 0;
  #playing = false;
  /** Rises whenever the player takes over, which ends any playing. */
  #epoch = 0;
  #sceneries;
  /** @type {Scenery | undefined} The one that is drawn, which stays until the next has arrived. */
  #scenery;

  /**
   * @param {string} id
   * @param {Replay} replay
   * @param {MapInfo} map
   * @param {AbortSignal} leaving
   */
  constructor(id, replay, map, leaving) {
    const { title, beats, marks, factions } = replay;
    const outdated = new AbortController();
    const signal = AbortSignal.any([leaving, outdated.signal]);
    /** @param {unknown} error */
    const report = (error) => leaving.aborted || show("banner", `${messageOf(error)} `, html("a", { href: "/" }, "Back to the games"));
    /** @param {unknown} error */
    const onFailure = (error) => {
      if (!(error instanceof Refused && error.stale)) return report(error);
      outdated.abort();
      return openReplay(id, leaving, this.#played).catch(report);
    };
    this.#sceneries = new Sceneries(id, replay, { onArrival: () => this.#describe(), onFailure }, signal);
    this.#replay = replay;
    const handlers = { onGesture: () => {}, onLine: (/** @type {number} */ index) => this.seek(index + 1) };
    this.#table = new Table({ id, mode: "replay", title, goals: [], map }, handlers, signal);
    this.#table.setScenery(replay.scenery);
    this.#scenery = replay.scenery;
    this.#playback = new Playback(this.#table);
    const sides = factions.map((faction) => this.#table.label(faction));
    this.#moveCursor = drawGraph(replay, sides, (beat) => this.seek(beat));
    const turning = marks
      .filter((mark) => mark.turning_point)
      .map((mark) => button({ class: "line" }, () => this.seek(mark.beat), html("b", {}, `◆ ${mark.label}. `), mark.story));
    if (turning.length) show("turning", html("h3", {}, "Turning points"), ...turning);
    byId("orders").classList.remove("thinking");

    const stops = [0, ...marks.map((mark) => mark.beat), beats.length];
    /** @type {(id: string, handler: () => void) => void} */
    const on = (id, handler) => byId(id).addEventListener("click", handler, { signal });
    on("replay-next", () => this.#step(1));
    on("replay-back", () => this.#step(-1));
    on("replay-next-turn", () => this.seek(stops.find((stop) => stop > this.#played) ?? beats.length));
    on("replay-back-turn", () => this.seek(stops.filter((stop) => stop < this.#played).at(-1) ?? 0));
    on("replay-play", () => (this.#playing ? this.seek(this.#played) : this.#play()));
    const slider = inputById("replay-slider");
    slider.max = String(beats.length);
    slider.addEventListener("input", () => this.seek(slider.valueAsNumber), { signal });
    // Captured, because the map would otherwise take the arrows for panning.
    window.addEventListener("keydown", (event) => this.#key(event), { signal, capture: true });
    signal.addEventListener("abort", () => this.#epoch++);
  }

  /** @param {number} played */
  seek(played) {
    this.#epoch += 1;
    this.#playing = false;
    this.#played = Math.max(0, Math.min(played, this.#replay.beats.length));
    this.#table.board.setPosition(positionAfter(this.#replay.opening, this.#replay.beats.slice(0, this.#played)));
    this.#describe();
  }

  /** @param {number} beats */
  #step(beats) {
    this.seek(this.#played + beats);
    const hex = this.#replay.beats[this.#played - 1]?.hex;
    if (hex) this.#table.board.show(hex);
  }

  async #play() {
    const { beats } = this.#replay;
    if (this.#played === beats.length) this.seek(0);
    const epoch = this.#epoch;
    this.#playing = true;
    for (const beat of beats.slice(this.#played)) {
      this.#played += 1;
      this.#describe();
      await this.#playback.play(beat, isInstant() ? SHORTEST_BEAT : duration(beat, false));
      if (epoch !== this.#epoch) return;
    }
    this.seek(beats.length);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (isForControl(event) || event.altKey || event.ctrlKey || event.metaKey) return;
    const id = KEYS[`${event.shiftKey ? "Shift+" : ""}${event.key}`];
    if (id) byId(id).click();
    else if (event.key === "Home") this.seek(0);
    else if (event.key === "End") this.seek(this.#replay.beats.length);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  #describe() {
    const { beats, marks } = this.#replay;
    const { log } = this.#table;
    const played = this.#played;
    const mark = Math.max(0, marks.filter((each) => each.beat <= played).length - 1);
    const scenery = this.#sceneries.at(mark);
    if (scenery && scenery !== this.#scenery) this.#table.setScenery(scenery, (marks[mark].estimate + 1) / 2);
    this.#scenery = scenery ?? this.#scenery;
    setState(scenery ? "replay" : "busy");
    log.truncate(played);
    log.add(beats.slice(log.beats.length, played));
    const beat = beats[played - 1];
    const result = played === beats.length && scenery?.status.result;
    if (result) this.#table.say(null, result);
    else this.#table.say(beat?.faction ?? null, beat?.text ?? "The opening position. Press Play, or use ← and →.");
    showCombat(lastCombat(log.beats));
    inputById("replay-slider").value = String(played);
    fill(byId("replay-count"), `Step ${played} of ${beats.length}`);
    fill(byId("replay-play"), this.#playing ? "Pause" : "Play");
    this.#moveCursor(played);
  }
}
