"""Replacement steps from cards and markers (1.3.1, 1.3.2)."""

from collections.abc import Mapping
from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..pack.card_spec import SELECTED, StepsSpec
from ..rules.numbering import STRATEGIC_WARFARE
from ..rules.steps import STEPS
from ..rules.terms import AXIS, Option, Posture, PostureBox, Step, Token
from .europe import Europe
from .requirements import named_country


def grant(europe: Europe, faction: int, nation: int, *, infantry: int = 0, armor: int = 0, colonial: int = 0) -> bool:
    """Put steps in hand, if the country is active for the faction."""
    if not europe.is_active(nation, faction):
        return False
    area = europe.areas[nation]
    area.infantry += infantry
    area.armor += armor
    area.colonial += colonial
    return True


def grant_listed(europe: Europe, args: TaskArgs, listed: Mapping[str, StepsSpec], minor_steps: int) -> bool:
    """Put the steps that a card or table lists in hand. Returns whether there are any."""
    europe.state.minor_steps += minor_steps
    granted = minor_steps > 0
    for name, steps in listed.items():
        nation = args.country if name == SELECTED else named_country(europe, name)
        granted |= grant(
            europe, args.faction, nation, infantry=steps.infantry, armor=steps.armor, colonial=steps.colonial
        )
    return granted


@STEPS.task
def seasonal_replacements(europe: Europe, args: TaskArgs) -> None:
    """Put the steps in hand, for the kernel step that follows."""
    current = europe.displays.hands[args.faction].current
    if current != NONE:
        card = europe.names.card_specs[current]
        grant_listed(europe, args, card.replacements, card.minor_replacements)
    _strategic_warfare(europe, args.faction)
    if args.faction == AXIS:
        _vp_track(europe)


def _strategic_warfare(europe: Europe, faction: int) -> None:
    """Rules 1.3.2.1, 1.3.2.2, 1.3.2.5 and 1.3.2.6. A marker's back is its +2 side."""
    powers, counters = europe.board.powers, europe.counters
    in_force = partial(europe.markers, at=STRATEGIC_WARFARE)
    russia_at_war = europe.displays.postures[PostureBox.RUSSIA].posture == Posture.WAR
    if russia_at_war and in_force(Token.ANTI_COMINTERN_CRUSADE):
        grant(europe, faction, powers.germany, colonial=1)
    for marker in in_force(Token.MINOR_COUNTRY_PRODUCTION, faction=faction):
        europe.state.minor_steps += 1 + counters[marker].face
    if in_force(Token.US_VICTORY_PROGRAM):
        grant(europe, faction, powers.united_states, infantry=1, armor=1)
    for marker in in_force(Token.WAR_ECONOMY):
        grant(europe, faction, counters[marker].nation, armor=1 + counters[marker].face)  # either type (1.3.3.1)


def _vp_track(europe: Europe) -> None:
    """Rules 1.3.2.3 and 1.3.2.4."""
    displays = europe.displays
    tide = displays.vp_box if displays.axis_tide else 0
    if displays.ss_europa != NONE and tide + displays.ss_europa:
        europe.then(exchange_steps(AXIS, amount=tide + displays.ss_europa))
    if displays.no_retreat != NONE and tide:
        europe.then(exchange_steps(AXIS, amount=tide))


@STEPS.menu(Step.CHOOSE_COURSE)
def exchange_steps(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"Germany receives {args.amount} more infantry steps. A pair may become one armor step (1.3.2).")
    for armor in range(args.amount // 2 + 1):
        infantry = args.amount - 2 * armor
        take = partial(grant, europe, AXIS, europe.board.powers.germany, infantry=infantry, armor=armor)
        menu.option(Option(Option.FIRST + armor), f"Take {infantry} infantry and {armor} armor", take)
    return menu
