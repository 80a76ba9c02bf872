"""The environments' render modes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkenv.errors import TkError
from tkenv.files import unknown
from tkenv.play.game import Game

RENDER_MODES = ("ansi", "rgb_array", "svg")
FRAME_SIZE = (1024, 1024)  # every frame has one size, as video encoders need
_ACTIONS_SHOWN = 20


def render_metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": 4}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and not (isinstance(mode, str) and mode in RENDER_MODES):
        raise TkError(unknown("render mode", mode, RENDER_MODES))
    return mode


def render(game: Game, mode: str | None) -> str | NDArray[np.uint8] | None:
    if mode == "ansi":
        return _text(game)
    if mode == "svg":
        return game.to_svg()
    return None if mode is None else _frame(game)


def _text(game: Game) -> str:
    view, legal = game.view(), game.legal_actions()
    lines = [f"{game.scenario}, score {game.score:+g}", game.prompt]
    lines += [f"{action:6}  {view.describe(action)}" for action in legal[:_ACTIONS_SHOWN]]
    if len(legal) > _ACTIONS_SHOWN:
        lines.append(f"        and {len(legal) - _ACTIONS_SHOWN} more")
    return "\n".join(lines)


def _frame(game: Game) -> NDArray[np.uint8]:
    from PIL import Image, ImageOps

    from tkenv.render.markup import PAPER

    return np.array(ImageOps.pad(Image.fromarray(game.to_rgb(FRAME_SIZE[0])), FRAME_SIZE, color=PAPER))
