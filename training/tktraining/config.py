"""Every setting of a training run. A TOML config holds the same names, with one table per section."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, field_validator, model_validator

import tkagents
from tkagents import sources
from tkagents.kernels import WIDTH_STEP
from tkagents.potential import Potential
from tkagents.versions import ADVISERS
from tkenv.catalogue.scenarios import is_for_testing
from tkenv.errors import TkError
from tkenv.files import Spec, validate
from tkenv.files.spec import fields_of, shape_of
from tkenv.files.tidy import is_whole

DEFAULT_MINUTES = 3.0
# What replaces the defaults below in a run that has a long scenario.
LONG_DEFAULTS = {
    "reward": {"discount": 0.96},  # without one, a side that will lose its army in the end gains by surrendering now
    "rollout": {"games": 16, "stagger_with": "scripted"},
    "evaluation": {"min_seconds": 300.0, "games": 2, "final_games": 4, "final_opponents": ["random", "scripted"]},
}
# The same for self-play from fresh weights, which takes several times as long to find the basics unaided.
FRESH_DEFAULTS = {"teacher": {"agent": "scripted"}}
# For a model of the user's, which is slower, and whose samples take more memory.
MODEL_DEFAULTS = {"rollout": {"decisions": 8192}, "ppo": {"minibatch": 256}, "network": {"width": WIDTH_STEP}}
# For cloning, in which the recorded actions are the teacher and the loss has no other term.
CLONE_DEFAULTS = {
    "rollout": {"keep": 1.0},
    "ppo": {"entropy": 0.0, "final_entropy": 0.0, "doubt_weight": 0.0},
    "teacher": {"weight": 1.0, "final_weight": 1.0, "strategic_weight": 0.0},
}
# And these replace them for a game that has no script.
UNSCRIPTED_DEFAULTS = {
    "opponents": ["random"],
    "rollout": {"stagger_with": None},
    "teacher": {"agent": None},
    "evaluation": {"opponents": ["random"], "final_opponents": ["random"]},
}

Count = Annotated[int, Field(ge=1, strict=True)]
Share = Annotated[float, Field(ge=0, le=1)]
Portion = Annotated[float, Field(gt=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Weight = Annotated[float, Field(ge=0)]


class ConfigError(TkError, ValueError):
    """The settings of a run or a match are invalid."""


def _checked_code(text: str) -> str:
    if not sources.is_code(text):
        raise ValueError(f"name a file and what it defines, as in net.py:Net, and not {text!r:.60}")
    return text


def _as_code(value: Any) -> Any:
    if callable(value):
        name = getattr(value, "__name__", "Net")
        raise ValueError(f"put {name} in a file, which the workers can import, and name it as in 'mine.py:{name}'")
    return None if value == "none" else value  # TOML has no null


Code = Annotated[Annotated[str, AfterValidator(_checked_code)] | None, BeforeValidator(_as_code)]


class _Settings(Spec):
    @field_validator("*", mode="before")
    @classmethod
    def _as_meant(cls, value: Any, field: ValidationInfo) -> Any:
        """Python's arguments may be as a config's values: 1e6 for a count, and one name for a list."""
        shape = shape_of(fields_of(cls)[str(field.field_name)])
        if isinstance(value, float) and int in shape.scalars and is_whole(value):
            return int(value)
        return [value] if isinstance(value, str) and shape.item is not None else value


class NetworkConfig(_Settings):
    """Sizes of a new network. One that is loaded keeps its own, or grows to a larger width that is stated here."""

    width: int = Field(default=64, ge=WIDTH_STEP, le=1024, multiple_of=WIDTH_STEP, description="Units per scorer layer")
    value_width: int = Field(default=64, ge=1, le=4096, description="Units per layer of the value function")
    encoder_width: int = Field(default=0, ge=0, le=512, description="Units of the board encoder; 0 is none")
    temperature: Positive = Field(
        default=1.0,
        le=1000,
        description="Divides the first logits, so that a policy that is too certain explores again",
    )


class RolloutConfig(_Settings):
    """How experience is collected."""

    decisions: Count = Field(default=32768, le=1 << 24, description="Decisions played per update, over all workers")
    games: Count = Field(default=64, le=1 << 14, description="Games in play at once, over all workers and scenarios")
    games_per_map: Count = Field(
        default=16, le=1 << 14, description="Games on each map of a family, before the next map is drawn"
    )
    stagger: bool = Field(default=True, description="Spread the first games over the turns of the scenario")
    stagger_with: str | None = Field(default=None, description="The agent that plays them that far; by default chance")
    restart_share: Share = Field(
        default=0.0, description="Share of new games that start from a saved position, with new dice"
    )
    positions: tuple[str, ...] = Field(
        default=(), description="Saved games to start from, beside the positions that the run itself passes through"
    )
    max_actions: int = Field(default=12, ge=3, description="Rows stored per decision; longer lists are sampled")
    keep: Portion = Field(
        default=0.5, description="Share of each faction's decisions, by size of advantage, that train it"
    )
    value_keep: Portion = Field(
        default=0.25, description="Share of positions, at random, that train the value function"
    )


class RewardConfig(_Settings):
    """The reward is the change in a potential, plus the result; both are from the first faction's side."""

    score: Weight = Field(default=0.1, description="Potential of one victory point")
    steps: Weight = Field(default=0.04, description="Potential of one ground step more than the other side")
    state_features: dict[str, float] | None = Field(
        default=None, description="Potential of each named state feature; by default the game's `VectorGame.shaping`"
    )
    function: Code = Field(default=None, description="A potential of your own, as in r.py:potential, which is added")
    result: Weight = Field(default=0.5, description="Reward for a win, and penalty for a loss")
    final_shaping: Weight = Field(default=1.0, description="Multiplier of the potential at the end of the budget")
    discount: Portion = Field(default=1.0, description="Discount per faction turn")
    lambda_within_turn: Share = Field(default=1.0, description="GAE's lambda between decisions of one faction turn")
    lambda_across_turns: Share = Field(default=0.7, description="GAE's lambda from one faction turn to the next")
    radius: Positive | None = Field(
        default=None, description="Local credit in campaigns: hexes at which a reward counts half"
    )
    distant: Share = Field(default=0.2, description="With local credit, the weight of the usual advantage beside it")
    regional_discount: Portion = Field(
        default=0.9, description="With local credit, a region's discount per faction turn"
    )
    regional_lambda: Share = Field(default=0.85, description="With local credit, GAE's lambda between parts of a turn")
    unsupplied: Weight = Field(
        default=0.0, description="With local credit, the cost in steps of each turn that a step begins out of supply"
    )
    costs: dict[str, float] = Field(
        default={}, description="What each named feature of an action costs, in standard deviations of the advantages"
    )
    strategic_lambda: Share = Field(
        default=0.95, description="GAE's lambda from one faction turn to the next, for cards, diplomacy and invasions"
    )
    strategic_features: tuple[str, ...] = Field(
        default=(), description="A decision is strategic too if an action of it has one of these features"
    )

    def potential(self) -> Potential:
        own = self.function and Path(self.function).name
        return Potential(**self.model_dump(include={"score", "steps", "state_features", "result"}), function=own)


class PPOConfig(_Settings):
    """The update. Settings with a `final_` twin move to it in a straight line over the budget."""

    learning_rate: Positive = Field(default=3e-3, le=1, description="Adam's step size at the start")
    final_learning_rate: Weight = Field(default=3e-4, le=1, description="Adam's step size at the end")
    entropy: Weight = Field(default=0.005, description="Weight of the entropy bonus at the start")
    final_entropy: Weight = Field(default=0.001, description="Weight of the entropy bonus at the end")
    doubt: Share = Field(
        default=0.02, description="A choice that leaves less probability than this to the others is penalised"
    )
    doubt_weight: Weight = Field(default=0.005, description="Weight of that penalty at the start; it falls to zero")
    clip: Positive = Field(default=0.2, description="How far from 1 a probability ratio may go and still be rewarded")
    strategic_weight: Weight = Field(
        default=4.0, description="Weight in the loss of a decision on cards, diplomacy or an invasion"
    )
    epochs: Count = Field(default=1, description="Passes over each rollout")
    minibatch: Count = Field(default=1024, description="Kept decisions per gradient step")
    max_grad_norm: Positive = Field(default=1.0, description="Gradient clipping, for policies and value apart")
    average: float = Field(
        default=0.9, ge=0, lt=1, description="Decay per update of the averaged weights that play; 0 is off"
    )


class Specialist(_Settings):
    """A teacher of some decisions only."""

    agent: str
    factions: tuple[str, ...] = Field(min_length=1)
    kinds: tuple[str, ...] = Field(min_length=1, description="Among `VectorGame.decision_kinds`")


class TeacherConfig(_Settings):
    """An agent whose choices the policy is drawn toward. The weights fall in a straight line over the budget."""

    agent: str | None = Field(default=None, description='An agent, or "none"')
    weight: Weight = Field(default=0.05, description="Weight of the cross-entropy with its choice, at the start")
    final_weight: Weight = Field(default=0.0, description="That weight at the end")
    strategic_weight: Weight = Field(default=0.2, description="Added for the whole run in strategic decisions")
    experts: dict[str, str] = Field(
        default={},
        description="A teacher for each of some scenarios; `agent` then teaches only strategic decisions",
    )
    specialists: tuple[Specialist, ...] = Field(
        default=(), max_length=100, description="In place of `agent`, teachers for some factions and kinds of decision"
    )
    advises: bool = Field(default=False, description="It advises on cards and diplomacy, in play too; false ends that")

    @field_validator("agent")
    @classmethod
    def _nobody(cls, agent: str | None) -> str | None:
        """TOML has no null."""
        return None if agent == "none" else agent

    def agent_in(self, scenario: str) -> str | None:
        return self.experts.get(scenario, None if self.specialists else self.agent)

    def specialists_in(self, scenario: str) -> tuple[Specialist, ...]:
        return () if scenario in self.experts else self.specialists


class CloneConfig(_Settings):
    """Learning to play as some recorded games were played, in place of self-play."""

    data: str | None = Field(default=None, description="A folder that `tk record` wrote")
    players: tuple[str, ...] = Field(default=(), description="Learn the decisions of these alone; by default, all")


class LeagueConfig(_Settings):
    """Opponents other than the policy itself. The games that the two shares leave are self-play."""

    rival_share: Share = Field(default=0.0, description="Share of games against `opponents` and promoted snapshots")
    exploiter_share: Share = Field(default=0.0, description="Share of games against the exploiters")
    snapshots: Count = Field(default=6, le=64, description="Most snapshots in the pool; the most beaten gives way")
    trials: int = Field(default=6, ge=0, description="Trials for promotion, spread over the budget")
    trial_pairs: Count = Field(default=32, le=10**5, description="Their pairs of games per scenario and opponent")
    exploiter_trials: Count = Field(default=3, description="Trials that an exploiter may fail before it starts again")

    @property
    def is_on(self) -> bool:
        return self.rival_share + self.exploiter_share > 0


class EvaluationConfig(_Settings):
    """Games against fixed agents, which never influence training."""

    times: int = Field(default=8, ge=0, description="Small evaluations spread over the budget")
    min_seconds: Weight = Field(default=30.0, description="Least time between two of them")
    opponents: tuple[str, ...] = Field(default=("scripted",), description="Their opponents")
    games: Count = Field(default=16, le=10**6, description="Their games per scenario, seat and opponent")
    final_opponents: tuple[str, ...] = Field(
        default=("random", "greedy", "scripted"), description="Opponents at the end"
    )
    final_games: Count = Field(default=50, le=10**6, description="Games per scenario, seat and opponent at the end")


class TrainConfig(_Settings):
    """A training run."""

    scenarios: tuple[str, ...] = Field(
        min_length=1, description="Names, families or files; the games are shared out evenly"
    )
    minutes: Positive | None = Field(
        default=None, description=f"Budget in time; {DEFAULT_MINUTES:g} if there is no other"
    )
    decisions: Count | None = Field(default=None, description="Budget in decisions played")
    seed: int = Field(
        default=0, ge=0, lt=1 << 63, strict=True, description="Seed of the weights, the games and the sampling"
    )
    faction: str | None = Field(default=None, description="Train this faction alone, against `opponents`")
    opponents: tuple[str, ...] = Field(
        default=("scripted",), min_length=1, description="Fixed agents, for `faction` or a league"
    )
    start_from: str | None = Field(
        default=None, description='A checkpoint, a run folder or "trained", to take the first weights from'
    )
    model: Code = Field(default=None, description="A policy of your own, as in net.py:Net")
    features: Code = Field(default=None, description="More features of each action, as in f.py:extra")
    workers: int | None = Field(
        default=None, ge=0, description="Ray workers: by default one per CPU, up to 8; 0 needs no Ray"
    )
    ray_address: str | None = Field(default=None, description="Join this cluster instead of starting a private one")
    worker_timeout: Positive = Field(default=900.0, description="Seconds to wait for a worker before giving up")
    device: str = Field(default="cpu", description="The PyTorch device on which each worker takes its gradients")
    learner_threads: Count = Field(
        default=1, le=1024, description="Each worker's PyTorch threads, with an encoder or a model"
    )
    checkpoint_seconds: Weight = Field(default=30.0, description="Time between checkpoints")
    network: NetworkConfig = NetworkConfig()
    rollout: RolloutConfig = RolloutConfig()
    reward: RewardConfig = RewardConfig()
    ppo: PPOConfig = PPOConfig()
    teacher: TeacherConfig = TeacherConfig()
    clone: CloneConfig = CloneConfig()
    league: LeagueConfig = LeagueConfig()
    evaluation: EvaluationConfig = EvaluationConfig()

    @property
    def fixed_agents(self) -> tuple[str, ...]:
        """The `opponents`, if the run plays against them."""
        return self.opponents if self.faction or self.league.is_on else ()

    @property
    def own_code(self) -> tuple[str | None, str | None, str | None]:
        """As `OwnCode` takes it."""
        return self.model, self.features, self.reward.function

    @property
    def agents(self) -> list[str]:
        """Every agent that the run will load."""
        evaluation, teacher = self.evaluation, self.teacher
        specialists = (each.agent for each in teacher.specialists)
        helpers = self.rollout.stagger_with, teacher.agent, *teacher.experts.values(), *specialists
        names = (*self.fixed_agents, *evaluation.opponents, *evaluation.final_opponents, *filter(None, helpers))
        return list(dict.fromkeys(names))

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.minutes is not None and self.decisions is not None:
            raise ValueError("give the budget in minutes or in decisions, not both")
        if self.ray_address is not None and self.workers == 0:
            raise ValueError("a Ray address needs at least one worker")
        if self.rollout.decisions < self.rollout.games:
            raise ValueError("rollout.decisions must be at least rollout.games")
        if self.league.rival_share + self.league.exploiter_share > 1:
            raise ValueError("league.rival_share and league.exploiter_share add up to more than 1")
        if self.league.is_on and self.faction is not None:
            raise ValueError("a league trains every faction, so it takes no `faction`")
        if self.model and self.network.encoder_width:
            raise ValueError("a model of your own takes the place of the network, so it has no network.encoder_width")
        teacher = self.teacher
        if self.clone.data and (self.league.is_on or self.reward.radius or teacher.agent or teacher.specialists):
            raise ValueError("a run that clones has no league, teacher or local credit; start another run from it")
        for scenario in self.teacher.experts.keys() - set(self.scenarios):
            raise ValueError(f"teacher.experts names {scenario!r}, which is not one of the run's scenarios")
        if self.teacher.advises and tkagents.versioned_name(self.teacher.agent or "") not in ADVISERS:
            raise ValueError(f"teacher.advises needs teacher.agent to be {' or '.join(ADVISERS)}")
        return self

    @model_validator(mode="after")
    def _nothing_held_out(self) -> Self:
        for scenario in filter(is_for_testing, self.scenarios):
            raise ValueError(f"{scenario} is kept for testing, and no run may see it; name its family instead")
        for name in (name for agent in (*self.opponents, *self.agents) for name in sources.sources_in(agent)):
            if tkagents.versioned_name(name) in tkagents.HELD_OUT:
                raise ValueError(
                    f"{name} is held out: it may not train or select a bot, "
                    "so that results against it measure generalization"
                )
        return self

    def left(self, decisions: int) -> int | None:
        """Of a budget in decisions."""
        return None if self.decisions is None else self.decisions - decisions

    def spent(self, seconds: float, decisions: int) -> float:
        """The share of the budget used, from 0 to 1."""
        if self.decisions is not None:
            return min(1.0, decisions / self.decisions)
        return min(1.0, seconds / (60 * (self.minutes or DEFAULT_MINUTES)))


def anneal(first: float, final: float, spent: float) -> float:
    """The value of an annealed setting."""
    return first + (final - first) * spent


def make_config(*layers: Mapping[str, Any], origin: str = "training settings") -> TrainConfig:
    """Validate settings, each layer overriding those before it. A budget replaces one of either kind."""
    merged: dict[str, Any] = {}
    for layer in layers:
        if layer.keys() & {"minutes", "decisions"}:
            merged |= {"minutes": None, "decisions": None}
        for key, value in layer.items():
            both_tables = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merged[key] | value if both_tables else value
    return validate(TrainConfig, merged, origin, ConfigError)
