"""How the wars of finished games went. They are played again from their actions, and watched turn by turn."""

import base64
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from tkenv.catalogue.scenarios import Scenario
from tkenv.engine.chronicle import FALLEN
from tkenv.engine.decision import Slots
from tkenv.engine.ruleset import Ruleset
from tkenv.ui import presenter_for
from tktraining.arena.contestants import Games

ENTERS, FALLS = "enters", "falls"
MOST_MAPS = 9
NOBODY = -1


@dataclass
class Course:
    """One game. Its turns are counted from the scenario's first, which is 0."""

    changes: list[tuple[str, str, str, int]] = field(default_factory=list)  # country, ENTERS or FALLS, faction, turn
    # Each faction's options that were ever on offer, with the turn in which each was first chosen, or NOBODY.
    options: dict[str, dict[str, int]] = field(default_factory=dict)
    losses: list[list[int]] = field(default_factory=list)  # by turn and faction: the steps lost so far
    held: str = ""  # packed, for each of the `moments`: the faction that holds each hex, or NOBODY

    def holders(self, hexes: int) -> NDArray[np.int8]:
        return np.frombuffer(zlib.decompress(base64.b64decode(self.held)), np.int8).reshape(-1, hexes)


def years_of(rules: Ruleset[Any]) -> list[str]:
    """Of each turn. It is empty in a game that has no calendar."""
    return ["".join(re.findall(r"\d{4}", rules.names.turns[turn])[-1:]) for turn in rules.turns]


def moments(rules: Ruleset[Any]) -> list[int]:
    """The turns after which a map is drawn: -1 for the start, and then each year's last, if there are several."""
    years, count = years_of(rules), len(rules.turns)
    ends = [turn for turn in range(count) if years[turn + 1 : turn + 2] != [years[turn]]]
    if not 4 <= len(ends) <= MOST_MAPS:
        ends = np.unique(np.linspace(0, count, 6)[1:].round().astype(int).clip(1) - 1).tolist()
    return [-1, *ends]


def retrace(scenario: Scenario, seeds: Sequence[int], actions: Sequence[Slots]) -> list[Course]:
    games = Games(scenario, seeds)
    games.table.keep_histories()
    watchers, table = [_Watcher(games, slot) for slot in range(len(seeds))], games.table
    lengths, turns = np.array(list(map(len, actions))), table.states.array["turn"]
    padded = np.array([np.pad(own, (0, lengths.max() - len(own))) for own in actions]).T.copy()
    is_choice = np.isin(games.decision_kinds, games.rules.definition.chronicle.choices)
    for number, row in enumerate(padded):
        running, before = np.flatnonzero(lengths > number), turns.copy()
        for slot in running[is_choice[table.decision_kinds[running]]].tolist():
            watchers[slot].note_choice(int(row[slot]))
        table.step(running, row[running])
        for slot in np.flatnonzero(turns != before).tolist():
            watchers[slot].end_turns(int(turns[slot]))
    return [watcher.finish() for watcher in watchers]


class _Watcher:
    def __init__(self, games: Games, slot: int) -> None:
        self._games, self._slot, self._rules, self._state = games, slot, games.rules, games.table.state(slot)
        self._course, self._moments = Course(), moments(games.rules)
        self._countries = games.rules.definition.chronicle.countries(games.rules, self._state)
        self._maps = [self._holders()]
        self.end_turns(self._state.turn)  # of a scenario that starts at a position

    def note_choice(self, chosen: int) -> None:
        view = self._games.view(self._slot)
        options = self._course.options.setdefault(view.faction, {})
        for action in (each for each in view.legal_actions() if view.action(each).option != "done"):
            if options.setdefault(label := view.describe(action), NOBODY) == NOBODY and action == chosen:
                options[label] = len(self._course.losses)

    def end_turns(self, upto: int) -> None:
        """All that come before this turn of the game's calendar."""
        rules, course, turn = self._rules, self._course, len(self._course.losses)
        now, before = rules.definition.chronicle.countries(rules, self._state), self._countries
        for country, faction in (dict.fromkeys(before, FALLEN) | dict(now)).items():  # or it is wiped off the map
            if faction != before.get(country):
                course.changes.append((country, *((FALLS, "") if faction == FALLEN else (ENTERS, faction)), turn))
        lost = [sum(each.values()) for each in self._games.table.history(self._slot).losses]
        course.losses += [lost] * (min(upto, rules.turns.stop) - rules.turns.start - turn)
        if due := sum(moment < len(course.losses) for moment in self._moments) - len(self._maps):
            self._maps += [self._holders()] * due
        self._countries = now

    def finish(self) -> Course:
        """A war that has ended early stays as it ended."""
        self.end_turns(self._rules.turns.stop)
        self._course.held = base64.b64encode(zlib.compress(np.array(self._maps).tobytes())).decode()
        return self._course

    def _holders(self) -> NDArray[np.int8]:
        """Where a game does not track each hex, land at war goes with the nearest city or ground unit."""
        rules, seats = self._rules, {name: seat for seat, name in enumerate(self._games.factions)}
        scene, held = rules.scene(self._state), np.full(len(rules.hexmap.grid), NOBODY, np.int8)
        held[list(scene.sides)] = [seats.get(faction, NOBODY) for faction in scene.sides.values()]
        if rules.definition.chronicle.holds_every_hex:
            return held
        view = self._games.view(self._slot)
        presenter, tiles = presenter_for(view), scene.art.tiles
        posts = {at: presenter.holder(view, tiles[at].number) for at in scene.sides if tiles[at].city}
        posts |= {piece.hex: piece.faction for piece in scene.pieces if piece.steps and piece.hex in scene.sides}
        if manned := {at: seats[faction] for at, faction in posts.items() if faction in seats}:
            held[list(manned)] = list(manned.values())
            nearest = _nearest(rules.neighbours, list(scene.sides), list(manned))
            held = np.where(nearest >= 0, held[nearest.clip(0)], held)
        return held


def _nearest(neighbours: NDArray[np.int32], land: list[int], posts: list[int]) -> Any:
    """For each hex, the post that is nearest over this land, or a negative number."""
    is_land = np.isin(np.arange(len(neighbours) + 1), land)  # the last stands for the edge of the map
    origins, directions = np.nonzero(is_land[:-1, None] & is_land[neighbours])
    graph = csr_array(
        (np.ones(len(origins)), (origins.astype(np.int32), neighbours[origins, directions])), (len(neighbours),) * 2
    )
    return dijkstra(graph, indices=posts, return_predecessors=True, min_only=True)[2]
