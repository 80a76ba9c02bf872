"""The shipped networks and leanings, and which of them plays a scenario."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from statistics import fmean

from tkagents.checkpoint import Checkpoint
from tkagents.leanings import Leanings, leaning
from tkagents.versions import versioned_name
from tkenv import ScenarioInfo, scenario_info
from tkenv.catalogue.scenarios import is_family
from tkenv.errors import AgentError
from tkenv.files import Spec, read_toml, validate

WEIGHTS = Path(__file__).parent / "weights"
LEAST_LIKENESS = 0.25  # of a variant to its original; the shipped battles and skirmishes are below 0.05 of each other
DATE_LIKENESS = 0.2  # for each of the first and last turns, since some scenarios differ in little else


class _Bot(Spec):
    game: str
    scenarios: tuple[str, ...] = ()  # it plays these battles and their variants; any scenario, if empty
    least_turns: int = 1  # of a scenario that is not a campaign

    def plays(self, info: ScenarioInfo) -> bool:
        if info.game != self.game:
            return False
        if self.scenarios:
            originals = map(scenario_info, self.scenarios)
            return not info.is_campaign and any(_likeness(info, each) >= LEAST_LIKENESS for each in originals)
        return info.is_campaign or info.turns >= self.least_turns


def _likeness(one: ScenarioInfo, other: ScenarioInfo) -> float:
    """The mean share that two scenarios have in common of their units, their starting places and their objectives."""
    parts = [(set(ours), set(theirs)) for ours, theirs in zip(one.outline, other.outline, strict=True)]
    return fmean(len(ours & theirs) / max(len(ours | theirs), 1) for ours, theirs in parts)


@cache
def _bots() -> dict[str, _Bot]:
    return {name: validate(_Bot, bot, name) for name, bot in read_toml(WEIGHTS / "index.toml").items()}


@lru_cache(maxsize=64)
def weights_for(info: ScenarioInfo, agent: str = "trained") -> Path:
    """The checkpoint with which a version of `trained` plays a scenario."""
    if versioned_name(agent) == "trained-v2" and has_weights(info.game):
        return specialists(info.game).get(tuned_on(info) or "", WEIGHTS / f"{info.game}-v2.safetensors")
    namesake_first = sorted(_bots().items(), key=lambda each: info.name not in each[1].scenarios)  # loads no others
    for name, bot in namesake_first:
        path = WEIGHTS / f"{name}.safetensors"
        if bot.plays(info) and set(info.factions) <= set(load_weights(path).network.layout.factions):
            return path
    if has_weights(info.game) and not has_first_version(info.game):
        raise AgentError(f"trained-v1 and search-v1 are older than {info.game}; use trained or search")
    raise AgentError(f"no weights are shipped for {info.game}; train some with tk train")


def has_weights(game: str) -> bool:
    return (WEIGHTS / f"{game}-v2.safetensors").exists()


def has_first_version(game: str) -> bool:
    return any(bot.game == game for bot in _bots().values())


@cache
def load_weights(path: Path) -> Checkpoint:
    return Checkpoint.load(path)


def leanings_file(game: str) -> Path:
    return WEIGHTS / f"{game}-v2.toml"


@cache
def _leanings(game: str) -> dict[str, Leanings]:
    """By the scenario or the family that they were tuned on."""
    return read_toml(path) if (path := leanings_file(game)).exists() else {}


def specialist_file(game: str, scenario: str) -> Path:
    return WEIGHTS / f"{game}-v2.{scenario}.safetensors"


@cache
def specialists(game: str) -> dict[str, Path]:
    """The networks that play one scenario and its variants, in place of the game's network and leanings."""
    return {path.suffixes[0][1:]: path for path in sorted(WEIGHTS.glob(specialist_file(game, "*").name))}


def tuned_on(info: ScenarioInfo) -> str | None:
    """The scenario whose leanings or specialist `trained-v2` uses.

    That is the one most like this, or for a battle like none the family.
    """
    names = [*_leanings(info.game), *specialists(info.game)]
    if info.name in names and scenario_info(info.name) == info:  # which loads no others
        return info.name
    families, ranks = [name for name in names if is_family(name) and not info.is_campaign], {}
    for original in (scenario_info(name) for name in names if not is_family(name)):
        if original.is_campaign == info.is_campaign and (likeness := _likeness(info, original)) >= LEAST_LIKENESS:
            same_dates = (original.first_turn == info.first_turn) + (original.last_turn == info.last_turn)
            ranks[original.name] = likeness + DATE_LIKENESS * same_dates, original.name == info.name
    return max(ranks, key=ranks.__getitem__, default=next(iter(families), None))


@cache
def _tuned(path: Path, game: str, scenario: str) -> Checkpoint:
    plain = load_weights(path)
    return replace(plain, network=leaning(plain.network, _leanings(game)[scenario]))


@lru_cache(maxsize=64)
def checkpoint_for(info: ScenarioInfo, agent: str = "trained") -> Checkpoint:
    """Scenarios that are played alike get the same object."""
    path = weights_for(info, agent)
    if versioned_name(agent) == "trained-v2" and (scenario := tuned_on(info)) in _leanings(info.game):
        return _tuned(path, info.game, scenario)
    return load_weights(path)
