// The game's own words, explained wherever they occur: by resting the pointer on one, or tapping it.

import { byId, html, show } from "./dom.js";

const GAP = 8;
/** @type {Record<string, string>} */
let terms = {};
let pattern = /$^/g;

/** @param {Record<string, string>} all */
export function setTerms(all) {
  const longestFirst = Object.keys(all).sort((a, b) => b.length - a.length);
  const choices = longestFirst.map((term) => term.replace(/[^\w ]/g, "\\$&"));
  terms = all;
  pattern = choices.length ? new RegExp(`\\b(${choices.join("|")})(?:e?s)?\\b`, "g") : /$^/g;
  show("term");
}

/**
 * A text with the first of each of its terms marked.
 * @param {string} text
 * @param {boolean} common whether to mark everyday words too, such as "step"
 */
export function explained(text, common = false) {
  const parts = [];
  const seen = new Set();
  let end = 0;
  for (const { 0: words, 1: term, index } of text.matchAll(pattern)) {
    if (seen.has(term) || (!common && /^[a-z]+$/.test(term))) continue;
    seen.add(term);
    parts.push(text.slice(end, index), html("span", { class: "term", "data-term": term }, words));
    end = index + words.length;
  }
  return [...parts, text.slice(end)];
}

/**
 * A text of several lines, in which a line that starts with tabs is an item of a list.
 * @param {string} text
 */
export function prose(text) {
  return text.split("\n").map((line) => {
    const words = line.trimStart();
    return html("span", { class: "prose", "data-depth": line.length - words.length }, ...explained(words));
  });
}

/** All of them, for reading through. */
export function glossary() {
  const names = Object.keys(terms).sort((a, b) => a.localeCompare(b));
  return names.map((name) => html("p", {}, html("b", {}, `${name}: `), ...prose(terms[name])));
}

/** @param {Event} event */
function explain({ target }) {
  const word = target instanceof Element ? target.closest(".term") : null;
  const term = word?.getAttribute("data-term");
  if (!word || !term) return byId("term").hidden || show("term");
  show("term", html("b", {}, term), ...prose(terms[term]));
  const [at, card] = [word.getBoundingClientRect(), byId("term")];
  const below = at.bottom + GAP + card.offsetHeight < innerHeight;
  card.style.left = `${Math.max(GAP, Math.min(at.left, innerWidth - card.offsetWidth - GAP))}px`;
  card.style.top = `${below ? at.bottom + GAP : Math.max(GAP, at.top - GAP - card.offsetHeight)}px`;
}

document.addEventListener("pointerover", explain);
document.addEventListener("keydown", () => show("term"));
