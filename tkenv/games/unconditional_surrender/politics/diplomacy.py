"""The Diplomacy Phase (10.2) and its markers (14.2, 14.9, 14.11, 14.12)."""

from functools import partial

from tkenv.engine.dice import draw
from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.engine.words import word
from tkenv.jit.records import NONE

from ..rules import economy
from ..rules.events import EVENTS
from ..rules.lands import AREAS, BALTIC_STATES, SOVIET_CLAIMS, USSR
from ..rules.numbering import ELIMINATED
from ..rules.steps import STEPS
from ..rules.terms import AXIS, DIPLOMACY_COST, SOVIET, WESTERN, Chit, Mode, Option, Status, Step
from .europe import Europe
from .war import activate

BESIDE, ANYWHERE, AFTER_CESSION = range(3)  # which countries a Political Success may sway

DRAWS = EVENTS.news("diplomacy", "{faction} draws {chit} from the Diplomacy Cup.")
RETURNS = EVENTS.news("diplomacy", "{faction} puts {chit} back into the Diplomacy Cup.")
LEANS = EVENTS.news("diplomacy", "{country} now leans towards {faction}.")
WAVERS = EVENTS.news("diplomacy", "{country} is now open to every faction.")


def has_claims(europe: Europe) -> bool:
    """Whether the Area Seized markers are still in the game."""
    return europe.state.world.pact and not all(europe.state.areas[area].ceded for area in SOVIET_CLAIMS.values())


@STEPS.menu(Step.DIPLOMACY)
def diplomacy(europe: Europe, args: TaskArgs) -> Menu:
    state = europe.state
    menu = Menu(f"For {DIPLOMACY_COST} production, draw from the Diplomacy Cup or put a marker back into it (10.2.1).")
    pay = partial(economy.pay, state, economy.paymaster(state, args.faction), DIPLOMACY_COST)
    menu.option(Option.DONE, "Spend nothing on diplomacy")
    if any(state.cup.counts[: len(Chit)]):
        menu.option(Option.DRAW, "Draw from the cup", pay, pull(args.faction))
    for chit in (Chit.NO_EVENT, Chit.POLITICAL_SUCCESS, Chit.POLITICAL_FAILURE, Chit.AREA_SEIZED):
        if state.box[chit] and (chit != Chit.AREA_SEIZED or has_claims(europe)):
            label, back = f"Put {word(chit).title()} back", partial(_put_back, europe, args.faction, chit)
            menu.option(Option.RETURN_NO_EVENT + chit, label, pay, back)
    return menu


def _put_back(europe: Europe, faction: int, chit: Chit) -> None:
    """A No Event marker has to go with it, if there is one."""
    europe.tell(RETURNS, faction=faction, chit=chit)
    for each in (chit, Chit.NO_EVENT):
        if europe.state.box[each]:
            europe.state.box[each] -= 1
            europe.state.cup.counts[each] += 1


@STEPS.task
def pull(europe: Europe, args: TaskArgs) -> None:
    """10.2.2"""
    state, world, faction = europe.state, europe.state.world, args.faction
    while (chit := draw(state.dice, state.cup)) == Chit.AREA_SEIZED and not has_claims(europe):
        pass
    if chit == NONE:
        return
    europe.tell(DRAWS, faction=faction, chit=chit)
    state.box[chit] += chit < Chit.PRO_AXIS
    if chit == Chit.AREA_SEIZED:
        europe.then(choose_claim(SOVIET))
    elif chit in (Chit.POLITICAL_SUCCESS, Chit.PRO_AXIS + faction):
        europe.then(political_success(faction))
    elif chit == Chit.POLITICAL_FAILURE:
        eastern = world.appeasement and not (world.pact or world.treaty)
        europe.then(political_failure(AXIS if faction != AXIS else SOVIET if eastern else WESTERN, amount=faction))


def lean(europe: Europe, nation: int, faction: int) -> None:
    """With NONE, take away whatever marker it has."""
    country = europe.state.countries[nation]
    country.leaning, country.strict = faction, False
    europe.tell(WAVERS if faction == NONE else LEANS, country=nation, faction=faction)


def add_sway(europe: Europe, menu: Menu, faction: int, nation: int, may_court: bool, may_enlist: bool = True) -> None:
    """Offer the one thing that the faction can do in a neutral country, if there is any."""
    country, name = europe.state.countries[nation], europe.name(nation)
    if country.leaning == faction:
        if may_enlist:
            menu.country(nation, f"Bring {name} into the war", activate(faction, country=nation))
    elif country.leaning != NONE or country.strict:
        label = f"End the {'strict neutrality' if country.strict else 'hostile leaning'} of {name}"
        menu.country(nation, label, partial(lean, europe, nation, NONE))
    elif may_court and europe.has_friend_left(faction):
        menu.country(nation, f"Win the favour of {name}", partial(lean, europe, nation, faction))


@STEPS.menu(Step.CHOOSE_COUNTRY)
def political_success(europe: Europe, args: TaskArgs) -> Menu:
    """The amount says which countries it may sway. The Axis may forgo those that an event grants it."""
    menu, ours = Menu("Political Success: choose a neutral country to sway (14.12)."), europe.held_by(args.faction)
    beside, shores = europe.borders(ours), europe.shores(ours) * (args.faction == WESTERN)
    if args.amount != BESIDE:
        menu.option(Option.DONE, "Sway none")
    for nation in europe.neutrals():
        owned, claim = europe.state.countries[nation].owned, SOVIET_CLAIMS.get(nation)
        if args.amount != AFTER_CESSION or (claim and europe.state.areas[claim].ceded):
            near = args.amount == ANYWHERE or bool(beside & owned or shores & europe.shores(owned))
            add_sway(europe, menu, args.faction, nation, near)
    return menu


@STEPS.menu(Step.CHOOSE_COUNTRY)
def political_failure(europe: Europe, args: TaskArgs) -> Menu:
    """The amount is the faction that has failed."""
    menu = Menu("The enemy has had a Political Failure: choose one of its neutral neighbours to sway (14.11).")
    beside = europe.borders(europe.held_by(args.amount))
    for nation in europe.neutrals():
        if beside & europe.state.countries[nation].owned:
            add_sway(europe, menu, args.faction, nation, True)
    return menu


@STEPS.menu(Step.CHOOSE_COUNTRY)
def choose_claim(europe: Europe, args: TaskArgs) -> Menu:
    menu = Menu("Area Seized: choose a Disputed Area for the USSR to take (14.2).")
    for nation, area in SOVIET_CLAIMS.items():
        country = europe.state.countries[nation]
        western = europe.is_active(nation) and country.faction == WESTERN and not europe.units_in(country.owned, AXIS)
        if not europe.state.areas[area].ceded and (country.status == Status.NEUTRAL or western):
            menu.country(nation, f"Seize {AREAS[area]}", seize(SOVIET, country=nation))
    return menu


@STEPS.task
def seize(europe: Europe, args: TaskArgs) -> None:
    nation, country = args.country, europe.state.countries[args.country]
    if nation in BALTIC_STATES:
        europe.remove_counters(nation)
        country.status, country.faction, country.leaning, country.strict = Status.ABSENT, NONE, NONE, False
    elif country.status == Status.NEUTRAL and (country.strict or country.leaning in (WESTERN, SOVIET)):
        lean(europe, nation, NONE)
    elif country.status == Status.NEUTRAL and country.leaning == NONE and europe.has_friend_left(AXIS):
        lean(europe, nation, AXIS)
    leaving = europe.bring(europe.units_in(1 << SOVIET_CLAIMS[nation], WESTERN), Mode.REPATRIATED)
    europe.cede(SOVIET_CLAIMS[nation], USSR)
    europe.then(*leaving, release_unit(SOVIET, country=USSR))


@STEPS.menu(Step.CHOOSE_UNIT)
def release_unit(europe: Europe, args: TaskArgs) -> Menu:
    """One ground unit goes from a country's Conditional box to its Eliminated box. Those of one kind are alike."""
    menu = Menu("Choose a new army, which can be mobilized from the next turn on (13.2.2).")
    prints = europe.board.prints
    for unit in {prints[unit].kind: unit for unit in reversed(europe.waiting(args.country))}.values():
        menu.counter(unit, f"Raise {europe.names.counters[unit]}", partial(europe.take_out, unit, ELIMINATED))
    return menu
