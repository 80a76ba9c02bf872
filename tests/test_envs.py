"""The PettingZoo and Gymnasium environments, and the faults that users of other environments report."""

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from pettingzoo.test import api_test, seed_test

import tkagents
import tkenv
from campaigns import SHORT, shortened
from skirmish import SKIRMISH, THREE_FACTIONS

ID = "tkenv/TotalerKrieg-v0"
MUNICH = "munich-little-entente"
SOVIETS = [unit for unit in SKIRMISH["units"] if unit["counter"] == "rifles"]
SCENARIOS = [*SHORT, "campaign-1939", "fire-in-the-east", pytest.param(THREE_FACTIONS, id="three-factions")]
SCENARIOS += ["use-ussr-1941", "use-main-event", "tsc-barbarossa"]
SCENARIOS += [pytest.param("tsc-europe-at-war", marks=pytest.mark.slow)]
NEXT_STEP, SAME_STEP, DISABLED = AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP, AutoresetMode.DISABLED


def make(scenario=SKIRMISH, opponent="random", **options):
    return gymnasium.make(ID, scenario=scenario, opponent=opponent, **options)


def make_vec(num_envs=3, scenario=SKIRMISH, opponent="greedy", **options):
    return gymnasium.make_vec(ID, num_envs, scenario=scenario, opponent=opponent, **options)


def last_legal(masks):
    return masks.shape[-1] - 1 - masks[..., ::-1].argmax(-1)


def first_legal(masks):
    return masks.argmax(-1)


def first_illegal(masks):
    return masks.argmin(-1)


def episode(env, seed):
    """The digests of the positions in which the learner decides, and of the last."""
    env.reset(seed=seed)
    digests = [env.game.digest()]
    while not env.game.is_over:
        env.step(last_legal(env.action_masks()))
        digests.append(env.game.digest())
    return digests


class First:
    def act(self, view):
        return view.legal_actions()[0]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_pettingzoo_accepts_the_environment(scenario):
    api_test(tkenv.aec_env(scenario), num_cycles=150)
    seed_test(lambda: tkenv.aec_env(scenario), num_cycles=50)


def test_pettingzoo_accepts_whole_games_with_features():
    api_test(tkenv.aec_env(SKIRMISH, features=True), num_cycles=1000)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_gymnasium_accepts_the_environment(scenario):
    for faction in tkenv.scenario_info(scenario).factions:
        check_env(make(scenario, "scripted", faction=faction), skip_render_check=True)


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_munich_war_and_replacing():
    for faction, mode in (("axis", "raise"), ("allied", "raise"), ("axis", "replace")):
        env = gymnasium.make("tkenv/MunichWar-v0", faction=faction, illegal_action=mode)
        check_env(env, skip_render_check=True)


@pytest.mark.parametrize(
    ("name", "options", "faction"),
    [
        ("tkenv/UnconditionalSurrender-v0", {}, "soviet"),
        ("tkenv/UnconditionalSurrender-v0", {"scenario": "use-main-event"}, "western"),
        ("tkenv/SupremeCommander-v0", {}, "soviet"),
        ("tkenv/SupremeCommander-v0", {"scenario": "tsc-great-crusade"}, "western"),
    ],
)
def test_each_later_game_has_an_id_for_one_game_and_for_many(name, options, faction):
    options = options | {"faction": faction, "opponent": "scripted"}
    env, envs = gymnasium.make(name, **options), gymnasium.make_vec(name, 2, **options)
    env.reset(seed=0)
    envs.reset(seed=0)
    for _ in range(40):
        assert env.game.to_move == faction
        env.step(last_legal(env.action_masks()))
        envs.step(last_legal(envs.action_masks()))
    assert envs.games.game(0).digest() == env.game.digest()


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_features_and_every_render_mode():
    check_env(make(features=True))


def test_the_aec_environment_plays_the_game_of_its_seed_and_pays_everyone():
    env, game = tkenv.aec_env(THREE_FACTIONS), tkenv.Game(THREE_FACTIONS, seed=5)
    env.reset(seed=5)
    assert env.agents == ["axis_0", "western_0", "soviet_0"]
    bot, paid = tkagents.load("random"), {}
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        assert not truncated
        if terminated:
            paid[agent] = reward
            env.step(None)
            continue
        assert (agent, reward) == (f"{game.to_move}_0", 0)
        assert np.flatnonzero(observation["action_mask"]).tolist() == game.legal_actions()
        assert not any(env.observe(other)["action_mask"].any() for other in env.agents if other != agent)
        action = bot.act(game.view())
        game.step(action)
        env.step(action)
    assert env.game.digest() == game.digest()
    result = np.sign(game.score)
    assert result != 0
    assert paid == {"axis_0": result, "western_0": -result, "soviet_0": -result}
    with pytest.raises(ResetNeeded):
        env.step(0)


def test_the_allies_of_a_campaign_share_the_result_in_every_environment():
    scenario = shortened("campaign-1937", "Aug-Sept 1937")
    aec, paid = tkenv.aec_env(scenario), {}
    aec.reset(seed=0)
    for agent in aec.agent_iter():
        if aec.terminations[agent]:
            paid[agent] = aec.last(observe=False)[1]
        aec.step(None if agent in paid else first_legal(aec.action_masks()))
    assert paid["western_0"] == paid["soviet_0"] == -paid["axis_0"] == -np.sign(aec.game.score) != 0
    for faction in ("western", "soviet"):
        single, over = make(scenario, First(), faction=faction), False
        single.reset(seed=0)
        while not over:
            _, reward, over, _, _ = single.step(first_legal(single.action_masks()))
        assert (single.game.digest(), reward) == (aec.game.digest(), paid[f"{faction}_0"])
        vector, over = make_vec(1, scenario, First(), faction=faction), False
        vector.reset(seed=0)
        while not over:
            _, (reward,), (over,), _, _ = vector.step(first_legal(vector.action_masks()))
        assert reward == paid[f"{faction}_0"]


def test_the_aec_environment_refuses_an_illegal_action():
    env = tkenv.aec_env(SKIRMISH)
    env.reset(seed=0)
    before = env.game.digest()
    with pytest.raises(tkenv.IllegalActionError):
        env.step(first_illegal(env.action_masks()))
    assert env.game.digest() == before


def test_every_mask_is_int8_and_reachable_without_unwrapping():
    aec, single, vector = tkenv.aec_env(SKIRMISH), make(), make_vec()
    aec.reset(seed=0)
    for env, observation in (
        (aec, aec.last()[0]),
        (single, single.reset(seed=0)[0]),
        (vector, vector.reset(seed=0)[0]),
    ):
        assert env.action_masks().dtype == observation["action_mask"].dtype == np.int8
        assert np.array_equal(env.action_masks(), observation["action_mask"])


def test_the_spaces_are_the_released_ones_in_every_scenario():
    released = {
        "observation": (48, 42, 55),
        "action_mask": (4096,),
        "decision_kind": (128,),
        "state_features": (128,),
        "action_features": (4096, 192),
    }
    by_game = {
        "totaler-krieg": released,
        "munich-war": released | {"observation": (48, 35, 39)},
        "unconditional-surrender": released
        | {"observation": (48, 57, 66), "action_mask": (4300,), "action_features": (4300, 192)},
        "supreme-commander": released
        | {"observation": (48, 42, 54), "action_mask": (2895,), "action_features": (2895, 192)},
    }
    for scenario in tkenv.scenarios():
        env, shapes = make(scenario, features=True), by_game[tkenv.scenario_info(scenario).game]
        assert {key: space.shape for key, space in env.observation_space.items()} == shapes
        assert env.action_space == gymnasium.spaces.Discrete(*shapes["action_mask"])


def test_an_observation_holds_the_planes_and_features_of_the_view():
    plain, rich = make(faction="soviet"), make(faction="soviet", features=True)
    lean, full = plain.reset(seed=1)[0], rich.reset(seed=1)[0]
    view, batch = rich.game.view(), rich.action_features()
    rows = full.pop("action_features")
    assert data_equivalence(lean, full, exact=True)
    assert np.array_equal(lean["observation"], view.planes())
    assert np.flatnonzero(lean["decision_kind"]).tolist() == [view.decision_kinds.index(view.decision_kind)]
    assert np.array_equal(lean["state_features"][: len(view.state_feature_names)], batch.state_features[0])
    assert np.array_equal(rows[view.legal_actions(), : len(view.feature_names)], batch.features)
    assert np.count_nonzero(rows) == np.count_nonzero(batch.features) > 0


def test_an_observation_tells_nothing_of_the_dice_and_is_never_overwritten():
    env = make(features=True)
    first = env.reset(seed=1)[0]
    kept = {key: array.copy() for key, array in first.items()}
    assert data_equivalence(env.reset(seed=2)[0], kept, exact=True)
    episode(env, 3)
    assert data_equivalence(first, kept, exact=True)


@pytest.mark.parametrize("seed", [0, 7, np.int64(7)])
def test_a_seed_holds_on_every_reset_and_for_the_resets_after_it(seed):
    env = make()
    first = [episode(env, seed), episode(env, None), episode(env, None)]
    assert [episode(env, seed), episode(env, None), episode(env, None)] == first
    assert len({digests[0] for digests in first}) == 3
    assert first[0][0] == tkenv.Game(SKIRMISH, seed).digest()


def test_unseeded_aec_resets_follow_from_the_last_seed():
    env, digests = tkenv.aec_env(SKIRMISH), []
    for seed in (0, None, 0, None):
        env.reset(seed=seed)
        digests.append(env.game.digest())
    assert digests[:2] == digests[2:]
    assert digests[0] != digests[1]


@pytest.mark.parametrize(("faction", "side"), [("axis", 1), ("soviet", -1)])
def test_the_reward_is_the_result_from_the_learners_side(faction, side):
    env, rewards, over = make(faction=faction), [], False
    env.reset(seed=0)
    while not over:
        assert env.game.to_move == faction
        observation, reward, over, truncated, info = env.step(last_legal(env.action_masks()))
        rewards.append(reward)
        assert not truncated
    assert rewards[-1] == side * np.sign(info["score"]) != 0
    assert not any(rewards[:-1])
    assert np.flatnonzero(observation["action_mask"]).tolist() == [0]
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize("build", [make, make_vec])
def test_an_illegal_action_is_replaced_and_flagged_on_request(build):
    env = build(illegal_action="replace")
    env.reset(seed=0)
    flags = [env.step(pick(env.action_masks()))[4]["illegal_action"] for pick in (first_illegal, last_legal) * 2]
    assert [np.all(flag) for flag in flags] == [np.any(flag) for flag in flags] == [True, False, True, False]


@pytest.mark.parametrize("scenario", [SKIRMISH, MUNICH, "use-poland", "tsc-barbarossa"])
@pytest.mark.parametrize("build", [make, make_vec])
def test_an_illegal_action_raises_by_default_and_one_outside_the_space_always_does(build, scenario):
    strict, lenient = build(scenario=scenario), build(scenario=scenario, illegal_action="replace")
    strict.reset(seed=0)
    lenient.reset(seed=0)
    masks = strict.action_masks()
    legal, _ = last_legal(masks), strict.action_space.sample()
    for env, action in ((strict, first_illegal(masks)), (lenient, legal + masks.shape[-1]), (lenient, legal + 0.5)):
        with pytest.raises(tkenv.IllegalActionError):
            env.step(action)
    assert data_equivalence(strict.step(legal), lenient.step(legal))


@pytest.mark.parametrize("build", [make, make_vec])
def test_a_sample_without_a_mask_is_legal(build):
    env = build(scenario="case-white")
    env.reset(seed=0)
    for _ in range(30):
        assert not np.any(env.step(np.copy(env.action_space.sample()))[4]["illegal_action"])


def test_a_time_limit_hides_nothing_of_ours_and_adds_nothing_to_other_environments():
    env = make(max_episode_steps=2)
    observation, _ = env.reset(seed=0)
    assert np.array_equal(env.action_masks(), observation["action_mask"])
    assert env.action_features().actions.tolist() == env.game.legal_actions() and env.faction == "axis"
    assert [env.step(first_legal(env.action_masks()))[3] for _ in range(2)] == [False, True]
    assert not hasattr(gymnasium.make("CartPole-v1"), "action_masks")


@pytest.mark.parametrize("build", [make, make_vec, lambda: tkenv.aec_env(SKIRMISH)])
@pytest.mark.parametrize("options", [{"scenario": "barbarossa"}, {"reset_masks": [True] * 3}, ["reset_mask"]])
def test_an_unknown_option_of_reset_is_refused(build, options):
    with pytest.raises(tkenv.TkError, match="option"):
        build().reset(seed=0, options=options)


@pytest.mark.parametrize("base", ["case-white", MUNICH])
def test_an_environment_keeps_the_scenario_that_it_was_made_with(base, tmp_path):
    data = {"extends": base, "name": "first"}
    (path := tmp_path / "mine.toml").write_text(f'extends = "{base}"\nname = "first"\n')
    envs = [build(scenario=each) for each in (path, data) for build in (make, make_vec, tkenv.aec_env)]
    path.unlink()
    data["name"] = "second"
    for env in envs:
        env.reset(seed=0)
        assert (env.games.game(0) if hasattr(env, "games") else env.game).scenario == "first"


@pytest.mark.parametrize("build", [make, make_vec])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"faction": "western"}, "unknown faction 'western'"),
        ({"opponent": "scriptd"}, "did you mean 'scripted'"),
        ({"opponent": First}, "an object with an act method"),
        ({"opponent": {"axis": "random"}}, "name an opponent for soviet"),
        ({"illegal_action": "ignore"}, "unknown illegal_action"),
        ({"scenario": "barbarosa"}, "did you mean 'barbarossa'"),
    ],
)
def test_a_bad_option_is_named(build, options, message):
    with pytest.raises(tkenv.TkError, match=message):
        build(**options)


@pytest.mark.parametrize("build", [make, make_vec])
def test_a_step_needs_a_reset_and_a_learner_needs_a_decision(build):
    env = build(
        scenario=SKIRMISH | {"last_turn": None, "start": {"faction": "soviet"}, "schedule": [], "units": SOVIETS}
    )
    with pytest.raises(ResetNeeded):
        env.step(env.action_space.sample())
    with pytest.raises(tkenv.TkError, match="before the axis faction had a decision"):
        env.reset(seed=0)


def test_the_render_modes():
    frames = {}
    for mode in (None, "ansi", "svg", "rgb_array"):
        env = make(render_mode=mode)
        env.reset(seed=0)
        frames[mode] = env.render()
    assert frames[None] is None
    assert env.game.prompt in frames["ansi"]
    assert env.game.describe(env.game.legal_actions()[0]) in frames["ansi"]
    assert "<svg" in frames["svg"]
    assert (frames["rgb_array"].shape, frames["rgb_array"].dtype) == ((1024, 1024, 3), np.uint8)
    assert frames["rgb_array"].std() > 0
    vector = make_vec(2, render_mode="ansi")
    vector.reset(seed=0)
    assert vector.render() == (frames["ansi"], frames["ansi"])
    with pytest.raises(tkenv.TkError, match="unknown render mode"):
        tkenv.aec_env(SKIRMISH, render_mode="human")


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize(("faction", "limit"), [("axis", None), ("soviet", None), ("western", 4)])
def test_the_vector_environment_agrees_with_gymnasiums_own(mode, faction, limit):
    """Gymnasium's loop over single environments is the reference, up to the end of each slot's first game."""
    options = {"scenario": THREE_FACTIONS, "faction": faction, "max_episode_steps": limit}
    ours = make_vec(autoreset_mode=mode, **options)
    theirs = make_vec(vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options)
    assert ours.metadata["autoreset_mode"] == mode
    assert (ours.observation_space, ours.action_space) == (theirs.observation_space, theirs.action_space)
    assert data_equivalence(ours.reset(seed=4), theirs.reset(seed=4))
    first_game = np.ones(3, bool)
    while first_game.any():
        mine, reference = (
            ours.step(last_legal(ours.action_masks())),
            theirs.step(last_legal(np.stack(theirs.call("action_masks")))),
        )
        assert mine[0] in ours.observation_space
        ended = mine[2] | mine[3]
        for slot in np.flatnonzero(first_game):
            assert data_equivalence(outcome(mine, slot), outcome(reference, slot))
        assert not (mine[2] & first_game).any() if limit else not mine[3].any()
        first_game &= ~ended
        for env, result in ((ours, mine), (theirs, reference)):
            if mode == DISABLED and (result[2] | result[3]).any():
                env.reset(options={"reset_mask": result[2] | result[3]})


def outcome(result, slot):
    """What a step says of the game that it was played in."""
    observations, rewards, terminated, truncated, info = result
    observation = {key: array[slot] for key, array in observations.items()}
    if "final_obs" in info and info["_final_obs"][slot]:
        observation, info = info["final_obs"][slot], info["final_info"]
    return observation, rewards[slot], terminated[slot], truncated[slot], info["score"][slot]


def test_a_finished_game_pays_its_reward_and_restarts_on_the_next_step():
    env = make_vec(1)
    assert env.metadata["autoreset_mode"] == NEXT_STEP
    opening, over = env.reset(seed=0)[0], False
    while not over:
        _, rewards, (over,), _, info = env.step(last_legal(env.action_masks()))
    assert rewards[0] == np.sign(info["score"][0]) != 0
    observation, rewards, terminated, truncated, _ = env.step([4095])
    assert data_equivalence(observation, opening)
    assert not (rewards[0] or terminated[0] or truncated[0])
    assert env.games.seeds.tolist() != [0]


def test_without_autoreset_a_finished_game_waits_for_its_reset():
    env = make_vec(2, autoreset_mode="Disabled", max_episode_steps=1)
    env.reset(seed=[10, 11])
    env.step(last_legal(env.action_masks()))
    env.reset(options={"reset_mask": np.array([False, True])})
    assert env.games.seeds[0] == 10 and env.games.seeds[1] not in (10, 11)
    with pytest.raises(ResetNeeded, match=r"\[0\]"):
        env.step(last_legal(env.action_masks()))


def test_a_vector_seed_holds_for_a_random_opponent_and_for_later_resets():
    env = make_vec(opponent="random", faction="soviet", autoreset_mode=SAME_STEP)

    def run(seed):
        env.reset(seed=seed)
        for _ in range(60):
            env.step(last_legal(env.action_masks()))
        return [env.games.game(slot).digest() for slot in range(3)]

    first = [run(0), run(None)]
    assert [run(0), run(None)] == first
    assert first[0] != first[1]


@pytest.mark.parametrize("seed", [20, [None, 21, 22], np.array([5, 21, 22])])
def test_a_reset_mask_takes_a_seed_as_gymnasiums_own_does(seed):
    env = make_vec()
    env.reset(seed=0)
    env.step(last_legal(env.action_masks()))
    kept = env.games.game(0).digest()
    env.reset(seed=seed, options={"reset_mask": np.array([False, True, True])})
    digests = [env.games.game(slot).digest() for slot in range(3)]
    assert digests == [kept, tkenv.Game(SKIRMISH, 21).digest(), tkenv.Game(SKIRMISH, 22).digest()]


def test_environments_on_different_seeds_never_go_on_to_share_a_game():
    env, later = make_vec(4), []
    for seed in (0, 1, 4, 42, [0, 1, 2, 4]):
        env.reset(seed=seed)
        for options in ({"reset_mask": np.ones(4, bool)}, None) * 6:
            env.reset(options=options)
            later += env.games.seeds.tolist()
    assert len(set(later)) == len(later) == 5 * 12 * 4
