"""A combat before its dice are rolled."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tkenv.engine.words import word
from tkenv.jit.records import NONE, copy_of

from ..pack.ruleset import UnconditionalSurrender
from ..rules.combat import draw_up
from ..rules.commitments import add_to
from ..rules.modifiers import final_value, find_modifiers, result_of
from ..rules.state import Battle, State
from ..rules.terms import ATTACKER, DEFENDER, FACTION_NAMES, Fight, Reason, Result


@dataclass(frozen=True)
class Side:
    faction: str
    units: tuple[str, ...]  # the one that leads comes first
    modifiers: dict[str, int]  # on its die, by reason
    total: int  # of those, within their limits
    halved: tuple[str, ...]  # each of these reasons halves the modified die
    values: tuple[int, ...]  # what each face of the die comes to


@dataclass(frozen=True)
class Prospect:
    """Air Support counts only once it is certain."""

    fight: str  # "mobile attack", "assault", "landing", "strike"...
    attacker: Side
    defender: Side
    chances: dict[str, float]  # of AA, AS, NE, DR, DD and DE

    @property
    def win_chance(self) -> float:
        """That the defender is beaten."""
        return sum(self.chances[result] for result in ("DR", "DD", "DE"))


def planned(rules: UnconditionalSurrender, state: State, fight: Fight, units: Sequence[int], defender: int) -> Battle:
    """A battle that is not one of the position's. The first of the attacking units leads."""
    draw_up(rules.board, state, battle := Battle(), fight, units[0], defender, state.counters[defender].place)
    battle.forces[ATTACKER].second, battle.forces[ATTACKER].third = [*units[1:], NONE, NONE][:2]
    return battle


def with_commitment(rules: UnconditionalSurrender, battle: Battle, side: int, counter: int) -> Battle:
    add_to(rules.board, (battle := copy_of(battle)).forces[side], counter)
    return battle


def _side(rules: UnconditionalSurrender, state: State, battle: Battle, side: int) -> Side:
    find_modifiers(rules.board, state, battle, side, found := rules.scratch.modifiers)
    force, listed = battle.forces[side], list(zip(found.reasons[: found.count], found.values, strict=False))
    return Side(
        FACTION_NAMES[force.faction],
        tuple(rules.names.counters[unit] for unit in (force.unit, force.second, force.third) if unit != NONE),
        {word(Reason(reason)): value for reason, value in listed if value},
        found.total,
        tuple(word(Reason(reason)) for reason, value in listed if not value),
        tuple(final_value(die, found.total, found.halvings) for die in range(1, 7)),
    )


def prospect_of(rules: UnconditionalSurrender, state: State, battle: Battle) -> Prospect:
    """An air unit that has been committed is taken to give its support, unless the enemy has one too."""
    battle = copy_of(battle)
    for side, force in enumerate(battle.forces):
        force.air_support |= force.air != NONE and battle.forces[1 - side].air == NONE
    attacker, defender = (_side(rules, state, battle, side) for side in (ATTACKER, DEFENDER))
    counts = Counter(result_of(rules.board, ours, theirs) for ours in attacker.values for theirs in defender.values)
    chances = {result.name: counts[result] / counts.total() for result in Result}
    return Prospect(word(Fight(battle.kind)), attacker, defender, chances)
