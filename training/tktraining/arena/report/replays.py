"""Saved games for the page: files to download, and a few films to step through."""

import base64
import math
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from tkenv import Game
from tkenv.play import saves
from tkenv.render import Piece, Scene, geometry
from tkenv.render.markup import ink_on
from tkenv.ui import presenter_for
from tktraining.arena.report.maps import Atlas, Backdrop
from tktraining.arena.report.words import printable
from tktraining.arena.results import GameResult
from tktraining.arena.storage import Tournament

MAX_BYTES = 1_800_000  # of all the saved games in a page, before Base64
MAX_FILMS = 4
MAX_FRAMES = 40


@dataclass(frozen=True)
class Replay:
    game: GameResult
    name: str  # to download it as
    data: str | None  # Base64
    problem: str | None = None  # why there is no data


@dataclass(frozen=True)
class Film:
    replay: Replay
    backdrop: Backdrop
    reel: dict[str, Any]  # what report.js plays


def embed(tournament: Tournament, agent: str | None) -> list[Replay]:
    """Every game that has a replay, the most telling first, with its file for as long as there is room."""
    replays, room = [], MAX_BYTES
    for number, game in enumerate(_most_telling(tournament, agent), 1):
        data, problem = None, None
        try:
            path = (tournament.folder or Path()) / str(game.replay)
            if not path.is_file():
                problem = "missing"
            elif path.stat().st_size > room:
                problem = "left out to save room"
            elif not _is_saved_game(packed := path.read_bytes()):
                problem = "not a saved game"  # results from elsewhere must not put a private file in the page
            else:
                data, room = base64.b64encode(packed).decode(), room - len(packed)
        except (OSError, ValueError):
            problem = "unreadable"
        replays.append(Replay(game, f"replay-{number}.tkgame", data, problem))
    return replays


def _is_saved_game(packed: bytes) -> bool:
    try:
        return f'"{saves.KIND}"'.encode() in zlib.decompressobj(wbits=31).decompress(packed, 64)
    except zlib.error:
        return False


def _most_telling(tournament: Tournament, agent: str | None) -> list[GameResult]:
    """The agent's heaviest defeats take turns with forfeits, and scenarios with each other."""
    sides = {each.scenario: each.sides for each in tournament.conditions}

    def margin(game: GameResult) -> float:
        if agent not in game.seats or len(set(game.seats)) == 1:
            return math.inf
        return game.score * sides[game.scenario][game.seats.index(agent)]

    groups: dict[tuple[str, bool], list[GameResult]] = defaultdict(list)
    for game in sorted((game for game in tournament.games if game.replay), key=margin):
        groups[game.scenario, game.forfeit is None].append(game)
    return [game for game in chain.from_iterable(zip_longest(*groups.values())) if game]


def load(replay: Replay) -> Game:
    """Raises SaveError if the file is damaged."""
    return Game._resume(*saves.decode(base64.b64decode(replay.data or ""), str(replay.game.replay)))


def scene_of(game: Game) -> Scene:
    return game._rules.scene(game._state)


def film(replay: Replay, atlas: Atlas) -> Film:
    """The start of each faction's turn, or of evenly spaced ones in a long game, and the last position."""
    game = load(replay)
    presenter, events = presenter_for(game), game.events()
    narrator = presenter.narrator()
    narrator.feed(events)
    stills = [(each.beat, each.label, each.game) for each in presenter.milestones(events)]
    stills = stills[:: -(-len(stills) // (MAX_FRAMES - 1)) or 1]
    stills.append((len(narrator.beats), "End of the game" if game.is_over else "Where the game stopped", game))
    scenes = [scene_of(position) for _, _, position in stills]
    art = scenes[0].art
    visited = {art.tiles[piece.hex].number for scene in scenes for piece in scene.pieces if piece.hex in art.tiles}
    backdrop = atlas.backdrop(scenes[0], visited, lettering=1 / 75)
    texts: dict[str, int] = {}

    def text(words: str) -> int:
        return texts.setdefault(printable(words), len(texts))

    frames, since = [], 0
    for (beat, label, position), scene in zip(stills, scenes, strict=True):
        fought = {each["hex"] for each in narrator.beats[since:beat] if each["kind"] == "combat"}
        frames.append(
            {
                "label": printable(label),
                "score": position.score,
                "lands": [[text(faction), text(path)] for faction, path in _lands(scene)],
                "stacks": [[*at, text(faction), steps, text(names)] for at, faction, steps, names in _stacks(scene)],
                "battles": [_whole(backdrop.centres[name]) for name in sorted(fought & set(backdrop.centres))],
            }
        )
        since = beat
    colours = {printable(name): [colour, ink_on(colour)] for name, colour in art.faction_colours.items()}
    return Film(replay, backdrop, {"frames": frames, "texts": list(texts), "colours": colours})


def _whole(point: geometry.Point) -> tuple[int, int]:
    return round(point[0]), round(point[1])


def _lands(scene: Scene) -> Iterator[tuple[str, str]]:
    for faction in sorted(set(scene.sides.values())):
        held = [hex_ for hex_, side in scene.sides.items() if side == faction]
        yield faction, geometry.straight(geometry.outline(scene.art.grid, held))


def _stacks(scene: Scene) -> Iterator[tuple[tuple[int, int], str, int, str]]:
    stacks: dict[int, list[Piece]] = defaultdict(list)
    for piece in scene.pieces:
        if piece.steps and piece.hex in scene.art.tiles:
            stacks[piece.hex].append(piece)
    for hex_, units in stacks.items():
        names = ", ".join(f"{unit.name} {unit.values}" for unit in reversed(units))
        yield _whole(geometry.centre(scene.art.grid, hex_)), units[-1].faction, sum(u.steps for u in units), names
