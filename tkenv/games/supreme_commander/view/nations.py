"""Nations, their purses, and what things cost."""

from collections.abc import Mapping
from dataclasses import dataclass

from tkenv.engine.words import word

from ..pack.ruleset import faction_name
from ..pack.scenario_spec import LEANINGS
from ..rules.board import Board
from ..rules.economy import takings
from ..rules.lands import NATIONS, NUM_POWERS
from ..rules.state import State
from ..rules.terms import TECH_NAMES, Status


@dataclass(frozen=True)
class Nation:
    name: str
    status: str  # "neutral", "inactive", "active", "ally", "controlled" or "conquered"
    faction: str | None
    patron: str | None  # the power that a minor follows
    conqueror: str | None
    enemies: tuple[str, ...]
    standing: str | None  # on the Diplomacy Chart, from "A3" through "N" to "G3"
    treasury: int | None  # None if it has no MSP of its own
    income: int  # what it would collect now
    technology: Mapping[str, int]
    strategic_moves: int  # that it has left in this turn
    has_collapsed: bool


@dataclass(frozen=True)
class Price:
    """In MSP. The `cost` is more than what is `listed` if it would overdraw the treasury (10.2.2)."""

    listed: int
    cost: int


@dataclass(frozen=True)
class Attempt:
    """At diplomacy (10.4)."""

    chance: float
    price: Price


def nation_of(board: Board, state: State, number: int) -> Nation:
    own, is_power = state.nations[number], number < NUM_POWERS
    moves = board.days[state.turn].strategic_moves[number] - own.strategic_moves if is_power else 0
    return Nation(
        NATIONS[number],
        word(Status(own.status)),
        faction_name(state, number) or None,
        NATIONS[own.patron] if own.patron not in (0, number) else None,
        NATIONS[own.conqueror] if own.status == Status.CONQUERED else None,
        tuple(name for other, name in enumerate(NATIONS) if state.relations[number].foes >> other & 1),
        LEANINGS[own.leaning + len(LEANINGS) // 2] if own.charted else None,
        own.treasury if own.has_purse else None,
        takings(board, state, number) if own.has_purse else 0,
        {tech: each.level for tech, each in zip(TECH_NAMES, own.techs, strict=True)},
        max(0, moves),
        own.collapsed > 0,
    )
