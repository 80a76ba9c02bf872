"""The network of `tkagents.network` in PyTorch, for gradients."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import one_hot

from tkagents.encoder import WEIGHTS, coordinates, encode, nearest, pool
from tkagents.kernels import Floats, Ints
from tkagents.network import OWN, Layout, Network
from tkagents.own_model import OwnModel
from tkenv.jit.columns import IDENTITIES
from tktraining.learn.samples import Halves, Seen


class Model:
    """Trainable weights, under the names that checkpoints use."""

    def __init__(self, network: Network, device: torch.device, own: OwnModel | None = None) -> None:
        self.network, self.device, self.own = network, device, own
        self.is_advised = torch.tensor(network.is_advised, device=device)
        self.weights = {
            name: torch.tensor(array, dtype=torch.float32, device=device, requires_grad=True)
            for name, array in network.arrays.items()
        }

    def tensor(self, array: NDArray[Any]) -> Tensor:
        """An array on our device, as float32 or int64."""
        tensor = torch.from_numpy(np.require(array, requirements=("C", "W")))
        # Converted before it is moved, because Apple's GPUs have no float64.
        return (tensor.float() if tensor.is_floating_point() else tensor.long()).to(self.device)

    def logits(
        self,
        policy: int,
        features: Tensor,
        states: Tensor,
        kinds: Tensor,
        owners: Tensor,
        embedded: Tensor | None = None,
    ) -> Tensor:
        """One faction's logit for each row, before any advice; `owners` gives the decision that each row belongs to."""
        action_in, state_in, kind_in, hidden, hidden_bias, head, kind_head = (
            self.weights[f"policy.{name}"][policy]
            for name in ("action_in", "state_in", "kind_in", "hidden", "hidden_bias", "head", "kind_head")
        )
        kind = one_hot(kinds, len(kind_in)).float()
        context = states @ state_in + kind @ kind_in
        first = torch.addmm(context.index_select(0, owners), features, action_in)
        for column in self.network.identity_columns:
            numbers = (features[:, column] * IDENTITIES).long()
            first = first + self.weights["policy.identity_in"][policy].index_select(0, numbers) * (numbers > 0)[:, None]
        if embedded is not None:
            first = torch.addmm(first, embedded, self.weights["policy.board_in"][policy])
        second = torch.addmm(hidden_bias, first.relu_(), hidden).relu_()
        heads = kind @ (head * ~self.is_advised[:, None] + kind_head)
        leanings = (kind @ self.tensor(self.network.leanings[policy])).index_select(0, owners)
        return (second * heads.index_select(0, owners)).sum(1) + (features[:, : leanings.shape[1]] * leanings).sum(1)

    def own_logits(self, policy: int, seen: Seen, picked: Ints) -> tuple[Tensor, Tensor | None]:
        """Those of the user's model, in the order of the stored rows, and its values."""
        assert self.own and self.network.own
        games, chosen, taught = seen.places[picked].T
        weights = {name: self.weights[OWN + name][policy] for name in self.network.own_weights(policy)}
        logits, values = self.own.run(self.network.own, weights, batch := seen.batch.take(games))
        ranks, firsts = np.full(len(batch.actions), 2), batch.offsets[:-1]
        ranks[(firsts + taught)[taught >= 0]], ranks[firsts + chosen] = 1, 0
        return logits[self.tensor(np.lexsort((ranks, batch.action_games)))], values

    def embed(self, policy: int, layout: Layout, boards: Sequence[Halves], seen: Ints, features: Halves) -> Tensor:
        """As `Sight.embed`, from the units themselves. `seen` gives each row's board."""
        used, seen = np.unique(seen, return_inverse=True)
        units, counts = np.concatenate([boards[each] for each in used]), [len(boards[each]) for each in used]
        ends, places = np.cumsum([0, *counts]), coordinates(units, layout.unit_features)
        neighbours = nearest(places, places, ends[:-1].repeat(counts), ends[1:].repeat(counts))
        found = nearest(coordinates(features, layout.features), places, ends[seen], ends[seen + 1])
        weights = [self.weights[f"policy.{name}"][policy] for name in WEIGHTS]
        embedded: Tensor = pool(encode(weights, *map(self.tensor, (units, *neighbours))), *map(self.tensor, found))
        return embedded

    def head(self, head: str, inputs: Tensor, **rows: Tensor) -> Tensor:
        """One of the value function's heads. `rows` picks a row of each of its tables."""
        first = inputs @ self.weights[f"{head}state_in"]
        for table, row in rows.items():
            first = first + self.weights[head + table].index_select(0, row)
        second = torch.addmm(self.weights[f"{head}hidden_bias"], first.relu_(), self.weights[f"{head}hidden"])
        return second.relu_() @ self.weights[f"{head}head"]


def to_array(tensor: Tensor) -> Floats:
    return np.array(tensor.detach().cpu().numpy(), np.float32)


def segment_sum(values: Tensor, owners: Tensor, count: int) -> Tensor:
    """The sum of each decision's rows."""
    return values.new_zeros(count).index_add(0, owners, values)


def segment_log_softmax(logits: Tensor, owners: Tensor, count: int) -> Tensor:
    """Log-probabilities within each decision. Nothing is padded, so no illegal action can enter a sum."""
    peaks = logits.new_zeros(count).scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - peaks.index_select(0, owners)
    return shifted - segment_sum(shifted.exp(), owners, count).log().index_select(0, owners)
