"""The counters that a card brings into play (1.1.2.2)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs

from ..pack.card_spec import EffectSpec
from ..rules.geography import has_enemy_piece
from ..rules.numbering import ASIDE, DELAY_BOX, POOL, STRATEGIC_WARFARE
from ..rules.steps import STEPS
from ..rules.terms import Cause, Group, Kind, Step
from .europe import Europe

PLACES = {"pool": POOL, "delay": DELAY_BOX, "strategic warfare": STRATEGIC_WARFARE}


def _may_enter(europe: Europe, faction: int, unit: int) -> bool:
    counter = europe.counters[unit]
    if counter.place != ASIDE or not (europe.board.prints[unit].group == Group.CARD or counter.kind == Kind.MARKER):
        return False
    return bool(europe.board.countries[counter.nation].major) or europe.is_active(counter.nation, faction)


def enter(europe: Europe, faction: int, effect: EffectSpec) -> None:
    kinds = europe.script.kinds
    for kind, count in effect.add.items():
        units = [unit for unit in kinds.get(kind, ()) if _may_enter(europe, faction, unit)][:count]
        if effect.to == "map":
            europe.then(*(place_reinforcement(faction, unit=unit) for unit in units if europe.counters[unit].steps))
        else:
            for unit in units:
                europe.send(unit, PLACES[effect.to], Cause.ARRIVAL)


@STEPS.menu(Step.DEPLOY)
def place_reinforcement(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"Place {europe.names.counters[args.unit]} in a City of its Home Country (2.3.2.4).")
    for city in europe.cities(europe.counters[args.unit].nation):
        if not has_enemy_piece(europe.state, args.faction, city):
            place = partial(europe.send, args.unit, city, Cause.ARRIVAL)
            menu.place(city, f"Place it in {europe.names.describe_place(city)}", place)
    return menu
