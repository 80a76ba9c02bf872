// The tab in which a player hands theatres and kinds of decision to the AI, and takes them back.

/** @import { Duty } from "./protocol.js" */
import { byId, fill, html } from "./dom.js";

/** @type {Record<Duty["kind"], { heading: string, ways: [Duty["way"], string][] }>} */
const KINDS = {
  theatre: { heading: "Theatres", ways: [["usual", "I play it"], ["ai", "The AI plays it"]] },
  routine: { heading: "Routine questions", ways: [["usual", "Pass over"], ["ask", "Always ask"], ["ai", "The AI decides"]] },
  duty: { heading: "Other decisions", ways: [["usual", "Ask me"], ["ai", "The AI decides"]] },
};
const NOTE = "What the AI does for you is shown on the map, and Undo takes it back as far as the last die roll. The Theatres overlay shows where each lies.";

/**
 * @param {Duty[]} duties
 * @param {(id: string, way: string) => void} onChange
 */
export function showDuties(duties, onChange) {
  const pane = byId("duties");
  const key = JSON.stringify(duties);
  byId("duties-tab").hidden = !duties.length;
  if (pane.dataset.key === key) return;
  pane.dataset.key = key;
  const focused = document.activeElement?.getAttribute("data-duty");
  const parts = Object.entries(KINDS).flatMap(([kind, { heading, ways }]) => {
    const rows = duties
      .filter((duty) => duty.kind === kind)
      .map(({ id, label, way }) => {
        const select = html("select", { "data-duty": id }, ...ways.map(([value, words]) => html("option", { value }, words)));
        select.value = ways.some(([value]) => value === way) ? way : "usual";
        select.addEventListener("change", () => onChange(id, select.value));
        return html("label", { class: "spread entry" }, label, select);
      });
    return rows.length ? [html("h3", {}, heading), ...rows] : [];
  });
  fill(pane, html("p", { class: "quiet" }, NOTE), ...parts);
  [...pane.querySelectorAll("select")].find((select) => select.dataset.duty === focused)?.focus();
}
