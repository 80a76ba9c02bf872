"""Which Allied faction a neutral aligns with (13.5)."""

from functools import partial

from tkenv.engine.agenda import top
from tkenv.engine.tasks import Call, Menu, TaskArgs

from ..rules.steps import STEPS
from ..rules.terms import AXIS, REPUBLICAN, SOVIET, WESTERN, Leaning, Option, Step, Token, War
from .europe import Europe
from .news import news

ALIGNMENT_ROLL = news("alignment roll", "A roll of {die} aligns {country} with {faction} (13.5).")


def alignments(europe: Europe, country: int) -> tuple[int, ...]:
    """The Allied faction that the priorities give a neutral, or both if it is left to the Axis or the die."""
    plays, support = europe.board.plays, europe.displays.republican_support
    if not (plays[WESTERN] and plays[SOVIET]):
        return (europe.in_play(WESTERN),)
    strongholds = (europe.counters[unit] for unit in europe.markers(Token.CIVIL_WAR_STRONGHOLD))
    if support > AXIS and any(
        each.face == REPUBLICAN and europe.country_at(each.place) == country for each in strongholds
    ):
        return (support,)
    if (leaning := europe.areas[country].leaning) in (Leaning.WESTERN, Leaning.SOVIET):
        return (leaning - 1,)
    if all(europe.areas[other].faction != SOVIET for other in europe.neighbours(europe.lands(country))):
        return (WESTERN,)
    prized = any(europe.board.hexes[hex_].strategic in (AXIS, WESTERN) for hex_ in europe.hexes(country))
    return (WESTERN, SOVIET) if prized or europe.displays.war == War.PRE_WAR else (SOVIET,)


def aligned(europe: Europe, then: Call) -> Call:
    """Put `then` on the agenda, to wait for the Allied faction of the neutral `then.on.country` (13.5).

    Returns the step that finds that faction and makes it `args.faction`. It must go directly above.
    """
    europe.then(then)
    return _align(AXIS, country=then.args.country)


@STEPS.task
def _align(europe: Europe, args: TaskArgs) -> None:
    factions = alignments(europe, args.country)
    if len(factions) == 1:
        _hand_next_step_to(europe, factions[0])
    elif europe.displays.war == War.PRE_WAR:
        europe.then(_choose_alignment(AXIS, country=args.country))
    else:
        die = europe.roll()
        faction = WESTERN if die <= 3 else SOVIET
        europe.tell(ALIGNMENT_ROLL, die=die, country=args.country, faction=faction)
        _hand_next_step_to(europe, faction)


def _hand_next_step_to(europe: Europe, faction: int) -> None:
    top(europe.state.agenda).faction = faction


@STEPS.menu(Step.CHOOSE_COURSE)
def _choose_alignment(europe: Europe, args: TaskArgs) -> Menu:
    name = europe.name(args.country)
    menu = Menu(f"Choose the Allied faction that {name} aligns with (13.5).")
    menu.option(Option.WESTERN, f"Align {name} with the West", partial(_hand_next_step_to, europe, WESTERN))
    menu.option(Option.SOVIET, f"Align {name} with the Soviet faction", partial(_hand_next_step_to, europe, SOVIET))
    return menu
