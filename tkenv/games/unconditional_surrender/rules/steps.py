"""The game's steps, and shorthand for writing them. `tkenv.engine.steps` says how one is declared."""

from tkenv.engine.actions import Action, offer
from tkenv.engine.agenda import push
from tkenv.engine.names import Names
from tkenv.engine.steps import Steps
from tkenv.engine.words import word
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .numbering import AT_HAND, HOLDING, NOWHERE, NUM_HEXES
from .state import Battle, Scratch, State
from .terms import ACTIONS, ALOFT, FIRST_COUNTER, FIRST_PLACE, FIRST_WATER, ON_LAND, Errand, Fight, Option, Step

ON_MAP, IN_PLAY = range(NUM_HEXES), range(NOWHERE)
_ERRANDS = {Errand.SUPPLY: "supply line", Errand.INVASION: "invasion", Errand.BOMBING: "Bombing Run"}


def _battle(names: Names, battle: Battle) -> str:
    where = f" at {names.describe_place(battle.hex)}" if battle.hex < NUM_HEXES else ""
    return f"the {word(Fight(battle.kind))}{where or (f' in {names.zones[battle.water]}' if battle.water else '')}"


def _blanks(names: Names, state: State, picked: Action | None) -> dict[str, str]:
    mission = state.mission
    counter = state.counters[names.counter(picked.unit)] if picked and picked.unit else None
    ship, raider = (names.counters[unit] if unit != NONE else "" for unit in (mission.ship, mission.raider))
    army = state.cells[names.places.numbers[picked.hex]].army if picked and picked.hex else 0
    return {
        "battle": _battle(names, state.battles[ALOFT if state.battles[ALOFT].kind else ON_LAND]),
        "ship": ship,
        "raider": raider,
        "errand": _ERRANDS.get(Errand(mission.errand), "voyage"),
        "position": names.zones[mission.water] if mission.water else names.describe_place(mission.hex),
        "goal": names.describe_place(mission.goal),
        "points": str(state.activation.points),
        "activate": "Play" if counter and counter.place == AT_HAND else "Activate",
        "purchase": "Buy back" if counter and counter.place == HOLDING else "Mobilize",
        "go": "Attack" if army & ~(1 << state.phasing) else "Move to",
    }


STEPS = Steps(Step, ACTIONS, Option, NOWHERE, blanks=_blanks)


@kernel
def then(state: State, step: int, faction: int, unit: int) -> None:
    """Push a step. Those pushed later are played first."""
    push(state.agenda, step, faction, unit, NOWHERE, 0, 0)


@kernel
def then_at(state: State, step: int, faction: int, unit: int, place: int) -> None:
    push(state.agenda, step, faction, unit, place, 0, 0)


@kernel
def then_with(state: State, step: int, faction: int, amount: int) -> None:
    push(state.agenda, step, faction, NONE, NOWHERE, amount, 0)


@kernel
def offer_option(scratch: Scratch, option: int) -> None:
    offer(scratch.offers, option)


@kernel
def offer_unit(scratch: Scratch, unit: int) -> None:
    offer(scratch.offers, FIRST_COUNTER + unit)


@kernel
def offer_hex(scratch: Scratch, place: int) -> None:
    offer(scratch.offers, FIRST_PLACE + place)


@kernel
def offer_water(scratch: Scratch, water: int) -> None:
    offer(scratch.offers, FIRST_WATER + water)


@kernel
def offer_if_alone(scratch: Scratch, option: int) -> None:
    """For a step that has to do something even when it has no choice to offer."""
    if scratch.offers.count == 0:
        offer(scratch.offers, option)
