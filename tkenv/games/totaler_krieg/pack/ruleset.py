"""A scenario of Totaler Krieg!, with all that is worked out once for it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from tkenv.engine.definition import GameDef
from tkenv.engine.ruleset import Outline, Ruleset
from tkenv.jit.records import NONE
from tkenv.render import MapArt

from ..fast.almanac import Almanac
from ..features.table_maker import make_tables
from ..features.tables import FeatureTables
from ..politics.almanac_maker import almanac_of
from ..politics.card_check import check_cards
from ..politics.europe import Europe
from ..politics.gazetteer import Gazetteer
from ..politics.script import Script
from ..rules.board import Board
from ..rules.numbering import POOL
from ..rules.state import Scratch, State
from ..rules.terms import FACTION_NAMES
from .art import hex_map, map_art
from .build import build
from .files import resolve
from .names import Names

_NO_ALMANAC = Almanac()


class TotalerKrieg(Ruleset[State]):
    names: Names
    board: Board

    def __init__(self, definition: GameDef, data: Mapping[str, Any]) -> None:
        self.pack = pack = resolve(data)
        check_cards(pack, names := Names(pack))
        board, opening = build(pack, names)
        counters = zip(names.counters, opening.counters, strict=False)
        units = {name: each for name, each in counters if each.place < POOL and each.steps}
        aligned = {
            name: (FACTION_NAMES[u.faction], names.places[u.place]) for name, u in units.items() if u.faction != NONE
        }
        goals = {names.places[goal.target] for goal in board.objectives[: board.num_objectives]}
        goals |= {names.areas[goal.target] for goal in board.conquests[: board.num_conquests]}
        outline = Outline(tuple(sorted(aligned)), tuple(sorted(set(aligned.values()))), tuple(sorted(goals)))
        turns = range(board.first_turn, board.last_turn + 1)
        playing = [n for n, plays in enumerate(board.plays) if plays]
        info = {"ground_units": len(units), "is_campaign": bool(board.political), "outline": outline}
        super().__init__(
            definition, pack.scenario, names, hex_map(pack.map, names.hexes), board, opening, turns, playing, **info
        )
        self.like_versions = () if board.political or board.uses_vp_track else (1,)
        self.records_everything, self._opening = board.political, opening

    def spec_data(self) -> dict[str, Any]:
        return self.pack.as_data()

    def europe(self, state: State, scratch: Scratch | None = None) -> Europe:
        return Europe(self, state, scratch or self.scratch)

    @cached_property
    def gazetteer(self) -> Gazetteer:
        return Gazetteer(self.board)

    @cached_property
    def script(self) -> Script:
        return Script(self.pack.cards, self.names)

    @cached_property
    def shortcut_tables(self) -> Almanac:
        return almanac_of(self.europe(self._opening)) if self.board.political else _NO_ALMANAC

    @cached_property
    def tables(self) -> FeatureTables:
        return make_tables(self.pack, self.names, self.board, self._opening, self.scratch)

    @cached_property
    def art(self) -> MapArt:
        return map_art(self.pack.map)

    @cached_property
    def pick_names(self) -> dict[int, str]:
        picks = enumerate(map(self.action, range(self.space.size)))
        return {action: getattr(picked, picked.kind) for action, picked in picks if picked}
