"""Writing SVG elements. Every value is escaped, so a name in a scenario stays text."""

import html
import re

from tkenv.render.geometry import Point

SANS = "DejaVu Sans,Verdana,sans-serif"
SERIF = "DejaVu Serif,Georgia,serif"
INK = "#1d1b18"
PAPER = "#f6f0dc"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def escape(words: str) -> str:
    return html.escape(_NOT_XML.sub("", words))


def element(tag: str, /, *children: str, **attributes: str | float) -> str:
    """An element around markup. An attribute's underscores become hyphens."""
    written = "".join(
        f' {key.replace("_", "-")}="{escape(value) if isinstance(value, str) else format(round(value, 2), "g")}"'
        for key, value in attributes.items()
    )
    return f"<{tag}{written}>{''.join(children)}</{tag}>" if children else f"<{tag}{written}/>"


def text(words: str, at: Point, **attributes: str | float) -> str:
    return element("text", escape(words), x=at[0], y=at[1], **attributes)


def stroke(data: str, colour: str, width: float, **attributes: str | float) -> str:
    """A path's line, or nothing for an empty path."""
    return element("path", d=data, fill="none", stroke=colour, stroke_width=width, **attributes) if data else ""


def fill(data: str, paint: str, **attributes: str | float) -> str:
    """A path's area, or nothing for an empty path."""
    return element("path", d=data, fill=paint, **attributes) if data else ""


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on a "#rrggbb" colour."""
    red, green, blue = bytes.fromhex(colour[1:])
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else "#ffffff"
