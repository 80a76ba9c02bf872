"""What the Axis's advance sets off among the Allies (16.3.3 to 16.3.5, 16.5.3)."""

from tkenv.engine.tasks import Call, TaskArgs
from tkenv.jit.records import NONE

from ..grid import hex_index
from ..rules.conditions import has_axis_unit
from ..rules.numbering import ASIDE, STRATEGIC_WARFARE
from ..rules.steps import STEPS
from ..rules.terms import AXIS, SOVIET, WESTERN, Group, Posture, Token, War
from .europe import Europe
from .influence import influence_neighbour
from .news import news
from .war import release_group

ATLANTIC_BASES = tuple(map(hex_index, ("w3916", "w4624", "w3516")))  # London, Oslo and Paris
WARTIME_MOBILIZATION = "4d"
IMPACT_RESTORED = news("event", "The Axis has lost London, Oslo or Paris, and Reduced US Impact ends (16.3.5).")


def _unconquered_france(europe: Europe) -> int:
    return NONE if europe.displays.vichy else europe.board.powers.france


def _is_alarmed(europe: Europe, empire: int, *countries: int) -> bool:
    """Whether it is Total War, or an Axis unit is in `empire`, a Dependent of it, or one of the other countries."""
    board, state = europe.board, europe.state
    if europe.displays.war == War.TOTAL_WAR or has_axis_unit(board, state, empire, True):
        return True
    return any(has_axis_unit(board, state, country, False) for country in countries)


def is_at_war(europe: Europe, country: int) -> bool:
    """Whether it is an active Allied country with a Posture of War."""
    area = europe.areas[country]
    return europe.is_active(country) and area.faction != AXIS and area.posture == Posture.WAR


def check_finest_hour(europe: Europe, faction: int) -> Call | None:
    if europe.displays.past.their_finest_hour:
        return None
    due = _is_alarmed(europe, europe.board.powers.britain, _unconquered_france(europe), europe.find("Belgium-Holland"))
    return _their_finest_hour(faction) if due else None


@STEPS.task
def _their_finest_hour(europe: Europe, args: TaskArgs) -> None:
    europe.displays.past.their_finest_hour = True
    europe.announce("16.3.3", WESTERN)
    release_group(europe, Group.THEIR_FINEST_HOUR, WESTERN)


def check_paris_threatened(europe: Europe, faction: int) -> Call | None:
    if europe.displays.past.paris_threatened:
        return None
    neighbours = map(europe.find, ("Britain", "Belgium-Holland", "Italy", "Spain"))
    return _paris_threatened(faction) if _is_alarmed(europe, _unconquered_france(europe), *neighbours) else None


@STEPS.task
def _paris_threatened(europe: Europe, args: TaskArgs) -> None:
    europe.displays.past.paris_threatened = True
    europe.announce("16.3.4", WESTERN)
    release_group(europe, Group.PARIS_THREATENED, WESTERN)
    if is_at_war(europe, _unconquered_france(europe)):
        europe.then(influence_neighbour(AXIS))


def check_us_impact(europe: Europe, faction: int) -> None:
    """Rule 16.3.5, which asks nobody."""
    reduced = all(europe.state.cells[hex_].ground_faction == AXIS for hex_ in ATLANTIC_BASES)
    for marker in europe.markers(Token.REDUCED_US_IMPACT, at=ASIDE if reduced else STRATEGIC_WARFARE):
        if reduced:
            europe.announce("16.3.5", faction)
        else:
            europe.tell(IMPACT_RESTORED)
        europe.send(marker, STRATEGIC_WARFARE if reduced else ASIDE)


def check_emergency_mobilization(europe: Europe, faction: int) -> Call | None:
    if europe.displays.past.emergency_mobilization:
        return None
    card = europe.script.decks[SOVIET].get(WARTIME_MOBILIZATION)
    ordered = card is not None and europe.displays.cards[card].played
    due = ordered or _is_alarmed(europe, NONE, europe.board.powers.russia, europe.find("Baltic States"))
    return _emergency_mobilization(faction) if due else None


@STEPS.task
def _emergency_mobilization(europe: Europe, args: TaskArgs) -> None:
    europe.displays.past.emergency_mobilization = True
    europe.announce("16.5.3", SOVIET)
    release_group(europe, Group.EMERGENCY_MOBILIZATION, SOVIET)
    if is_at_war(europe, europe.board.powers.russia):
        europe.then(influence_neighbour(AXIS))
