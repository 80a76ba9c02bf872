// The game screen. One loop does all the talking: it sends the player's next order if there is one, and otherwise
// waits for news. So snapshots arrive in order, and none is asked for before the last has been played back.

/** @import { Beat, Gesture, MapInfo, Scenery, Settings, Snapshot } from "./protocol.js" */
import { gamePath, patiently, post, Refused, request, Unreachable } from "./api.js";
import { showHand, showSecret } from "./cards.js";
import { byId, fill, html, inputById, isForControl, setState, show } from "./dom.js";
import { showDuties } from "./duties.js";
import { isEcho } from "./echoes.js";
import { lastCombat, opponents, showButtons, showChecklist, showCombat, showHandover, showHint, showLesson, showOdds, showResult, showSkipped } from "./panels.js";
import { duration, isInstant, Playback, showsEveryMove, summaryDuration } from "./playback.js";
import { beforeBeats, positionAfter } from "./positions.js";
import { Summary } from "./summary.js";
import { Table } from "./table.js";
import { explained } from "./terms.js";

/** @typedef {{ verb: "gesture" | "undo" | "hint" | "finish" | "settings" | "play back", gesture?: Gesture, settings?: Partial<Settings>, duties?: Record<string, string> }} Order */

const STALE = "The game had moved on, perhaps in another tab. That did nothing, and this is the current position.";
const OWN_BEATS = 3; // of a player's own move, that are animated
const HELD_MILLISECONDS = 200;

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function openGame(id, signal) {
  /** @type {Snapshot} */
  const snapshot = await patiently(`${gamePath(id)}?since=0`, signal);
  /** @type {MapInfo} */
  const map = await patiently(`${gamePath(id)}/map`, signal);
  await new GameScreen(snapshot, map, signal).run();
}

/**
 * Put back the territory and the overlays that the server left out, since the page holds them.
 * @param {Scenery} sent
 * @param {Scenery} held
 * @returns {Scenery}
 */
function completed(sent, held) {
  const hexesOf = (/** @type {string} */ wanted) => held.overlays.find(({ id }) => id === wanted)?.hexes ?? {};
  const overlays = sent.overlays.map((overlay) => ({ ...overlay, hexes: overlay.hexes ?? hexesOf(overlay.id) }));
  return { ...sent, territory: sent.territory ?? held.territory, overlays };
}

class GameScreen {
  #snapshot;
  #signal;
  #path;
  #table;
  #playback;
  #summary;
  /** The phase in which the player goes from one unit or attack to the next, which then comes up by itself. */
  #touring = "";
  #opened = "";
  #advancing = false;
  #byEnter = false;
  #poll = new AbortController();
  /** @type {Order[]} */
  #orders = [];
  /** An order or a playback is under way. */
  #busy = false;
  /** Somebody else's beats are being played back. */
  #watching = false;
  #skipping = false;
  #paused = false;

  /**
   * @param {Snapshot} snapshot
   * @param {MapInfo} map
   * @param {AbortSignal} signal
   */
  constructor(snapshot, map, signal) {
    const { id, title, goals } = snapshot;
    this.#snapshot = snapshot;
    this.#signal = signal;
    this.#path = gamePath(id);
    /** @param {Gesture} gesture */
    const onGesture = (gesture) => this.#click(gesture);
    this.#table = new Table({ id, mode: "game", title, goals, map }, { onGesture }, signal);
    this.#playback = new Playback(this.#table);
    this.#summary = new Summary(this.#table, () => this.#press({ verb: "play back" }));
    fill(byId("against"), opponents(snapshot.seats));
    byId("against-fact").hidden = !opponents(snapshot.seats);
    this.#listen();
  }

  async run() {
    await this.#accept(this.#snapshot, false);
    while (!this.#signal.aborted) {
      const order = this.#orders.shift();
      this.#busy = !!order;
      this.#showState();
      try {
        await (order ? this.#send(order) : this.#awaitNews());
      } catch (error) {
        if (!(error instanceof Unreachable || (order && error instanceof Refused))) throw error;
        await this.#recover(error);
      }
    }
  }

  get #humanToMove() {
    const { to_move, seats, thinking } = this.#snapshot;
    return !thinking && to_move !== null && !!seats[to_move]?.human;
  }

  get #onlyBots() {
    return !Object.values(this.#snapshot.seats).some((seat) => seat.human);
  }

  get #phase() {
    const { turn, phasing, sequence } = this.#snapshot.scenery.status;
    return JSON.stringify([turn, phasing, sequence]);
  }

  #listen() {
    const signal = this.#signal;
    /** @type {(id: string, event: string, handler: () => void) => void} */
    const on = (id, event, handler) => byId(id).addEventListener(event, handler, { signal });
    on("undo", "click", () => this.#press({ verb: "undo" }));
    on("hint", "click", () => this.#press({ verb: "hint" }));
    on("finish", "click", () => this.#press({ verb: "finish" }));
    on("skip", "click", () => this.#skip());
    on("pause", "click", () => this.#pause(!this.#paused));
    on("paused", "change", () => this.#pause(inputById("paused").checked));
    on("auto-defence", "change", () => {
      this.#queue({ verb: "settings", settings: { auto_defence: inputById("auto-defence").checked } });
    });
    document.addEventListener("keydown", (event) => this.#key(event), { signal });
    document.addEventListener("pointerdown", () => (this.#byEnter = false), { signal });
    signal.addEventListener("abort", () => this.#poll.abort());
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    this.#byEnter = event.key === "Enter";
    if (isForControl(event) || event.altKey || event.defaultPrevented) return;
    const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key.toLowerCase()}`;
    const press = (/** @type {string} */ selector) => /** @type {HTMLElement | null} */ (byId("buttons").querySelector(selector))?.click();
    if (key === "ctrl+z") byId("undo").click();
    else if (event.repeat) return;
    else if (key === "h") byId("hint").click();
    else if (key === "n") press('[data-button="next"]');
    else if (key === "a") press('[data-button="next attack"]');
    else if (key !== "enter") return;
    else if (!isEcho(event)) press(event.shiftKey ? '[data-button="end turn"]' : ".primary");
    event.preventDefault();
  }

  /**
   * A gesture on the map waits its turn, so that quick clicking loses nothing.
   * @param {Gesture} gesture
   */
  #click(gesture) {
    const { buttons, selection } = this.#snapshot.controls;
    const cancels = "clear" in gesture && !selection.hex && buttons.some(({ id }) => id === "cancel");
    if ("clear" in gesture) this.#touring = "";
    if (!this.#watching && !this.#snapshot.thinking) this.#queue(cancels ? { verb: "undo" } : { verb: "gesture", gesture });
    else if ("clear" in gesture) this.#skip();
  }

  /** @param {string} button */
  #pressButton(button) {
    if (button === "next" || button.startsWith("attack")) this.#touring = this.#phase;
    if (button.startsWith("attack")) this.#advancing = button === "attack:advance";
    if (button === "clear") this.#touring = "";
    this.#press(button === "cancel" ? { verb: "undo" } : { verb: "gesture", gesture: { button } });
  }

  /**
   * A button does not wait, since by then another may be in its place.
   * @param {Order} order
   */
  #press(order) {
    if (!this.#busy) this.#queue(order);
  }

  /** @param {Order} order */
  #queue(order) {
    if (document.body.dataset.state === "offline") return;
    this.#orders.push(order);
    this.#busy = true;
    setState("busy");
    this.#poll.abort();
  }

  #skip() {
    this.#skipping = true;
    this.#playback.wake();
  }

  /** @param {boolean} paused */
  #pause(paused) {
    this.#showPaused(paused);
    this.#orders = this.#orders.filter((order) => order.settings?.paused === undefined);
    this.#queue({ verb: "settings", settings: { paused } });
  }

  /** @param {Order} order */
  async #send({ verb, ...details }) {
    if (verb === "play back") return this.#playAgain();
    const { version, controls, viewer, scenery, stamps } = this.#snapshot;
    const turn = { version, since: this.#table.log.beats.length, selection: controls.selection, holds: stamps };
    /** @type {Snapshot} */
    const answer = await post(`${this.#path}/${verb}`, { ...turn, ...details }, this.#signal);
    answer.scenery = completed(answer.scenery, scenery);
    const moved = verb === "gesture" && answer.version !== version && viewer === scenery.status.phasing;
    const goesOn = controls.draggable || controls.odds || answer.beats.some(({ kind }) => kind === "turn");
    if ((moved && goesOn) || verb === "undo" || verb === "finish") this.#summary.clear(); // it stays while cards and support are seen to
    if (verb === "undo") [this.#touring, this.#byEnter] = ["", true];
    await this.#accept(answer, true, verb === "gesture");
  }

  /** Press the button that the player has already asked for: the advance of an attack, or the next unit or attack. */
  #followUp() {
    const { controls: { buttons, selection, draggable }, lesson } = this.#snapshot;
    const offered = (/** @type {string} */ wanted) => buttons.some(({ id }) => id === wanted);
    // Combat opens with its first attack, unless a second Enter, meant to end the phase, would then make it.
    if (offered("next") && !draggable && !lesson && !this.#byEnter && this.#opened !== this.#phase) this.#touring = this.#opened = this.#phase;
    if (this.#touring !== this.#phase || this.#orders.length) return;
    if (this.#advancing && offered("advance all")) this.#orders.push({ verb: "gesture", gesture: { button: "advance all" } });
    else if (offered("next") && !selection.pieces.length && !selection.hex) this.#orders.push({ verb: "gesture", gesture: { button: "next" } });
  }

  /** The moves that the summary stands for. */
  async #playAgain() {
    const { board } = this.#table;
    const { start, beats } = this.#summary;
    this.#summary.hide();
    this.#watch();
    board.setControls(null);
    board.setPosition(start?.position ?? this.#snapshot.position);
    for (const beat of beats) {
      if (this.#skipping || this.#signal.aborted) break;
      this.#table.announce(beat);
      await this.#playback.play(beat, duration(beat, false));
    }
    this.#watching = false;
    await this.#accept({ ...this.#snapshot, first_beat: this.#table.log.beats.length, beats: [] }, false);
  }

  async #awaitNews() {
    this.#poll = new AbortController();
    const { signal } = this.#poll;
    const known = this.#snapshot;
    /** @type {Snapshot} */
    let news;
    try {
      news = await request(`${this.#path}?since=${this.#table.log.beats.length}&after=${known.version}`, { signal });
    } catch (error) {
      if (signal.aborted) return;
      throw error;
    }
    // A poll knows nothing of the selection, so one that brings no news must not replace it.
    /** @param {Snapshot} snapshot */
    const gist = ({ version, viewer, thinking, problem, settings }) => JSON.stringify([version, viewer, thinking, problem, settings]);
    if (!signal.aborted && gist(news) !== gist(known)) await this.#accept(news, true);
  }

  /** @param {Refused | Unreachable} error */
  async #recover(error) {
    this.#orders = [];
    if (error instanceof Refused && !error.stale) {
      this.#showSettings();
      return show("refusal", error.message);
    }
    this.#summary.clear();
    await this.#accept(await patiently(`${this.#path}?since=0`, this.#signal), false);
    if (error instanceof Refused) show("refusal", STALE);
  }

  /**
   * @param {Snapshot} snapshot
   * @param {boolean} animate
   * @param {boolean} answers whether it is the answer to the player's own gesture
   */
  async #accept(snapshot, animate, answers = false) {
    const { log, board } = this.#table;
    const passedOn = snapshot.viewer !== this.#snapshot.viewer;
    const changed = !animate || passedOn || snapshot.version !== this.#snapshot.version;
    this.#busy = true;
    setState("busy");
    if (passedOn) this.#putAway(snapshot);
    if (snapshot.first_beat < log.beats.length || (passedOn && this.#snapshot.viewer !== null)) this.#summary.clear();
    log.truncate(snapshot.first_beat);
    if (animate && !showsEveryMove()) this.#sumUp(snapshot, answers);
    if (animate && snapshot.beats.length) await this.#playBack(snapshot.beats, answers);
    else log.add(snapshot.beats);
    this.#signal.throwIfAborted();
    this.#snapshot = snapshot;
    if (!snapshot.thinking || this.#onlyBots) this.#skipping = false;
    if (changed) {
      board.setPosition(snapshot.position);
      showCombat(lastCombat(log.beats));
    }
    if (changed) this.#table.setScenery(snapshot.scenery, snapshot.chance);
    if (changed) this.#summary.draw(snapshot.scenery);
    this.#showControls();
    this.#showSettings();
    document.body.dataset.version = String(snapshot.version);
    if (changed && animate) this.#followUp();
    if (this.#onlyBots && animate && this.#summary.start && snapshot.thinking && !this.#skipping) await this.#playback.wait(summaryDuration());
  }

  /**
   * Add to the summary. It begins with anything that the player did not do, and when nobody plays, with every turn.
   * @param {Snapshot} next
   * @param {boolean} answers
   */
  #sumUp(next, answers) {
    const summary = this.#summary;
    if (this.#onlyBots && next.beats.length) summary.clear();
    const first = answers && !summary.start ? next.beats.findIndex(({ kind }) => kind === "turn") : 0;
    const beats = first < 0 ? [] : next.beats.slice(first);
    if (!beats.length) return;
    const start = positionAfter(beforeBeats(this.#snapshot.position, next), next.beats.slice(0, first));
    summary.start ??= { position: start, cities: this.#snapshot.scenery.cities };
    summary.beats.push(...beats);
  }

  /**
   * Take the last player's secrets off the page, and drop their waiting clicks, before anything is played back.
   * @param {Snapshot} next
   */
  #putAway(next) {
    const { board } = this.#table;
    this.#orders = this.#orders.filter((order) => order.settings);
    for (const part of ["secret", "hand", "handover", "odds", "info", "advice", "refusal", "skipped", "checklist", "sheet", "left"]) show(part);
    board.setMarches({});
    for (const part of ["buttons", "prompt"]) fill(byId(part));
    board.setControls(null);
    board.setHint(null);
    board.setPosition(beforeBeats(this.#snapshot.position, next));
    if (next.viewer === null) this.#table.setScenery(next.scenery);
  }

  /**
   * @param {Beat[]} beats
   * @param {boolean} answers
   */
  async #playBack(beats, answers) {
    const { log, board } = this.#table;
    board.setControls(null);
    board.setHint(null);
    show("refusal");
    show("advice");
    let played = 0;
    for (const beat of beats) {
      const own = !!this.#snapshot.seats[beat.faction]?.human && !(this.#watching && beat.kind === "loss") && beat.kind !== "news";
      if (!showsEveryMove() && !(answers && own && played < OWN_BEATS)) break;
      if (!own || played >= OWN_BEATS) this.#watch();
      while (this.#paused && !own && !this.#skipping && !this.#signal.aborted) {
        await this.#playback.wait(HELD_MILLISECONDS);
      }
      if (this.#skipping || this.#signal.aborted) break;
      if (isInstant()) break;
      log.add([beat]);
      played += 1;
      if (this.#watching || beat.combat) this.#table.announce(beat);
      await this.#playback.play(beat, duration(beat, own));
    }
    this.#signal.throwIfAborted();
    const rest = beats.slice(played);
    const last = lastCombat(rest);
    if (answers && last?.combat) await board.play({ ...last, changes: [] }, 0); // so that the map shows the same dice as the panel
    log.add(rest);
    this.#watching = false;
  }

  #watch() {
    if (this.#watching) return;
    this.#watching = true;
    this.#orders = this.#orders.filter((order) => order.settings);
    for (const id of ["undo", "hint", "finish"]) inputById(id).disabled = true;
    fill(byId("buttons"));
    for (const part of ["hand", "odds", "info", "skipped", "checklist", "sheet", "left"]) show(part);
    byId("skip").hidden = false;
  }

  #showControls() {
    const snapshot = this.#snapshot;
    const { controls, hint, lesson, to_move } = snapshot;
    const { board, map } = this.#table;
    board.setControls(controls);
    board.setHint(hint ?? (lesson?.hex ? { text: "", hex: lesson.hex, pieces: [], choices: [] } : null));
    const waiting = snapshot.settings.paused && to_move !== null && !this.#humanToMove;
    this.#table.say(to_move, waiting ? "The AI is paused. Press Resume to let it play." : controls.prompt);
    show("refusal", ...(snapshot.refusal ? explained(snapshot.refusal) : []));
    show("problem", snapshot.problem);
    showHint(hint, (hex) => board.show(hex));
    board.setMarches(snapshot.marches);
    show("info", ...controls.info.map((line) => html("p", {}, ...explained(line))));
    show("left", ...this.#table.trays(controls.left));
    show("sheet", ...this.#table.sections(controls.sheet));
    showChecklist(controls.checklist);
    showDuties(snapshot.duties, (id, way) => this.#queue({ verb: "settings", settings: {}, duties: { [id]: way } }));
    /** @param {string} button */
    const press = (button) => this.#pressButton(button);
    showSkipped(controls.skipped, press);
    showButtons(map, snapshot.handover ? [] : controls.buttons, press);
    showHandover(map, snapshot, press);
    showHand(map, controls.cards, press);
    showSecret(map, controls.secret, Object.values(snapshot.seats).filter((seat) => seat.human).length > 1);
    showOdds(controls.odds);
    showLesson(lesson);
    showResult(snapshot, this.#table.sections(snapshot.scenery.standing.slice(0, snapshot.scenery.status.result ? 1 : 0)));
    inputById("undo").disabled = !snapshot.can_undo;
    for (const id of ["hint", "finish"]) inputById(id).disabled = !this.#humanToMove || !!snapshot.handover;
    byId("export").hidden = snapshot.viewer === null;
    byId("as-scenario").hidden = snapshot.viewer === null || snapshot.to_move === null;
    for (const id of ["undo", "hint", "finish"]) byId(id).hidden = this.#onlyBots;
    byId("skip").hidden = !snapshot.thinking;
  }

  #showSettings() {
    if (this.#orders.some((order) => order.settings)) return;
    inputById("auto-defence").checked = this.#snapshot.settings.auto_defence;
    this.#showPaused(this.#snapshot.settings.paused);
  }

  /** @param {boolean} paused */
  #showPaused(paused) {
    this.#paused = paused;
    inputById("paused").checked = paused;
    byId("pause").setAttribute("aria-pressed", String(paused));
    fill(byId("pause"), paused ? "Resume" : "Pause");
    byId("pause").hidden = !paused && !this.#onlyBots;
  }

  #showState() {
    if (this.#busy) setState("busy");
    else if (this.#snapshot.scenery.status.result) setState("over");
    else setState(this.#humanToMove ? "ready" : "busy");
    byId("orders").classList.toggle("thinking", this.#snapshot.thinking && !this.#paused);
  }
}
