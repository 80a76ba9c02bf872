// Opens the screen that the address names. Each screen lives until its signal is aborted.

import { messageOf } from "./api.js";
import { byId, html, setState, show } from "./dom.js";
import { ignoreEchoes } from "./echoes.js";
import { openGame } from "./game.js";
import { openReplay } from "./replay.js";
import { openStart } from "./start.js";

let screen = new AbortController();

async function route() {
  screen.abort();
  screen = new AbortController();
  const { signal } = screen;
  const [, kind, id] = location.hash.match(/^#\/(game|replay)\/(.+)$/) ?? [];
  setState("busy");
  delete document.body.dataset.version;
  byId("start").hidden = true;
  byId("table").hidden = true;
  byId("editor").hidden = true;
  show("banner");
  try {
    if (id) await (kind === "game" ? openGame : openReplay)(decodeURIComponent(id), signal);
    else if (location.hash === "#/edit") await (await import("./editor/editor.js")).openEditor(signal);
    else await openStart(signal);
  } catch (error) {
    if (!signal.aborted) show("banner", `${messageOf(error)} `, html("a", { href: "/" }, "Back to the games"));
  }
}

ignoreEchoes();
// A clicked button gives up the focus, so that Enter and Space stay the page's shortcuts.
document.addEventListener("click", (event) => {
  if (event.detail > 0 && event.target instanceof Element) event.target.closest("button")?.blur();
});
window.addEventListener("hashchange", route);
route();
