"""The parts from which a game is built. These names stay where they are, whichever module defines them."""

from tkenv.engine.actions import ActionSpace, offer
from tkenv.engine.agenda import Frame, pop, push
from tkenv.engine.chronicle import FALLEN, Chronicle
from tkenv.engine.context import Context
from tkenv.engine.definition import GameDef
from tkenv.engine.dice import Cup, draw, roll
from tkenv.engine.events import Combat, Event, Events, Roll
from tkenv.engine.integrity import require
from tkenv.engine.ledger import Recorded
from tkenv.engine.log import note
from tkenv.engine.names import Names
from tkenv.engine.parts import BaseScratch, BaseState, Features, PlainScratch, Referee
from tkenv.engine.planes import Planes, Wanted, paint
from tkenv.engine.ruleset import BaseSpec, Ruleset
from tkenv.engine.steps import Steps
from tkenv.engine.tasks import Menu, TaskArgs
from tkenv.files import Spec, validate
from tkenv.files.layers import Format
from tkenv.hexmap.map import HexMap, Site
from tkenv.hexmap.numbering import Numbering
from tkenv.jit.chains import stacks_linked_by
from tkenv.jit.kernels import kernel
from tkenv.jit.records import DERIVED, F32, I8, I16, NONE, Flag, Keyed, Named, Record, array, record
from tkenv.render import Piece
from tkenv.ui import Attack, Duty, Orders, Presenter

__all__ = [
    "DERIVED",
    "F32",
    "FALLEN",
    "I8",
    "I16",
    "NONE",
    "ActionSpace",
    "Attack",
    "BaseScratch",
    "BaseSpec",
    "BaseState",
    "Chronicle",
    "Combat",
    "Context",
    "Cup",
    "Duty",
    "Event",
    "Events",
    "Features",
    "Flag",
    "Format",
    "Frame",
    "GameDef",
    "HexMap",
    "Keyed",
    "Menu",
    "Named",
    "Names",
    "Numbering",
    "Orders",
    "Piece",
    "PlainScratch",
    "Planes",
    "Presenter",
    "Record",
    "Recorded",
    "Referee",
    "Roll",
    "Ruleset",
    "Site",
    "Spec",
    "Steps",
    "TaskArgs",
    "Wanted",
    "array",
    "draw",
    "kernel",
    "note",
    "offer",
    "paint",
    "pop",
    "push",
    "record",
    "require",
    "roll",
    "stacks_linked_by",
    "validate",
]  # fmt: skip
