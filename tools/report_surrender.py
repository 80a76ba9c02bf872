"""The milestones of campaigns of Unconditional Surrender!: python -m tools.report_surrender [AGENT] [GAMES]"""

import sys
from typing import Any

import tkagents
import tkenv
from tkenv.games.unconditional_surrender.rules.lands import AREAS, FRANCE, POLAND, USSR
from tkenv.games.unconditional_surrender.rules.numbering import TURN_NAMES, turn_of
from tkenv.games.unconditional_surrender.rules.terms import AXIS, WESTERN, Status
from tktraining.seeds import arena_seeds
from tools.milestones import print_milestones

CONTINENT = {"Northern France", "Southern France", "Belgium", "Netherlands", "Italy", "Germany", "Denmark"}
STRIDE = 100  # decisions between looks at a game
POLAND_FALLS, FRANCE_FALLS = "Poland is conquered in 1939", "France is conquered in 1940"
INVASION, LANDING = "The Axis takes a city of the USSR", "The West lands and takes a city, after France's fall"


def _cities(board: Any, state: Any, faction: int) -> dict[int, int]:
    """Each one that the faction holds, with its area."""
    return {
        at: board.hexes[board.sites[at].hex].area
        for at in range(board.num_cities)
        if state.cities[at].control == faction
    }


def milestones(agent: Any, seed: int) -> dict[str, int]:
    """The turn of each that the game reaches."""
    games, found, held = tkenv.VectorGame("use-main-event", seeds=[seed], autoreset=False), dict[str, int](), None
    board, turn = games._rules.board, 0
    while not (result := games.play(agent, STRIDE)).terminated[0]:
        state = games._table.state(0)
        turn = state.turn
        ashore = {city for city, area in _cities(board, state, WESTERN).items() if AREAS[area] in CONTINENT}
        fallen = state.countries[FRANCE].status == Status.CONQUERED
        reached = {
            POLAND_FALLS: state.countries[POLAND].status == Status.CONQUERED and state.turn < turn_of(1940, "Jan"),
            FRANCE_FALLS: fallen and state.turn < turn_of(1941, "Jan"),
            INVASION: any(state.areas[area].country == USSR for area in _cities(board, state, AXIS).values()),
            LANDING: held is not None and not held and bool(ashore),
        }
        found = {name: turn for name, now in reached.items() if now} | found
        held = ashore if fallen else None
    return found | {"The Axis wins" if result.final_score[0] > 0 else "The Allies win": turn}


def main(name: str = "scripted", count: str = "200") -> None:
    agent = tkagents.load(name)
    wars = [milestones(agent, seed) for seed in arena_seeds(0, int(count))]
    print_milestones(
        wars, (POLAND_FALLS, FRANCE_FALLS, INVASION, LANDING, "The Axis wins", "The Allies win"), TURN_NAMES
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
