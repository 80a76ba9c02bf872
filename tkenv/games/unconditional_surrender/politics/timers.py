"""The tracking markers that come off the Turn Track (12.2, 15)."""

from tkenv.engine.tasks import TaskArgs

from ..rules import cities
from ..rules.events import EVENTS
from ..rules.lands import GERMANY, USA, USSR
from ..rules.numbering import ASIDE, MOBILIZATION
from ..rules.steps import STEPS
from ..rules.terms import LAST_BOX, SEVERE, SOVIET, WESTERN, Occasion, Timer
from .europe import Europe
from .war import end_policy, join

TREATY_WILL, WINTER_MONTHS, COMMONWEALTH_FACTORIES = 45, 3, 3
# The turns between a marker's first step up its Extra Factories Track and the second, and between the later ones.
_PACES = {
    Timer.ECONOMIC_REFORMS: (6, 4),
    Timer.LEND_LEASE_TO_UK: (6, 6),
    Timer.LEND_LEASE_TO_USSR: (6, 6),
    Timer.URALS_FACTORIES: (2, 2),
}

GROWS = EVENTS.news("economy", "The extra factories of {timer} rise to {level}.")
EVALUATES = EVENTS.news("roll", "{faction} rolls {die}, and needs 4 or more to end its peace with the Axis.")
TREATY_ENDS = EVENTS.news("policy", "The Moscow Treaty ends.")
WINTER = EVENTS.news("event", "The Russian Winter sets in, until March.")


def _grow(europe: Europe, timer: Timer) -> None:
    """15.6, 15.8, 15.13, 15.28"""
    track = europe.state.tracks[timer]
    track.level = COMMONWEALTH_FACTORIES if timer == Timer.COMMONWEALTH_TRADE else min(LAST_BOX, track.level + 1)
    europe.tell(GROWS, timer=timer, level=track.level)
    if timer in _PACES and track.level < LAST_BOX:
        track.due = europe.state.turn + _PACES[timer][track.level > 1]
    for unit in europe.waiting(GERMANY) if (timer, track.level) == (Timer.ECONOMIC_REFORMS, 1) else ():
        europe.take_out(unit, MOBILIZATION)  # by way of the Eliminated box, which is emptied next (12.2)


def _is_over(europe: Europe, faction: int, timer: Timer) -> bool:
    """Roll for the end of a policy. Failing that, its marker goes on the next turn."""
    europe.tell(EVALUATES, faction=faction, die=(die := europe.roll()))
    if die < 4:
        europe.state.tracks[timer].due = europe.state.turn + 1
    return die >= 4


def _evaluate(europe: Europe) -> None:
    """15.21"""
    for ally, in_effect in ((WESTERN, europe.state.world.appeasement), (SOVIET, europe.state.world.pact)):
        if in_effect and _is_over(europe, ally, Timer.POLICY_EVALUATION):
            end_policy(europe, ally)
    europe.redraw()


def _enter_usa(europe: Europe) -> None:
    """15.29"""
    join(europe, USA, WESTERN)
    for counter in (each for each in europe.counters_of(USA) if europe.state.counters[each].place == ASIDE):
        europe.delay([counter], europe.board.prints[counter].lag)
    for occasion in (Occasion.WEST_INVADED, Occasion.EAST_INVADED, Occasion.MEDITERRANEAN_CRISIS):
        cities.trigger(europe.state, occasion)


@STEPS.task
def calendar(europe: Europe, args: TaskArgs) -> None:
    state, world = europe.state, europe.state.world
    for timer in [timer for timer in Timer if state.tracks[timer].due == state.turn]:
        state.tracks[timer].due = 0
        if timer <= Timer.URALS_FACTORIES:
            _grow(europe, timer)
        elif timer == Timer.POLICY_EVALUATION:
            _evaluate(europe)
        elif timer == Timer.POLICIES_END:  # 15.2
            end_policy(europe, WESTERN)
            end_policy(europe, SOVIET)
        elif timer == Timer.MOSCOW_TREATY and _is_over(europe, SOVIET, timer):  # 15.14
            world.treaty, state.countries[USSR].will, state.countries[USSR].lost = False, TREATY_WILL, 1
            europe.tell(TREATY_ENDS)
            europe.redraw()
        elif timer == Timer.USA_ENTRY:
            _enter_usa(europe)
        elif timer == Timer.RUSSIAN_WINTER:  # 15.23
            world.winter = not world.winter
            if world.winter:
                world.cold, state.tracks[timer].due = SEVERE, state.turn + WINTER_MONTHS
                europe.tell(WINTER)
