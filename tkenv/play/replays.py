"""Playing a saved game again, decision by decision."""

import os
from collections.abc import Iterator

from tkenv.errors import IllegalActionError, SaveError, TkError
from tkenv.play.game import NO_ACTIONS, Game, View


def replay(path: str | os.PathLike[str]) -> Iterator[tuple[View, int]]:
    """Each decision of a saved game: what the faction to move saw, and the action that it played."""
    return replayed(Game.load(path), os.fspath(path))


def replayed(game: Game, origin: str) -> Iterator[tuple[View, int]]:
    if game._history.start is None:
        raise SaveError(f"{origin} {NO_ACTIONS}")
    return _decisions(game, origin)


def _decisions(final: Game, origin: str) -> Iterator[tuple[View, int]]:
    history, rules = final._history, final._rules
    game = Game._resume(rules, history.opening(rules))
    if history.rules_version == rules.rules_version:
        fault = f"{origin} is damaged:"
    else:
        fault = f"{origin} began under rules version {history.rules_version}, and under {rules.rules_version}"
    for number, (action, dice) in enumerate(history.moves(), 1):
        view = game.view()
        try:
            if dice is not None:
                game.set_dice(*dice)
            game.step(action)
        except TkError as problem:
            cause = "is not legal" if isinstance(problem, IllegalActionError) else "follows impossible dice"
            raise SaveError(f"{fault} its action {number:,} {cause}") from None
        yield view, action
    if any(game.view(faction).key() != final.view(faction).key() for faction in final.factions):
        raise SaveError(f"{fault} its actions lead to another position than the one that it holds")
