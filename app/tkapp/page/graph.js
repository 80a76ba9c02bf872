// The AI's estimate of the chance of winning through a game, drawn above the replay's slider. The middle line is an even game.

/** @import { Replay } from "./protocol.js" */
import { html, show, svg } from "./dom.js";

const HEIGHT = 92;
const MARGIN = 12;

/**
 * @param {Replay} replay
 * @param {string[]} sides the factions' labels, the one that a high estimate favours first
 * @param {(beat: number) => void} onJump
 * @returns {(played: number) => void} moves the cursor
 */
export function drawGraph({ marks, beats }, sides, onJump) {
  /** @param {number} beat */
  const x = (beat) => `${(100 * beat) / Math.max(beats.length, 1)}%`;
  /** @param {number} estimate */
  const y = (estimate) => HEIGHT / 2 - (HEIGHT / 2 - MARGIN) * estimate;

  const segments = marks.slice(1).map((to, index) => {
    const from = marks[index];
    return svg("line", { class: "trace", x1: x(from.beat), y1: y(from.estimate), x2: x(to.beat), y2: y(to.estimate) });
  });
  const dots = marks.map(({ beat, label, estimate, turning_point, story }) => {
    const dot = svg(
      "circle",
      { "data-beat": beat, class: turning_point ? "turning" : null, cx: x(beat), cy: y(estimate), r: turning_point ? 7 : 4.5 },
      svg("title", {}, `${label}: ${Math.round(50 * (estimate + 1))}% for ${sides[0]}${turning_point ? `. A turning point: ${story}` : ""}`),
    );
    dot.addEventListener("click", () => onJump(beat));
    return dot;
  });
  const even = svg("line", { class: "even", x2: "100%", y1: y(0), y2: y(0) });
  const limits = [1, -1].map((end) => svg("line", { class: "even", x2: "100%", y1: y(end), y2: y(end) }));
  const cursor = svg("line", { class: "cursor", y1: 0, y2: HEIGHT });
  const scale = html(
    "div",
    { class: "scale quiet" },
    html("span", {}, `100%: ${sides[0]} wins`),
    html("b", {}, "50%: chance of winning"),
    html("span", {}, `0%: ${sides[0]} loses`),
  );
  show("graph", scale, svg("svg", { height: HEIGHT, role: "img", "aria-label": "The chance of winning, turn by turn" }, ...limits, even, cursor, ...segments, ...dots));
  return (played) => {
    cursor.setAttribute("x1", x(played));
    cursor.setAttribute("x2", x(played));
  };
}
