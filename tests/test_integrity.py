"""A saved campaign is refused if it is impossible, and never otherwise."""

import gzip
import json

import pytest

import tkagents
import tkenv
from campaigns import landmarks, topic
from tkenv.engine.naming import from_names, to_names
from tkenv.games.totaler_krieg.pack import agenda_check
from tkenv.games.totaler_krieg.rules.steps import STEPS
from tkenv.jit.records import copy_of, to_bytes


def test_every_real_position_is_accepted_unchanged():
    for game in landmarks():
        state = copy_of(game._state)
        game._rules.restore(state)
        assert to_bytes(state) == to_bytes(game._state), topic(game)


def test_the_tasks_that_the_checks_name_exist():
    game = tkenv.Game("campaign-1937")
    amounts = agenda_check.task_amounts(game._rules.europe(game._state))
    named = {*agenda_check.TASKS_ABOUT_A_UNIT, *agenda_check.TASKS_ABOUT_A_COUNTRY, *agenda_check.TASK_PLACES, *amounts}
    assert named <= STEPS.tasks.keys()


def setting(path, **values):
    def edit(position):
        for key in path.split("/"):
            position = position[key]
        position.update(values)

    return edit


def pushing(step, times=1, **values):
    def edit(position):
        agenda = position["agenda"]
        blank = {"faction": "axis", "unit": None, "place": "nowhere", "amount": 0, "mode": "usual", "task": ""}
        for _ in range(times):
            agenda["frames"][str(agenda["depth"])] = blank | {"step": step, "country": None, "land": None} | values
            agenda["depth"] += 1

    return edit


def holding(*armies):
    def edit(position):
        for army in armies:
            position["counters"][army]["held"] = "4th Army"

    return edit


def a_neutral_counter_at_sea(position):
    view = tkenv.Game("campaign-1939").view()
    neutral = next(unit for unit in view.units("aside") if unit.faction is None)
    position["counters"][neutral.name]["place"] = "North Sea On Station"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (holding("3rd Army"), "not in the Holding Box"),
        (holding("3rd Army", "8th Army"), "two armies hold one unit"),
        (a_neutral_counter_at_sea, "belongs to no faction"),
        (setting("shores/western", hex=None), "a shore is no hex"),
        (setting("shores/western", hex="pool"), "a shore is no hex"),
        (setting("shores/western", hex="w3225"), "has no Beachhead marker"),
        (pushing("place convoy", mode="anywhere"), "'place convoy' names no unit"),
        (pushing("advance", unit="3rd Army", mode="may convert"), "'advance' has no such mode"),
        (setting("counters/3rd Army", ranged=True), "supports no battle"),
        (setting("displays", war=None), "War State is lost"),
        (setting("displays", no_retreat=40), "off the VP Track"),
        (setting("displays", uscl=-3), "US Commitment Level"),
        (setting("displays/postures/britain", posture=None), "Posture Box is empty"),
        (setting("displays/cards/axis 22a", pile=None), "a card is lost"),
        (setting("displays/hands/soviet", current="axis 22a"), "another's card"),
        (setting("displays/hands/soviet", pending=None, has_pending=True), "Pending Card is lost"),
        (setting("displays/hands/axis", pending="axis 22a", has_pending=True), "could not have been selected"),
        (setting("displays/hands/axis", blitz=100), "too many Blitz markers"),
        (setting("areas/Sweden", leaning=None), "the politics of Sweden"),
        (setting("areas/Sweden", status="active"), "Sweden is active for no faction"),
        (pushing("intern", times=55), "too deep"),
        (pushing("open segment"), "two ends"),
        (pushing("attack"), "combat outside its segments"),
        (pushing("task"), "names no task"),
        (pushing("deploy"), "names no task"),
        (pushing("move", task="take step"), "of the wrong kind"),
        (pushing("conquer"), "'conquer' names no country"),
        (pushing("sail", place="e3604"), "'sail' names no unit"),
        (pushing("choose convoy", unit="3rd Army", place="pool"), "wrong kind of place"),
        (pushing("contest", unit="3rd Army", place="e3604", amount=2), "amount of the step 'contest'"),
        (pushing("task", task="take step"), "'take step' names no unit"),
        (pushing("task", task="activate"), "'activate' names no country"),
        (pushing("task", task="align", country="Sweden"), "no country, or no task"),
        (pushing("task", task="perform effect", amount=30_000), "amount of the step 'perform effect'"),
        (pushing("task", task="failure", amount=9), "amount of the step 'failure'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_impossible_position_is_refused(edit, message):
    game = tkenv.Game("campaign-1939", seed=0)
    rules, state = game._rules, game._state
    edit(position := to_names(state, rules.name_tables))
    from_names(state, position, rules.name_tables)
    with pytest.raises(ValueError, match=message):
        rules.restore(state)


def test_loading_an_impossible_campaign_names_the_file_and_the_fault(tmp_path):
    tkenv.Game("campaign-1939", seed=0).save(path := tmp_path / "a.tkgame")
    data = json.loads(gzip.decompress(path.read_bytes()))
    pushing("task", task="take step")(data["position"])
    path.write_bytes(gzip.compress(json.dumps(data).encode(), compresslevel=1))
    with pytest.raises(tkenv.SaveError, match=r"a\.tkgame is damaged: the step 'take step' names no unit"):
        tkenv.Game.load(path)


def test_an_attack_out_of_turn_is_refused():
    game, bot = tkenv.Game("case-white", seed=0), tkagents.load("scripted")
    while game.view().decision_kind != "attack":
        game.step(bot.act(game.view()))
    game._state.phasing = 1
    with pytest.raises(ValueError, match="attacks out of turn"):
        game._rules.restore(game._state)
