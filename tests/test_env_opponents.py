"""The opponents of the Gymnasium environments are kept apart, and from the dice, as the arena's are."""

import threading
from collections import defaultdict

import numpy as np
import pytest
from gymnasium.error import ResetNeeded

import tkenv
from skirmish import SKIRMISH, THREE_FACTIONS
from test_envs import MUNICH, SAME_STEP, First, last_legal, make, make_vec
from tkenv.engine.seeds import agent_seed


class Diary(list):
    """Every copy of an agent writes in the same one."""

    def __deepcopy__(self, memo):
        return self


class Recorder(First):
    def __init__(self):
        self.resets, self.moves = Diary(), Diary()

    def reset(self, faction, seed):
        self.resets.append((self, faction, seed))

    def act(self, view):
        self.moves.append((self, view.faction))
        return super().act(view)


class Peeker(First):
    """It looks at all that a batch offers."""

    def __init__(self):
        self.seen = Diary()

    def act_batch(self, games, which):
        self.seen += [(int(games.seeds[slot]), games.game(slot).digest(), games.view(slot).prompt) for slot in which]
        return [self.act(games.view(slot)) for slot in which]


def play(env, seed, steps):
    env.reset(seed=seed)
    for _ in range(steps):
        if env.step(last_legal(env.action_masks()))[2] is True:
            env.reset()


@pytest.mark.parametrize("build", [make, lambda **options: make_vec(1, **options)])
def test_enemy_and_ally_are_two_objects_and_neither_is_told_the_dice(build):
    opponent = Recorder()
    play(build(scenario=THREE_FACTIONS, opponent=opponent, faction="western"), 9, 3)
    (axis, *told_axis), (soviet, *told_soviet) = opponent.resets[:2]
    assert [told_axis, told_soviet] == [[faction, agent_seed(9, faction)] for faction in ("axis", "soviet")]
    assert 9 not in (told_axis[1], told_soviet[1])
    assert axis is opponent is not soviet
    assert set(opponent.moves) <= {(axis, "axis"), (soviet, "soviet")} and (axis, "axis") in opponent.moves


def test_each_faction_may_be_given_its_own_opponent():
    axis, soviet = Recorder(), Recorder()
    play(make(THREE_FACTIONS, {"axis": axis, "soviet": soviet}, faction="western"), 0, 40)
    assert (set(axis.moves), set(soviet.moves)) == ({(axis, "axis")}, {(soviet, "soviet")})


def test_an_opponent_that_remembers_has_a_copy_in_each_slot_and_is_reset_for_every_game():
    opponent, seeds = Recorder(), defaultdict(dict)
    env = make_vec(2, opponent=opponent, faction="soviet", autoreset_mode=SAME_STEP, max_episode_steps=2)
    env.reset(seed=0)
    for _ in range(7):
        env.step(last_legal(env.action_masks()))
        for slot, seed in enumerate(env.games.seeds.tolist()):
            seeds[slot][seed] = agent_seed(seed, "axis")
    told = defaultdict(list)
    for agent, _, seed in opponent.resets:
        told[agent].append(seed)
    assert list(told.values()) == [list(each.values()) for each in seeds.values()]
    assert [len(each) for each in told.values()] == [4, 4]


@pytest.mark.parametrize("scenario", [SKIRMISH, MUNICH, "skirmish-small"])
def test_an_opponent_that_plays_in_batches_is_shown_no_dice(scenario):
    faction, opponent = tkenv.scenario_info(scenario).factions[1], Peeker()
    env = make_vec(1, scenario, opponent, faction=faction)
    play(env, 5, 40)
    labels = {label for label, _, _ in opponent.seen}
    assert agent_seed(5, "") in labels and not labels & {5, int(env.games.seeds[0])}
    game = tkenv.Game(scenario, 5)
    while game.to_move == faction:
        game.step(game.legal_actions()[-1])
    assert opponent.seen[0][1:] == (game.view().sample_game(agent_seed(5, "")).digest(), game.prompt)


@pytest.mark.parametrize("scenario", ["case-white", MUNICH, "campaign-1939", "use-ussr-1941", "tsc-barbarossa"])
@pytest.mark.parametrize("name", ["scripted", "trained"])
def test_a_shipped_opponent_plays_the_same_in_a_batch_as_alone(scenario, name):
    faction = tkenv.scenario_info(scenario).factions[1]
    single, vector = make(scenario, name, faction=faction), make_vec(1, scenario, name, faction=faction)
    for env in (single, vector):
        play(env, 3, 5)  # within the first game, since the two restart differently
    assert single.game.digest() == vector.games.game(0).digest()


@pytest.mark.parametrize("build", [make, make_vec])
@pytest.mark.parametrize("batched", [False, True])
def test_a_faulty_opponent_is_named_and_the_learner_never_takes_its_seat(build, batched):
    class Faulty:
        def act(self, view):
            return 4095

        act_batch = (lambda self, games, which: np.full(len(which), 4095)) if batched else None

    env = build(opponent=Faulty())
    with pytest.raises(tkenv.AgentError, match="the opponent that plays soviet"):
        play(env, 0, 200)
    with pytest.raises(ResetNeeded):
        env.step(env.action_space.sample())


def test_an_opponent_that_cannot_be_copied_is_refused_only_where_a_copy_is_needed():
    opponent = First()
    opponent.lock = threading.Lock()
    play(make_vec(opponent=opponent), 0, 5)
    with pytest.raises(tkenv.AgentError, match="cannot be copied to play soviet"):
        make(THREE_FACTIONS, opponent)
