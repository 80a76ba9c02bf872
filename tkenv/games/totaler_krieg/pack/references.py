"""The kinds of name that a file may use. Each is looked up, however it is spelt, in a vocabulary of `format`."""

import re
from typing import Annotated

from pydantic import AfterValidator

from tkenv.files import Refers, Spelling
from tkenv.files.turns import usual_turn
from tkenv.hexmap.numbering import Numbering

from ..grid import GRID, hex_index, hex_name


def as_number(text: str) -> str | None:
    """The usual form of what looks like a hex number."""
    match = re.fullmatch(r"([we])[ -]?([0-9]{4})", text.lower())
    return match[1] + match[2] if match else None


NUMBERING = Numbering(GRID, hex_name, hex_index)
HexNumber = Annotated[
    str, Spelling(lambda text: as_number(text) or text), Refers("hex number"), AfterValidator(NUMBERING.checked_hex)
]
Chain = Annotated[str, Refers("hex number", several=True), AfterValidator(NUMBERING.checked_chain)]
Place = Annotated[str, Refers("place")]  # a hex or an Off-Map Box
Anywhere = Annotated[str, Refers("anywhere")]  # also any other box or track
Area = Annotated[str, Refers("area")]
Zone = Annotated[str, Refers("zone")]
Box = Annotated[str, Refers("box")]
Kind = Annotated[str, Refers("counter")]
Turn = Annotated[str, Spelling(usual_turn), Refers("turn")]
Season = Annotated[str, Spelling(usual_turn), Refers("season")]
# Counters and cards may name what Europe has and this scenario lacks. That never matches.
AnyArea = Annotated[str, Refers("any area")]
AnyHex = Annotated[str, Refers("any hex")]
# What these may be depends on the deck or the forces, so they are checked later.
CardNumber = Annotated[str, Refers("card", open=True)]
CardName = Annotated[str, Refers("card name", open=True)]
TableName = Annotated[str, Refers("table", open=True)]
UnitName = Annotated[str, Refers("unit", open=True)]
MarkerName = Annotated[str, Refers("marker", open=True)]
EventName = Annotated[str, Refers("event")]
