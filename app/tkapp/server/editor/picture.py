"""What the page is shown of a revision: the `EditorState` of `page/editor/protocol.d.ts`."""

import hashlib
from typing import Any

from tkenv.catalogue.scenarios import load_ruleset
from tkenv.editing.changes import Subject
from tkenv.editing.forms import charts_of
from tkenv.editing.revision import Revision
from tkenv.editing.sites import Sites
from tkenv.engine.ruleset import Ruleset
from tkenv.files.problems import refusal
from tkenv.render import geometry, map_svg
from tkenv.render.svg import pieces_svg, territory_svg
from tkenv.ui import Json


class Picture:
    """Where a revision cannot be built, the map of the one before stands in. So does a faulty hex keep its place."""

    def __init__(self, revision: Revision, before: "Picture | None") -> None:
        problems, rules = revision.findings
        rules = rules or (before.subject.rules if before else load_ruleset(revision.draft.format.example))
        self._hexes: Json = (before._hexes if before else {}) | _hexes(rules)
        sites = Sites(revision, {number: each["name"] for number, each in self._hexes.items()})
        self.subject: Subject = Subject(revision, sites, rules)
        self._problems = problems
        self._map: object = revision.data.get("map", revision.text), revision.findings[1] is None, problems
        self.ground: str = before.ground if before and before._map == self._map else map_svg(rules.art)

    def as_json(self) -> Json:
        revision, sites, rules = self.subject
        scene, art = rules.scene(rules.opening(0)), rules.art
        x, y = geometry.centre(art.grid, first := next(iter(art.tiles)))
        shown = [at for at in scene.focus if at in art.tiles] or art.tiles
        return {
            "title": rules.info.title,
            "text": revision.text,
            "data": revision.data,
            "factions": rules.info.factions,
            "names": {name: list(each.names) for name, each in revision.draft.vocabularies.items()},
            "charts": charts_of(revision.data, revision.spec),
            "sites": [site._asdict() for site in sites.all],
            "holders": [{"path": holder.path, "field": holder.field} for holder in sites.holders],
            "problems": [{"text": str(refusal([each])), "hexes": sites.locate(each)} for each in self._problems],
            "hexes": self._hexes,
            "corners": [[cx - x, cy - y] for cx, cy in geometry.corners(art.grid, first)],
            "view": geometry.window(art.grid, shown, geometry.HEX_WIDTH),
            "ground": hashlib.sha256(self.ground.encode()).hexdigest()[:16],
            "territory": territory_svg(scene),
            "pieces": pieces_svg(scene),
        }


def _hexes(rules: Ruleset[Any]) -> Json:
    centres = ((tile, geometry.centre(rules.art.grid, at)) for at, tile in rules.art.tiles.items())
    return {tile.number: {"x": x, "y": y, "name": tile.name} for tile, (x, y) in centres}
