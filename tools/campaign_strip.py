"""Plays a campaign and draws its map at the start of each year, side by side.

Run `python -m tools.campaign_strip campaign-1939 trained --seed 0 --out strip.png`. Name one agent, one for each side,
or one for each faction. With several seeds, each goes to a file of its own, such as `strip-0.png`.

Land has the colour of the faction that its country belongs to or was conquered by. A disc is a stack, and its area is
in proportion to its steps. A small square is a Detachment or Logistics marker, which holds its hex.
"""

import argparse
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

import tkagents
import tkenv
from tkenv.engine.playing import NO_LIMIT
from tkenv.play.policies import seated
from tkenv.render import Scene
from tkenv.storage.atomic import write_atomically

WIDTH, COLUMNS, GAP, CAPTION = 480, 4, 6, 22  # of a picture, in pixels
FINE = 3  # a picture is drawn this many times as large, and then reduced
SEA, NEUTRAL, BORDER, INK = "#eaf4fa", "#ece6d2", "#00000050", "#1f2933"
COLOURS = {"axis": "#30343a", "western": "#1565c0", "soviet": "#d32f2f", "allied": "#1565c0"}
TINT = 0.27
_CORNERS = [(np.cos(angle) / 3**0.5, np.sin(angle) / 3**0.5) for angle in np.pi * (np.arange(6) / 3 - 1 / 6)]


def years(scenario: str, names: Sequence[str], seed: int) -> Iterator[tuple[str, Scene]]:
    """The first position of each year and the last of the game, each with its caption."""
    games = tkenv.VectorGame(scenario, seeds=[seed], autoreset=False)
    if len(names) not in (1, 2, len(games.factions)):
        raise tkenv.TkError(f"name one agent, one for each side, or one for each of {', '.join(games.factions)}")
    if len(names) < len(games.factions):
        names = [names[0 if side > 0 else -1] for side in games.sides]
    agents = {name: tkagents.load(name, seed) for name in names}
    playing = seated(games, {faction: agents[name] for faction, name in zip(games.factions, names, strict=True)})
    year = ""
    while not (game := games.game(0)).is_over:
        if year != (turn := _date(game))[-4:]:
            year = turn[-4:]
            yield turn, game._rules.scene(game._state)
        playing.left[:], playing.horizons[:] = NO_LIMIT, games.progress().faction_turn + 1
        games._play_on(playing, np.arange(1))
    winners = " and ".join(faction.title() for faction, result in game.returns.items() if result > 0)
    yield f"{_date(game)}: {f'{winners} win' if winners else 'a draw'}", game._rules.scene(game._state)


def _date(game: tkenv.Game) -> str:
    view: Any = game.view()
    return str(view.turn)


def _font(size: int) -> ImageFont.FreeTypeFont:
    fonts = resources.files("matplotlib") / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(str(fonts / "DejaVuSans-Bold.ttf"), size)


def _tinted(faction: str | None) -> tuple[int, ...]:
    paper, colour = (np.array(ImageColor.getrgb(each)) for each in (NEUTRAL, COLOURS.get(faction or "", NEUTRAL)))
    return tuple(int(part) for part in paper + TINT * (colour - paper))


def picture(scene: Scene) -> Image.Image:
    art = scene.art
    centres = np.array([art.grid.centre(hex_) for hex_ in range(len(art.grid))]) * (1, -1)
    low, high = centres[art.land_hexes].min(0) - 0.5, centres[art.land_hexes].max(0) + 0.5
    scale = FINE * WIDTH / (high - low)[0]
    centres = (centres - low) * scale
    image = Image.new("RGB", (FINE * WIDTH, round((high - low)[1] * scale)), SEA)
    pen = ImageDraw.Draw(image, "RGBA")

    def corners(hex_: int) -> list[tuple[float, float]]:
        return [(centres[hex_, 0] + scale * x, centres[hex_, 1] - scale * y) for x, y in _CORNERS]

    def disc(hex_: int, radius: float, fill: str | None, outline: str) -> None:
        pen.circle((centres[hex_, 0], centres[hex_, 1]), scale * radius, fill, outline, FINE - 1)

    for hex_ in art.land_hexes:
        pen.polygon(corners(hex_), _tinted(scene.sides.get(hex_)))
    for hex_, country in scene.countries.items():
        ring = corners(hex_)
        for direction, other in enumerate(art.grid.neighbours(hex_)):
            if other is not None and other > hex_ and scene.countries.get(other, country) != country:
                pen.line([ring[direction], ring[(direction + 1) % 6]], BORDER, FINE)
    for hex_, tile in art.tiles.items():
        if tile.city == "capital":
            disc(hex_, 0.2, "white", INK)
    stacks = Counter[tuple[int, str]]()
    for piece in scene.pieces:
        stacks[piece.hex, piece.faction] += piece.steps
        if piece.symbol in ("detachment", "logistics"):
            box = *(centres[piece.hex] - 0.25 * scale), *(centres[piece.hex] + 0.25 * scale)
            pen.rectangle(box, COLOURS.get(piece.faction))
    for (hex_, faction), steps in sorted((+stacks).items(), key=lambda stack: -stack[1]):
        disc(hex_, 0.33 * steps**0.5, COLOURS.get(faction, "#8c8c8c"), "white")
    return image.reduce(FINE)


def strip(frames: Sequence[tuple[str, Scene]]) -> bytes:
    """As a PNG file."""
    pictures = [picture(scene) for _, scene in frames]
    across, down = WIDTH + GAP, pictures[0].height + CAPTION + GAP
    columns = min(len(pictures), COLUMNS if len(pictures) != COLUMNS * 2 + 1 else 3)
    sheet = Image.new("RGB", (columns * across - GAP, -(-len(pictures) // columns) * down - GAP), "white")
    for index, ((caption, _), image) in enumerate(zip(frames, pictures, strict=True)):
        left, top = index % columns * across, index // columns * down
        ImageDraw.Draw(sheet).text((left + 2, top + 2), caption, INK, _font(14))
        sheet.paste(image, (left, top + CAPTION))
    file = io.BytesIO()
    sheet.quantize(96, Image.Quantize.FASTOCTREE).save(file, "PNG", optimize=True)
    return file.getvalue()


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    parser.add_argument("agents", nargs="+")
    parser.add_argument("--seed", type=int, nargs="+", default=[0])
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args(arguments)
    for seed in options.seed:
        path = options.out.with_stem(f"{options.out.stem}-{seed}") if len(options.seed) > 1 else options.out
        try:
            write_atomically(path, strip(list(years(options.scenario, options.agents, seed))))
        except (tkenv.TkError, OSError) as problem:
            parser.error(str(problem))
        print(f"Wrote {path}.")


if __name__ == "__main__":
    main()
