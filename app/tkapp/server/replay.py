"""A whole game for stepping through, with the AI's estimate of each faction turn."""

from collections import Counter, defaultdict

import numpy as np

from tkagents.chances import chances_against_a_stranger
from tkagents.shipped import has_weights
from tkapp.server import engine
from tkapp.server.errors import NotFoundError
from tkenv import Game
from tkenv.engine.words import listed
from tkenv.ui import Json, Milestone, presenter_for, view_for

TURNING_POINTS, NAMED = 3, 5


class Replay:
    """`game` is as the viewer has seen it. With no viewer, nobody's secrets are drawn.

    The sceneries are nine tenths of a long game's replay, so each is drawn only when it is asked for.
    """

    def __init__(self, game: Game, viewer: str | None, version: int) -> None:
        self.viewer, self.version = viewer, version
        self._presenter, events = presenter_for(game), game.events()
        narrator = self._presenter.narrator()
        narrator.feed(events)
        last = Milestone(len(narrator.beats), "End of the game" if game.is_over else "Latest position", game)
        self._milestones = [*(each for each in self._presenter.milestones(events) if each.beat < last.beat), last]
        estimates = [estimate(milestone.game) for milestone in self._milestones]
        turning = turning_points(estimates)
        marks = [
            {
                "beat": milestone.beat,
                "label": milestone.label,
                "estimate": estimates[index],
                "turning_point": index + 1 in turning,  # a mark is named after the turn that it begins
                "story": self._story(index, narrator.beats) if index + 1 in turning else "",
            }
            for index, milestone in enumerate(self._milestones)
        ]
        self.outline: Json = {
            "version": version,
            "title": engine.info(game).title,
            "opening": narrator.opening,
            "scenery": self.scenery(0),
            "beats": narrator.beats,
            "marks": marks,
            "factions": game.factions,
        }

    def _story(self, mark: int, beats: list[Json]) -> str:
        """What happened between a mark and the next."""
        start, end = self._milestones[mark : mark + 2]
        before, after = (self._presenter.race(view_for(each.game, self.viewer))["cities"] for each in (start, end))
        taken, kinds = defaultdict(list), Counter(beat["kind"] for beat in beats[start.beat : end.beat])
        for hex_ in (hex_ for hex_ in after if after[hex_] and before[hex_] != after[hex_]):
            taken[after[hex_]].append(self._presenter.names.in_sentence(hex_))
        parts = [f"The {name.title()} side gains {_few(cities)}." for name, cities in taken.items()]
        parts += [f"There are {kinds['combat']} battles, with {kinds['loss']} losses."] * (kinds["combat"] > 1)
        told = [beat["text"] for beat in beats[start.beat : end.beat] if beat["kind"] in ("news", "combat")]
        return " ".join(parts or told[-2:]) or "The armies change their positions, and no battle is fought."

    def scenery(self, mark: int) -> Json:
        if not 0 <= mark < len(self._milestones):
            raise NotFoundError(f"This replay has marks 0 to {len(self._milestones) - 1}.")
        return self._presenter.scenery(view_for(self._milestones[mark].game, self.viewer), public=self.viewer is None)


def _few(names: list[str]) -> str:
    return listed(names if len(names) <= NAMED else [*names[: NAMED - 1], f"{len(names) - NAMED + 1} more cities"])


def chance_of(game: Game, viewer: str | None) -> float | None:
    """The first faction's chance of winning, as far as the viewer can tell. None in a game with no shipped bot."""
    view = game.view(viewer)
    if view.is_over or not has_weights(view.info.game):
        return None
    return float(chances_against_a_stranger(view, view.state_features()[None])[0])


def turning_points(estimates: list[float]) -> set[int]:
    """The marks that end the largest swings: a few, and at most a third of all swings, rounded up."""
    swings = np.abs(np.diff(estimates))
    count = min(TURNING_POINTS, -(-len(swings) // 3))
    return {int(index) + 1 for index in np.argsort(-swings)[:count] if swings[index] > 0}


def estimate(game: Game) -> float:
    """How the first faction stands, from -1 for a certain loss to 1 for a certain win."""
    view = game.view()
    if view.decision_kind is None:
        return game.returns[game.factions[0]]
    if not has_weights(view.info.game):  # then by its score
        return float(np.tanh(view.score / 4))
    return float(2 * chances_against_a_stranger(view, view.state_features()[None])[0] - 1)
