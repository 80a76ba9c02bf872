// The Balance tab: `tk balance` on the change in hand.

import { messageOf, post, request } from "../api.js";
import { byId, fill, html, inputById, show, sleep } from "../dom.js";

/** @import { BalanceStatus } from "./protocol.js" */

const PATH = "/api/editor/balance";
const POLL_MILLISECONDS = 500;

/** @param {BalanceStatus | null} status */
function draw(status) {
  const isRunning = status?.state === "running";
  byId("balance-run").hidden = isRunning;
  byId("balance-stop").hidden = !isRunning;
  byId("balance-status").dataset.state = status?.state ?? "";
  if (!status) return show("balance-status");
  const { state, done, total, lines } = status;
  show(
    "balance-status",
    isRunning && html("progress", { max: total, value: done || null, "aria-label": "Games played" }),
    (isRunning || state === "stopped") && html("p", {}, `${isRunning ? "Played" : "Stopped after"} ${done} of ${total} games.`),
    ...lines.map((line) => html("p", {}, line)),
    state === "done" && html("a", { href: `${PATH}/report`, target: "_blank" }, "Open the report"),
  );
}

/**
 * @param {string[]} agents
 * @param {() => number} version
 * @param {AbortSignal} signal
 */
export function openBalance(agents, version, signal) {
  /** @param {Promise<BalanceStatus | null>} asked */
  async function follow(asked) {
    try {
      for (let status = await asked; ; status = await request(PATH, { signal })) {
        draw(status);
        if (status?.state !== "running") return;
        await sleep(POLL_MILLISECONDS);
      }
    } catch (error) {
      if (!signal.aborted) draw({ state: "failed", done: 0, total: 0, lines: messageOf(error).split("\n") });
    }
  }

  fill(byId("balance-agent"), ...agents.map((agent) => html("option", { selected: agent === "trained" ? "" : null }, agent)));
  const wish = () => ({ version: version(), agent: inputById("balance-agent").value, games: Number(inputById("balance-games").value) });
  byId("balance-run").addEventListener("click", () => follow(post(PATH, wish(), signal)), { signal });
  byId("balance-stop").addEventListener("click", () => follow(request(PATH, { method: "DELETE", signal })), { signal });
  follow(request(PATH, { signal }));
}
