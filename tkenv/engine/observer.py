"""Features, planes and units for some games of one scenario. They depend on the position alone."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkenv.engine.decision import Decision, Slots
from tkenv.engine.definition import GameDef
from tkenv.engine.observation import Batch
from tkenv.engine.parts import Nothing
from tkenv.engine.planes import NUM_PLANES, Wanted
from tkenv.engine.threads import ThreadPool
from tkenv.errors import TkError
from tkenv.files import unknown
from tkenv.jit.calls import BoundKernel
from tkenv.jit.columns import as_records
from tkenv.jit.records import NONE, RecordArray, dtype_of

Floats = NDArray[np.float32]
Factions = NDArray[np.int32]
PlaneNames = Sequence[str] | bool  # True stands for all


class Asked(NamedTuple):
    """What an observation is to hold besides the legal actions."""

    features: bool = False
    planes: tuple[int, ...] = ()
    units: bool = False


def plane_numbers(planes: Any, names: tuple[str, ...]) -> tuple[int, ...]:
    if isinstance(planes, bool):
        return tuple(range(len(names) * planes))
    if not np.iterable(planes):
        raise TkError(f"planes is a list of names, or True for all, not {planes!r}")
    listed = [planes] if isinstance(planes, str) else list(planes)
    for name in listed:
        if not name or name not in names:
            raise TkError(unknown("plane", name, filter(None, names)))
        if listed.count(name) > 1:
            raise TkError(f"the plane {name!r} is asked for twice")
    return tuple(map(names.index, listed))


class Observer:
    def __init__(self, rules: Any, states: RecordArray[Any], pool: ThreadPool) -> None:
        self._rules, self._game = rules, rules.definition
        self._features, self._pool, self.states = self._game.own_features, pool, states
        self._sketches: dict[tuple[int, ...], tuple[Wanted, NDArray[np.int32], Floats]] = {}
        self._room: tuple[NDArray[Any], ...] = (np.empty(0),)  # for the units of a batch

    def complete(self, batch: Batch, which: Slots, asked: Asked, viewer: int | None = None) -> Batch:
        """Add to the legal actions of these games. Planes and units are seen by `viewer`, or the faction to move."""
        game: GameDef = self._game
        found: dict[str, Any] = {}
        if asked.features:
            found["features"], found["state_features"] = self._write_features(which, batch.actions, batch.offsets)
            found |= {"feature_names": game.feature_names, "state_feature_names": game.state_feature_names}
        if asked.planes or asked.units:
            movers = np.array(self._rules.playing, np.int32)[batch.to_move.clip(0)]
            viewers = movers if viewer is None else np.full_like(movers, viewer)
            found |= self._locate(batch, which, viewers if asked.units else None)
            if asked.planes:
                found["planes"], found["neighbours"] = self._draw(which, viewers, asked.planes), self._rules.neighbours
                found["plane_names"] = tuple(game.plane_names[plane] for plane in asked.planes)
        return batch._replace(**found)

    @cached_property
    def _games(self) -> tuple[Any, ...]:
        memories = RecordArray(self._features.memory, len(self.states.raw), dense=self._rules.info.is_campaign)
        return self._rules.board, self._rules.tables, self.states.array, memories.array

    @cached_property
    def _scratch(self) -> list[tuple[Any, Any]]:
        return [(self._game.scratch(), self._features.context()) for _ in range(self._pool.size)]

    def _as_records(self, rows: Floats, overviews: Floats) -> tuple[Any, Any]:
        return as_records(rows, self._features.row), as_records(overviews, self._features.overview)

    def _write_features(self, which: Slots, actions: NDArray[np.int32], offsets: Slots) -> tuple[Floats, Floats]:
        """A row for each action, and one for each game."""
        rows = np.empty((len(actions), len(self._game.feature_names)), np.float32)
        overviews = np.empty((len(which), len(self._game.state_feature_names)), np.float32)
        (row_records, overview_records), games, scratch = self._as_records(rows, overviews), self._games, self._scratch

        def write(part: int, start: int, stop: int) -> None:
            own = which[start:stop], actions, offsets[start:], row_records, overview_records[start:]
            self._game.write_batch(*games, *scratch[part], *own)

        self._pool.share(write, len(which))
        return rows, overviews

    def bind(self, decision: Decision) -> BoundKernel:
        batch = decision.batch
        own = decision.place, batch.actions, batch.offsets, *self._as_records(batch.features, batch.state_features)
        return BoundKernel(self._game.write_batch, *self._games, *self._scratch[0], *own)

    def _locate(self, batch: Batch, which: Slots, viewers: Factions | None) -> dict[str, Any]:
        """Each action's cell and, with `viewers`, the units and each action's among them."""
        rules, offsets = self._rules, np.zeros(len(which) + 1, np.int64)
        found: dict[str, Any] = {}
        action_units, action_cells = np.empty((2, len(batch.actions)), np.int32)
        units = np.empty(0, np.int32)
        if viewers is not None:
            names = self._game.unit_feature_names
            if len(self._room[0]) < (most := len(which) * len(rules.names.counters) + 1):
                self._room = np.empty(most, dtype_of(self._features.piece or Nothing)), *np.empty((2, most), np.int32)
            pieces, units, cells = self._room
            self._game.write_units(rules.board, rules.tables, self.states.array, which, viewers, *self._room, offsets)
            rows = pieces[: offsets[-1]].view(np.uint8).view(np.float32).reshape(offsets[-1], len(names)).copy()
            found = {"units": rows, "unit_offsets": offsets, "unit_cells": cells[: offsets[-1]].copy()}
            found |= {"unit_feature_names": names, "action_units": action_units}
        listed = batch.actions, batch.offsets, units, offsets, len(rules.hexmap.grid)
        self._game.locate_actions(self.states.array, which, *listed, action_units, action_cells)
        return found | {"action_cells": action_cells}

    def _draw(self, which: Slots, viewers: Factions, planes: tuple[int, ...]) -> Floats:
        rules, count = self._rules, len(planes)
        drawn = np.empty((len(which), count, *rules.plane_shape), np.float32)
        canvases = drawn.reshape(-1, len(rules.hexmap.grid))
        if self._features.planes is None:
            for index, (slot, viewer) in enumerate(zip(which.tolist(), viewers.tolist(), strict=True)):
                canvases[index * count :][:count] = rules.plain_planes(self.states[slot], viewer)[list(planes)]
            return drawn
        if planes not in self._sketches:
            self._sketches[planes] = self._sketch(planes)

        def write(part: int, start: int, stop: int) -> None:
            own = which[start:stop], viewers[start:stop], *self._sketches[planes], canvases[start * count :]
            self._game.write_planes(rules.board, self.states.array, *own)

        self._pool.share(write, len(which))
        return drawn

    def _sketch(self, planes: tuple[int, ...]) -> tuple[Wanted, NDArray[np.int32], Floats]:
        """What `write_planes` needs for a choice of planes. The fixed ones are drawn now, from the set-up."""
        rules, declared, wanted = self._rules, self._features.planes, Wanted()
        fixed, changing = (
            np.where(np.isin(planes, each), planes, NONE).astype(np.int32)
            for each in (declared.fixed, declared.changing)
        )
        blank, backdrop = np.zeros((2, len(planes), len(rules.hexmap.grid)), np.float32)
        opening, wanted.rows[:] = RecordArray(self._game.state, 1), [NONE] * NUM_PLANES
        opening[0], first = rules.opening(0), (np.zeros(1, np.int64), np.zeros(1, np.int32))
        self._game.write_planes(rules.board, opening.array, *first, wanted, fixed, blank, backdrop)
        for row, plane in enumerate(planes):
            wanted.rows[plane] = row
        return wanted, changing, backdrop
