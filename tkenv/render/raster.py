"""Pictures as pixels."""

import io
from importlib import resources

import numpy as np
from numpy.typing import NDArray

from tkenv.errors import TkError
from tkenv.render.markup import PAPER
from tkenv.render.scene import Scene
from tkenv.render.svg import to_svg

_FONTS = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSerif-Bold.ttf", "DejaVuSerif-Italic.ttf")
_MAX_WIDTH = 8192


def to_png(scene: Scene, width: int = 1000) -> bytes:
    """A position as a PNG file. It is lettered in the fonts that Matplotlib ships, so it needs none of the system's."""
    import resvg_py

    if not 1 <= width <= _MAX_WIDTH:
        raise TkError(f"a picture's width must be from 1 to {_MAX_WIDTH} pixels, not {width}")
    folder = resources.files("matplotlib") / "mpl-data" / "fonts" / "ttf"
    fonts = [str(folder / name) for name in _FONTS]
    return resvg_py.svg_to_bytes(to_svg(scene), width=width, skip_system_fonts=True, font_files=fonts, background=PAPER)


def to_rgb(scene: Scene, width: int = 1000) -> NDArray[np.uint8]:
    """A position as an array of shape (height, width, 3)."""
    from PIL import Image

    with Image.open(io.BytesIO(to_png(scene, width))) as picture:
        return np.array(picture.convert("RGB"), dtype=np.uint8)
