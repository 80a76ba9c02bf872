"""What the page draws of a position. Its bulky parts are sent only to a page that does not hold them yet."""

import hashlib
import json
from collections.abc import Mapping

from tkapp.server.replay import chance_of
from tkenv import Game
from tkenv.ui import Json, Presenter, view_for

TERRITORY = "territory"


class Drawings:
    """Keeps the last drawing. The territory and each overlay have a stamp, which is a digest of their contents."""

    def __init__(self, presenter: Presenter) -> None:
        self._presenter = presenter
        self._subject: tuple[Game, str | None] | None = None
        self._drawing: Json = {}
        self._parts: Json = {}

    def of(self, game: Game, viewer: str | None, holds: Mapping[str, str]) -> Json:
        """The fields of a snapshot that show the position. A part whose stamp is in `holds` is left out as None."""
        if self._subject != (game, viewer):
            self._draw(game, viewer)
        scenery = self._drawing["scenery"]
        held = {name for name, stamp in self._drawing["stamps"].items() if holds.get(name) == stamp}
        overlays = [each | {"hexes": None} if _name(each) in held else each for each in scenery["overlays"]]
        territory = None if TERRITORY in held else scenery[TERRITORY]
        return self._drawing | {"scenery": scenery | {TERRITORY: territory, "overlays": overlays}}

    def _draw(self, game: Game, viewer: str | None) -> None:
        view, public = view_for(game, viewer), viewer is None
        scenery = self._presenter.scenery(view, public)
        parts = {TERRITORY: scenery[TERRITORY]} | {_name(each): each["hexes"] for each in scenery["overlays"]}
        unchanged = {name for name in parts.keys() & self._parts.keys() if parts[name] == self._parts[name]}
        stamps = {name: self._drawing["stamps"][name] if name in unchanged else _stamp(parts[name]) for name in parts}
        self._drawing = {
            "position": self._presenter.position(view, public),
            "scenery": scenery,
            "stamps": stamps,
            "chance": None if public else chance_of(game, viewer),
        }
        self._subject, self._parts = (game, viewer), parts


def _name(overlay: Json) -> str:
    return f"overlay:{overlay['id']}"


def _stamp(part: object) -> str:
    return hashlib.blake2b(json.dumps(part).encode(), digest_size=8).hexdigest()
