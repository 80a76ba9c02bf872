// The side panels, each drawn from one part of a snapshot.

/** @import { Beat, Button, MapInfo, Odds, Snapshot } from "./protocol.js" */
import { button, byId, fill, html, pipsOf, show, svg, tint } from "./dom.js";
import { explained } from "./terms.js";

/** @type {Record<string, string | undefined>} */
const KEYS = { next: " (N)", "next attack": " (A)", "end turn": " (Shift+Enter): decline all that is left of it", cancel: " (Esc)" };
const SIGNS = { met: "✓", "to do": "○", missing: "✗" };

/**
 * A counter, drawn from the definitions that the board has put in the page.
 * @param {MapInfo} map
 * @param {{ name: string, face: number }} piece
 */
export function face(map, piece) {
  const side = map.pieces[piece.name]?.faces[piece.face];
  if (!side) return null;
  const parts = [svg("title", {}, side.label), svg("use", { href: `#${side.id}` })];
  return svg("svg", { class: "face", viewBox: "-21 -21 42 42", role: "img", "aria-label": side.label }, ...parts);
}

/**
 * @param {MapInfo} map
 * @param {Button[]} buttons
 * @param {(id: string) => void} onPress
 */
export function showButtons(map, buttons, onPress) {
  const focused = document.activeElement?.getAttribute("data-button");
  const elements = buttons.map(({ id, label, primary, piece, pressed }) => {
    const attributes = {
      "data-button": id,
      title: `${label}${primary ? " (Enter)" : (KEYS[id] ?? "")}`,
      "aria-label": label,
      class: primary ? "primary" : piece && "with-face",
      "aria-pressed": pressed === null ? null : String(pressed),
    };
    return button(attributes, () => onPress(id), piece && face(map, piece), html("span", {}, label));
  });
  fill(byId("buttons"), ...elements);
  if (focused) (elements.find((element) => element.dataset.button === focused) ?? byId("prompt")).focus();
}

/**
 * @param {Button[]} buttons
 * @param {(id: string) => void} onPress
 */
export function showSkipped(buttons, onPress) {
  const elements = buttons.map(({ id, label }) => button({ "data-button": id, title: "Go back to this question" }, () => onPress(id), label));
  show("skipped", elements.length > 0 && "Passed over:", ...elements);
}

/** @param {Snapshot["controls"]["checklist"]} checklist */
export function showChecklist(checklist) {
  if (!checklist) return show("checklist");
  const items = checklist.items.map(({ state, text }) =>
    html("li", { "data-state": state }, html("b", {}, `${SIGNS[state]} ${state}: `), ...explained(text)),
  );
  show("checklist", html("h2", {}, checklist.title), html("ul", {}, ...items));
}

/**
 * @param {Snapshot["hint"]} hint
 * @param {(hex: string) => void} onHex
 */
export function showHint(hint, onHex) {
  if (!hint?.choices.length) return show("advice", hint && html("b", {}, "Hint: "), hint?.text ?? null);
  const choices = hint.choices.map(({ text, hex, reasons }) =>
    html("li", {}, button({ class: "line" }, () => hex && onHex(hex), html("b", {}, text), " ", ...explained(reasons.join(" ")))),
  );
  show("advice", html("b", {}, "Hint: the AI's best choices"), html("ol", {}, ...choices));
}

/**
 * The notice that asks the next player to take over. Enter does not answer it, since the last one may still be pressing.
 * @param {MapInfo} map
 * @param {Snapshot} snapshot
 * @param {(id: string) => void} onPress
 */
export function showHandover(map, { handover, controls }, onPress) {
  if (!handover) return show("handover");
  const { label, colour } = map.factions[handover];
  const buttons = controls.buttons.map(({ id, label }) => button({ "data-button": id, class: "gold" }, () => onPress(id), label));
  const note = html("p", {}, "Until they take over, the page shows only what every player may know.");
  show("handover", tint(html("div", { class: "card" }, html("h2", {}, `The ${label} player is next`), note, ...buttons), colour));
}

/** @param {NonNullable<Odds["sides"]>[number]} each */
function side({ label, die, modifiers }) {
  const lines = modifiers.map(({ reason, effect }) =>
    html("li", { class: "spread" }, html("span", {}, ...explained(reason)), html("b", { class: effect.startsWith("+") ? "gain" : "cost" }, effect)),
  );
  return html("div", {}, html("b", {}, label), html("ul", {}, ...lines), html("p", { class: "total" }, die));
}

/** @param {Odds | null} odds */
export function showOdds(odds) {
  if (!odds) return show("odds");
  const shifts = odds.shifts.map(({ reason, columns, rule }) =>
    html(
      "li",
      { class: "spread" },
      html("span", {}, reason, rule ? html("span", { class: "quiet" }, ` (${rule})`) : null),
      html("b", { class: columns > 0 ? "gain" : "cost" }, `${columns > 0 ? "+" : "−"}${Math.abs(columns)}`),
    ),
  );
  const tables = [...new Set(odds.outcomes.map(({ table }) => table))].map((name) => {
    const rows = odds.outcomes.filter(({ table }) => table === name).map(({ dice, chance, result, meaning }) => {
      const share = html("td", { class: "chance" }, `${Math.round(100 * chance)}%`);
      share.style.setProperty("--share", `${100 * chance}%`);
      return html("tr", {}, !odds.sides && html("td", {}, dice), share, html("td", {}, html("b", {}, result), ` ${meaning}`));
    });
    const heads = ["Die", "Chance", "Result"].slice(odds.sides ? 1 : 0).map((head) => html("th", {}, head));
    return html("table", {}, name !== "" && html("caption", {}, name), html("tr", {}, ...heads), ...rows);
  });
  show(
    "odds",
    html("div", { class: "spread" }, html("h2", {}, odds.title), html("b", { class: "column" }, odds.column)),
    odds.sides
      ? html("div", { class: "sides" }, ...odds.sides.map(side))
      : html("p", {}, `Attack ${odds.attack} against defence ${odds.defence}${odds.base_column && ": "}${odds.base_column}`),
    html("ul", {}, ...shifts),
    html("div", { class: "tables" }, ...tables),
    ...odds.notes.map((note) => html("p", { class: "quiet" }, ...explained(note))),
  );
}

/** @param {import("./protocol").Roll} roll */
function die({ die: roll, sides }) {
  const pips = pipsOf(roll, sides)?.map((cell) =>
    svg("circle", { cx: 11 + 9 * (cell % 3), cy: 11 + 9 * Math.floor(cell / 3), r: 3.3 }),
  );
  return svg(
    "svg",
    { class: "die", viewBox: "0 0 40 40", role: "img", "aria-label": `Rolled ${roll}` },
    svg("rect", { x: 1, y: 1, width: 38, height: 38, rx: 8 }),
    ...(pips ?? [svg("text", { x: 20, y: 26, "text-anchor": "middle" }, String(roll))]),
  );
}

/** @param {Beat | undefined} beat */
export function showCombat(beat) {
  if (!beat?.combat) return show("combat");
  const { rolls, column, result, meaning } = beat.combat;
  const totals = rolls.map((roll) => roll.modifiers.reduce((total, each) => total + each.amount, roll.die));
  const summary = html("b", {}, `Rolled ${totals.join(" against ")}${column && " at "}${column}: ${result}`);
  const modified = rolls.filter((roll) => roll.label || roll.modifiers.length);
  const lines = modified.map(({ label, die, modifiers }) => {
    const terms = modifiers.map(({ reason, amount }) => ` ${amount < 0 ? "−" : "+"} ${Math.abs(amount)} (${reason})`);
    return html("p", { class: "quiet" }, `${label}${label && ": "}${die}${terms.join("")}`);
  });
  show("combat", ...rolls.map(die), html("div", { title: beat.text }, summary, ...lines, html("p", {}, meaning)));
}

/**
 * The latest combat, unless the turn has moved on since.
 * @param {Beat[]} beats
 */
export function lastCombat(beats) {
  return beats.filter((beat) => beat.combat || beat.kind === "turn").at(-1);
}

/** @param {Snapshot["lesson"]} lesson */
export function showLesson(lesson) {
  if (!lesson) return show("lesson");
  show(
    "lesson",
    html("h3", {}, lesson.step ? `Lesson ${lesson.step}` : "A reminder"),
    html("h2", {}, lesson.title),
    html("p", {}, lesson.text),
  );
}

/**
 * @param {Snapshot} snapshot
 * @param {Node[]} count how the points add up
 */
export function showResult({ id, seats, scenery: { status, leaders } }, count) {
  if (!status.result) return show("result");
  const people = Object.keys(seats).filter((faction) => seats[faction].human);
  const fates = new Set(people.map((faction) => leaders.includes(faction)));
  const yours = leaders.length > 0 && fates.size === 1 ? `You ${fates.has(true) ? "won" : "lost"}. ` : "";
  show(
    "result",
    html("h3", {}, "Game over"),
    html("h2", {}, yours, status.result),
    html("p", {}, opponents(seats) && `You played against ${opponents(seats)}.`),
    ...count,
    html("a", { class: "button primary", href: `#/replay/${encodeURIComponent(id)}` }, "Watch the replay"),
    " ",
    html("a", { class: "button", href: "/#/" }, "New game"),
  );
}

/**
 * The bots on the other side, if anybody plays. The first faction is one side, and the rest are the other.
 * @param {Snapshot["seats"]} seats
 */
export function opponents(seats) {
  const [first, ...rest] = Object.values(seats);
  const others = first.human ? rest : rest.some((seat) => seat.human) ? [first] : [];
  return [...new Set(others.filter((seat) => !seat.human).map((seat) => seat.label))].join(" and ");
}
