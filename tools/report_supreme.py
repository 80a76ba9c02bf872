"""The milestones of The Supreme Commander's whole war: python -m tools.report_supreme [AGENT] [GAMES]"""

import sys
from typing import Any

import tkagents
import tkenv
from tkenv.games.supreme_commander.rules.lands import FRANCE, MAINLAND_FRANCE, POLAND, RUSSIA, UK, USA, areas
from tkenv.games.supreme_commander.rules.numbering import NUM_HEXES, TURN_NAMES, turn
from tkenv.games.supreme_commander.rules.terms import AXIS, Kind, Status
from tkenv.jit.bits import members
from tkenv.jit.records import NONE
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


def _has_soviet_city(board: Any, state: Any) -> bool:
    hexes = (city.hex for city in board.cities[: board.num_cities])
    return any(board.hexes[at].area == RUSSIA and state.nations[state.control[at]].faction == AXIS for at in hexes)


def _is_ashore(board: Any, state: Any) -> bool:
    """A British or US unit, other than a partisan, stands in a city of the continent."""
    return any(
        counter.nation in (UK, USA)
        and counter.place < NUM_HEXES
        and board.prints[unit].kind != Kind.PARTISAN
        and CONTINENT >> board.hexes[counter.place].area & 1
        and board.hexes[counter.place].city != NONE
        for unit in members(state.troops)
        for counter in [state.counters[unit]]
    )


def milestones(agent: Any, seed: int) -> dict[str, int]:
    games, found, expelled = (
        tkenv.VectorGame("tsc-europe-at-war", seeds=[seed], autoreset=False),
        dict[str, int](),
        False,
    )
    while not (result := games.play(agent, STRIDE)).terminated[0]:
        board, state = games._rules.board, games._table.state(0)
        fallen, ashore = state.nations[FRANCE].collapsed > 0, _is_ashore(board, state)
        reached = (
            state.nations[POLAND].status == Status.CONQUERED and state.turn <= turn(3),
            fallen and state.turn <= turn(12),
            fallen,
            _has_soviet_city(board, state),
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
