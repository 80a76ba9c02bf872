// What the server and the page say to each other. The page knows no rule and no game: it draws these, and sends
// gestures back. A hex is named by its number; an off-map box is drawn and named like a hex.
//
// Every error is `{ error: string }` with a 4xx status, and leaves the game unchanged. 409 means a stale `version`.
//
// GET    /api/catalogue                  -> Catalogue
// GET    /api/scenarios/{name}/preview   -> an image of the set-up
// POST   /api/games          NewGame     -> { id }
// POST   /api/import         the file    -> { id }; it keeps the players that the file names
// DELETE /api/games/{id}
// GET    /api/games/{id}/export          -> a .tkgame file
// GET    /api/games/{id}/scenario        -> a scenario file that starts at this position
// GET    /api/games/{id}/map             -> MapInfo
// GET    /api/games/{id}?since=N&after=V -> Snapshot; with `after`, waits some seconds for a version other than V
// POST   /api/games/{id}/gesture  Move   -> Snapshot
// POST   /api/games/{id}/undo     Turn   -> Snapshot
// POST   /api/games/{id}/hint     Turn   -> Snapshot, with `hint`
// POST   /api/games/{id}/finish   Turn   -> Snapshot; the AI plays the rest of this phase
// POST   /api/games/{id}/settings Turn & { settings?: Partial<Settings>, duties?: { [id]: way } } -> Snapshot; any version
// GET    /api/games/{id}/replay          -> Replay
// GET    /api/games/{id}/replay/{mark}?version=N -> Scenery at that index of `marks`; 409 if the replay is out of date
//
// The page's addresses are /, /?scenario=NAME, /#/game/ID and /#/replay/ID. That of /#/edit is in editor/protocol.d.ts.

export interface Catalogue {
  scenarios: ScenarioCard[];
  tutorials: string[]; // the scenarios that have a guided game; a newcomer is offered the first
  agents: { id: string; label: string; group: string }[]; // group: "Difficulty", "Your bots"...; easiest first
  default_agent: string;
  saves: SaveCard[]; // newest first
}

export interface ScenarioCard {
  name: string;
  title: string;
  game: string;
  description: string;
  factions: string[];
  length: string; // "8 turns, May-June 1941 to Mar-Apr 1942; 88 units"
  goals: string[];
  has_tutorial: boolean;
  agents: string[]; // those of the catalogue that are for its game
}

export interface SaveCard {
  id: string;
  title: string;
  turn: string;
  score: number; // the first faction's margin
  over: boolean;
  seats: Record<string, string>; // faction: the label of who plays it
  updated: string; // ISO 8601
}

export interface NewGame {
  scenario: string;
  seats: Record<string, string>; // faction: "human" or an agent's id; ignored for a tutorial
  seed?: number;
  tutorial?: boolean;
}

/** What no move changes. Coordinates are those of the SVG. */
export interface MapInfo {
  svg: string; // a whole <svg> document with a viewBox: terrain, rivers, rail, cities and names
  defs: string; // SVG elements with ids, one for each face of each piece, 40 units square around the origin
  view: [number, number, number, number]; // left, top, width, height of the theatre, to show first
  corners: [number, number][]; // of a hex, around its centre
  hexes: Record<string, HexInfo>;
  cards: Record<string, CardInfo>;
  pieces: Record<string, PieceInfo>; // a piece named "KIND@ANYTHING" is one of many, listed once as "KIND"
  factions: Record<string, { label: string; colour: string }>;
  terms: Record<string, string>; // the game's own words, each with its meaning
  theatres: Record<string, string>; // by hex
}

export interface HexInfo {
  x: number;
  y: number;
  label: string; // "Minsk (e3906): city"
  name?: string; // of its city
  size?: number; // of a box, in hexes
  area?: string; // the land that it lies in
  box?: string; // only for a box: what is written in it
  heading?: string; // written over a box
  spread?: boolean; // of a box: its pieces lie side by side
}

export interface CardInfo {
  number: string;
  title: string;
  colour: string;
  kind: string; // "Limited War · Blitz 2"
  lines: [string, string][]; // what it needs and does: a heading and its text, whose lists are indented by tabs
  order: [number, number, number]; // to sort by: its number, its stage of the war and its Blitz markers
}

export interface PieceInfo {
  faction: string;
  faces: { id: string; label: string; marker: boolean; rank: number }[]; // a higher rank lies higher in a stack
}

/** The pieces on the map, by name. Where the order of a stack is part of the game, `level` counts from its bottom. */
export type Position = Record<string, { hex: string; face: number; level?: number }>;

export interface Status {
  turn: string; // "May-June 1941"
  turn_number: number;
  turns: number;
  weather: string; // "Mud"; empty in a game without weather
  weather_note: string; // what it does, in a sentence
  phasing: string; // a faction
  sequence: { label: string; current: boolean }[];
  score: number;
  score_note: string; // "Axis 4 earned, 6 more if held; par 18.5"
  facts: [string, string][]; // more for the status bar: a label and its value
  result: string | null; // "The Axis wins by 2.5." once the game is over
}

export interface Overlay {
  id: string;
  label: string;
  legend: { colour: string; label: string }[];
  hexes: Record<string, string>; // hex: colour
}

/** A part of a panel, with any of these contents. */
export interface Section {
  heading: string;
  faction?: string;
  folded?: boolean; // at first
  track?: { label: string; note: string; faction: string | null; marks: string[] }[];
  facts?: [string, string][];
  table?: { heads: string[]; rows: string[][] };
  lines?: { label: string; note: string; hex: string | null }[];
  cards?: string[];
  text?: string;
}

/** Everything about a position that is drawn besides its pieces, as far as the viewer may know it. */
export interface Scenery {
  status: Status;
  standing: Section[]; // how the score adds up
  leaders: string[]; // the factions that would win if the game ended now
  last_turn: string;
  cities: Record<string, string | null>; // by hex: the faction that controls it
  territory: string; // SVG: neutral land greyed, and borders
  objectives: { hex: string; label: string; holder: string | null; note: string }[];
  overlays: Overlay[];
  flags: Record<string, ("unsupplied" | "low-supply" | "fortified" | "done")[]>; // by piece
  trays: Tray[];
  palette: Record<string, string>; // the custom properties that `defs` uses for colours that can change
  notes: Record<string, string>; // by area
  tokens: { hex: string; piece: string; small?: boolean }[]; // markers that are drawn, but never picked
  arrows: { from: string; to: string; faction: string }[];
  panels: { id: string; label: string; sections: Section[] }[]; // a tab each
}

/** Pieces that are off the map. One may stand for several. */
export interface Tray {
  label: string;
  faction: string | null;
  count: number;
  pieces: { name: string; face: number; note: string }[];
}

/** One thing that happened, for the log, the playback and the replay. */
export interface Beat {
  kind: "turn" | "phase" | "move" | "combat" | "loss" | "news" | "other";
  faction: string;
  text: string;
  hex: string | null; // where to look
  changes: { piece: string; hex: string | null; face: number; level?: number }[]; // null: off the map
  joins: string | null; // in the log, these words are added to the line before, in place of a line of its own
  combat: { rolls: Roll[]; column: string; result: string; meaning: string } | null; // a combat may have no column
}

export interface Roll {
  die: number;
  sides: number;
  label: string; // whose it is, if there are several
  modifiers: { reason: string; amount: number }[];
}

/** What the player has picked out. The page keeps it, and sends it back untouched. */
export interface Selection {
  pieces: string[];
  hex: string | null;
}

export interface Button {
  id: string; // sent back as a gesture
  label: string;
  primary: boolean; // Enter presses it, so it gives nothing up; a decision may have none
  piece: { name: string; face: number } | null; // drawn on the button
  pressed: boolean | null; // a toggle, unless null
}

export interface Odds {
  title: string;
  attack: number; // strengths, or the modifiers of each side's die
  defence: number;
  base_column: string; // this and `column` are empty in a game without columns
  shifts: { reason: string; columns: number; rule: string }[]; // in columns, or on the die
  column: string;
  // Where each side rolls a die of its own. They are then shown in place of `attack` and `defence`.
  sides?: { label: string; die: string; modifiers: { reason: string; effect: string }[] }[];
  outcomes: { table: string; dice: string; chance: number; result: string; meaning: string }[];
  notes: string[];
}

/** What the player can do now, given the selection. */
export interface Controls {
  prompt: string; // always a plain sentence
  selection: Selection;
  hexes: Record<string, { label: string; tone: "go" | "attack" | "risky" | "chosen"; tip: string }>; // to highlight
  regions: { areas: string[]; outline: string; tone: "go" | "chosen"; tip: string }[]; // outline: SVG path data
  // To choose from. `notes` say what a card rules out, or why one without a button cannot be chosen.
  cards: { card: string; button: string | null; lines: CardInfo["lines"] | null; notes: string[] }[];
  secret: { label: string; card: string } | null; // the viewer's own
  pieces: string[]; // on the map, and worth clicking
  draggable: boolean; // whether those pieces can be dragged to a hex
  buttons: Button[]; // the page itself answers "cancel", with an undo
  skipped: Button[]; // the routine questions that were passed over, and can still be opened
  checklist: { title: string; items: { state: "met" | "to do" | "missing"; text: string }[] } | null;
  sheet: Section[]; // figures to decide by, such as prices
  left: Tray[]; // counters that are yet to be placed
  odds: Odds | null;
  line: string[]; // the selected piece's supply line, drawn while the supply overlay is on
  focus: string | null; // a hex to bring into view
  info: string[]; // about the selection
}

/** A click on a piece names its hex too. `add` (shift, or a click in a fanned-out stack) toggles one piece.
 * With `afresh`, the selection is dropped first. */
export type Gesture = { hex: string; piece?: string; add?: boolean; afresh?: boolean } | { button: string } | { clear: true };

export interface Turn {
  version: number;
  since: number; // how many beats the page has
  selection: Selection;
  holds?: Snapshot["stamps"]; // of the page's last snapshot
}

export interface Move extends Turn {
  gesture: Gesture;
}

export interface Settings {
  auto_defence: boolean; // the AI takes routine defensive choices
  paused: boolean; // the bots wait
}

/** A theatre or a kind of decision. A routine one is usually passed over, and any other is usually the player's. */
export interface Duty {
  id: string;
  label: string;
  kind: "theatre" | "routine" | "duty";
  way: "usual" | "ask" | "ai";
}

export interface Advice {
  text: string;
  hex: string | null;
  pieces: string[];
}

export interface Snapshot {
  id: string;
  version: number; // rises with every change of the game; a new selection is none
  title: string;
  goals: string[];
  seats: Record<string, { human: boolean; label: string }>;
  settings: Settings;
  duties: Duty[]; // the viewer's
  marches: Record<string, string>; // the distant hex that each of the viewer's units makes for
  chance: number | null; // the first faction's, of winning
  viewer: string | null; // the faction whose view this is; null: it holds only what every faction may know
  handover: string | null; // the faction that must take over, with the one button in `controls`, before play goes on
  to_move: string | null;
  thinking: boolean; // a bot is to move: poll with `after`
  position: Position;
  scenery: Scenery; // `territory`, or an overlay's `hexes`, arrives as null if the request `holds` its stamp
  stamps: Record<string, string>; // digests of those parts
  controls: Controls; // with no human to move, it offers nothing to play, but pieces can still be inspected
  first_beat: number; // the index of beats[0]; after an undo it is lower than `since`, and the page drops the rest
  beats: Beat[];
  can_undo: boolean;
  refusal: string | null; // why the gesture did nothing, with the rule's number
  hint: (Advice & { choices: (Advice & { reasons: string[] })[] }) | null; // the best choices, in order
  lesson: { title: string; text: string; hex: string | null; step: number | null } | null; // a reminder has no step
  problem: string | null; // such as a bot that failed
}

export interface Replay {
  version: number;
  title: string;
  opening: Position;
  scenery: Scenery; // at the first mark
  beats: Beat[];
  // `beat` is the number of beats played before it. An estimate runs from -1 to 1, a win for the first faction.
  // A turning point is the mark that begins a turn in which the estimate moved far.
  marks: { beat: number; label: string; estimate: number; turning_point: boolean; story: string }[];
  factions: string[];
}
