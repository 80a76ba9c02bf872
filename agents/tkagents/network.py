"""The network that scores legal actions: its named weights, and a forward pass that needs no PyTorch.

Each faction has its own scorer, which maps one action's feature row to one logit:

    first  = relu(action features @ action_in + state features @ state_in + kind_in[decision kind])
    second = relu(first @ hidden + hidden_bias)
    logit  = second . (head + kind_head[decision kind]) + action features . leanings[decision kind]

The leanings are optional. `tktraining.tuning` finds them from the results of whole games, and PPO leaves them alone.
A feature whose name starts with "identity_" stands for a card, a country or the like, and adds its own row of
`identity_in` to the first layer. With an encoder (`tkagents.encoder`), so does `board embedding @ board_in`.
In a kind of decision for which the network has an adviser, the shared `head` is left out and the adviser's pick gets
ADVICE added, so that the policy starts as a copy of the adviser and can learn to differ.

One value function, from the first faction's side, serves every faction. It has three heads, each with two layers of
its own: the reward still to come, the chance of winning, and the gains to come in one region of the map.
`tktraining.learn.model` is the same arithmetic with gradients.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, ClassVar, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from tkagents.encoder import WEIGHTS
from tkagents.kernels import WIDTH_STEP, Floats, Ints
from tkagents.scorer import Scratch, Shape, pack, score_batch
from tkenv.errors import AgentError
from tkenv.files import Spec, one_of

# The axes of each array. Those that are fields of `Layout` are matched by name when weights meet another layout.
AXES: dict[str, tuple[str, ...]] = {
    "policy.action_in": ("factions", "features", "width"),
    "policy.state_in": ("factions", "state_features", "width"),
    "policy.kind_in": ("factions", "decision_kinds", "width"),
    "policy.hidden": ("factions", "width", "width"),
    "policy.hidden_bias": ("factions", "width"),
    "policy.head": ("factions", "width"),
    "policy.kind_head": ("factions", "decision_kinds", "width"),
    "policy.identity_in": ("factions", "identities", "width"),
    "policy.leanings": ("factions", "decision_kinds", "features", "leanings"),
    "policy.unit_in": ("factions", "unit_features", "encoder_width"),
    "policy.query": ("factions", "encoder_width", "encoder_width"),
    "policy.key": ("factions", "encoder_width", "encoder_width"),
    "policy.message": ("factions", "encoder_width", "encoder_width"),
    "policy.board_in": ("factions", "encoder_width", "width"),
    "value.matchup_in": ("matchups", "value_width"),
    "value.state_in": ("state_features", "value_width"),
    "value.kind_in": ("decision_kinds", "value_width"),
    "value.mover_in": ("factions", "value_width"),
    "value.hidden": ("value_width", "value_width"),
    "value.hidden_bias": ("value_width",),
    "value.head": ("value_width",),
    "value.chance_matchup_in": ("matchups", "chance_width"),
    "value.chance_state_in": ("state_features", "chance_width"),
    "value.chance_hidden": ("chance_width", "chance_width"),
    "value.chance_hidden_bias": ("chance_width",),
    "value.chance_head": ("chance_width",),
    "value.region_matchup_in": ("matchups", "region_width"),
    "value.region_state_in": ("region_features", "region_width"),
    "value.region_hidden": ("region_width", "region_width"),
    "value.region_hidden_bias": ("region_width",),
    "value.region_head": ("region_width",),
}
REWARD, CHANCE, REGION = HEADS = ("value.", "value.chance_", "value.region_")  # how their arrays' names begin
# The parts that a network may lack, each with the array and the axis that give its size.
PARTS = {
    "encoder_width": ("policy.query", -1),
    "identities": ("policy.identity_in", 1),
    "leanings": ("policy.leanings", -1),  # one or none
    "chance_width": ("value.chance_head", 0),
    "region_width": ("value.region_head", 0),
}
OPTIONAL = tuple(name for name, axes in AXES.items() if {*PARTS, "matchups"} & set(axes))  # empty, or zero
MATCHUPS = 5  # 0 is play between equals; the others are the league's, against a fixed agent or a snapshot
AGAINST_FIXED = (1, 2)  # as the first side, and as the other
ADVICE = 7.0
OWN = "policy.own."  # begins the names of the arrays of a user's model, whose first axis is the factions


class Observation(Protocol):
    """The part of an observed batch that the network reads."""

    @property
    def offsets(self) -> Ints: ...
    @property
    def features(self) -> Floats: ...
    @property
    def state_features(self) -> Floats: ...
    @property
    def decision_kind(self) -> Ints: ...


@dataclass(frozen=True)
class Layout:
    """What the rows of the weights mean."""

    factions: tuple[str, ...]
    features: tuple[str, ...]
    state_features: tuple[str, ...]
    decision_kinds: tuple[str, ...]
    unit_features: tuple[str, ...] = ()
    region_features: tuple[str, ...] = ()

    @classmethod
    def of(cls, source: Any, factions: tuple[str, ...], own: "Own | None" = None) -> "Layout":
        """The layout of a `VectorGame` or a `View`, with any features of the user's."""
        features = *source.feature_names, *(own.added if own else ())
        names = features, source.state_feature_names, source.decision_kinds, source.unit_feature_names
        return cls(factions, *map(tuple, (*names, source.region_feature_names)))

    @property
    def identity_columns(self) -> list[int]:
        return [column for column, name in enumerate(self.features) if name.startswith("identity_")]

    def is_same_game(self, other: "Layout") -> bool:
        """A game gains a kind of decision now and then, whereas two games have only a few kinds in common."""
        shared = set(self.decision_kinds) & set(other.decision_kinds)
        return 2 * len(shared) > max(len(self.decision_kinds), len(other.decision_kinds))

    def shapes(self, width: int, value_width: int, **parts: int) -> dict[str, tuple[int, ...]]:
        """The shape of every array. `parts` are the sizes of any of PARTS."""
        sizes = {axis: len(names) for axis, names in vars(self).items()} | {"matchups": MATCHUPS}
        sizes |= {"width": width, "value_width": value_width} | dict.fromkeys(PARTS, 0) | parts
        return {name: tuple(sizes[axis] for axis in axes) for name, axes in AXES.items()}


class Own(Spec):
    """The user's code that a network plays with. These are labels: nothing is ever imported by them."""

    INPUTS: ClassVar = ("feature_names", "state_feature_names", "unit_feature_names", "decision_kinds")

    model: str | None = None
    inputs: dict[Annotated[str, one_of("input", INPUTS)], tuple[str, ...]] = {}  # noqa: RUF012 (Pydantic copies it)
    features: str | None = None
    added: tuple[str, ...] = ()  # their names


@dataclass(frozen=True, eq=False)
class Network:
    """Weights with their names. The arrays are never changed in place."""

    layout: Layout
    arrays: dict[str, Floats]
    untrained: tuple[str, ...] = ()  # factions whose policy is still as it was initialised
    adviser: str | None = None  # a shipped agent
    advised: tuple[str, ...] = ()  # the kinds of decision in which it is asked
    own: Own | None = None

    @classmethod
    def fresh(
        cls, layout: Layout, width: int, value_width: int, seed: int, encoder_width: int = 0, **parts: int
    ) -> "Network":
        """Random weights whose policy is close to uniform and whose value is close to zero."""
        if width % WIDTH_STEP:
            raise AgentError(f"a scorer's width must be a multiple of {WIDTH_STEP}, not {width}")
        rng = np.random.default_rng(seed)
        deviations = {
            "policy.action_in": (2 / len(layout.features)) ** 0.5,
            "policy.state_in": 0.5 / len(layout.state_features) ** 0.5,
            "policy.hidden": (2 / width) ** 0.5,
            "policy.head": 0.05 / width**0.5,
            "policy.unit_in": (2 / max(len(layout.unit_features), 1)) ** 0.5,
            **{f"policy.{name}": max(encoder_width, 1) ** -0.5 for name in ("query", "key", "message")},
        }
        shapes = layout.shapes(width, value_width, encoder_width=encoder_width, **parts)
        for head in HEADS:
            inputs, units = (max(size, 1) for size in shapes[f"{head}state_in"])
            deviations |= {f"{head}state_in": (2 / inputs) ** 0.5, f"{head}hidden": (2 / units) ** 0.5}
            deviations[f"{head}head"] = 0.05 / units**0.5
        arrays = {
            name: rng.normal(0, deviations.get(name, 0), shape).astype(np.float32) for name, shape in shapes.items()
        }
        return cls(layout, arrays, layout.factions)

    @property
    def widths(self) -> tuple[int, int]:
        """The width of the scorers and of the value function."""
        return self.arrays["policy.head"].shape[-1], self.arrays["value.head"].shape[-1]

    @property
    def encoder_width(self) -> int:
        """0 without an encoder."""
        return self.parts["encoder_width"]

    @property
    def parts(self) -> dict[str, int]:
        """The size of each of PARTS; 0 for one that it lacks."""
        return {
            part: self.arrays[name].shape[axis] if name in self.arrays else 0 for part, (name, axis) in PARTS.items()
        }

    def grown(self, seed: int, width: int = 0, value_width: int = 0, **parts: int) -> "Network":
        """At least as large as these sizes. Nothing listens to a new unit yet, so the network plays as it did."""
        widths = map(max, self.widths, (width, value_width))
        sizes = {part: max(size, parts.get(part, 0)) for part, size in self.parts.items()}
        arrays = Network.fresh(self.layout, next(widths), next(widths), seed, **sizes).arrays
        for name, old in self.arrays.items():
            if name.startswith(OWN):
                arrays[name] = old.copy()
            elif old.size and name.endswith("hidden"):
                arrays[name][..., : old.shape[-1]] = 0
            elif old.size and name.endswith("head"):
                arrays[name][...] = 0
            arrays[name][tuple(map(slice, old.shape))] = old
        return replace(self, arrays=arrays)

    @property
    def leanings(self) -> Floats:
        """By faction, kind of decision and feature. There are no columns if it has none."""
        array = self.arrays["policy.leanings"]
        return array.reshape(*array.shape[:2], array.shape[2] * array.shape[3])

    def with_leanings(self, leanings: Floats) -> "Network":
        return replace(self, arrays=self.arrays | {"policy.leanings": np.array(leanings[..., None], np.float32)})

    @property
    def has_own_model(self) -> bool:
        return bool(self.own and self.own.model)

    def own_weights(self, policy: int) -> dict[str, Floats]:
        """Under the model's own names."""
        return {name.removeprefix(OWN): each[policy, ...] for name, each in self.arrays.items() if name not in AXES}

    def encoder(self, policy: int) -> list[Floats]:
        return [self.arrays[f"policy.{name}"][policy] for name in WEIGHTS]

    @cached_property
    def is_advised(self) -> NDArray[np.bool_]:
        """By kind of decision."""
        return np.array([kind in self.advised for kind in self.layout.decision_kinds])

    def with_policies(self, sources: Mapping[str, tuple["Network", str]]) -> "Network":
        """This value function, with policies under new names: each from a network and its faction."""
        arrays = self.adapted(layout := replace(self.layout, factions=tuple(sources))).arrays | {
            name: np.stack([source.arrays[name][source.layout.factions.index(own)] for source, own in sources.values()])
            for name in self.arrays
            if name.startswith("policy")
        }
        untrained = tuple(name for name, (source, own) in sources.items() if own in source.untrained)
        return replace(self, layout=layout, arrays=arrays, untrained=untrained)

    def adapted(self, layout: Layout) -> "Network":
        """The same network for another layout of its game: rows move by name, and a new name has weight zero."""
        if layout == self.layout:
            return self
        if not layout.is_same_game(self.layout):
            raise AgentError("this checkpoint was trained on another game, so it cannot play or learn this one")
        arrays = {}
        own = {name: (len(layout.factions), *each.shape[1:]) for name, each in self.arrays.items() if name not in AXES}
        for name, shape in (layout.shapes(*self.widths, **self.parts) | own).items():
            source, target = [], []
            for axis, size in zip(AXES.get(name, ("factions",)), shape, strict=False):
                old, new = (getattr(each, axis, range(size)) for each in (self.layout, layout))
                source.append([old.index(row) for row in new if row in old])
                target.append([index for index, row in enumerate(new) if row in old])
            arrays[name] = np.zeros(shape, np.float32)
            arrays[name][np.ix_(*target)] = self.arrays[name][np.ix_(*source)]
        trained = set(self.layout.factions) - set(self.untrained)
        untrained = tuple(faction for faction in layout.factions if faction not in trained)
        return replace(self, layout=layout, arrays=arrays, untrained=untrained)

    def logits(self, batch: Observation, policies: Ints, embedded: Floats | None = None) -> Floats:
        """One logit per legal action, before any advice.

        `policies` indexes `layout.factions` for each decision, or is negative for one to skip. A network with an
        encoder needs the board `embedded` for each action.
        """
        features = np.hstack([batch.features, cast(Floats, embedded)]) if self.encoder_width else batch.features
        logits = np.zeros(len(features), np.float32)
        score_batch(
            *self.packed,
            np.ascontiguousarray(policies, np.int64),
            np.require(features, np.float32, ("C", "W")),
            np.require(batch.state_features, np.float32, ("C", "W")),
            np.ascontiguousarray(batch.offsets, np.int64),
            np.ascontiguousarray(batch.decision_kind, np.int64),
            Scratch(),
            logits,
        )
        return logits

    def values(self, states: Floats, kinds: Ints, movers: Ints, matchups: Ints | int = 0) -> Floats:
        """The reward still to come in each position, from the first faction's side."""
        return self._head(REWARD, states, kind_in=kinds, mover_in=movers, matchup_in=matchups)

    def chances(self, states: Floats, matchups: Ints | int = 0) -> Floats:
        """The first faction's chance of winning from each position; a half, for a network that has no such head."""
        return cast(Floats, (1 + np.tanh(self._head(CHANCE, states, matchup_in=matchups) / 2)) / 2)

    def region_values(self, regions: Floats, matchups: Ints | int = 0) -> Floats:
        """What the first faction will gain in each of some regions."""
        return self._head(REGION, regions, matchup_in=matchups)

    def _head(self, head: str, inputs: Floats, **rows: Ints | int) -> Floats:
        first = inputs @ self.arrays[f"{head}state_in"]
        for table, row in rows.items():
            first += self.arrays[head + table][row]
        second = np.maximum(first, 0, out=first) @ self.arrays[f"{head}hidden"]
        second += self.arrays[f"{head}hidden_bias"]
        return cast(Floats, np.maximum(second, 0, out=second) @ self.arrays[f"{head}head"])

    @property
    def identity_columns(self) -> range:
        """Those that it has rows for. They follow each other."""
        columns = self.layout.identity_columns if self.parts["identities"] else []
        return range(columns[0], columns[-1] + 1) if columns else range(0)

    @cached_property
    def packed(self) -> tuple[Shape, Floats]:
        """The policies, as the compiled scorer reads them."""
        policy = {name.removeprefix("policy."): array for name, array in self.arrays.items()}
        rows_in = np.concatenate([policy["action_in"], policy["board_in"]], axis=1)
        heads = policy["head"][:, None] * ~self.is_advised[:, None] + policy["kind_head"]
        layers = policy["state_in"], policy["kind_in"], policy["hidden"], policy["hidden_bias"][:, None]
        return pack([rows_in, *layers, heads, policy["identity_in"]], self.identity_columns, self.leanings)
