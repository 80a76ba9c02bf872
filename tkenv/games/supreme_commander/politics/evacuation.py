"""What becomes of allied units in a Major Power that has collapsed (10.1.1)."""

from tkenv.engine.tasks import Call, Menu, TaskArgs
from tkenv.jit.bits import members

from ..rules.board import look_up
from ..rules.events import EVENTS
from ..rules.lands import FRANCE, NUM_POWERS, UK, USA, USSR, VICHY
from ..rules.numbering import FIRST_FRONT, FIRST_SEA, GULF, NUM_HEXES, POOL, RESERVES
from ..rules.pieces import steps_of
from ..rules.recipes import find_parts
from ..rules.steps import STEPS
from ..rules.terms import AXIS, NUM_FACTIONS, Factory, Kind, Option, Posting, Status, Step
from .europe import Europe

EVACUATED = EVENTS.news(
    "evacuation", "The evacuation rolls {die}, less {cover} for Fighters and fleets. Corps lost: {losses}."
)
DEFECTED = EVENTS.news("defection", "{country} changes sides.")
COLUMN = 6


def _realm(europe: Europe, power: int) -> list[int]:
    return [power, *(each for each in europe.clients(power) if europe.nation(each).status == Status.ALLY)]


def _guests(europe: Europe, power: int, faction: int) -> list[int]:
    realm, counters = _realm(europe, power), europe.state.counters
    found = (unit for unit in europe.troops(europe.lands(*realm)) if counters[unit].nation not in realm)
    return [unit for unit in found if europe.nation(counters[unit].nation).faction == faction]


def leaving(europe: Europe, power: int, for_vichy: bool = False) -> list[Call]:
    """Ships go at once. Returns the questions for the factions that have land units there."""
    state, realm = europe.state, _realm(europe, power)
    areas, state.notes.fallen, state.notes.escape = europe.lands(*realm), power, 0
    for port in europe.cities(europe.lands(power) & state.relations[power].homes):
        state.notes.escape |= europe.board.hexes[port].waters
    for ship in members(state.ships):
        counter = state.counters[ship]
        counter.leaving |= counter.nation not in realm and bool(areas >> europe.board.hexes[counter.place].area & 1)
    allies = (faction for faction in range(NUM_FACTIONS) if min(faction, 1) == europe.side(power))
    asked = (faction for faction in allies if _guests(europe, power, faction))
    return [choose_evacuation(faction, country=power, amount=int(for_vichy)) for faction in asked]


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_evacuation(europe: Europe, args: TaskArgs) -> Menu:
    """It has an amount if Vichy is about to be created."""
    price = {
        FRANCE: " If they stay, Vichy joins the Axis." * args.amount,
        USSR: " If they stay, the USSR joins the Axis.",
    }
    menu = Menu(
        f"{europe.name(args.country)} has collapsed. Evacuate your units? (10.1.1){price.get(args.country, '')}"
    )
    menu.option(Option.EVACUATE, "Evacuate them by sea", evacuate(args.faction, country=args.country))
    menu.option(Option.STAY, "Let them stay", remain(args.faction, country=args.country, amount=args.amount))
    return menu


def _cover(europe: Europe, power: int) -> int:
    """The Fighters of that front, and the Surface fleets on the seas beside the nation."""
    board, state, count = europe.board, europe.state, 0
    front = FIRST_FRONT + board.hexes[board.capitals[power]].front
    for unit in [*members(state.planes), *members(state.ships)]:
        counter, kind = state.counters[unit], board.prints[unit].kind
        in_box = FIRST_SEA <= counter.place < FIRST_SEA + GULF
        waters = (
            1 << counter.place - FIRST_SEA
            if in_box
            else board.hexes[counter.place].waters * (counter.place < NUM_HEXES)
        )
        useful = (
            counter.place == front
            if kind == Kind.FIGHTER
            else kind == Kind.SURFACE_FLEET and waters & state.notes.escape
        )
        count += bool(useful) and counter.nation != power and europe.side(counter.nation) == europe.side(power)
    return count


@STEPS.task
def evacuate(europe: Europe, args: TaskArgs) -> None:
    board, state = europe.board, europe.state
    for unit in _guests(europe, args.country, args.faction):
        if board.prints[unit].kind <= Kind.TANK_CORPS:
            europe.call_up(unit, Posting.EVACUATION)
            continue
        for step in range(steps_of(board, state, unit) * (board.prints[unit].kind > Kind.FORT)):
            find_parts(board, state, europe.scratch, unit, step, False)
            if europe.scratch.spots.count:
                europe.call_up(europe.scratch.spots.places[0], Posting.EVACUATION)
        europe.eliminate(unit)
    die, cover = europe.roll(), _cover(europe, args.country)
    losses = look_up(board.charts.defender_losses, COLUMN, die - cover)
    europe.tell(EVACUATED, die=die, cover=cover, losses=losses)
    europe.then(*[choose_evacuation_loss(args.faction)] * losses)


@STEPS.menu(Step.CHOOSE_COURSE)
def choose_evacuation_loss(europe: Europe, args: TaskArgs) -> Menu:
    menu, counters, models = Menu("Choose a corps that the evacuation loses (10.1.1.1)."), europe.state.counters, set()
    for unit in members(europe.state.waiting):
        ours = (
            counters[unit].posting == Posting.EVACUATION
            and europe.nation(counters[unit].nation).faction == args.faction
        )
        if ours and (model := europe.board.prints[unit].model) not in models:
            models.add(model)
            menu.counter(unit, f"Lose {europe.names.counters[unit]}", lose_evacuee(args.faction, unit=unit))
    return menu


@STEPS.task
def lose_evacuee(europe: Europe, args: TaskArgs) -> None:
    europe.eliminate(args.unit)


@STEPS.task
def remain(europe: Europe, args: TaskArgs) -> None:
    """10.1.1.2. `attacked` tells the creation of Vichy that it joins the Axis."""
    guests = {europe.state.counters[unit].nation for unit in _guests(europe, args.country, args.faction)}
    europe.nation(VICHY).attacked |= args.amount > 0
    if args.country == USSR and guests & {UK, USA}:
        _defect(europe)


def _defect(europe: Europe) -> None:
    europe.tell(DEFECTED, country=USSR)
    for nation in (USSR, *europe.clients(USSR)):
        europe.nation(nation).faction = AXIS
    europe.nation(USSR).truce = 0
    for unit in europe.counters(USSR):
        if europe.state.counters[unit].place == RESERVES:
            europe.put(unit, POOL)
    for hex_ in europe.cities(europe.lands(USSR)):
        occupiers = europe.state.cells[hex_].units & (1 << NUM_POWERS) - 1
        western = [power for power in (UK, USA) if occupiers >> power & 1]
        packed = europe.state.towns[europe.board.hexes[hex_].city].factory == Factory.PACKED
        europe.set_earner(hex_, 0 if packed else (western or [USSR])[0])
        europe.state.control[hex_] = western[0] if western else europe.state.control[hex_]
