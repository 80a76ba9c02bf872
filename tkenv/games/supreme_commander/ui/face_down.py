"""Where the counters lie as far as the log tells, when some of its events leave a face-down counter unnamed."""

from collections.abc import Container, Mapping

from tkenv.engine.events import HIDDEN, Event
from tkenv.ui.narrator import KnownStacks, Lying


class KnownCounters(KnownStacks):
    """Its `stacks` hold only the unnamed. A counter loses its name when it turns face down, and has it back face up."""

    def __init__(self, drawn: Container[str | None], secretive: Mapping[str, str]) -> None:
        """`secretive` gives the nation of each counter that can lie face down."""
        super().__init__(drawn, ())
        self._secretive = secretive
        self.face_down = set[str]()  # of those that are named

    def apply(self, event: Event) -> None:
        name, origin, place = event.unit or "", event.origin or "", event.place or ""
        nation = str(event.details["country"])
        if name == HIDDEN:
            self._lift_unnamed(origin, nation, turns_down=event.kind == "display")
            self.stacks[place].append(Lying(None, nation, 0))
            self.stacks[place].sort(key=lambda each: each.nation)
            return
        if name in self._secretive and name not in self.loose:
            self._take(origin, nation)
        self.loose[name] = place, int(event.details["face"])
        (self.face_down.add if event.details["hidden"] else self.face_down.discard)(name)

    def _lift_unnamed(self, origin: str, nation: str, turns_down: bool) -> None:
        """The counter was either face down already, or one that the log has named there."""
        named = [
            name for name, own in self._secretive.items() if own == nation and self.loose.get(name, ("",))[0] == origin
        ]
        if named and (turns_down or all(each.nation != nation for each in self.stacks[origin])):
            del self.loose[named[0]]
        else:
            self._take(origin, nation)

    def _take(self, place: str, nation: str) -> None:
        if (lying := Lying(None, nation, 0)) in self.stacks[place]:
            self.stacks[place].remove(lying)
