"""The network of `tkagents.network` in PyTorch, for gradients."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import one_hot

from tkagents.kernels import Floats
from tkagents.network import Network


class Model:
    """Trainable weights, under the names that checkpoints use."""

    def __init__(self, network: Network, device: torch.device) -> None:
        self.device = device
        self.weights = {
            name: torch.tensor(array, device=device, requires_grad=True) for name, array in network.arrays.items()
        }

    def arrays(self) -> dict[str, Floats]:
        """A copy of the weights."""
        return {name: to_array(weight) for name, weight in self.weights.items()}

    def tensor(self, array: NDArray[Any]) -> Tensor:
        """An array on our device, as float32 or int64."""
        tensor = torch.from_numpy(np.require(array, requirements=("C", "W"))).to(self.device)
        return tensor.float() if tensor.is_floating_point() else tensor.long()

    def logits(self, policy: int, features: Tensor, states: Tensor, kinds: Tensor, owners: Tensor) -> Tensor:
        """One faction's logit for each row; `owners` gives the decision that each row belongs to."""
        action_in, state_in, kind_in, hidden, hidden_bias, head, kind_head = (
            self.weights[f"policy.{name}"][policy]
            for name in ("action_in", "state_in", "kind_in", "hidden", "hidden_bias", "head", "kind_head")
        )
        kind = one_hot(kinds, len(kind_in)).float()
        context = states @ state_in + kind @ kind_in
        first = torch.addmm(context.index_select(0, owners), features, action_in).relu_()
        second = torch.addmm(hidden_bias, first, hidden).relu_()
        return (second * (head + kind @ kind_head).index_select(0, owners)).sum(1)

    def values(self, states: Tensor, kinds: Tensor, movers: Tensor) -> Tensor:
        """The reward still to come in each position, from the first faction's side."""
        state_in, kind_in, mover_in, hidden, hidden_bias, head = (
            self.weights[f"value.{name}"]
            for name in ("state_in", "kind_in", "mover_in", "hidden", "hidden_bias", "head")
        )
        first = (states @ state_in + kind_in.index_select(0, kinds) + mover_in.index_select(0, movers)).relu_()
        return torch.addmm(hidden_bias, first, hidden).relu_() @ head


def to_array(tensor: Tensor) -> Floats:
    """A copy that later gradient steps leave alone."""
    return np.array(tensor.detach().cpu().numpy(), np.float32)


def segment_sum(values: Tensor, owners: Tensor, count: int) -> Tensor:
    """The sum of each decision's rows."""
    return values.new_zeros(count).index_add(0, owners, values)


def segment_log_softmax(logits: Tensor, owners: Tensor, count: int) -> Tensor:
    """Log-probabilities within each decision. Nothing is padded, so no illegal action can enter a sum."""
    peaks = logits.new_zeros(count).scatter_reduce(0, owners, logits.detach(), "amax", include_self=False)
    shifted = logits - peaks.index_select(0, owners)
    return shifted - segment_sum(shifted.exp(), owners, count).log().index_select(0, owners)
