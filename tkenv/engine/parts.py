"""The records that every game's own are built on, and the optional parts of its declaration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from tkenv.engine.actions import Choices, Offers
from tkenv.engine.agenda import Agenda
from tkenv.engine.blunders import Blunders
from tkenv.engine.decision import MAX_FACTIONS
from tkenv.engine.dice import Dice
from tkenv.engine.log import Log
from tkenv.engine.planes import Planes
from tkenv.engine.regions import RegionLog
from tkenv.hexmap.search import MAX_NODES
from tkenv.jit.records import F64, I8, I16, I32, Flag, Named, Record, array, record
from tkenv.jit.templates import Hook

MAX_TURNS = 256


class BaseState(Record):
    """The fields that every position has. It also needs `counters`, an array of records that each have a `place`."""

    dice: Dice
    agenda: Agenda
    over: Flag
    turn: I8
    phasing: Annotated[I8, Named("faction")]
    segment: Annotated[I8, Named("segment")]


class BaseScratch(Record):
    """The fields of every game's scratch space. One serves any number of games on a thread."""

    offers: Offers
    pending: I16  # the action that was given for a step in Python, or NONE
    choices: Choices
    log: Log


@record
class PlainScratch(BaseScratch):
    """For a game that needs no more."""


@record
class Nothing(Record):
    """In place of a record that a game has no use for."""

    unused: I8


@record
class Seats(Record):
    """For each of a game's factions, its index among those of a scenario."""

    of: Annotated[list[int], array(I8, MAX_FACTIONS)]


@record
class Maps(Record):
    presence: Annotated[list[int], array(I32, MAX_NODES)]
    losses: Annotated[list[int], array(I32, MAX_NODES)]


@record
class History(Record):
    """A `GameHistory`, as kernels keep it."""

    first_turn: I16
    turns: I16  # that are over
    scores: Annotated[list[float], array(F64, MAX_TURNS)]
    maps: Annotated[list[Maps], array(Maps, MAX_FACTIONS)]


@dataclass(frozen=True)
class Features:
    """What a learner sees. `loops.py` lists the parameters that each kernel may take.

    A kernel works on the bare position, so it must not read a secret. Columns are only ever appended.
    """

    row: Any  # a record of floats for each action
    overview: Any  # and one for the whole position
    write: Hook
    tables: Any = Nothing  # the record that `Ruleset.tables` gives
    context: Any = Nothing  # scratch space for each thread
    memory: Any = Nothing  # a cache for each game, which must not change the result
    prefetch: Hook | None = None
    shaping: Mapping[str, float] = field(default_factory=dict)  # a suggested worth for some of the overview's columns
    piece: Any = None  # a record for each unit, for a board encoder
    write_pieces: Hook | None = None
    planes: Planes | None = None  # by default the land and each side's counters, which Python draws
    region_names: tuple[str, ...] = ()
    region_log: Callable[[Any, Any], RegionLog] | None = None  # of a ruleset and an array of positions


@dataclass(frozen=True)
class Referee:
    """How the arena maps a game's armies and counts its blunders. Without one it keeps the scores alone."""

    watch: Any = Nothing  # what is remembered of each game
    begin: Callable[[Any, Any, Any], None] = lambda rules, state, watch: None
    read_log: Hook | None = None
    read_position: Hook | None = None
    blunders: Callable[[Any, Any, int], Blunders] = lambda rules, watch, faction: Blunders()


@dataclass(frozen=True)
class Shortcuts:
    """Kernels that only make a game quicker."""

    before_run: Hook | None = None
    before_offer: Hook | None = None
    after_offer: Hook | None = None
    prefetch: Hook | None = None
    play_task: Hook | None = None  # plays the usual case of some tasks, for a batch
    tasks: tuple[str, ...] = ()  # the menus among those
    tables: Any = Nothing  # the record that `Ruleset.shortcut_tables` gives it
