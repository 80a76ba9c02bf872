"""How fast the page answers in a campaign, through a real server: python -m tools.time_page [TURNS]"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import tkagents
import tkenv
from tools.browser import Server, launch
from tools.player import Player

SCENARIO, YEAR = "campaign-1939", "1942"  # the clicks are timed in the thick of the war, with a long log to save

# For each click that goes to the server: the milliseconds from the release of the button until the answer has arrived,
# and until the first frame after the page has taken the answer in. Animation after that frame is not counted.
STOPWATCH = """
window.clicks = [];
let released = 0;
for (const kind of ["pointerup", "keydown"]) addEventListener(kind, event => { released = event.timeStamp; }, true);
const text = Response.prototype.text;
Response.prototype.text = async function () {
    const answer = await text.call(this);
    if (this.url.endsWith("/gesture") && released) { // what the page sends by itself is no click
        const start = released, answered = performance.now() - start;
        released = 0;
        requestAnimationFrame(() => setTimeout(() => clicks.push([answered, performance.now() - start])));
    }
    return answer;
};
"""


def war_in_progress() -> tkenv.Game:
    game, bot = tkenv.Game(SCENARIO, seed=1), tkagents.load("scripted")
    while not (view := game.view()).turn.endswith(YEAR):
        game.step(bot.act(view))
    return game


def time_clicks(browser: Browser, folder: Path, faction: str, turns: int) -> list[list[float]]:
    server = Server("play", folder / "war.tkgame", "--as", faction, "--saves", folder / "saves", folder=folder)
    try:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.add_init_script(STOPWATCH)
        (player := Player(page, moves_per_phase=12)).open(server.url)
        last = player.snapshot()["scenery"]["status"]["turn_number"] + turns
        player.play_until(lambda: player.is_over or player.snapshot()["scenery"]["status"]["turn_number"] >= last, 5000)
        clicks: list[list[float]] = page.evaluate("clicks")
        page.close()
    finally:
        server.kill()
    return clicks


def time_turns(browser: Browser, server: Server) -> list[float]:
    """The milliseconds of each faction turn in a game of `trained` against itself, the defender's choices included."""
    client = browser.new_context(base_url=server.url, extra_http_headers={"Origin": server.url.rstrip("/")}).request
    seats = dict.fromkeys(("axis", "soviet"), "trained")
    game = client.post("/api/games", data={"scenario": "barbarossa", "seats": seats, "seed": 1}).json()["id"]
    began, turns = time.perf_counter(), []
    now = client.get(f"/api/games/{game}").json()
    while now["thinking"]:
        before, since = now["scenery"]["status"], now["first_beat"] + len(now["beats"])
        now = client.get(f"/api/games/{game}?since={since}&after={now['version']}").json()
        status = now["scenery"]["status"]
        if status["result"] or (status["turn"], status["phasing"]) != (before["turn"], before["phasing"]):
            turns.append(1000 * (time.perf_counter() - began))
            began = time.perf_counter()
    if not now["scenery"]["status"]["result"]:
        raise RuntimeError(f"The bots stopped: {now['problem']}")
    return turns


def report(what: str, times: list[float], goal: float) -> None:
    print(
        f"{what}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms; "
        f"{sum(each <= goal for each in times)} of {len(times)} within {goal} ms"
    )


def measure(turns: int = 1) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser, game = launch(playwright), war_in_progress()
        game.save(Path(folder, "war.tkgame"))
        clicks = [click for faction in game.factions for click in time_clicks(browser, Path(folder), faction, turns)]
        report("Click to answer", [answered for answered, _ in clicks], 100)
        report("Click to frame", [drawn for _, drawn in clicks], 100)
        server = Server("play", "--saves", Path(folder, "saves"), folder=Path(folder))
        try:
            report("Faction turn of trained in barbarossa", time_turns(browser, server), 2000)
        finally:
            server.kill()


if __name__ == "__main__":
    measure(*map(int, sys.argv[1:]))
