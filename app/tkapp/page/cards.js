// Cards: their faces, a hand to choose from, and the player's secret one.

/** @import { CardInfo, Controls, MapInfo } from "./protocol.js" */
import { isDark } from "./board/marks.js";
import { button, byId, fill, html, show, tint } from "./dom.js";
import { explained, prose } from "./terms.js";

/** @type {Record<string, (a: CardInfo, b: CardInfo) => number>} */
const ORDERS = {
  "By number": (a, b) => a.order[0] - b.order[0],
  "By name": (a, b) => a.title.localeCompare(b.title),
  "By stage of the war": (a, b) => b.order[1] - a.order[1],
  "By Blitz markers": (a, b) => b.order[2] - a.order[2],
};

/**
 * @param {MapInfo} map
 * @param {string} name
 * @param {CardInfo["lines"] | null} today its lines with today's chances, if they differ
 */
export function cardFace(map, name, today = null) {
  const { number, title, colour, kind, lines } = map.cards[name];
  const head = html("div", { class: isDark(colour) ? "head dark" : "head" }, html("b", {}, title), html("span", {}, number));
  const text = (today ?? lines).map(([heading, words]) => html("p", {}, html("b", {}, `${heading}: `), ...prose(words)));
  return tint(html("article", { class: "playing-card", "data-card": name }, head, html("small", {}, ...explained(kind)), ...text), colour);
}

/**
 * @param {MapInfo} map
 * @param {Controls["cards"][number]} choice
 * @param {(id: string) => void} onPress
 */
function cardToChoose(map, { card, button: id, lines, notes }, onPress) {
  const face = cardFace(map, card, lines);
  const choose = id ? button({ "data-button": id, "aria-label": `Choose ${map.cards[card].title}` }, () => onPress(id), "Choose") : null;
  const said = notes.map((note) => html("p", { class: id ? "warning" : "obstacle" }, ...explained(note)));
  face.classList.toggle("barred", !id);
  face.children[1].after(html("div", { class: "choice" }, choose, ...said));
  return face;
}

/**
 * The cards lie over the map, and can be put aside to look at it. Those that can be chosen come first in any order.
 * @param {MapInfo} map
 * @param {Controls["cards"]} choices
 * @param {(id: string) => void} onPress
 */
export function showHand(map, choices, onPress) {
  if (!choices.length) return show("hand");
  const hand = byId("hand");
  const key = JSON.stringify(choices);
  if (!hand.hidden && hand.dataset.key === key) return;
  hand.dataset.key = key;
  hand.classList.remove("aside");
  const cards = choices.map((choice) => ({ ...choice, face: cardToChoose(map, choice, onPress) }));
  const list = html("div", { class: "cards", tabindex: 0, role: "group", "aria-label": "Your cards" });
  const order = html("select", { id: "card-order", "aria-label": "Order" }, ...Object.keys(ORDERS).map((name) => html("option", {}, name)));
  const search = html("input", { id: "card-search", type: "search", placeholder: "Find words", "aria-label": "Find words on a card" });
  const playable = html("input", { id: "card-playable", type: "checkbox" });
  const arrange = () => {
    const wanted = search.value.trim().toLowerCase();
    const shown = cards.filter(({ button: id, card }) => (id || !playable.checked) && `${map.cards[card].title} ${map.cards[card].lines}`.toLowerCase().includes(wanted));
    shown.sort((a, b) => Number(!a.button) - Number(!b.button) || ORDERS[order.value](map.cards[a.card], map.cards[b.card]));
    fill(list, ...shown.map(({ face }) => face), !shown.length && html("p", {}, "No card has those words."));
  };
  for (const control of [order, search, playable]) control.addEventListener("input", arrange);
  arrange();
  const toggle = button({}, () => (toggle.textContent = hand.classList.toggle("aside") ? "Back to the cards" : "Look at the map"), "Look at the map");
  const count = `${choices.filter((choice) => choice.button).length} of your ${choices.length} cards can be chosen`;
  const filters = html("div", { class: "filters" }, order, search, html("label", {}, playable, " Only playable"));
  show("hand", html("div", { class: "spread" }, html("h2", {}, count), filters, toggle), list);
}

/**
 * Where several people share the page, the card lies face down, and turns over again whenever it is redrawn.
 * @param {MapInfo} map
 * @param {Controls["secret"]} secret
 * @param {boolean} shared
 */
export function showSecret(map, secret, shared) {
  if (!secret) return show("secret");
  const title = shared ? "click to look" : map.cards[secret.card].title;
  const summary = html("summary", {}, `${secret.label}: `, html("b", {}, title));
  const details = html("details", {}, summary);
  details.addEventListener("toggle", () => details.replaceChildren(summary, details.open ? cardFace(map, secret.card) : ""));
  show("secret", details);
}
