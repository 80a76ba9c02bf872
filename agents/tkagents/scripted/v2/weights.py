"""How much `scripted-v2` cares about each thing in a campaign. The numbers are in weights.json.

They were set by judgement, and then improved in self-play by tools/tune_scripted.py.
"""

import json
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from tkagents.scripted.v1.style import Posture
from tkenv.games.totaler_krieg.rules.numbering import NUM_FACTIONS
from tkenv.jit.records import F32, Record, array, dtype_of, fields_of, record


@record
class Discipline(Record):
    """How a unit weighs its task against the tactics of the moment, in steps."""

    to_line: F32  # for each hex between it and its post in the line
    to_objective: F32  # likewise
    in_supply: F32
    overreach: F32  # more for supply, in the last move of a turn
    staying: F32
    pairing: F32  # for a new corps, a hex where it can be combined
    staffing: F32  # building an HQ where none is near
    holding: F32  # a town that carries our supply, and that nothing else holds
    storming: F32  # a City that the plan wants
    patience: F32  # what an attack in bad weather must be worth beyond any other


@record
class Priorities(Record):
    """How urgent each kind of task is, in the movement points that a unit would march for it."""

    post: F32
    danger: F32  # more, where the enemy is close to what we must keep
    rear: F32  # less, for an enemy that stands behind others
    mass: F32  # more, each time that the enemy's steps there double
    post_fade: F32  # less, once a post has its share
    share: F32  # of the enemy's steps that a post gets
    economy: F32  # of that share, outside the main theatre
    exposure: F32  # less, for each movement point that a task lies beyond the enemy's spearheads
    spearhead: F32  # less, for armor, in any task but an objective
    axis: F32
    objective: F32
    objective_fade: F32  # for each step
    town: F32
    prize: F32  # more, for a town that scores or helps to knock out a country
    guard: F32
    strongpoint: F32  # one of our Cities in the line
    guard_size: F32  # steps for each ten attack factors that could strike a City
    reserve: F32  # steps against a landing, for each of the enemy's across the water
    odds_to_land: F32  # steps in an expedition, for each of the enemy's in the theatre
    boldness: F32  # our attack factors, as a share of the enemy's, at which to take the offensive


@record
class Manner(Record):
    posture: Posture
    discipline: Discipline
    priorities: Priorities


@record
class Doctrine(Record):
    offence: Manner
    defence: Manner


@record
class Doctrines(Record):
    of: Annotated[list[Doctrine], array(Doctrine, 2 * NUM_FACTIONS)]  # for each faction, and again while France stands


FILE = Path(__file__).with_name("weights.json")  # for each name, its value in each Manner of `Doctrines`
NAMES = (*fields_of(Posture), *fields_of(Discipline), *fields_of(Priorities))
_TABLE = json.loads(FILE.read_text())
STANDARD = np.array([_TABLE[name] for name in NAMES]).T.reshape(2, NUM_FACTIONS, 2, len(NAMES))


def pack_doctrines(weights: ArrayLike) -> Any:
    """Records from numbers laid out as [game, period, faction, manner, weight]."""
    return np.ascontiguousarray(weights, np.float32).reshape(-1).view(dtype_of(Doctrines))
