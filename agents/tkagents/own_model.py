"""A user's PyTorch module as a policy. Its weights are among a `Network`'s arrays, with a set for each faction."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tkagents.kernels import Floats, Ints
from tkagents.network import OWN, Network, Own
from tkagents.own_parts import Part
from tkenv import Batch
from tkenv.engine.observation import rows_of
from tkenv.play.agents import blamed_on

_COLUMNS = {"feature_names": "features", "state_feature_names": "state_features", "unit_feature_names": "units"}


class TensorBatch(Batch):
    """A batch whose arrays are tensors, of float32 or int64."""

    @classmethod
    def of(cls, batch: Batch, device: torch.device | str = "cpu") -> "TensorBatch":
        def converted(array: Any) -> Tensor:
            return torch.from_numpy(array.astype(np.float32 if array.dtype.kind == "f" else np.int64)).to(device)

        return cls._make(converted(each) if isinstance(each, np.ndarray) else each for each in batch)

    def _owners(self, offsets: Any) -> Tensor:
        return torch.repeat_interleave(offsets.diff())


def _as_it_was(batch: Batch, own: Own) -> Batch:
    """The columns and kinds that the model was made for, whatever the game has gained or lost since."""
    for names, old in own.inputs.items():
        if (new := getattr(batch, names)) == old:
            continue
        changes: dict[str, Any] = {names: old}
        if names in _COLUMNS:
            table = np.pad(getattr(batch, _COLUMNS[names]), ((0, 0), (0, 1)))
            changes[_COLUMNS[names]] = table[:, [new.index(name) if name in new else -1 for name in old]]
        else:
            changes["decision_kind"] = np.array([old.index(k) if k in old else 0 for k in new])[batch.decision_kind]
        batch = batch._replace(**changes)
    return batch


class OwnModel:
    def __init__(self, part: Part) -> None:
        self.part = part
        self._module: torch.nn.Module | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_module": None}

    def _build(self, batch: Batch, seed: int) -> torch.nn.Module:
        """It is shown a batch of no games, which has all the shapes and names."""
        try:
            inspect.signature(self.part.member).bind(batch)
        except TypeError:
            raise self.part.fault("must be built from one argument, an empty batch", "__init__") from None
        with torch.random.fork_rng(devices=()), blamed_on(f"{self.part.label} failed to be built"):
            torch.manual_seed(seed)
            module: torch.nn.Module = self.part.member(TensorBatch.of(batch.take([])))
            return module.eval()

    def fresh(self, own: Own, batch: Batch, count: int, seed: int) -> dict[str, Floats]:
        """So many sets of first weights."""
        seeds = np.random.SeedSequence(seed).generate_state(count).tolist()
        sets = [_parameters(self._build(_as_it_was(self.part.given(batch), own), each)) for each in seeds]
        return {OWN + name: np.stack([each[name].detach().float().numpy() for each in sets]) for name in sets[0]}

    def run(self, own: Own, weights: Mapping[str, Tensor], batch: Batch) -> tuple[Tensor, Tensor | None]:
        """A logit for each action and, if the module gives them, a value for each game. `weights` are one set."""
        part, batch = self.part, _as_it_was(self.part.given(batch), own)
        device = next((each.device for each in weights.values()), torch.device("cpu"))
        if self._module is None:
            self._module = self._build(batch, 0)
        declared = _parameters(self._module.to(device))
        for name in sorted(declared.keys() | weights.keys()):
            ours, theirs = (tuple(each[name].shape) if name in each else "none" for each in (declared, weights))
            if ours != theirs:
                raise part.fault(f"does not fit the checkpoint: its {name} has the shape {ours}, and that has {theirs}")
        used = {name: each if declared[name].requires_grad else each.detach() for name, each in weights.items()}
        with blamed_on(f"{part.label} failed"):
            result = torch.func.functional_call(self._module, used, (TensorBatch.of(batch, device),))
        logits, values = result if isinstance(result, tuple) and len(result) == 2 else (result, None)
        for tensor, count, each in ((logits, len(batch.actions), "action"), (values, len(batch.to_move), "game")):
            if tensor is not None or each == "action":
                if not isinstance(tensor, Tensor):
                    raise part.fault(f"returned a {type(tensor).__name__}, and not a tensor")
                part.check_shape(tuple(tensor.shape), count, each)
                if not tensor.isfinite().all():
                    raise part.fault("returned numbers that are not finite")
        return logits.float(), None if values is None else values.float()

    def backward(self, losses: list[Tensor], weights: list[Tensor]) -> None:
        try:
            torch.autograd.backward(losses)
        except RuntimeError as problem:
            raise self.part.fault(f"has no gradient: {str(problem).splitlines()[0]}") from problem
        if not all(each.grad is None or each.grad.isfinite().all() for each in weights):
            raise self.part.fault("has a gradient that is not finite")

    def rate(self, network: Network, batch: Batch, policies: Ints) -> tuple[Floats, Floats]:
        """As `Network.logits`, and each game's value to the faction that moves, which is 0 if the module gives none."""
        assert network.own is not None
        logits, values = np.zeros(len(batch.actions), np.float32), np.zeros(len(policies), np.float32)
        for policy in np.unique(policies[policies >= 0]).tolist():
            games, weights = np.flatnonzero(policies == policy), network.own_weights(policy)
            tensors = {name: torch.from_numpy(np.require(each, requirements="W")) for name, each in weights.items()}
            with torch.no_grad():
                rated, valued = self.run(network.own, tensors, batch.take(games))
            logits[rows_of(batch.offsets, games)[0]] = rated.numpy()
            values[games] = 0 if valued is None else valued.numpy()
        return logits, values

    def rehearse(self, network: Network, batch: Batch) -> None:
        """Raise now whatever an update would."""
        assert network.own is not None
        weights = {name: torch.tensor(each, requires_grad=True) for name, each in network.own_weights(0).items()}
        self.backward([self.run(network.own, weights, batch)[0].sum()], list(weights.values()))


def _parameters(module: torch.nn.Module) -> dict[str, Tensor]:
    return {name: each for name, each in module.named_parameters() if each.numel()}
