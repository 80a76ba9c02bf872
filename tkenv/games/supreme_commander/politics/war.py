"""Going to war, by declaration or by diplomacy (10.4.3, 10.5, 16.1, 16.2, 17.9, 17.11, 23.6)."""

from tkenv.engine.tasks import Call, Menu, TaskArgs

from ..rules import lands
from ..rules.diplomacy import neighbours_of
from ..rules.events import EVENTS
from ..rules.lands import COLONIES, FINLAND, FRANCE, GERMANY, ITALY, POLAND, ROMANIA, UK, USA, USSR, VICHY
from ..rules.state import PENDING
from ..rules.steps import STEPS
from ..rules.terms import ALLIES, AXIS, WESTERN, Kind, Option, Posting, Rule, Status, Step
from .europe import Europe, bits_of

DECLARED = EVENTS.news("war", "{power} declares war on {country}.")
JOINED = EVENTS.news("entry", "{country} enters the war.")
SWAYED = EVENTS.news("leaning", "{country} moves to {standing} on the Diplomacy Chart.")
CONTROLLED = EVENTS.news("alliance", "{power} takes charge of the forces of {country}.")

FURTHEST, ANNEXED = 3, 5  # on the Diplomacy Chart; and the MSP of annexed land
LOW_COUNTRIES = (lands.BELGIUM, lands.LUXEMBOURG, lands.NETHERLANDS)
WARY_OF_THE_WEST = (
    *LOW_COUNTRIES, lands.DENMARK, lands.IRAQ, lands.IRELAND, lands.NORWAY, lands.PORTUGAL, lands.SPAIN, lands.SWEDEN,
)  # fmt: skip
FRIENDS_OF_ITALY = (lands.BULGARIA, FINLAND, lands.HUNGARY, lands.NORWAY, ROMANIA, lands.SPAIN, lands.SWEDEN)
WARY_OF_THE_SOVIETS = (FINLAND, GERMANY, lands.HUNGARY, lands.IRAQ, POLAND, ROMANIA, lands.SWEDEN)
WITHOUT_ARMIES = (lands.BULGARIA, FINLAND, lands.HUNGARY)  # at first (17.2, 17.4, 17.6)


def muster(europe: Europe, nation: int, with_armies: bool = True) -> None:
    """16.1.1. Vichy's corps are on the map already."""
    for unit in europe.pool(nation) if nation not in (VICHY, COLONIES) else ():
        if europe.board.prints[unit].kind != Kind.INFANTRY_ARMY or (with_armies and nation not in WITHOUT_ARMIES):
            europe.call_up(unit, Posting.MUSTER)


def activate(europe: Europe, power: int, faction: int) -> None:
    """A Major Power enters the war, with its minor allies."""
    europe.nation(power).status, europe.nation(power).charted = Status.ACTIVE, False
    for nation in (power, *europe.clients(power)):
        europe.nation(nation).faction = faction
    europe.tell(JOINED, country=power)


@STEPS.task
def sway(europe: Europe, args: TaskArgs) -> None:
    """One space towards the side of the power `land`. Without one it is an event, in Germany's favour."""
    nation, power = europe.nation(args.country), max(args.land, GERMANY)
    unaligned = nation.status in (Status.NEUTRAL, Status.INACTIVE)
    if not nation.charted or not (unaligned or args.land > 0):
        return
    nation.leaning += 1 if europe.side(power) == AXIS else -1
    if abs(nation.leaning) <= FURTHEST:
        europe.tell(SWAYED, country=args.country, standing=nation.leaning)
    elif args.country == ITALY:
        nation.leaning = 0
        activate(europe, ITALY, AXIS if europe.side(power) == AXIS else WESTERN)
    else:
        europe.align(args.country, power)
        if unaligned:
            muster(europe, args.country, not (args.country == POLAND and power == USSR))  # 17.11.1


def _alarmed(europe: Europe, aggressor: int, target: int) -> list[int]:
    """The neutrals that an Allied declaration moves towards the Axis, once for each time (16.1.5, 16.1.6)."""
    if europe.side(aggressor) == AXIS:
        return []
    western = (europe.is_active(aggressor) and europe.state.world.western_war) or aggressor != USSR
    soviet = aggressor == USSR or (europe.is_active(USSR) and europe.side(USSR) == ALLIES)
    found = [*WARY_OF_THE_WEST] * (western and (target in WARY_OF_THE_WEST or target == ITALY))
    found += [*FRIENDS_OF_ITALY] * (western and target == ITALY)
    found += [*WARY_OF_THE_SOVIETS] * (
        soviet and target in WARY_OF_THE_SOVIETS and (aggressor == USSR or target != GERMANY)
    )
    return [nation for nation in found if nation not in (target, GERMANY)]


def _attack_power(europe: Europe, aggressor: int, target: int) -> None:
    world = europe.state.world
    if target == GERMANY and aggressor == USSR:
        world.soviets_began = True
        activate(europe, USSR, europe.nation(USSR).faction)
    elif target == GERMANY:
        world.western_war = True
    elif europe.side(aggressor) == AXIS:
        world.finland_stirred = PENDING if target == USSR else world.finland_stirred
        activate(europe, target, europe.nation(USSR).faction if target == USSR else WESTERN)
    else:
        activate(europe, target, AXIS)
    europe.nation(target).attacked = target == ITALY


def _may_attack_possessions(europe: Europe) -> bool:
    """23.6"""
    neutral = europe.state.world.vichy and europe.nation(VICHY).status == Status.NEUTRAL
    return bool(neutral and europe.board.options >> Rule.VICHY_POSSESSIONS & 1)


def declare(europe: Europe, target: int, aggressor: int) -> None:
    europe.tell(DECLARED, power=aggressor, country=target)
    nation, faction = europe.nation(target), europe.nation(aggressor).faction
    shifts = [
        sway(AXIS, country=each) for each in _alarmed(europe, aggressor, target) if nation.status != Status.CONQUERED
    ]
    if nation.status in (Status.ACTIVE, Status.INACTIVE):
        _attack_power(europe, aggressor, target)
        europe.then(*shifts)
    elif nation.status == Status.CONTROLLED:  # Poland, on the first turn
        nation.quarrel, europe.state.world.pact = aggressor, PENDING
    elif target == VICHY and europe.side(aggressor) == ALLIES and _may_attack_possessions(europe):
        europe.then(choose_vichy_target(faction, land=aggressor))
    else:
        victims = [target]
        if target in LOW_COUNTRIES and aggressor == GERMANY:  # 17.9
            victims += [
                each for each in LOW_COUNTRIES if each != target and europe.nation(each).status == Status.NEUTRAL
            ]
            europe.state.world.western_war = True
            europe.relate()
        europe.then(*(_ask_for_patron(europe, victim, aggressor) for victim in victims), *shifts)


def _ask_for_patron(europe: Europe, victim: int, aggressor: int) -> Call:
    faction = europe.board.first_ally if europe.side(aggressor) == AXIS else AXIS
    return choose_patron(faction, country=victim, land=aggressor)


def _patrons(europe: Europe, victim: int, aggressor: int) -> list[int]:
    """10.5"""
    if not europe.is_active(aggressor):
        return [GERMANY]
    usual = (UK, FRANCE, USSR) if europe.side(aggressor) == AXIS else (GERMANY, ITALY)
    able = [power for power in usual if europe.is_active(power) and europe.side(power) != europe.side(aggressor)]
    beside = neighbours_of(europe.board, europe.state, 1 << victim)
    return [power for power in able if beside >> power & 1] or [power for power in able if power != USSR] or able


@STEPS.menu(Step.CHOOSE_POWER)
def choose_patron(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu(f"Choose the power that takes charge of {europe.name(args.country)} (10.5).")
    for power in _patrons(europe, args.country, args.land):
        taking = take_charge(args.faction, country=args.country, land=args.land, amount=power)
        menu.country(power, f"Give it to {europe.name(power)}", taking)
    return menu


@STEPS.task
def take_charge(europe: Europe, args: TaskArgs) -> None:
    """The power `amount` takes a minor that `land` has attacked. A conquered one has no units yet (16.1.2)."""
    nation, patron, armed = (
        europe.nation(args.country),
        args.amount,
        europe.nation(args.country).status == Status.NEUTRAL,
    )
    relations = europe.state.relations[patron]
    if (relations.foes | relations.shuns) >> args.land & 1:
        europe.align(args.country, patron)
    else:  # 16.1.6.1
        nation.status, nation.patron, nation.faction = Status.CONTROLLED, patron, europe.nation(patron).faction
        nation.quarrel, nation.leaning = args.land, FURTHEST if europe.side(patron) == AXIS else -FURTHEST
        europe.tell(CONTROLLED, power=patron, country=args.country)
        if args.land == USSR and args.country == ROMANIA and europe.state.areas[lands.BESSARABIA].owner == USSR:
            europe.nation(USSR).income = max(0, europe.nation(USSR).income - ANNEXED)
    if armed:
        muster(europe, args.country)


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_vichy_target(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Attack all of Vichy, or one Possession, which only moves Vichy towards Germany (23.6).")
    menu.option(Option.ALL, "Attack all of Vichy", _ask_for_patron(europe, VICHY, args.land))
    for area in bits_of(europe.lands(VICHY) & lands.FRENCH_POSSESSIONS & europe.board.in_play):
        menu.place(europe.hexes(1 << area)[0], f"Attack {lands.AREAS[area]}", detach(args.faction, amount=area))
    return menu


@STEPS.task
def detach(europe: Europe, args: TaskArgs) -> None:
    """The area `amount` fights on for Germany, with the corps that are in it."""
    europe.state.areas[args.amount].owner = COLONIES
    europe.hand_over(1 << args.amount, COLONIES)
    for unit in europe.troops(1 << args.amount):
        europe.enlist(unit, COLONIES)
    europe.align(COLONIES, GERMANY)
    europe.then(sway(AXIS, country=VICHY))


def spare_poland(europe: Europe, poland: int, germany: int) -> None:
    """17.11"""
    nation = europe.nation(poland)
    europe.disarm(poland)
    nation.status, nation.faction, nation.patron, nation.charted = Status.NEUTRAL, -1, 0, True


def enter_america(europe: Europe, america: int, nobody: int) -> None:
    """17.15"""
    activate(europe, USA, WESTERN)
    for unit in europe.counters(UK):
        if europe.board.prints[unit].nation == USA:
            europe.enlist(unit, USA)
