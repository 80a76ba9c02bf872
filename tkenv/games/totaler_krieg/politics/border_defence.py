"""The Border Defense Check (16.5.4)."""

from functools import partial

from tkenv.engine.tasks import Call, Menu, TaskArgs

from ..rules.border import (
    Garrisons,
    chart_border,
    has_border_to_defend,
    inspect_border,
    is_annexed,
    list_guards,
    list_posts_for,
    may_break_down_for,
)
from ..rules.numbering import NOWHERE
from ..rules.organization import start_breakdown
from ..rules.steps import STEPS
from ..rules.terms import AXIS, SOVIET, Option, Step
from .casualties import describe
from .europe import Europe


class Inspection:
    """The Border Defense as it stands."""

    def __init__(self, europe: Europe) -> None:
        board, state = europe.board, europe.state
        chart_border(board, state, europe.border)
        self._europe, self._about = europe, (europe.border, Garrisons())
        self._regions = sorted(each.region for each in board.borderlands if is_annexed(board, state, each.region))
        self.is_short = inspect_border(board, state, *self._about)

    def destinations(self, unit: int, region: int) -> list[int]:
        return self._europe.listed(list_posts_for, self._europe.board, self._europe.state, *self._about, unit, region)

    def may_break_down(self, unit: int, region: int) -> bool:
        return may_break_down_for(self._europe.board, self._europe.state, *self._about, unit, region)

    def sources(self, region: int, place: int = NOWHERE) -> list[int]:
        europe = self._europe
        return europe.listed(list_guards, europe.board, europe.state, europe.scratch, *self._about, region, place)

    def regions_to_fill(self) -> list[int]:
        return [region for region in self._regions if self.sources(region)]


def check_border_defence(europe: Europe, faction: int) -> Call | None:
    is_short = has_border_to_defend(europe.board, europe.state) and Inspection(europe).is_short
    return _choose_border(faction) if is_short else None


@STEPS.menu(Step.CHOOSE_COURSE)
def _choose_border(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the next Region whose Border Defense the Axis will complete (16.5.4).")
    for region in Inspection(europe).regions_to_fill():
        notice = partial(europe.announce, "16.5.4", SOVIET, region)
        onward = (_man_border(AXIS, land=region), _choose_border(SOVIET))
        menu.country(region, f"Check {europe.name(region)}", notice, *onward)
    return menu


@STEPS.task
def _man_border(europe: Europe, args: TaskArgs) -> None:
    if Inspection(europe).sources(args.land):
        europe.then(_pick_border_guard(AXIS, land=args.land), _man_border(AXIS, land=args.land))


@STEPS.menu(Step.STRIKE)
def _pick_border_guard(europe: Europe, args: TaskArgs) -> Menu:
    """After a breakdown, the unit must come from that hex, `args.place`."""
    menu = Menu(f"Choose a Russian unit to redeploy to {europe.name(args.land)}, whole or in part (16.5.4).")
    units, post = Inspection(europe).sources(args.land, args.place), partial(_post_border_guard, AXIS, land=args.land)
    menu.each("unit", units, lambda unit: (f"Draw on {describe(europe, unit)}", post(unit=unit)))
    return menu


@STEPS.menu(Step.STRIKE)
def _post_border_guard(europe: Europe, args: TaskArgs) -> Menu:
    garrisons, name, counter = Inspection(europe), europe.names.counters[args.unit], europe.counters[args.unit]
    menu = Menu(f"Redeploy {name} to {europe.name(args.land)} (16.5.4).")
    where, send = europe.names.describe_place, partial(europe.send, args.unit, face=counter.face)
    hexes = garrisons.destinations(args.unit, args.land)
    menu.each("hex", hexes, lambda hex_: (f"Redeploy {name} to {where(hex_)}", partial(send, hex_)))
    if garrisons.may_break_down(args.unit, args.land):
        split, again = partial(start_breakdown, europe.state, args.unit), _pick_border_guard
        menu.option(
            Option.BREAK_DOWN, f"Make {name} break down", split, again(AXIS, land=args.land, place=counter.place)
        )
    return menu
