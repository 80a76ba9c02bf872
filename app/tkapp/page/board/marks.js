// What is drawn on the hexes besides pieces: boxes, overlays, objectives, highlights, lines and results.

import { pipsOf } from "../dom.js";
import { badge, shape, translate } from "./draw.js";

/** @import { Beat, Controls } from "../protocol.js" */
/** @import { MapInfo, Overlay, Scenery } from "../protocol.js" */


/**
 * Path data around a hex.
 * @param {MapInfo} map
 * @param {string} hex
 */
function outline(map, hex, share = 1) {
  const centre = map.hexes[hex];
  if (!centre) return "";
  const size = share * (centre.size ?? 1);
  return `M${map.corners.map(([dx, dy]) => `${centre.x + dx * size} ${centre.y + dy * size}`).join(" ")}z`;
}

/**
 * @param {MapInfo} map
 * @param {string} hex
 * @param {string} className
 */
export function ring(map, hex, className, size = 1) {
  return shape("path", { class: className, d: outline(map, hex, size) });
}

/**
 * A hex's name, at its foot.
 * @param {MapInfo} map
 * @param {string} hex
 */
export function caption(map, hex) {
  const { x, y, name } = map.hexes[hex];
  return shape("text", { class: "board-name", x, y: y + 35 }, name ?? "");
}

/** @param {MapInfo} map */
export function boxes(map) {
  return Object.entries(map.hexes)
    .filter(([, { box }]) => box)
    .map(([hex, { x, y, box, heading, size = 1 }]) => {
      const over = heading ? [shape("text", { class: "board-heading", x, y: y - 41 * size }, heading)] : [];
      return shape("g", { class: "board-box" }, ring(map, hex, ""), shape("text", { x, y: size < 1 ? y + 2 : y - 13, class: size < 1 ? "is-small" : "" }, box ?? ""), ...over);
    });
}

/**
 * Markers that only show a state of affairs, in a row over their hex. A small one lies in its left corner.
 * @param {MapInfo} map
 * @param {Scenery["tokens"]} all
 */
export function tokens(map, all) {
  return all.map(({ hex, piece, small }, index) => {
    const { x, y } = map.hexes[hex];
    const before = all.slice(0, index).filter((other) => other.hex === hex && !other.small).length;
    const transform = small ? `${translate({ x: x - 21, y: y + 2 })} scale(0.4)` : `${translate({ x: x + 30 + 30 * before, y: y - 26 })} scale(0.7)`;
    return shape("use", { href: `#${map.pieces[piece].faces[0].id}`, transform, "data-token": piece });
  });
}

/**
 * An arrowhead on the side between two hexes.
 * @param {MapInfo} map
 * @param {Scenery["arrows"][number]} arrow
 */
export function arrow(map, { from, to, faction }) {
  const [a, b] = [map.hexes[from], map.hexes[to]];
  const degrees = (Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI;
  const transform = `${translate({ x: 0.42 * a.x + 0.58 * b.x, y: 0.42 * a.y + 0.58 * b.y })} rotate(${degrees})`;
  const fill = map.factions[faction]?.colour ?? "#ffffff";
  return shape("path", { class: "board-arrow", d: "M-10 -4.5h8v-7L11 0L-2 11.5v-7h-8z", transform, fill });
}

/**
 * An arrow from one hex to another.
 * @param {MapInfo} map
 * @param {{ from: string, to: string, faction: string }} trip
 * @param {string} className
 */
export function trip(map, { from, to, faction }, className) {
  const [a, b] = [map.hexes[from], map.hexes[to]];
  const length = Math.hypot(b.x - a.x, b.y - a.y) - 20;
  const transform = `${translate(a)} rotate(${(Math.atan2(b.y - a.y, b.x - a.x) * 180) / Math.PI})`;
  const d = `M0 0H${length}m-10 -7l10 7l-10 7`;
  const stroke = map.factions[faction]?.colour ?? "#111111";
  return shape("g", { class: className, transform }, shape("path", { d }), shape("path", { d, stroke }));
}

/**
 * @param {MapInfo} map
 * @param {{ moves: Scenery["arrows"], battles: string[], fallen: string[] }} summary
 */
export function summary(map, { moves, battles, fallen }) {
  const drawn = (/** @type {string} */ hex) => hex in map.hexes;
  const burst = "M0 -13l3 8l8 -4l-4 8l7 3l-8 2l3 8l-7 -5l-4 7l-2 -8l-9 2l6 -7l-6 -6l9 0z";
  return [
    ...fallen.map((hex) => ring(map, hex, "board-fallen", 1.08)),
    ...moves.filter(({ from, to }) => drawn(from) && drawn(to)).map((move) => trip(map, move, "board-trip")),
    ...battles.filter(drawn).map((hex) => shape("path", { class: "board-battle", d: burst, transform: translate({ x: map.hexes[hex].x - 20, y: map.hexes[hex].y - 20 }) })),
  ];
}

/** @param {Controls["regions"][number]} region */
export function region({ areas, outline, tone }) {
  return shape("path", { class: `board-region is-${tone}`, d: outline, "data-region": areas[0] });
}

/**
 * One path for each of an overlay's colours.
 * @param {MapInfo} map
 * @param {Overlay} overlay
 */
export function wash(map, overlay) {
  /** @type {Map<string, string>} */
  const paths = new Map();
  for (const [hex, colour] of Object.entries(overlay.hexes)) {
    paths.set(colour, (paths.get(colour) ?? "") + outline(map, hex));
  }
  const areas = [...paths].map(([fill, d]) => shape("path", { d, fill }));
  return shape("g", { class: "board-wash", "data-wash": overlay.id }, ...areas);
}

/**
 * A starred plate at each objective, in its holder's colour.
 * @param {MapInfo} map
 * @param {Scenery["objectives"]} all
 */
export function objectives(map, all) {
  return all
    .filter(({ hex }) => map.hexes[hex])
    .map(({ hex, label, holder }) => {
      const { x, y } = map.hexes[hex];
      const plate = badge("board-objective", `★${label}`, { x: x + 25, y: y - 17 });
      const colour = map.factions[holder ?? ""]?.colour ?? "#ffffff";
      plate.style.setProperty("--plate", colour);
      if (isDark(colour)) plate.style.setProperty("--letters", "#ffffff");
      return plate;
    });
}

/** @param {string} colour "#rrggbb" */
export function isDark(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue <= 135;
}

/**
 * A highlighted hex: a tint to go under the pieces, and an area to click and a label to go over them.
 * Tones differ in their borders and in the lightness of their labels, as well as in hue.
 * @param {MapInfo} map
 * @param {string} hex
 * @param {Controls["hexes"][string]} highlight
 */
export function target(map, hex, { label, tone }) {
  const { x, y } = map.hexes[hex];
  const area = ring(map, hex, `board-target is-${tone}`);
  Object.assign(area.dataset, { target: hex, tone });
  const text = tone === "risky" ? `${label}!` : label;
  const words = text ? [badge(`board-label is-${tone}`, text, { x: x - 2, y: y - 19 })] : [];
  return { tint: ring(map, hex, `board-tint is-${tone}`, 0.95), area, words };
}

/**
 * @param {MapInfo} map
 * @param {string[]} hexes
 */
export function supplyLine(map, hexes) {
  const points = hexes.flatMap((hex) => map.hexes[hex] ?? []);
  const source = points.at(-1);
  if (!source) return [];
  const d = `M${points.map(({ x, y }) => `${x} ${y}`).join(" ")}`;
  return [
    shape("path", { class: "board-line-casing", d }),
    shape("path", { class: "board-line", d }),
    shape("circle", { class: "board-source", cx: source.x, cy: source.y, r: 7 }),
  ];
}

/**
 * @param {MapInfo} map
 * @param {string} hex
 */
export function hintMarker(map, hex) {
  if (!map.hexes[hex]) return [];
  const arrow = shape("path", { class: "board-hint-arrow", d: "M0 -30l-12 -14h7v-12h10v12h7z" });
  return [ring(map, hex, "board-hint-ring", 1.06), shape("g", { transform: translate(map.hexes[hex]) }, arrow)];
}

/**
 * A plate over a hex with a combat's odds, dice and result.
 * @param {MapInfo} map
 * @param {string} hex
 * @param {NonNullable<Beat["combat"]>} combat
 */
export function combatResult(map, hex, { rolls, column, result }) {
  const { x, y } = map.hexes[hex];
  const before = 12 + 9 * column.length;
  const after = before + 28 * rolls.length - 4;
  const width = after + 14 + 11.5 * result.length;
  const faces = rolls.map(({ die, sides }, index) => {
    const pips = pipsOf(die, sides)?.map((spot) =>
      shape("circle", { cx: 6.5 * ((spot % 3) - 1), cy: 6.5 * (Math.floor(spot / 3) - 1), r: 2.3 }),
    );
    return shape(
      "g",
      { class: "board-die", transform: translate({ x: before + 12 + 28 * index, y: 0 }) },
      shape("rect", { x: -12, y: -12, width: 24, height: 24, rx: 4 }),
      ...(pips ?? [shape("text", { y: 6 }, String(die))]),
    );
  });
  return shape(
    "g",
    { class: "board-combat", transform: translate({ x: x - width / 2, y: y - 54 }) },
    shape("rect", { y: -17, width, height: 34, rx: 8 }),
    shape("text", { class: "board-column", x: before / 2, y: 5 }, column),
    ...faces,
    shape("text", { x: (after + width) / 2, y: 6 }, result),
  );
}
