"""Drawing a campaign's set-up from its countermix, and deciding where the rest of the mix waits."""

from collections import Counter as Tally
from collections.abc import Mapping
from dataclasses import dataclass

from tkenv.errors import Key, Problem
from tkenv.files.problems import refusal

from .campaign_spec import CampaignSpec, ForceSpec, GroupName
from .card_spec import CardsSpec
from .counter_spec import CounterSpec
from .scenario_spec import ScenarioSpec, UnitSpec

Stated = tuple[UnitSpec, Key]  # a unit, and where the scenario has it
_GONE_WITH_THE_COUNTRY = (
    "fortress", "air", "interceptor", "bomber", "cv fleet", "surface fleet", "sub fleet", "convoy", "marker",
)  # fmt: skip


@dataclass
class _Piece:
    kind: str
    name: str | None
    group: GroupName
    entered: bool


def _waiting_place(piece: _Piece, model: CounterSpec, scenario: ScenarioSpec, campaign: CampaignSpec) -> str:
    symbol, nation = model.faces[0].symbol, model.nation
    if nation == "France" and campaign.vichy:
        if model.vichy:
            return "pool" if nation in scenario.countries and model.faces[0].values else "aside"
        return "removed"
    if nation in scenario.conquered:
        gone = symbol in _GONE_WITH_THE_COUNTRY or piece.group == "partnership"
        return "removed" if gone else "conquered" if piece.group != "card" or piece.entered else "aside"
    return "pool" if piece.entered and nation in scenario.countries and symbol != "marker" else "aside"


def _never_plays(model: CounterSpec, scenario: ScenarioSpec, campaign: CampaignSpec) -> bool:
    """Whether a counter's country is off limits, or has become part of Germany for good (13.8.1.2)."""
    absorbed = scenario.ceded.get(model.nation) == "Germany"
    return model.marker is None and (absorbed or model.nation in campaign.off_limits)


def _mix(
    campaign: CampaignSpec, cards: CardsSpec, forces: list[ForceSpec], models: Mapping[str, CounterSpec]
) -> list[_Piece]:
    """The countermix, and which of it the cards and events before the start have brought into play."""
    added: Tally[str] = Tally()
    for faction in ("axis", "western", "soviet"):
        deck = getattr(cards, faction)
        for number in {*campaign.played.get(faction, ()), campaign.current.get(faction)} & deck.keys():
            added.update(deck[number].reinforcements())

    mix: list[_Piece] = []
    for force in forces:
        model = models[force.counter]
        for name in [*force.names, *[None] * force.count][: force.count]:
            by_card = force.group == "card" and added[force.counter] > 0
            added[force.counter] -= by_card
            partner = force.group == "partnership" and model.nation in campaign.partners and model.faces[0].values
            entered = by_card or bool(partner) or force.group in ("start", *campaign.occurred)
            mix.append(_Piece(force.counter, name, force.group, entered))
    return mix


def draw_units(
    scenario: ScenarioSpec,
    campaign: CampaignSpec,
    cards: CardsSpec,
    forces: list[ForceSpec],
    models: Mapping[str, CounterSpec],
) -> list[Stated]:
    """Every counter that can play in the campaign. A unit of a kind that the mix lacks is an extra."""
    mix = _mix(campaign, cards, forces, models)
    kinds, reserved = {piece.kind for piece in mix}, {unit.name for unit in scenario.units if unit.name}
    stated: list[Stated] = [(unit, ("units", index)) for index, unit in enumerate(scenario.units)]
    units = [(unit, key) for unit, key in stated if unit.counter not in kinds]
    for unit, key in ((each, key) for each, key in stated if each.counter in kinds for _ in range(each.count)):
        alike = [piece for piece in mix if piece.kind == unit.counter]
        if not alike:
            text = f"the set-up uses more {unit.counter} counters than the campaign's forces have"
            raise refusal([Problem(key, text)])
        piece = min(alike, key=lambda each: (not unit.name or each.name != unit.name, each.name in reserved,
                                             not each.entered))  # fmt: skip
        mix.remove(piece)
        name = unit.name if unit.name and unit.count == 1 else piece.name
        units.append((unit.model_copy(update={"count": 1, "name": name, "group": piece.group}), key))
    for piece in mix:
        if not _never_plays(models[piece.kind], scenario, campaign):
            place = _waiting_place(piece, models[piece.kind], scenario, campaign)
            unit = UnitSpec(counter=piece.kind, name=piece.name, at=place, group=piece.group)
            units.append((unit, ("campaign", "forces")))
    return units
