"""Strategic Naval Combat and submarine warfare (9.2)."""

from tkenv.engine.agenda import Frame, pop
from tkenv.engine.dice import roll
from tkenv.engine.log import note
from tkenv.jit.bits import members
from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from .bases import front_of, is_available, is_base, uses
from .board import WIDEST_ALOFT, Board, has, is_air, is_decoy, is_naval, look_up
from .control import credit
from .convoys import bomber_modifier, count_at_sea, is_stormy
from .harbours import waters_at
from .lands import FRANCE, NUM_POWERS, UK, USA
from .nations import faction_of, foes_of, side_of, side_of_faction, side_of_nation, speaker, tech_bonus
from .numbering import ATLANTIC, FIRST_SEA, GULF
from .pieces import eliminate, put, reveal, send_ahead
from .state import Scratch, State, stack
from .steps import (
    STEPS,
    offer_if_new,
    offer_nation,
    offer_option,
    offer_zone,
    then,
    then_for,
    then_with,
)
from .terms import (
    ABORT,
    ALLIES,
    AXIS,
    DIE,
    NAVAL,
    NUM_FACTIONS,
    SUBMARINE,
    Cause,
    Kind,
    Mode,
    Option,
    Rule,
    Status,
    Step,
)

REPAIR_TURNS = 3


@kernel
def _may_patrol(board: Board, state: State, unit: int) -> bool:
    """As far as the enemy can tell."""
    if is_air(board, unit):
        return uses(board, Rule.BOMBERS_AT_SEA) and is_available(state, unit) and foes_of(state, unit) != 0
    return state.counters[unit].place < FIRST_SEA and foes_of(state, unit) != 0


@kernel
def _has_patrols(board: Board, state: State, faction: int) -> bool:
    for roster in (state.ships, state.planes):
        for unit in members(roster):
            if faction_of(state, unit) == faction and _may_patrol(board, state, unit):
                return True
    return False


@kernel
def _seamanship(board: Board, state: State, side: int) -> int:
    best = 0
    for power in range(1, NUM_POWERS):
        if state.nations[power].status == Status.ACTIVE and side_of_nation(state, power) == side:
            best = max(best, tech_bonus(board, state, power, NAVAL) + tech_bonus(board, state, power, SUBMARINE))
    return best


@kernel
def _order_patrols(board: Board, state: State, first: int) -> None:
    for side in (1 - first, first):
        for faction in range(NUM_FACTIONS - 1, -1, -1):
            if side_of_faction(faction) == side and _has_patrols(board, state, faction):
                then(state, Step.PATROL, faction)


@kernel
def open_seas(board: Board, state: State, scratch: Scratch) -> None:
    """9.2.1. With ships on one side only, there is nothing to roll for."""
    sides = 0
    for faction in range(NUM_FACTIONS):
        sides |= _has_patrols(board, state, faction) << side_of_faction(faction)
    lead, edge = 0, _seamanship(board, state, AXIS) - _seamanship(board, state, ALLIES)
    while sides == 3 and lead == 0:
        ours, theirs = roll(state.dice, DIE), roll(state.dice, DIE)
        lead = ours - theirs + edge if ours - theirs + edge else edge
        note(scratch.log, Cause.INITIATIVE, ours, theirs, NONE, edge, NONE if lead == 0 else speaker(board, lead < 0))
    state.notes.initiative, state.notes.contested = lead < 0, 0
    then(state, Step.SUBMARINES, AXIS)
    then(state, Step.NEXT_SEA, speaker(board, state.notes.initiative))
    if sides == 3:
        then(state, Step.INITIATIVE, speaker(board, state.notes.initiative))
    else:
        _order_patrols(board, state, AXIS)


@kernel
def use_initiative(board: Board, state: State, faction: int, action: int) -> None:
    _order_patrols(board, state, side_of_faction(faction) ^ (action == Option.THEY_FIRST))


STEPS.procedure(Step.OPEN_SEAS, open_seas, once=True)
STEPS.decision(Step.INITIATIVE, (Option.WE_FIRST, Option.THEY_FIRST), use_initiative, once=True)
STEPS.words(
    Step.INITIATIVE,
    "You have the Initiative at sea. Who places ships first? (9.2.1)",
    we_first="We place first",
    they_first="The enemy places first",
)


@kernel
def patrol_waters(board: Board, state: State, scratch: Scratch, unit: int) -> int:
    """A Bomber reaches the zones on which its front has a base (23.1)."""
    if is_naval(board, unit):
        return waters_at(board, state, unit) & ~(1 << GULF)
    waters, kind = 0, board.prints[unit].kind
    for index in range(board.num_cities if kind == Kind.BOMBER or kind == Kind.BOMBER_DECOY else 0):
        site = board.hexes[board.cities[index].hex]
        if site.waters & ~waters and site.front == front_of(state, unit):
            waters |= site.waters * is_base(board, state, scratch, state.counters[unit].nation, board.cities[index].hex)
    return waters & ~(1 << GULF)


@kernel
def offer_patrols(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    for roster in (state.ships, state.planes):
        for unit in members(roster):
            if faction_of(state, unit) == faction and _may_patrol(board, state, unit):
                offer_option(scratch, Option.DONE)
                if patrol_waters(board, state, scratch, unit):
                    offer_if_new(board, state, scratch, unit)


@kernel
def choose_patrol(state: State, faction: int, action: int, picked: int) -> None:
    if action == Option.DONE:
        pop(state.agenda)
    else:
        then_for(state, Step.PATROL_ZONE, faction, picked)


@kernel
def offer_zones(board: Board, state: State, scratch: Scratch, unit: int) -> None:
    for zone in range(GULF):
        if has(patrol_waters(board, state, scratch, unit), zone):
            offer_zone(scratch, zone)


@kernel
def patrol(board: Board, state: State, scratch: Scratch, unit: int, picked: int) -> None:
    state.counters[unit].front = front_of(state, unit)
    put(board, state, scratch, unit, FIRST_SEA + picked, Cause.PATROL)


STEPS.decision(Step.PATROL, offer_patrols, choose_patrol, always_ask=True)
STEPS.words(Step.PATROL, "Place ships in Sea Zones, face down (9.2.1).", unit="Send {picked}", done="Send no more")
STEPS.decision(Step.PATROL_ZONE, offer_zones, patrol, once=True, about_unit=True)
STEPS.words(Step.PATROL_ZONE, "Choose a Sea Zone for {unit} (9.2.1).", zone="Patrol the {picked}")


@kernel
def offer_seas(board: Board, state: State, scratch: Scratch) -> None:
    for zone in range(GULF):
        present = foes = 0
        for ship in stack(state, FIRST_SEA + zone):
            if is_naval(board, ship):
                present, foes = present | 1 << state.counters[ship].nation, foes | foes_of(state, ship)
        if present & foes and not has(state.notes.contested, zone):
            offer_zone(scratch, zone)


@kernel
def _admiral(state: State, side: int) -> int:
    """The faction that decides for a side's ships in the zone (3.4.1), or NONE."""
    for faction in range(NUM_FACTIONS):
        for ship in stack(state, FIRST_SEA + state.notes.sea):
            if faction_of(state, ship) == faction and side_of(state, ship) == side and not state.counters[ship].leaving:
                return faction
    return NONE


@kernel
def sea_strength(board: Board, state: State, side: int, kind: int) -> int:
    """Of the face-up fleets of a kind in the zone; 0 if there are none."""
    bonus = 0
    for ship in stack(state, FIRST_SEA + state.notes.sea):
        counter = state.counters[ship]
        if counter.shown and board.prints[ship].kind == kind and side_of(state, ship) == side and not counter.leaving:
            bonus = max(
                bonus, tech_bonus(board, state, counter.nation, NAVAL if kind == Kind.SURFACE_FLEET else SUBMARINE)
            )
    return count_at_sea(board, state, state.notes.sea, side, kind) + bonus


@kernel
def open_sea(board: Board, state: State, scratch: Scratch, faction: int, picked: int) -> None:
    """9.2.2, 9.2.3"""
    state.notes.sea, state.notes.contested = picked, state.notes.contested | 1 << picked
    for ship in stack(state, FIRST_SEA + picked):
        reveal(board, state, scratch, ship)
        state.counters[ship].leaving = is_decoy(board, ship) and is_naval(board, ship)
    then(state, Step.UPKEEP, faction)
    then_with(state, Step.SEA_ROUND, faction, 1, 0)
    then_with(state, Step.SEA_ROUND, faction, 0, 0)
    number = sea_strength(board, state, AXIS, Kind.SUBMARINE_FLEET)
    if number and sea_strength(board, state, ALLIES, Kind.SURFACE_FLEET):
        die = roll(state.dice, DIE)
        note(scratch.log, Cause.TORPEDOES, number, picked, NONE, die, die <= number)
        if die <= number:
            then_with(state, Step.SHIP_LOSS, _admiral(state, ALLIES), 0, Mode.TORPEDOED)


STEPS.decision(Step.NEXT_SEA, offer_seas, open_sea)
STEPS.words(Step.NEXT_SEA, "Choose the naval combat to resolve next (9.2.1).", zone="Fight in the {picked}")


@kernel
def _fighting_kind(board: Board, state: State, side: int) -> int:
    """Submarines fight only when their side has no Surface fleet there (9.2.4, 9.2.5)."""
    afloat = sea_strength(board, state, side, Kind.SURFACE_FLEET) > 0
    return Kind.SURFACE_FLEET.value if afloat else Kind.SUBMARINE_FLEET.value


@kernel
def sea_column(board: Board, state: State, side: int) -> int:
    ours, theirs = _fighting_kind(board, state, side), _fighting_kind(board, state, 1 - side)
    edge = int(theirs == Kind.SUBMARINE_FLEET) - int(ours == Kind.SUBMARINE_FLEET)
    column = sea_strength(board, state, side, ours) - sea_strength(board, state, 1 - side, theirs) + edge
    return max(-WIDEST_ALOFT, min(WIDEST_ALOFT, column))


@kernel
def _is_fought(board: Board, state: State) -> bool:
    axis = sea_strength(board, state, AXIS, _fighting_kind(board, state, AXIS))
    return axis > 0 and sea_strength(board, state, ALLIES, Kind.SURFACE_FLEET) > 0


@kernel
def sea_round(board: Board, state: State, faction: int, amount: int) -> None:
    """Before the second either side may go home, and before the first the Allies may, from submarines alone."""
    if _is_fought(board, state):
        then(state, Step.SEA_FIRE, faction)
        if amount:
            then(state, Step.BREAK_OFF, _admiral(state, state.notes.initiative))
            then(state, Step.BREAK_OFF, _admiral(state, 1 - state.notes.initiative))
        elif _fighting_kind(board, state, AXIS) == Kind.SUBMARINE_FLEET:
            then(state, Step.BREAK_OFF, _admiral(state, ALLIES))


@kernel
def sea_fire(board: Board, state: State, scratch: Scratch) -> None:
    zone = int(state.notes.sea)
    for side in range(2 if _is_fought(board, state) else 0):
        surface = _fighting_kind(board, state, side) == Kind.SURFACE_FLEET
        modifier = bomber_modifier(board, state, zone, side) - (is_stormy(board, state) and zone <= ATLANTIC)
        column, die = sea_column(board, state, side), roll(state.dice, DIE)
        result = look_up(board.charts.duels, column, die + surface * modifier)
        note(scratch.log, Cause.FIRE, column, _admiral(state, side), FIRST_SEA + zone, die, result)
        mode = Mode.ABORTING if result == ABORT else Mode.SINKING if surface else Mode.TORPEDOED
        if result:
            then_with(state, Step.SHIP_LOSS, _admiral(state, 1 - side), 0, mode)


STEPS.procedure(Step.SEA_ROUND, sea_round, once=True)
STEPS.procedure(Step.SEA_FIRE, sea_fire, once=True)


@kernel
def offer_break_off(board: Board, state: State, scratch: Scratch) -> None:
    if _is_fought(board, state):
        offer_option(scratch, Option.FIGHT_ON)
        offer_option(scratch, Option.WITHDRAW)


@kernel
def break_off(board: Board, state: State, faction: int, action: int) -> None:
    for ship in stack(state, FIRST_SEA + state.notes.sea):
        if action == Option.WITHDRAW and is_naval(board, ship) and side_of(state, ship) == side_of_faction(faction):
            state.counters[ship].leaving = True


STEPS.decision(Step.BREAK_OFF, offer_break_off, break_off, once=True)
STEPS.words(Step.BREAK_OFF, "Stay and fight in the {sea}? (9.2.6)", fight_on="Fight on", withdraw="Return to port")


@kernel
def offer_ship_losses(board: Board, state: State, scratch: Scratch, faction: int) -> None:
    side = side_of_faction(faction)
    for ship in stack(state, FIRST_SEA + state.notes.sea):
        active = board.prints[ship].kind == _fighting_kind(board, state, side) and not state.counters[ship].leaving
        if active and side_of(state, ship) == side:
            offer_if_new(board, state, scratch, ship)


@kernel
def lose_ship(board: Board, state: State, scratch: Scratch, frame: Frame, picked: int) -> None:
    if frame.mode == Mode.ABORTING:
        state.counters[picked].leaving = True
    elif frame.mode == Mode.TORPEDOED and uses(board, Rule.DAMAGED_FLEETS):
        send_ahead(board, state, scratch, picked, REPAIR_TURNS, Cause.LOSS)
        state.counters[picked].returning = True
    else:
        eliminate(board, state, scratch, picked, Cause.LOSS)
    pop(state.agenda)


STEPS.decision(Step.SHIP_LOSS, offer_ship_losses, lose_ship)
STEPS.words(Step.SHIP_LOSS, "A fleet in the {sea} is hit (9.2.4).", unit="Lose {picked}")
STEPS.words(Step.SHIP_LOSS, "A fleet in the {sea} must abort (9.2.4).", Mode.ABORTING, unit="Send {picked} home")


@kernel
def _victims(state: State, ship: int) -> int:
    found = 0
    for power in (UK, FRANCE, USA):
        found |= (state.nations[power].status == Status.ACTIVE) << power
    return found & foes_of(state, ship)


@kernel
def loose_submarines(board: Board, state: State, scratch: Scratch) -> None:
    """With nobody to attack, they stay face down."""
    for ship in stack(state, FIRST_SEA + ATLANTIC):
        if board.prints[ship].kind == Kind.SUBMARINE_FLEET and _victims(state, ship):
            reveal(board, state, scratch, ship)
            then_for(state, Step.SUBMARINE_WARFARE, faction_of(state, ship), ship)


@kernel
def offer_victims(state: State, scratch: Scratch, unit: int) -> None:
    for power in (UK, FRANCE, USA):
        if has(_victims(state, unit), power):
            offer_nation(scratch, power)


@kernel
def sink_shipping(board: Board, state: State, scratch: Scratch, unit: int, picked: int) -> None:
    die = roll(state.dice, DIE)
    damage = die + state.nations[state.counters[unit].nation].techs[SUBMARINE].level
    note(scratch.log, Cause.SUBMARINE_WARFARE, NONE, picked, NONE, die, damage)
    credit(state, picked, -damage)


STEPS.procedure(Step.SUBMARINES, loose_submarines, once=True)
STEPS.decision(Step.SUBMARINE_WARFARE, offer_victims, sink_shipping, once=True, about_unit=True)
STEPS.words(Step.SUBMARINE_WARFARE, "Whose shipping does {unit} attack? (9.2.7)", country="Attack {picked}")
