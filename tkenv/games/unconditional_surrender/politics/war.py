"""Declarations of war (10.1), the end of a policy (10.3.4.1, 10.3.5.1), and a country's activation (13.1)."""

from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.jit.records import NONE

from ..rules import cities, economy
from ..rules.events import EVENTS
from ..rules.lands import FINLAND, FRANCE, TURKEY, USA, USSR, VICHY_LANDS
from ..rules.numbering import ASIDE, AT_HAND, MOBILIZATION
from ..rules.steps import STEPS
from ..rules.terms import (
    APPEASEMENT_WILL,
    AXIS,
    PACT_WILL,
    SOVIET,
    WESTERN,
    Kind,
    Mode,
    Occasion,
    Option,
    Status,
    Step,
    Timer,
)
from .europe import Europe

USA_DELAY = 6
_BORDERS = {FINLAND: Occasion.NORTHERN_BORDER, TURKEY: Occasion.SOUTHERN_BORDER}

WAR_ON_FACTION = EVENTS.news("war", "{faction} declares war on {rival}.")
WAR_ON_COUNTRY = EVENTS.news("war", "{faction} declares war on {country}.")
POLICY_ENDS = {
    WESTERN: EVENTS.news("policy", "Appeasement ends."),
    SOVIET: EVENTS.news("policy", "The Nazi-Soviet Pact ends."),
}
TOSS = EVENTS.news("roll", "{country} leans neither way, and rolls {die}: up to 3 is the West.")
JOINS = EVENTS.news("activation", "{country} joins {faction}.")
RESISTS = EVENTS.news("roll", "{country} rolls {die}, with any modifier, and needs 3 or less to fight.")
YIELDS = EVENTS.news("conquest", "{country} gives in to {faction} without a fight.")


def end_policy(europe: Europe, ally: int) -> None:
    """Appeasement is the West's policy, and the Pact the Soviets'."""
    state, world = europe.state, europe.state.world
    if not (world.appeasement if ally == WESTERN else world.pact):
        return
    europe.tell(POLICY_ENDS[ally])
    if ally == WESTERN:
        world.appeasement = False
        europe.gain_will(USSR, APPEASEMENT_WILL * (not state.countries[USSR].collapsed))
    else:
        world.pact = False
        europe.gain_will(FRANCE, PACT_WILL)
    if not (world.appeasement or world.pact or europe.is_active(USA)):
        state.tracks[Timer.USA_ENTRY].due = state.turn + USA_DELAY  # 13.5
    europe.redraw()


@STEPS.task
def war_on_faction(europe: Europe, args: TaskArgs) -> None:
    europe.tell(WAR_ON_FACTION, faction=args.faction, rival=args.amount)
    end_policy(europe, args.amount)


def _protector(europe: Europe, attacker: int, nation: int) -> int:
    """13.1.1"""
    world, leaning = europe.state.world, europe.state.countries[nation].leaning
    if attacker != AXIS:
        return AXIS
    if leaning in (WESTERN, SOVIET):
        return leaning
    if world.appeasement != (world.pact or world.treaty):
        return SOVIET if world.appeasement else WESTERN
    europe.tell(TOSS, country=nation, die=(die := europe.roll()))
    return WESTERN if die <= 3 else SOVIET


@STEPS.task
def war_on_country(europe: Europe, args: TaskArgs) -> None:
    europe.tell(WAR_ON_COUNTRY, faction=args.faction, country=args.amount)
    europe.then(activate(_protector(europe, args.faction, args.amount), country=args.amount))


def join(europe: Europe, nation: int, faction: int) -> None:
    """Its markers, but not yet its units."""
    country = europe.state.countries[nation]
    country.status, country.faction, country.leaning, country.strict = Status.ACTIVE, faction, NONE, False
    country.will = europe.board.nations[nation].will
    europe.tell(JOINS, country=nation, faction=faction)
    europe.set_control(country.owned, faction)
    europe.redraw()
    country.production = economy.income(europe.board, europe.state, nation)


@STEPS.task
def activate(europe: Europe, args: TaskArgs) -> None:
    """The lands of Vichy may give in at once (13.1.2.1)."""
    state, nation = europe.state, args.country
    join(europe, nation, args.faction)
    if nation in VICHY_LANDS:
        die = europe.roll() + sum(state.countries[each].status == Status.CONQUERED for each in VICHY_LANDS)
        europe.tell(RESISTS, country=nation, die=die)
        if die > 3:
            state.countries[nation].status, state.countries[nation].conqueror = Status.CONQUERED, state.phasing
            europe.tell(YIELDS, country=nation, faction=state.phasing)
            europe.remove_counters(nation)
            europe.redraw()
            return
    europe.then(choose_set_up(args.faction, country=nation))


@STEPS.menu(Step.CHOOSE_SET_UP)
def choose_set_up(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"Choose how the forces of {europe.name(args.country)} come into play (13.1.2).")
    menu.option(Option.ON_MAP, "Set them up on the map", set_up(args.faction, country=args.country, amount=1))
    menu.option(Option.OFF_MAP, "Leave them to be mobilized", set_up(args.faction, country=args.country))
    return menu


@STEPS.task
def set_up(europe: Europe, args: TaskArgs) -> None:
    """The amount is 1 for a set-up on the map. Finland and Turkey set off their event after their first unit (13.6)."""
    board, state, units = europe.board, europe.state, []
    for counter in (each for each in europe.counters_of(args.country) if state.counters[each].place == ASIDE):
        model = board.prints[counter]
        if model.kind == Kind.FORT:
            europe.put(counter, model.site)
        elif model.slot == NONE or model.fleeting:
            europe.take_out(counter, AT_HAND)
        elif args.amount:
            units.append(counter)
        else:
            europe.take_out(counter, MOBILIZATION)
    europe.then(*europe.bring(units, Mode.SET_UP), after_set_up(args.faction, country=args.country))


@STEPS.task
def after_set_up(europe: Europe, args: TaskArgs) -> None:
    """What its units and forts set off waits until all of them are in place (13.1.2.1, 13.4)."""
    for counter in europe.counters_of(args.country):
        cities.touch(europe.board, europe.state, args.faction, europe.state.counters[counter].place)
    if args.country in _BORDERS:
        cities.trigger(europe.state, _BORDERS[args.country])
