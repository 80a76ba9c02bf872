"""What a decision leads to, found by trying it on a sample of the game."""

from collections.abc import Callable, Hashable, Iterator

from tkenv.play.game import Game, View

MOST_TRIALS = 60


def _endings(view: View, may_try: Callable[[View, int], bool]) -> Iterator[tuple[list[int], Game | None]]:
    """Each way through the run of decisions of this kind that begins here. The game is None if it is not known."""
    waiting, trials = [(list[int](), view.sample_game(0))], 0
    while waiting:
        path, game = waiting.pop(0)
        now = game.view()
        goes_on = (now.decision_kind, now.to_move, now.phase) == (view.decision_kind, view.to_move, view.phase)
        numbers = [number for number in now.legal_actions() if may_try(now, number)] if goes_on else []
        if game._state.dice.rolls or (trials := trials + len(numbers)) > MOST_TRIALS:
            yield path, None
        elif not numbers:
            yield path, game
        else:
            for number in numbers:
                (trial := game.clone()).step(number)
                waiting.append(([*path, number], trial))


def cannot_matter(view: View, outcome: Callable[[View], Hashable]) -> bool:
    """Whether every answer has the same outcome."""
    seen = set()
    for _, game in _endings(view, lambda now, number: True):
        seen.add(game and (game.to_move, game.view().decision_kind, outcome(game.view(view.faction))))
        if game is None or len(seen) > 1:
            return False
    return True


def retreats(view: View) -> dict[str, tuple[list[int], int]]:
    """For each hex in which a retreat can end, the actions that lead there with the fewest losses, and those."""
    found: dict[str, tuple[list[int], int]] = {}
    for path, game in _endings(view, lambda now, number: now.action(number).hex is not None):
        events = game.events() if game else []
        places = [event.place for event in events if event.kind == "retreat" and event.place]
        losses = sum(event.kind == "loss" for event in events)
        if places and (places[-1] not in found or losses < found[places[-1]][1]):
            found[places[-1]] = path, losses
    return found
