"""Aid to irregulars, and sabotage (15.1, 15.18)."""

from functools import partial

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ...rules.numbering import ASIDE, DELAY_BOX, POOL
from ...rules.steps import STEPS
from ...rules.terms import AXIS, SOVIET, WESTERN, Hexside, Kind, Option, Step, War
from ..casualties import offer_steps, place_of, steps_on_map
from ..europe import IN_HEXES, Europe
from ..news import news
from ..rolls import roll_on
from .aid import COLONIAL, MINOR, has_replacement, receive_step
from .civil_war import is_raging

SPONSOR_ROLLED = news("roll", "The roll is {die}: {faction} supports the resistance.")


def _unreliable_steps(europe: Europe, faction: int) -> list[int]:
    """Its colonial and Minor Country steps, and with SS Europa its SS steps."""
    prints, ss_europa = europe.board.prints, europe.displays.ss_europa != NONE
    return [
        unit
        for unit in steps_on_map(europe, faction)
        if prints[unit].colonial
        or (ss_europa and prints[unit].ss)
        or not europe.board.countries[prints[unit].nation].major
    ]


def _is_island(europe: Europe, hex_: int) -> bool:
    hexes = europe.board.hexes
    return all(side.kind >= Hexside.STRAIT or not hexes[side.to].land for side in hexes[hex_].sides)


def _targets(europe: Europe, saboteur: int) -> dict[int, int]:
    """The hexes that can be sabotaged, and whose they are."""
    targets = {}
    for victim in (WESTERN, SOVIET) if saboteur == AXIS else (AXIS,):
        for unit in europe.pieces(Kind.DETACHMENT, Kind.LOGISTICS, faction=victim, at=IN_HEXES):
            if not _is_island(europe, europe.counters[unit].place):
                targets[europe.counters[unit].place] = victim
        targets |= {place_of(europe, unit): victim for unit in _unreliable_steps(europe, victim)}
    return targets


def _courses(europe: Europe, prompt: str, faction: int) -> Menu:
    menu = Menu(prompt)
    menu.option(Option.DONE, "Do nothing")
    if is_raging(europe):
        menu.option(Option.CIVIL_WAR, "Roll on the Civil War Table", roll_on(europe, "civil war", faction))
    if _targets(europe, faction):
        menu.option(Option.SABOTAGE, "Cost the enemy a step or a marker", choose_sabotage(faction))
    return menu


@STEPS.task
def allies_support_resistance(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.1", args.faction)
    faction = args.faction
    if faction == AXIS:
        die = europe.roll()
        faction = europe.in_play(WESTERN if die <= 3 else SOVIET)
        europe.tell(SPONSOR_ROLLED, die=die, faction=faction)
    europe.then(support_resistance(faction))


@STEPS.menu(Step.CHOOSE_COURSE)
def support_resistance(europe: Europe, args: TaskArgs) -> Menu:
    menu = _courses(europe, "Choose how to support the resistance (15.1).", args.faction)
    bases = europe.pieces(Kind.PARTISAN_BASE, faction=args.faction, at=range(ASIDE, ASIDE + 1))
    if bases and europe.displays.war != War.PRE_WAR:
        menu.option(Option.PARTISANS, "Add a Partisan Base to your Force Pool", partial(europe.send, bases[0], POOL))
    return menu


@STEPS.task
def hitler_supports_nationalists(europe: Europe, args: TaskArgs) -> None:
    europe.announce("15.18", args.faction)
    europe.then(support_nationalists(AXIS))


@STEPS.menu(Step.CHOOSE_COURSE)
def support_nationalists(europe: Europe, args: TaskArgs) -> Menu:
    menu = _courses(europe, "Choose how to support nationalists (15.18).", AXIS)
    if has_replacement(europe, AXIS, MINOR | COLONIAL):
        label = "Receive a German colonial or Minor Country step"
        menu.option(Option.MINOR_STEP, label, receive_step(AXIS, amount=MINOR | COLONIAL))
    return menu


@STEPS.menu(Step.STRIKE)
def choose_sabotage(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Choose the hex in which the enemy loses a step or a marker (15.1, 15.18).")
    for hex_, victim in _targets(europe, args.faction).items():
        menu.place(hex_, f"Strike at {europe.names.describe_place(hex_)}", suffer_sabotage(victim, place=hex_))
    return menu


@STEPS.menu(Step.SACRIFICE)
def suffer_sabotage(europe: Europe, args: TaskArgs) -> Menu:
    """A step goes before a marker."""
    menu = Menu(f"Choose what you lose in {europe.names.describe_place(args.place)} (15.1, 15.18).")
    steps = [unit for unit in _unreliable_steps(europe, args.faction) if place_of(europe, unit) == args.place]
    if not steps:
        marker = europe.state.cells[args.place].marker
        menu.counter(marker, f"Remove {europe.names.counters[marker]}", partial(europe.send, marker, DELAY_BOX))
    return offer_steps(europe, menu, steps)
