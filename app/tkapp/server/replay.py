"""A whole game for stepping through, with the value network's opinion of each faction turn."""

from functools import cache

import numpy as np

from tkagents.network import Layout, Network
from tkagents.potential import Potential
from tkagents.trained import checkpoint_for
from tkapp.server import engine
from tkenv import Game
from tkenv.guide import Json, Milestone, guide_for

TURNING_POINTS = 3


def replay(game: Game) -> Json:
    guide, events = guide_for(game), game.events()
    narrator = guide.narrator()
    narrator.feed(events)
    last = Milestone(len(narrator.beats), "End of the game" if game.is_over else "Latest position", game)
    milestones = [*(each for each in guide.milestones(events) if each.beat < last.beat), last]
    estimates = [estimate(milestone.game) for milestone in milestones]
    turning = turning_points(estimates)
    marks = [
        {
            "beat": milestone.beat,
            "label": milestone.label,
            "estimate": estimates[index],
            "turning_point": index in turning,
            "scenery": guide.scenery(milestone.game.view()),
        }
        for index, milestone in enumerate(milestones)
    ]
    return {
        "title": engine.info(game).title,
        "opening": narrator.opening,
        "beats": narrator.beats,
        "marks": marks,
        "factions": game.factions,
    }


def turning_points(estimates: list[float]) -> set[int]:
    """The marks that end the largest swings: a few, and at most a third of all swings, rounded up."""
    swings = np.abs(np.diff(estimates))
    count = min(TURNING_POINTS, -(-len(swings) // 3))
    return {int(index) + 1 for index in np.argsort(-swings)[:count] if swings[index] > 0}


def estimate(game: Game) -> float:
    """The reward of the whole game, for the first faction: the training potential so far, and what is still to come."""
    view, rules = game.view(), engine.rules(game)
    saved, features = checkpoint_for(view.info), view.state_features()
    potential = Potential.of(saved)
    present = float(potential.of_material(rules, np.array(game.score), engine.steps(game)))
    present += float(features @ potential.state_weights(rules))
    if view.decision_kind is None:
        return present + potential.result * game.returns[game.factions[0]]
    kind, mover = view.decision_kinds.index(view.decision_kind), game.factions.index(view.faction)
    network = _adapted(saved.network, Layout.of(view, game.factions))
    return present + float(network.values(features[None], np.array([kind]), np.array([mover]))[0])


@cache
def _adapted(network: Network, layout: Layout) -> Network:
    return network.adapted(layout)
