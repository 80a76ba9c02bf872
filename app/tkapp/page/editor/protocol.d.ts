// What the server of `tk edit` and the editor say to each other. The editor knows no game: it draws forms from the
// game's schemas. Errors are as in ../protocol.d.ts. Every POST names the `version` that the page holds.
//
// GET    /api/editor                            -> EditorState
// GET    /api/editor/forms                      -> Forms
// GET    /api/editor/ground                     -> { svg }, the map whose stamp is `ground`
// POST   /api/editor/change  { change }         -> EditorState
// POST   /api/editor/undo, /redo, /reload       -> EditorState
// POST   /api/editor/save    { name? }          -> EditorState; 409 if the file has changed on the disk
// POST   /api/editor/play    { faction }        -> { id } of a new game
// POST   /api/editor/balance { agent, games }   -> BalanceStatus; GET gives it again or null, and DELETE stops the test
// GET    /api/editor/balance/report             -> a page

export type Value = string | number | boolean | null | Value[] | { [key: string]: Value };
export type Table = { [key: string]: Value };
export type Path = (string | number)[];

/** What a value may be. */
export interface Form {
  kinds: string[]; // "bool", "int", "float" or "str"
  words?: string[];
  names?: string; // a key of `EditorState.names`
  several?: boolean; // of those names, in one text
  item?: Form; // of a list
  entry?: [Form, Form]; // a table's keys and values
  spec?: string; // a table with fixed keys: a key of `Forms.specs`
  usual?: string | number | boolean; // what holds if it is not stated
}

export interface Forms {
  game: string;
  root: Form;
  specs: Record<string, Record<string, Form>>;
  agents: string[];
  recovered: boolean; // whether the editor began with edits that were never saved
}

/** One mention of a hex: by a field of the row `entry`, or else by that plain list of places. */
export interface Site {
  hex: string;
  label: string;
  entry: Path;
  field: string | null;
}

export interface Chart {
  path: Path;
  corner: string;
  headings: string[];
  fixed: boolean; // its headings
  rows: string[][];
}

export interface EditorState {
  version: number;
  file: string;
  title: string;
  text: string; // of the file
  saved: boolean;
  can_undo: boolean;
  can_redo: boolean;
  data: Table; // the whole scenario
  factions: string[];
  names: Record<string, string[]>;
  charts: Chart[];
  sites: Site[];
  holders: { path: Path; field: string | null }[]; // the lists into which a click can put something
  problems: { text: string; hexes: string[] }[];
  hexes: Record<string, { x: number; y: number; name: string }>;
  corners: [number, number][];
  view: [number, number, number, number];
  ground: string;
  territory: string; // SVG, as is the next
  pieces: string;
}

/** A site is named by its index in `sites`. Null removes a value. */
export type Change =
  | { do: "set"; path: Path; value: Value }
  | { do: "paint"; hexes: string[]; field: string; value: Value }
  | { do: "link"; kind: string; pairs: string[][]; erase: boolean }
  | { do: "move"; sites: number[]; to: string }
  | { do: "remove"; site: number }
  | { do: "put"; path: Path; hex: string; row: Table }
  | { do: "chart"; path: Path; headings: string[]; rows: string[][] };

export interface BalanceStatus {
  state: "running" | "done" | "stopped" | "failed";
  done: number; // games
  total: number;
  lines: string[];
}
