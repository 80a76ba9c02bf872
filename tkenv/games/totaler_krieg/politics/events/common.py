"""What several events share."""

from collections.abc import Callable

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.records import NONE

from ...rules.terms import AXIS, Kind, Option
from ..activation import activate, activate_as_allied
from ..europe import Europe
from ..influence import shielded_by_civil_war

ALTERNATIVES = (Option.FIRST, Option.SECOND, Option.THIRD, Option.FOURTH, Option.FIFTH, Option.SIXTH)
FACTION_OPTIONS = (Option.AXIS, Option.WESTERN, Option.SOVIET)


def befalls_neutral(europe: Europe, rule: str, args: TaskArgs) -> bool:
    """Whether an event can be applied to `args.country`, a neutral that is not in Civil War. If so, it is announced."""
    if not europe.is_neutral(args.country) or shielded_by_civil_war(europe, args.country):
        return False
    europe.announce(rule, args.faction, args.country)
    return True


def major_of(europe: Europe, faction: int) -> int:
    """The Major Country that makes a faction's demands."""
    powers = europe.board.powers
    return (powers.germany, powers.britain, powers.russia)[faction]


def make_enemy(faction: int, country: int, how: int = 0) -> Call:
    """Activate a neutral against a faction: as an Allied Country (13.5), or as an Axis one."""
    return (activate_as_allied if faction == AXIS else activate)(AXIS, country=country, amount=how)


def grant_blitz(europe: Europe, faction: int) -> None:
    europe.displays.hands[faction].blitz += 1


def support_units(europe: Europe, faction: int, reachable: Callable[[int], bool]) -> list[int]:
    """A faction's support units in the places that an event can reach, without duplicates."""
    table = europe.table
    units = europe.where(
        (table["faction"] == faction) & (table["kind"] >= Kind.AIR) & (table["kind"] <= Kind.SUB_FLEET)
    )
    return europe.spare([unit for unit in units if reachable(europe.counters[unit].place)])


def first(units: list[int]) -> int:
    return units[0] if units else NONE


def offer_area_tables(europe: Europe, menu: Menu, roll: Callable[[int], Call]) -> Menu:
    for index, (option, name) in enumerate(zip(ALTERNATIVES, europe.pack.cards.area_tables, strict=False)):
        menu.option(option, f"Roll on the Area Table: {name.title()}", roll(index))
    return menu
