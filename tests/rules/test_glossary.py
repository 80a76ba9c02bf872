"""The Glossary's examples about land and allegiance. Those about bases, ports and ranges are with their rules."""

import pytest

from positions import campaign, position

BERLIN = ("corps", "german-infantry", "Berlin")


@pytest.mark.rule("Glossary")
def test_example_berlin_is_hex_w3825():
    assert position(BERLIN).view().unit("corps").place == "w3825"


@pytest.mark.rule("Glossary")
def test_example_an_allied_unit_is_of_any_western_or_soviet_country():
    units = ("poilus", "french-infantry", "Paris"), ("tatars", "russian-infantry", "Moscow")
    view = campaign(BERLIN, *units, countries={"France": "western"}).view()
    assert [view.unit(name).faction for name in ("poilus", "tatars", "corps")] == ["western", "soviet", "axis"]


@pytest.mark.rule("Glossary")
@pytest.mark.parametrize(("dependent", "neighbour"), [("Albania", "Greece"), ("Rhodes", "Turkey")])
def test_example_italy_s_dependents_border_greece_by_land_and_turkey_by_sea(dependent, neighbour):
    game = campaign(BERLIN)
    rules = game._rules
    assert rules.names.area(neighbour) in rules.europe(game._state).neighbours([rules.names.area(dependent)])
