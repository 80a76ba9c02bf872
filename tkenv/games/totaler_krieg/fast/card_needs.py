"""The compiled form of `politics/requirements.py`: a card's conditions (1.1.3.1), and which may be selected (1.1.3)."""

from tkenv.jit.kernels import kernel
from tkenv.jit.records import NONE

from ..rules.board import Board
from ..rules.state import Scratch, State
from ..rules.terms import AXIS, WESTERN, Pile, Status, War
from .almanac import CONQUERED, FAILS, FRANCE, HOLDS, NEUTRAL, VICHY, Almanac, Clause, Question
from .supply import is_supplied


@kernel
def named_country(board: Board, state: State, name: int) -> int:
    if name == FRANCE or name == VICHY:
        return board.powers.france if state.displays.vichy == (name == VICHY) else NONE
    return name


@kernel
def _stands_among(board: Board, state: State, country: int, standings: int) -> bool:
    if country <= 0 or state.areas[country].country != country:
        return False
    area, printed = state.areas[country], board.countries[country]
    if area.status == Status.NEUTRAL:
        return standings >> NEUTRAL & 1 != 0 and not (printed.off_limits or printed.major)
    return standings >> (CONQUERED if area.status == Status.CONQUERED else area.faction) & 1 != 0


@kernel
def _has_supplied_unit(board: Board, state: State, scratch: Scratch, nation: int, hex_: int) -> bool:
    unit = NONE if nation == NONE else state.cells[hex_].first
    while unit != NONE:
        counter = state.counters[unit]
        if (counter.nation == nation or counter.partner == nation) and is_supplied(board, state, scratch, unit):
            return True
        unit = counter.next
    return False


@kernel
def _answer(board: Board, state: State, scratch: Scratch, clause: Clause, faction: int, country: int) -> bool:
    question, subject, value, displays = clause.question, clause.subject, clause.value, state.displays
    if question == Question.SINCE:
        return state.turn >= value
    if question == Question.TURN_OF_YEAR:
        return state.turn % subject == value
    if question == Question.PLAYED:
        return clause.cards[faction] != NONE and displays.cards[clause.cards[faction]].played
    if question == Question.WAR:
        return value >> displays.war & 1 != 0
    if question == Question.POSTURE:
        return value >> displays.postures[subject].posture & 1 != 0
    if question == Question.STANDING:
        return _stands_among(board, state, named_country(board, state, subject), value)
    if question == Question.CIVIL_WAR:
        return displays.civil_war != NONE
    if question == Question.VP_BOX:
        return displays.axis_tide == subject and displays.vp_box >= value
    if question == Question.SELECTED:
        return country > 0 and country == named_country(board, state, subject)
    if question == Question.UNCEDED:
        whole = board.countries[subject].part_of
        return state.areas[subject].country == (whole if whole != 0 else subject)
    if question == Question.OCCUPIES:
        return state.cells[value].ground_faction == faction
    return _has_supplied_unit(board, state, scratch, named_country(board, state, subject), value)


@kernel
def holds(
    board: Board, almanac: Almanac, state: State, scratch: Scratch, first: int, faction: int, country: int
) -> bool:
    """Whether the requirement that begins with the clause `first` holds."""
    while first != HOLDS and first != FAILS:
        clause = almanac.clauses[first]
        first = clause.yes if _answer(board, state, scratch, clause, faction, country) else clause.no
    return first == HOLDS


@kernel
def _is_too_soon(almanac: Almanac, state: State, faction: int, card: int) -> bool:
    """The Sequential Selection Restrictions (1.1.3.3)."""
    hand, face, year = state.displays.hands[faction], almanac.cards[card], almanac.next_years[state.turn]
    if (face.rearmament and hand.rearmed == year) or (face.offensive and hand.attacked == year):
        return True
    if hand.current == NONE:
        return False
    last = almanac.cards[hand.current]
    if faction == AXIS:
        return (last.demand and face.demand) or min(last.blitz, face.blitz) >= 2
    limited = last.war == War.LIMITED_WAR and face.war == War.LIMITED_WAR
    return faction == WESTERN and limited and min(last.blitz, face.blitz) >= 1


@kernel
def mark_selectable(board: Board, almanac: Almanac, state: State, scratch: Scratch, faction: int) -> None:
    """Write `eligible` for each card of the faction's."""
    deck, cards, forced = almanac.decks[faction], state.displays.cards, False
    for card in range(deck.start, deck.stop):
        face = almanac.cards[card]
        free = cards[card].pile == Pile.HAND and face.war <= state.displays.war
        free = free and not _is_too_soon(almanac, state, faction, card)
        cards[card].eligible = free and holds(board, almanac, state, scratch, face.requires, faction, NONE)
        forced |= cards[card].eligible and holds(board, almanac, state, scratch, face.forced, faction, NONE)
    for card in range(deck.start, deck.stop if forced else 0):
        cards[card].eligible &= holds(board, almanac, state, scratch, almanac.cards[card].forced, faction, NONE)
