import torch
from torch.overrides import TorchFunctionMode

from tktraining.trainer import train


class Float64Watch(TorchFunctionMode):
    """Notes each call that moves or makes a float64 tensor, which Apple's GPUs refuse. Only `from_numpy` may."""

    def __init__(self):
        super().__init__()
        self.calls, self.float64 = set(), set()

    def __torch_function__(self, function, types, arguments=(), options=None):
        result = function(*arguments, **options or {})
        self.calls.add(function.__name__)
        if isinstance(result, torch.Tensor) and result.dtype == torch.float64:
            self.float64.add(function.__name__)
        return result


def test_no_float64_tensor_reaches_the_device(tmp_path):
    settings = {
        "workers": 0,
        "rollout": {"decisions": 64, "games": 2},
        "network": {"encoder_width": 8},
        "teacher": {"agent": "scripted", "advises": True},
        "evaluation": {"times": 0, "final_opponents": []},
    }
    with Float64Watch() as watch:
        train("case-white", tmp_path / "run", decisions=128, **settings)
        train("case-white", tmp_path / "run", resume=True, decisions=192, **settings)
    assert {"to", "addmm"} <= watch.calls
    assert watch.float64 - {"from_numpy"} == set()
