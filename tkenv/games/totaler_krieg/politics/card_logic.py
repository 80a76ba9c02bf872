"""Finds requirements that contradict themselves, or that wait for a card which can never come first.

A requirement that only this scenario rules out, such as a date after its last turn, is no mistake.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import get_args

from ..pack.card_spec import CardSpec, PolicyName, RequirementSpec, WarName
from ..pack.files import Pack
from ..pack.map_spec import FactionName

_WARS, _POLICIES = get_args(WarName), get_args(PolicyName)
Options = dict[str, frozenset[object]]  # what each of some things may still be


def _demands(need: RequirementSpec, turns: Mapping[str, int]) -> Iterator[tuple[str, set[object]]]:
    if need.since or need.before or need.season:
        first, last = turns[need.since] if need.since else 0, turns[need.before] if need.before else len(turns)
        in_season = [turn for name, turn in turns.items() if not need.season or name.rpartition(" ")[0] in need.season]
        yield "turn", {turn for turn in in_season if first <= turn < last}
    if need.war:
        yield "state of war", {*need.war}
    if need.at_war:
        yield f"posture of {need.at_war}", {"war"}
    if need.has_policy:
        yield f"posture of {need.has_policy}", {*_POLICIES, "any other"}
    for box, policies in need.policy.items():
        yield f"posture of {box}", {*policies}
    for country, standings in need.status.items():
        yield f"status of {country}", {*standings}
    for side in ("tide", "crusade"):
        if getattr(need, side) is not None:
            yield "side of the VP marker", {side}
    if need.selected:
        yield "selected country", {*need.selected}


def why_never(
    need: RequirementSpec,
    turns: Mapping[str, int],
    given: Options | None = None,
    why_unplayed: Callable[[str], str | None] = lambda _: None,
) -> str | None:
    """Why a requirement cannot hold together with what is `given`, or None if it may."""
    options = dict(given or {})
    for what, allowed in _demands(need, turns):
        options[what] = options.get(what, frozenset(allowed)) & allowed
        if not options[what]:
            return f"no {what} fits all that it asks"
    if need.played is not None and (why := why_unplayed(need.played)):
        return why
    if (
        need.unless
        and need.unless.model_dump(exclude_defaults=True).items() <= need.model_dump(exclude_defaults=True).items()
    ):
        return "its `unless` holds whenever the rest does"
    reasons = [why_never(each, turns, options, why_unplayed) for each in need.any]
    return f"each choice under `any` fails; in the first, {reasons[0]}" if reasons and all(reasons) else None


def impossible_requirements(
    pack: Pack, faction: FactionName, turns: Mapping[str, int]
) -> Iterator[tuple[str, str, str]]:
    """The number of each such card of a deck, "requires" or "forced", and the reason."""
    deck: dict[str, CardSpec] = getattr(pack.cards, faction)
    campaign = pack.scenario.campaign
    assert campaign is not None
    earlier = {*campaign.played.get(faction, ()), campaign.current.get(faction), campaign.pending.get(faction)}

    def why(number: str, need: RequirementSpec | None, playable: set[str | None]) -> str | None:
        def why_unplayed(other: str) -> str | None:
            if any(number in effect.remove and not (effect.when or effect.by) for effect in deck[other].option_card):
                return f"it needs card {other}, which removes this one"
            return None if other in playable else f"it needs card {other}, which can never be played before it"

        wars = frozenset(_WARS[_WARS.index(deck[number].war) :])
        options = {"state of war": wars, "selected country": frozenset[str]()}
        return why_never(need, turns, options, why_unplayed) if need else None

    flawed = {number for number, card in deck.items() if why(number, card.requires, {*deck})}
    playable = earlier | flawed  # so that the cards which wait for a flawed one are not blamed too
    while found := {
        each for each, card in deck.items() if each not in playable and not why(each, card.requires, playable)
    }:
        playable |= found
    for number, card in deck.items():
        for part in ("requires", "forced"):
            if reason := why(number, getattr(card, part), playable):
                yield number, part, reason
