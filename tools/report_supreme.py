"""The milestones of The Supreme Commander's whole war: python -m tools.report_supreme [AGENT] [GAMES]"""

import sys
from typing import Any

import tkagents
import tkenv
from tkenv.games.supreme_commander.rules.lands import FRANCE, MAINLAND_FRANCE, POLAND, RUSSIA, areas
from tkenv.games.supreme_commander.rules.numbering import TURN_NAMES, turn
from tkenv.games.supreme_commander.rules.terms import AXIS, WESTERN, Status
from tktraining.seeds import arena_seeds
from tools.milestones import print_milestones

CONTINENT = MAINLAND_FRANCE | areas("Belgium", "Netherlands", "Italy", "Germany", "Denmark")
STRIDE = 60  # decisions between looks at a game
EVENTS = (
    "Poland is conquered in 1939",
    "France falls in 1940",
    "France falls at any time",
    "The Axis takes a city of the USSR",
    "The West lands and takes a city, after France's fall",
)
RESULTS = {1: "The Axis wins", 0: "It is a draw", -1: "The Allies win"}


def _holds_city(board: Any, state: Any, faction: int, within: int) -> bool:
    hexes = (city.hex for city in board.cities[: board.num_cities])
    return any(
        within >> board.hexes[at].area & 1 and state.nations[state.control[at]].faction == faction for at in hexes
    )


def milestones(agent: Any, seed: int) -> dict[str, int]:
    games, found, expelled = (
        tkenv.VectorGame("tsc-europe-at-war", seeds=[seed], autoreset=False),
        dict[str, int](),
        False,
    )
    while not (result := games.play(agent, STRIDE)).terminated[0]:
        board, state = games._rules.board, games._table.state(0)
        fallen, ashore = state.nations[FRANCE].collapsed > 0, _holds_city(board, state, WESTERN, CONTINENT)
        reached = (
            state.nations[POLAND].status == Status.CONQUERED and state.turn <= turn(3),
            fallen and state.turn <= turn(12),
            fallen,
            _holds_city(board, state, AXIS, 1 << RUSSIA),
            expelled and ashore,
        )
        found = {event: state.turn for event, now in zip(EVENTS, reached, strict=True) if now} | found
        expelled |= fallen and not ashore
    score = float(result.final_score[0])
    return found | {RESULTS[(score > 0) - (score < 0)]: games._table.state(0).turn}


def main(name: str = "scripted", count: str = "200") -> None:
    agent = tkagents.load(name)
    print_milestones(
        [milestones(agent, seed) for seed in arena_seeds(0, int(count))], [*EVENTS, *RESULTS.values()], TURN_NAMES
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
