"""The odds of a battle, as the rules weigh it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tkenv.engine.words import word
from tkenv.jit.records import NONE

from ..pack.ruleset import SupremeCommander
from ..rules import strength
from ..rules.board import look_up
from ..rules.numbering import NOWHERE, NUM_HEXES
from ..rules.state import Engagement, Force, State
from ..rules.terms import ATTACKER, DEFENDER, DIE, Kind, Reason


@dataclass(frozen=True)
class Side:
    units: tuple[str, ...]
    hq: str | None  # that supports it
    parts: Mapping[str, int]  # of its strength, such as "units", "flanks" and "terrain" (13.2.3)
    total: int
    hqs_in_range: tuple[str, ...]  # that could still support it (13.1.1)


@dataclass(frozen=True)
class Odds:
    hex: str
    origin: str | None  # None if only an Airborne corps attacks
    attack: Side
    defence: Side
    column: int
    modifiers: Mapping[str, int]  # of the die: "weather" and "air support"
    results: tuple[tuple[int, int], ...]  # for each face of the die: the attacker's losses, and the defender's

    @property
    def expected_losses(self) -> tuple[float, float]:
        ours, theirs = (sum(losses) / DIE for losses in zip(*self.results, strict=True))
        return ours, theirs


def imagined(rules: SupremeCommander, state: State, target: int, units: Sequence[int], hq: int = NONE) -> Odds:
    """Of an attack by some units that stand together."""
    engagement = rules.scratch.engagement
    strength.open_engagement(engagement, state.counters[units[0]].place, target)
    for unit in units:
        strength.join(engagement.forces[ATTACKER], unit)
    strength.add_paratroops(rules.board, state, engagement)
    strength.add_defenders(rules.board, state, engagement, False)
    engagement.forces[ATTACKER].hq = hq
    return _weighed(rules, state, engagement, 0)


def declared(rules: SupremeCommander, state: State, index: int, hq: int = NONE) -> Odds:
    """With an HQ, as it would be if that supported its own side."""
    engagement = rules.scratch.engagement
    strength.draw_up(rules.board, state, engagement, index)
    if hq != NONE:
        side = min(state.nations[state.counters[hq].nation].faction, 1)
        engagement.forces[ATTACKER if side == state.side else DEFENDER].hq = hq
    return _weighed(rules, state, engagement, state.attacks[index].air)


def _weighed(rules: SupremeCommander, state: State, engagement: Engagement, air: int) -> Odds:
    board, places, target = rules.board, rules.names.places, engagement.target
    column = strength.weigh(board, state, rules.scratch, engagement)
    modifiers = {"weather": strength.weather_modifier(board, state, target), "air support": air}
    tables = board.charts.attacker_losses, board.charts.defender_losses
    rolls = (die + sum(modifiers.values()) for die in range(1, DIE + 1))
    results = tuple((look_up(tables[0], column, roll), look_up(tables[1], column, roll)) for roll in rolls)
    attack, defence = (_side(rules, state, force, target) for force in engagement.forces)
    origin = None if engagement.origin == NOWHERE else places[engagement.origin]
    modifiers = {reason: amount for reason, amount in modifiers.items() if amount}
    return Odds(places[target], origin, attack, defence, column, modifiers, results)


def _side(rules: SupremeCommander, state: State, force: Force, target: int) -> Side:
    board, names = rules.board, rules.names.counters
    hqs = (
        unit
        for unit in rules.counters_by_kind[Kind.HQ]
        if force.hq == NONE
        and state.counters[unit].place < NUM_HEXES
        and strength.may_support(board, state, force, target, unit)
    )
    return Side(
        tuple(names[unit] for unit in force.units[: force.count]),
        None if force.hq == NONE else names[force.hq],
        {word(reason): force.parts[reason] for reason in Reason if force.parts[reason]},
        force.total,
        tuple(names[unit] for unit in hqs),
    )
