// Cards: their faces, a hand to choose from, and the player's secret one.

/** @import { Controls, MapInfo } from "./protocol.js" */
import { isDark } from "./board/marks.js";
import { button, byId, html, show, tint } from "./dom.js";

/**
 * @param {MapInfo} map
 * @param {string} name
 */
export function cardFace(map, name) {
  const { number, title, colour, kind, lines } = map.cards[name];
  const head = html("header", { class: isDark(colour) ? "dark" : null }, html("b", {}, title), html("span", {}, number));
  const text = lines.map(([heading, words]) => html("p", {}, html("b", {}, `${heading}: `), words));
  return tint(html("article", { class: "playing-card", "data-card": name }, head, html("small", {}, kind), ...text), colour);
}

/**
 * The cards lie over the map, and can be put aside to look at it.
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
  const cards = choices.map(({ card, button: id }) => {
    const attributes = { "data-button": id, disabled: id ? null : "", title: id ? null : "This cannot be chosen now." };
    return button(attributes, () => id && onPress(id), cardFace(map, card));
  });
  const toggle = button({}, () => (toggle.textContent = hand.classList.toggle("aside") ? "Back to the cards" : "Look at the map"), "Look at the map");
  const count = `${choices.filter((choice) => choice.button).length} of your ${choices.length} cards can be chosen`;
  show("hand", html("div", { class: "spread" }, html("h2", {}, count), toggle), html("div", { class: "cards" }, ...cards));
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
