"""The Conditional Events that occur only once (13.3, 13.4, 13.6, 13.7, 13.8)."""

from tkenv.engine.tasks import Call, Menu, TaskArgs

from ..rules import logistics
from ..rules.events import EVENTS
from ..rules.lands import FRANCE, GERMANY, SOVIET_CLAIMS, UK, USA, USSR
from ..rules.numbering import ELIMINATED, NUM_HEXES, turn_of, year_of
from ..rules.state import PERFORMED
from ..rules.steps import STEPS
from ..rules.terms import AXIS, WESTERN, Kind, Mode, Occasion, Option, Step, Timer
from .diplomacy import AFTER_CESSION, political_success
from .europe import Europe

EMERGENCY_ARMIES, RESERVE_ARMIES, BORDER_ARMIES, EVALUATION_DELAY = 5, 4, 2, 13
OCCURS = EVENTS.news("event", "The Conditional Event {occasion} occurs.")


def _mobilize(europe: Europe, units: list[int]) -> list[Call]:
    """For no production."""
    logistics.open_boxes(europe.state)
    for unit in units:
        logistics.turn_for_mobilizing(europe.board, europe.state, unit)
    return europe.bring(units, Mode.MOBILIZED)


def _open_front(europe: Europe, nation: int, lend_lease: Timer, other: Occasion) -> None:
    """What the two invasions have in common."""
    state, world, evaluation = europe.state, europe.state.world, europe.state.tracks[Timer.POLICY_EVALUATION]
    state.tracks[lend_lease].due = state.turn + (6 if europe.has_occurred(other) else 12)
    if (world.appeasement or world.pact) and not evaluation.due:
        evaluation.due = state.turn + EVALUATION_DELAY
        europe.redraw()
    state.countries[nation].lost = int(europe.is_active(nation) and not (nation == USSR and world.treaty))
    state.countries[GERMANY].lost = state.countries[GERMANY].lost or 1


def _east_invaded(europe: Europe) -> list[Call]:
    state, year = europe.state, year_of(europe.state.turn)
    calls = [political_success(AXIS, amount=AFTER_CESSION)] * europe.board.politics
    calls += _mobilize(europe, europe.waiting(USSR, Kind.FIGHTER)[:1] + europe.waiting(USSR)[:EMERGENCY_ARMIES])
    _open_front(europe, USSR, Timer.LEND_LEASE_TO_USSR, Occasion.WEST_INVADED)
    europe.delay(europe.waiting(USSR)[:RESERVE_ARMIES] + europe.waiting(USSR, Kind.TANKS)[:1], 6)
    for unit in europe.waiting(USSR)[: sum(not state.areas[area].ceded for area in SOVIET_CLAIMS.values())]:
        europe.take_out(unit, ELIMINATED)
    state.tracks[Timer.RUSSIAN_WINTER].due = turn_of(year + (state.turn == turn_of(year, "Dec")), "Dec")
    for marker, turns in zip(europe.waiting(USSR, Kind.PARTISANS), (6, 18), strict=False):
        europe.delay([marker], turns)
    for years, marker in enumerate(europe.waiting(USSR, Kind.SURPRISE_ATTACK), 2 if europe.is_active(USA) else 3):
        europe.delay([marker], turn_of(year + years, "Jan") - state.turn)
    state.tracks[Timer.URALS_FACTORIES].due = state.turn + 1
    return calls


def _west_invaded(europe: Europe) -> list[Call]:
    europe.state.tracks[Timer.COMMONWEALTH_TRADE].due = europe.state.turn + 6
    _open_front(europe, UK, Timer.LEND_LEASE_TO_UK, Occasion.EAST_INVADED)
    return _mobilize(europe, europe.waiting(FRANCE, Kind.FIGHTER)[:1])


def _mediterranean_crisis(europe: Europe) -> list[Call]:
    calls = europe.bring(europe.waiting(FRANCE) + europe.waiting(UK), Mode.COLONIAL)
    return calls + [emergency_shipping(WESTERN, country=nation) for nation in (UK, FRANCE) if europe.is_active(nation)]


@STEPS.menu(Step.CHOOSE_UNIT)
def emergency_shipping(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("One convoy of this country may be sent at once to a British or French port overseas (13.4).")
    menu.option(Option.DONE, "Send none")
    for unit in europe.units_of(args.country):
        if europe.board.prints[unit].kind == Kind.CONVOY and europe.state.counters[unit].place < NUM_HEXES:
            send = STEPS.call(Step.PLACE, args.faction, unit=unit, mode=Mode.SHIPPING)
            menu.counter(unit, f"Send {europe.names.counters[unit]}", send)
    return menu


@STEPS.task
def conditional_event(europe: Europe, args: TaskArgs) -> None:
    """The amount says which."""
    occasion = Occasion(args.amount)
    europe.state.occasions[occasion] = PERFORMED
    europe.tell(OCCURS, occasion=occasion)
    if occasion == Occasion.WEST_INVADED:
        europe.then(*_west_invaded(europe))
    elif occasion == Occasion.EAST_INVADED:
        europe.then(*_east_invaded(europe))
    elif occasion == Occasion.MEDITERRANEAN_CRISIS:
        europe.then(*_mediterranean_crisis(europe))
    else:
        mode = Mode.NORTHERN if occasion == Occasion.NORTHERN_BORDER else Mode.SOUTHERN
        europe.then(*europe.bring(europe.waiting(USSR)[:BORDER_ARMIES], mode))
