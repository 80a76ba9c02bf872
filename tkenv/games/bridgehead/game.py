"""Bridgehead. Red and Blue take turns, and whoever has units in more towns after the last turn wins.

1. Movement: each unit in turn may move one hex. A move into an enemy's hex is an attack.
2. Attack: the attacker first spends any of its supply, which is never replaced.
3. Combat: each side rolls a ten-sided die and adds its strength. The attacker adds the supply that it spent, and the
   defender 2 behind a river and 4 in ambush. The lower total is eliminated, and the defender wins a tie.
4. Ambush: at the end of its turn, a side secretly puts one of its units in ambush.
"""

from collections.abc import Mapping
from enum import IntEnum
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AfterValidator, Field

from tkenv import ScenarioError, kit
from tkenv.kit import I8, I16, NONE, Flag, PlainScratch, Record, array, kernel, note, offer, push, record, roll

# The game's words

FACTIONS, MAX_UNITS, MAX_SUPPLY = ("red", "blue"), 8, 15
NUMBERING = kit.Numbering.by_column_and_row(7, 5)
LOST = len(NUMBERING.grid)  # the one place that is no hex
ACTIONS = kit.ActionSpace(option=1, amount=MAX_SUPPLY + 1, unit=MAX_UNITS, hex=LOST + 1)
FIRST_UNIT, FIRST_HEX = ACTIONS.first("unit"), ACTIONS.first("hex")
Step = IntEnum("Step", "MOVE SPEND AMBUSH OPEN_TURN FIGHT END_TURN", start=0)  # the decisions come first
Option = IntEnum("Option", "STAY", start=0)
Segment = IntEnum("Segment", "OPERATIONS", start=0)
Cause = IntEnum("Cause", "SET_UP MOVE LOSS SEGMENT COMBAT AMBUSH ATTACKER", start=0)  # the kinds of event
STEPS, EVENTS = kit.Steps(Step, ACTIONS, Option, nowhere=LOST), kit.Events(Cause)

# The records


@record
class Hex(Record):
    town: Flag
    neighbours: Annotated[list[int], array(I16, 6)]  # LOST beyond the edge
    rivers: Annotated[list[int], array(I8, LOST + 1)]  # by the hex beyond


@record
class Board(Record):
    turns: I8
    num_units: I8
    factions: Annotated[list[int], array(I8, MAX_UNITS)]
    strengths: Annotated[list[int], array(I8, MAX_UNITS)]
    hexes: Annotated[list[Hex], array(Hex, LOST + 1)]


@record
class Counter(Record):
    place: Annotated[I16, kit.Named("place")]
    in_ambush: Flag


@record
class State(kit.BaseState):
    supply: Annotated[list[int], array(I8, 2), kit.Keyed("faction")]
    counters: Annotated[list[Counter], array(Counter, MAX_UNITS), kit.Keyed("counter")]


# The rules


@kernel
def unit_at(board: Board, state: State, hex_: int) -> int:
    for unit in range(board.num_units):
        if state.counters[unit].place == hex_:
            return unit
    return NONE


@kernel
def put(state: State, scratch: PlainScratch, unit: int, place: int, cause: int) -> None:
    note(scratch.log, cause, unit, state.counters[unit].place, place, 0, 0)
    state.counters[unit].place = place


@kernel
def open_turn(board: Board, state: State, scratch: PlainScratch, faction: int) -> None:
    """Steps that are pushed later are played first."""
    note(scratch.log, Cause.SEGMENT, NONE, state.turn, NONE, faction, Segment.OPERATIONS)
    push(state.agenda, Step.END_TURN, faction, NONE, LOST, 0, 0)
    push(state.agenda, Step.AMBUSH, faction, NONE, LOST, 0, 0)
    for unit in range(board.num_units - 1, -1, -1):
        if board.factions[unit] == faction and state.counters[unit].place != LOST:
            state.counters[unit].in_ambush = False
            push(state.agenda, Step.MOVE, faction, unit, LOST, 0, 0)


@kernel
def end_turn(board: Board, state: State, faction: int) -> None:
    state.over = faction == 1 and state.turn + 1 == board.turns
    if not state.over:
        state.turn, state.phasing = state.turn + faction, 1 - faction
        push(state.agenda, Step.OPEN_TURN, state.phasing, NONE, LOST, 0, 0)


STEPS.procedure(Step.OPEN_TURN, open_turn, once=True)
STEPS.procedure(Step.END_TURN, end_turn, once=True)
EVENTS.add(Cause.SEGMENT, origin="turn", value="faction", detail="segment")


@kernel
def offer_moves(board: Board, state: State, scratch: PlainScratch, faction: int, unit: int) -> None:
    offer(scratch.offers, Option.STAY)
    for to in board.hexes[state.counters[unit].place].neighbours:
        other = unit_at(board, state, to)
        if to != LOST and (other == NONE or board.factions[other] != faction):
            offer(scratch.offers, FIRST_HEX + to)


@kernel
def move(board: Board, state: State, scratch: PlainScratch, faction: int, unit: int, action: int, hex_: int) -> None:
    if action != Option.STAY and unit_at(board, state, hex_) == NONE:
        put(state, scratch, unit, hex_, Cause.MOVE)
    elif action != Option.STAY:
        push(state.agenda, Step.SPEND, faction, unit, hex_, 0, 0)


STEPS.decision(Step.MOVE, offer_moves, move, once=True, about_unit=True)
STEPS.words(Step.MOVE, "Move {unit} (1).", hex="Go to {picked}")
EVENTS.counter(Cause.MOVE, "{unit} moves to {place}.")


@STEPS.menu(Step.SPEND)
def spend(context: kit.Context, args: kit.TaskArgs) -> kit.Menu:
    menu = kit.Menu(f"How much supply goes into the attack on {context.names.describe_place(args.place)}? (2)")
    for amount in range(context.state.supply[args.faction] + 1):
        fight = STEPS.call(Step.FIGHT, args.faction, unit=args.unit, place=args.place, amount=amount)
        menu.amount(amount, f"Spend {amount}", fight)
    return menu


@kernel
def fight(board: Board, state: State, scratch: PlainScratch, faction: int, unit: int, place: int, amount: int) -> None:
    enemy, river = unit_at(board, state, place), board.hexes[place].rivers[state.counters[unit].place]
    ours = board.strengths[unit] + amount
    theirs = board.strengths[enemy] + 2 * river + 4 * state.counters[enemy].in_ambush
    state.supply[faction] -= amount
    attack, defence = roll(state.dice, 10), roll(state.dice, 10)
    note(scratch.log, Cause.ATTACKER, unit, NONE, NONE, 0, 0)
    note(scratch.log, Cause.COMBAT, ours, theirs, place, attack, defence)
    wins = attack + ours > defence + theirs
    state.counters[enemy].in_ambush &= not wins
    put(state, scratch, enemy if wins else unit, LOST, Cause.LOSS)
    if wins:
        put(state, scratch, unit, place, Cause.MOVE)


def show_combat(event: kit.Event) -> kit.Combat:
    bonus, cover, attack, defence = (int(event.details[key]) for key in ("bonus", "cover", "attack", "defence"))
    rolls = [
        kit.Roll(attack, 10, "Attacker", [("strength and supply", bonus)]),
        kit.Roll(defence, 10, "Defender", [("strength and cover", cover)]),
    ]
    wins = attack + bonus > defence + cover
    return kit.Combat(
        rolls, "Taken" if wins else "Held", f"The {'defender' if wins else 'attacker'} is eliminated (3)."
    )


STEPS.procedure(Step.FIGHT, fight, once=True, about_unit=True)
EVENTS.add(
    Cause.COMBAT,
    "Attack on {place}: {attack} + {bonus} against {defence} + {cover}.",
    combat=show_combat,
    unit="bonus",
    origin="cover",
    value="attack",
    detail="defence",
)
EVENTS.add(Cause.ATTACKER, unit="unit")  # so that the combat names it
EVENTS.counter(Cause.LOSS, "{unit} is eliminated.", beat="loss")


@kernel
def offer_ambushes(board: Board, state: State, scratch: PlainScratch, faction: int) -> None:
    for unit in range(board.num_units):
        if board.factions[unit] == faction and state.counters[unit].place != LOST:
            offer(scratch.offers, FIRST_UNIT + unit)


@kernel
def lay_ambush(state: State, scratch: PlainScratch, faction: int, picked: int) -> None:
    state.counters[picked].in_ambush = True
    note(scratch.log, Cause.AMBUSH, NONE, NONE, state.counters[picked].place, faction, 0)


STEPS.decision(Step.AMBUSH, offer_ambushes, lay_ambush, once=True, always_ask=True)
STEPS.words(Step.AMBUSH, "Put a unit in ambush (4).", unit="Hide {picked}")
EVENTS.add(Cause.AMBUSH, "An ambush waits in {place}.", secret=True, value="faction")


def conceal(rules: Any, state: State, faction: int) -> None:
    for owner, counter in zip(rules.board.factions, state.counters, strict=True):
        counter.in_ambush &= owner == faction


def determinize(rules: Any, state: State, seed: int) -> None:
    """The side that waits has one unit in ambush, unless it has not had a turn."""
    counters = zip(rules.board.factions[: rules.board.num_units], state.counters, strict=False)
    units = [counter for owner, counter in counters if owner != state.phasing and counter.place != LOST]
    if units and (state.turn or state.phasing) and not any(counter.in_ambush for counter in units):
        units[np.random.default_rng(seed).integers(len(units))].in_ambush = True


@kernel
def score(board: Board, state: State) -> float:
    towns = 0
    for unit in range(board.num_units):
        if board.hexes[state.counters[unit].place].town:
            towns += 1 if board.factions[unit] == 0 else -1
    return float(towns)


# The scenario

HexNumber = Annotated[str, AfterValidator(NUMBERING.checked_hex)]


class UnitSpec(kit.Spec):
    name: str
    faction: Literal["red", "blue"]
    strength: int = Field(ge=1, le=9)
    at: HexNumber


class ScenarioSpec(kit.BaseSpec):
    turns: int = Field(ge=1, le=20)
    supply: int = Field(ge=0, le=MAX_SUPPLY)
    towns: dict[HexNumber, str]
    rivers: tuple[Annotated[str, AfterValidator(NUMBERING.checked_chain)], ...] = ()
    units: list[UnitSpec] = Field(min_length=1, max_length=MAX_UNITS)


def build(game: kit.GameDef, data: Mapping[str, Any]) -> kit.Ruleset[State]:
    spec, board, state = kit.validate(ScenarioSpec, data, "", ScenarioError), Board(), State()
    if not len(spec.units) == len({unit.name for unit in spec.units}) == len({unit.at for unit in spec.units}):
        raise ScenarioError("each unit needs a name and a hex of its own")
    hexes = {number: kit.Site(spec.towns.get(number)) for number in NUMBERING.numbers}
    hexmap, turns = kit.HexMap(NUMBERING, hexes, [("river", spec.rivers)]), [f"Day {n + 1}" for n in range(spec.turns)]
    names = kit.Names(FACTIONS, turns, [unit.name for unit in spec.units], [*hexes, "eliminated"], hexes)
    for origin, direction, to, kinds in hexmap.sides():
        here, beyond = board.hexes[origin], LOST if to is None else to
        here.town, here.neighbours[direction], here.rivers[beyond] = bool(hexmap.hexes[origin].name), beyond, len(kinds)
    board.turns, board.num_units, state.supply[:] = spec.turns, len(spec.units), [spec.supply] * 2
    for unit, each in enumerate(spec.units):
        board.factions[unit], board.strengths[unit] = FACTIONS.index(each.faction), each.strength
        state.counters[unit].place = names.hex(each.at)
    push(state.agenda, Step.OPEN_TURN, 0, NONE, LOST, 0, 0)
    rules: kit.Ruleset[State] = kit.Ruleset(game, spec, names, hexmap, board, state, range(spec.turns))
    rules.faces = [
        [kit.Piece(0, each.name, each.faction, "", "infantry", str(each.strength), 1)] for each in spec.units
    ]
    return rules


def check(rules: Any, state: State) -> None:
    """Kernels trust every number, so a loaded position is checked."""
    frames = state.agenda.frames[: state.agenda.depth]
    kit.require(state.over or frames[0].step in (Step.OPEN_TURN, Step.END_TURN), "the turn has no end")
    kit.require(all(0 <= supply <= MAX_SUPPLY for supply in state.supply), "the supply is out of range")
    for frame in (each for each in frames if each.step in (Step.SPEND, Step.FIGHT)):
        kit.require(frame.unit != NONE and unit_at(rules.board, state, frame.place) != NONE, "an attack lacks a unit")


GAME = kit.GameDef(
    name="bridgehead",
    module=__name__,
    rules_version=1,
    factions={"red": +1, "blue": -1},
    segments=Segment,
    die_sides=10,
    board=Board,
    state=State,
    format=kit.Format(ScenarioSpec, required=frozenset({"turns", "units"}), example="bridgehead"),
    build=build,
    steps=STEPS,
    events=EVENTS,
    score=score,
    check=check,
    conceal=conceal,
    determinize=determinize,
)
