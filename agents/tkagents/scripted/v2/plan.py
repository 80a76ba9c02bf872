"""A faction's plan, and the other records that its staff keeps for one game.

Nothing here is a memory. Each part is worked out from the position and the strategy, and is kept under a key of what
it was worked out from, so a game that is loaded, cloned or taken over gets the same plan.
"""

from enum import IntEnum, auto
from typing import Annotated

from tkagents.scripted.seeds import Mixer
from tkagents.scripted.v2.distances import Distances
from tkagents.scripted.v2.weights import Doctrines, Priorities
from tkenv.games.totaler_krieg.features.theatres import NUM_THEATRES
from tkenv.games.totaler_krieg.rules.board import Field
from tkenv.jit.kernels import kernel
from tkenv.jit.memory import overwrite
from tkenv.jit.records import F32, I8, I16, I64, Flag, Record, array, record

MAX_TASKS, MAX_TROOPS, MAX_STACKS, MAX_TOWNS, MAX_EXPEDITIONS = 160, 128, 192, 256, 2
UNLIMITED = 999  # steps
OFF_MAP = 999  # in place of a coordinate


class Stance(IntEnum):
    IGNORE = 0  # an ally's theatre
    FALL_BACK = auto()
    HOLD = auto()
    ATTACK = auto()


class Duty(IntEnum):
    GARRISON = 0  # stand in the hex
    LINE = auto()  # face the enemy from the hex
    OBJECTIVE = auto()  # drive on the hex
    EXPEDITION = auto()  # get there by sea


@record
class Task(Record):
    """Work for some steps. Its call on a unit is `urgency`, less `fade` for each step that it has, less the way."""

    urgency: F32
    fade: F32
    keep: F32  # of a garrison: what it costs to leave the hex empty, in steps
    hex: I16
    city: I16  # from which ways to it are measured; for an expedition, its number
    room: I16  # steps
    duty: I8
    theatre: I8
    german: Flag  # no ally of Germany will do (16.3.6)


@record
class Tasks(Record):
    count: I64
    of: Annotated[list[Task], array(Task, MAX_TASKS)]


@record
class Stack(Record):
    """The enemy's units in one hex."""

    hex: I16
    steps: I16  # that can move
    attack: I16
    defence: I16
    reach: I16  # movement points in a turn
    depth: I16  # how far it is from what we defend there
    dormant: Flag  # a Policy binds it


@record
class Town(Record):
    """A City or Port that is worth taking or holding. Whether it needs a unit depends on who is in it."""

    hex: I16
    enemy_distance: I16
    worth: I8
    needs_unit: Flag  # a marker will not do


@record
class Front(Record):
    theirs: I16  # the enemy's attack factors in the theatre
    dormant: I16
    steps: I16
    stance: I8
    share: F32  # of the enemy's steps there, that we set against them


@record
class Plan(Record):
    key: I64
    priorities: Priorities  # those of the stance in the main theatre
    faction: I8
    strategy: I8
    main: I8  # the theatre of the main effort
    spearheads: I16  # the depth that the foremost quarter of the enemy's eastern army has reached
    victim: I16  # a City of the neutral to be attacked next, or NONE
    fronts: Annotated[list[Front], array(Front, NUM_THEATRES)]
    num_stacks: I64
    stacks: Annotated[list[Stack], array(Stack, MAX_STACKS)]
    mobile_q: Annotated[list[int], array(I16, MAX_STACKS)]  # where each stack is, or OFF_MAP if it cannot move
    mobile_r: Annotated[list[int], array(I16, MAX_STACKS)]
    num_towns: I64
    towns: Annotated[list[Town], array(Town, MAX_TOWNS)]
    tasks: Tasks  # the line, the garrisons of our own Cities and the reserves


@record
class Route(Record):
    """The way to an expedition's goal from every place, by land and sea."""

    key: I64
    field: Field


@record
class Costs(Record):
    of: Annotated[list[int], array(I16, MAX_TROOPS)]


@record
class Orders(Record):
    """Which unit has which task. They change with every move, so all the games share this space."""

    tasks: Tasks
    num_troops: I64
    units: Annotated[list[int], array(I16, MAX_TROOPS)]
    places: Annotated[list[int], array(I16, MAX_TROOPS)]
    q: Annotated[list[int], array(I16, MAX_TROOPS)]
    r: Annotated[list[int], array(I16, MAX_TROOPS)]
    theatres: Annotated[list[int], array(I16, MAX_TROOPS)]  # that each may go to, one bit each
    pinned: Annotated[list[int], array(I16, MAX_TROOPS)]  # what it costs to take each out of the line
    slow: Annotated[list[int], array(I16, MAX_TROOPS)]
    nations: Annotated[list[int], array(I16, MAX_TROOPS)]
    hosts: Annotated[list[int], array(I16, MAX_TROOPS)]  # the only Axis country that each may stay in, or NONE for any
    ranges: Annotated[list[int], array(I16, MAX_TROOPS)]  # how far each may be sent
    misfits: Annotated[list[Costs], array(Costs, len(Duty))]
    given: Annotated[list[int], array(I16, MAX_TROOPS)]  # a task, or NONE
    busy: Costs
    costs: Annotated[list[Costs], array(Costs, MAX_TASKS)]
    cheapest: Annotated[list[int], array(I16, MAX_TASKS)]
    filled: Annotated[list[int], array(I16, MAX_TASKS)]
    calls: Annotated[list[float], array(F32, MAX_TASKS)]


@record
class Staff(Record):
    doctrines: Doctrines
    mixer: Mixer
    plan: Plan
    routes: Annotated[list[Route], array(Route, 2 * MAX_EXPEDITIONS)]  # the Axis's, and then the West's
    distances: Distances


@kernel
def add_task(
    tasks: Tasks, duty: int, hex_: int, city: int, theatre: int, urgency: float, fade: float, room: int
) -> None:
    """A list that is full keeps its first tasks."""
    tasks.count = min(tasks.count + 1, MAX_TASKS)
    task = tasks.of[tasks.count - 1]
    task.duty, task.hex, task.city, task.theatre = duty, hex_, city, theatre
    task.urgency, task.fade, task.room, task.keep, task.german = urgency, fade, room, 0.0, False


@kernel
def copy_tasks(target: Tasks, source: Tasks) -> None:
    target.count = source.count
    for index in range(source.count):
        overwrite(target.of[index], source.of[index])
