"""The board as planes, from one faction's side. Its Ally counts with it."""

from enum import IntEnum, auto

from tkenv.engine.planes import Planes, Wanted, paint
from tkenv.jit.kernels import FloatTable, kernel
from tkenv.jit.records import NONE

from ..rules.board import Board, is_leg
from ..rules.cities import will_at
from ..rules.numbering import NUM_HEXES
from ..rules.state import State
from ..rules.terms import CONVOY, GROUND, SPENT, Status
from ..rules.territory import faction_of, owner_of, weather_for
from .camps import quality_here
from .survey import is_opponent, opponents_of


class Plane(IntEnum):
    LAND = 0
    ROUGH = auto()
    RAIL = auto()
    PORT = auto()
    FACTORY = auto()
    WILL = auto()  # / 4: the National Will that its city is worth
    FORT = auto()
    NEUTRAL = auto()
    WEATHER = auto()  # / 2
    OWN_ARMY = auto()  # and not the Ally's
    TO_ACTIVATE = auto()  # an army of the observer's that has not acted
    SUBJECT = auto()  # the unit that the decision is about
    OURS_STEPS = auto()  # / 2
    OURS_QUALITY = auto()  # / 8: its army's modifier
    OURS_MOBILE = auto()
    OURS_SHORT_OF_SUPPLY = auto()  # / 2
    OURS_FORTIFIED = auto()
    OURS_AIR = auto()  # / 12: Sorties left
    OURS_SHIPS = auto()
    OURS_MARKER = auto()
    OURS_ASSAULTS = auto()  # / 3: that it has marked on the hex
    OURS_ZONE_OF_CONTROL = auto()
    OURS_CITY = auto()
    THEIRS_STEPS = auto()
    THEIRS_QUALITY = auto()
    THEIRS_MOBILE = auto()
    THEIRS_SHORT_OF_SUPPLY = auto()
    THEIRS_FORTIFIED = auto()
    THEIRS_AIR = auto()
    THEIRS_SHIPS = auto()
    THEIRS_MARKER = auto()
    THEIRS_ASSAULTS = auto()
    THEIRS_ZONE_OF_CONTROL = auto()
    THEIRS_CITY = auto()


_TO_THEIRS = Plane.THEIRS_STEPS - Plane.OURS_STEPS


@kernel
def _in_hex(board: Board, state: State, faction: int, plane: int, hex_: int) -> float:
    site, cell = board.hexes[hex_], state.cells[hex_]
    if plane == Plane.OURS_ZONE_OF_CONTROL:
        return cell.zones & ~opponents_of(faction) != 0
    if plane == Plane.THEIRS_ZONE_OF_CONTROL:
        return cell.zones & opponents_of(faction) != 0
    if plane == Plane.PORT or plane == Plane.FORT:
        return cell.port if plane == Plane.PORT else cell.fort != NONE
    if plane == Plane.NEUTRAL:
        return site.firm and state.countries[owner_of(board, state, hex_)].status == Status.NEUTRAL
    if plane == Plane.WEATHER:
        return weather_for(board, state, faction, hex_) / 2
    return site.firm if plane == Plane.LAND else site.rough if plane == Plane.ROUGH else site.rail


@kernel
def _paint_counter(board: Board, state: State, faction: int, unit: int, canvas: FloatTable, wanted: Wanted) -> None:
    counter, slot, owner = state.counters[unit], board.prints[unit].slot, faction_of(board, state, unit)
    hex_, side = counter.place, _TO_THEIRS * is_opponent(faction, owner)
    if slot == GROUND:
        paint(canvas, wanted, Plane.OURS_STEPS + side, hex_, 1 - counter.reduced / 2)
        if wanted.rows[Plane.OURS_QUALITY + side] != NONE:
            paint(canvas, wanted, Plane.OURS_QUALITY + side, hex_, quality_here(board, state, unit) / 8)
        paint(canvas, wanted, Plane.OURS_MOBILE + side, hex_, not is_leg(board, unit))
        paint(canvas, wanted, Plane.OURS_SHORT_OF_SUPPLY + side, hex_, counter.supply / 2)
        paint(canvas, wanted, Plane.OURS_FORTIFIED + side, hex_, counter.fortified)
        paint(canvas, wanted, Plane.OURS_ASSAULTS + side, counter.aim, 1 / 3)
        paint(canvas, wanted, Plane.OWN_ARMY, hex_, owner == faction)
        paint(canvas, wanted, Plane.TO_ACTIVATE, hex_, owner == faction and not counter.acted)
    elif slot == NONE:
        paint(canvas, wanted, Plane.OURS_MARKER + side, hex_, state.cells[hex_].fort != unit)
    else:
        plane = Plane.OURS_SHIPS if slot >= CONVOY else Plane.OURS_AIR
        paint(canvas, wanted, plane + side, hex_, (SPENT - counter.sorties) / 12)


@kernel
def _paint_pieces(board: Board, state: State, faction: int, canvas: FloatTable, wanted: Wanted) -> None:
    for city in range(board.num_cities):
        hex_ = board.sites[city].hex
        holder = state.cells[hex_].city
        paint(canvas, wanted, Plane.FACTORY, hex_, board.sites[city].factory)
        paint(canvas, wanted, Plane.OURS_CITY + _TO_THEIRS * is_opponent(faction, holder), hex_, holder != NONE)
        if wanted.rows[Plane.WILL] != NONE:
            paint(canvas, wanted, Plane.WILL, hex_, will_at(board, state, hex_) / 4)
    subject = state.agenda.frames[state.agenda.depth - 1].unit if state.agenda.depth else NONE
    for unit in range(board.num_counters):
        if state.counters[unit].place < NUM_HEXES:
            _paint_counter(board, state, faction, unit, canvas, wanted)
            paint(canvas, wanted, Plane.SUBJECT, state.counters[unit].place, unit == subject)


PLANES = Planes(
    Plane,
    _in_hex,
    _paint_pieces,
    fixed=(Plane.LAND, Plane.ROUGH, Plane.RAIL),
    changing=(
        *(Plane.PORT, Plane.FORT, Plane.NEUTRAL, Plane.WEATHER),
        *(Plane.OURS_ZONE_OF_CONTROL, Plane.THEIRS_ZONE_OF_CONTROL),
    ),
)
