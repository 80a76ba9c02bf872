// The start screen: scenarios, players and saved games.

/** @import { Catalogue, NewGame, SaveCard, ScenarioCard } from "./protocol.js" */
import { gamePath, messageOf, patiently, post, request } from "./api.js";
import { button, byId, capitalised, fill, html, inputById, setState, show } from "./dom.js";

const HUMAN = "human";

/** @param {AbortSignal} signal */
export async function openStart(signal) {
  /** @type {Catalogue} */
  const catalogue = await patiently("/api/catalogue", signal);
  const { scenarios } = catalogue;
  const guided = catalogue.tutorials.flatMap((name) => scenarios.find((scenario) => scenario.name === name) ?? []);
  const wanted = new URLSearchParams(location.search).get("scenario");
  let chosen = scenarios.find((scenario) => scenario.name === wanted) ?? guided[0] ?? scenarios[0];

  /** @param {() => Promise<void>} task */
  async function attempt(task) {
    if (document.body.dataset.state === "busy") return;
    setState("busy");
    show("banner");
    try {
      await task();
    } catch (error) {
      if (signal.aborted) return;
      show("banner", messageOf(error));
      setState("start");
    }
  }

  /** @param {{ id: string }} game */
  function enter({ id }) {
    location.hash = `#/game/${encodeURIComponent(id)}`;
  }

  /** @param {NewGame} game */
  const begin = (game) => attempt(async () => enter(await post("/api/games", game, signal)));

  /** @param {SaveCard[]} saves */
  function listSaves(saves) {
    const rows = saves.map((save) =>
      saveRow(save, () => {
        if (!confirm(`Delete this game of ${save.title}? It cannot be brought back.`)) return;
        attempt(async () => {
          await request(gamePath(save.id), { method: "DELETE", signal });
          listSaves(saves.filter((other) => other !== save));
          setState("start");
        });
      }),
    );
    if (!rows.length) rows.push(html("li", { class: "quiet" }, "None yet. A game is saved here after every move."));
    fill(byId("saves"), ...rows);
  }

  /** @param {ScenarioCard} scenario */
  function choose(scenario) {
    chosen = scenario;
    for (const card of cards) card.setAttribute("aria-pressed", String(card.dataset.scenario === scenario.name));
    showSetup(scenario, catalogue);
  }

  const cards = scenarios.map((scenario) => scenarioCard(scenario, () => choose(scenario)));
  fill(byId("scenarios"), ...cards);
  choose(chosen);
  listSaves(catalogue.saves);

  byId("seats").addEventListener("change", describeSeats, { signal });
  byId("begin").addEventListener("click", () => begin({ scenario: chosen.name, seats: seats() }), { signal });
  const lessons = guided.map(({ name, game }, index) =>
    button(
      { id: index ? null : "tutorial", class: index ? null : "gold", "data-tutorial": name },
      () => begin({ scenario: name, seats: {}, tutorial: true }),
      index ? `Or learn ${game}` : "New here? Play the guided first game",
    ),
  );
  fill(byId("tutorials"), ...lessons);
  const picker = inputById("import");
  const upload = async () => {
    const body = await picker.files?.[0]?.arrayBuffer();
    picker.value = "";
    const headers = { "Content-Type": "application/octet-stream" };
    enter(await request("/api/import", { method: "POST", headers, body, signal }));
  };
  picker.addEventListener("change", () => picker.files?.length && attempt(upload), { signal });

  document.title = "tkenv";
  byId("start").hidden = false;
  setState("start");
}

/**
 * @param {ScenarioCard} scenario
 * @param {() => void} onChoose
 */
function scenarioCard(scenario, onChoose) {
  return button(
    { class: "scenario", "data-scenario": scenario.name },
    onChoose,
    html("img", { src: `/api/scenarios/${encodeURIComponent(scenario.name)}/preview`, alt: "", loading: "lazy" }),
    html("b", {}, scenario.title),
    html("span", { class: "quiet" }, `${scenario.game}. ${scenario.length}`),
  );
}

/**
 * @param {ScenarioCard} scenario
 * @param {Catalogue} catalogue
 */
function showSetup(scenario, catalogue) {
  const agents = catalogue.agents.filter((agent) => scenario.agents.includes(agent.id));
  const usual = scenario.agents.includes(catalogue.default_agent) ? catalogue.default_agent : agents[0].id;
  const before = Object.values(seats());
  fill(byId("setup-title"), scenario.title);
  fill(byId("setup-description"), scenario.description);
  fill(byId("setup-goals"), ...scenario.goals.map((goal) => html("li", {}, goal)));
  const groups = [...new Set(agents.map((agent) => agent.group))];
  const rows = scenario.factions.map((faction, index) => {
    const select = html("select", { "data-seat": faction }, html("option", { value: HUMAN }, "Human"));
    for (const label of groups) {
      const members = agents.filter((agent) => agent.group === label);
      select.append(html("optgroup", { label }, ...members.map((a) => html("option", { value: a.id }, a.label))));
    }
    const kept = before[index] === HUMAN || scenario.agents.includes(before[index]);
    select.value = kept ? before[index] : index === 0 && !before[index] ? HUMAN : usual;
    return html("label", {}, html("b", {}, capitalised(faction)), select);
  });
  fill(byId("seats"), ...rows);
  describeSeats();
}

/** @returns {Record<string, string>} */
function seats() {
  const selects = [...byId("seats").querySelectorAll("select")];
  return Object.fromEntries(selects.map((select) => [select.dataset.seat, select.value]));
}

function describeSeats() {
  const humans = Object.entries(seats()).filter(([, player]) => player === HUMAN);
  const sides = humans.map(([faction]) => capitalised(faction)).join(" and ");
  let note = `Hot seat: ${sides} take turns at this screen. A side’s secrets are shown only once it has taken over.`;
  if (humans.length === 0) note = "You watch the bots play each other.";
  if (humans.length === 1) note = `You play the ${capitalised(humans[0][0])} side against the AI.`;
  fill(byId("seats-note"), note);
}

/** @param {SaveCard} save */
function outcome({ score, seats }) {
  return score ? `finished, ${capitalised(Object.keys(seats)[0])} ${score > 0 ? "won" : "lost"}` : "finished, drawn";
}

/**
 * @param {SaveCard} save
 * @param {() => void} onDelete
 */
function saveRow(save, onDelete) {
  const id = encodeURIComponent(save.id);
  const players = Object.entries(save.seats).map(([faction, player]) => `${capitalised(faction)}: ${player}`);
  const updated = new Date(save.updated).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return html(
    "li",
    { "data-save": save.id },
    html(
      "a",
      { class: "about", href: `#/game/${id}` },
      html("b", {}, save.title),
      ` · ${save.over ? outcome(save) : save.turn}`,
      html("div", { class: "quiet" }, [...players, updated].join(" · ")),
    ),
    html("a", { class: "button", href: `#/game/${id}` }, save.over ? "Open" : "Resume"),
    html("a", { class: "button", href: `#/replay/${id}` }, "Replay"),
    button({ class: "danger" }, onDelete, "Delete"),
  );
}
