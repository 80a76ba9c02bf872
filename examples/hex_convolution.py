"""A policy that looks at the board through a hex convolution.

tk train case-white --set model=examples/hex_convolution.py:HexConvolution
"""

import torch
from torch import Tensor, nn

from tkenv import Batch


class HexConvolution(nn.Module):
    """Two layers, each of which reads a hex and its six neighbours.

    A decision is about a few hexes of some thousands, so the layers are worked out only where an action needs them. The
    result is that of convolving the whole board, with zeros beyond its edge.
    """

    # These are the planes of Totaler Krieg! `VectorGame.plane_names` lists those of any game.
    planes = ("land", "cover", "city", "points", "control", "own_steps", "enemy_steps", "enemy_defence")

    def __init__(self, batch: Batch, channels: int = 16, width: int = 64) -> None:
        super().__init__()
        self.first = nn.Linear(7 * len(batch.plane_names), channels)
        self.second = nn.Linear(7 * channels, channels)
        self.action = nn.Linear(len(batch.feature_names) + channels, width)
        self.position = nn.Linear(len(batch.state_feature_names), width)
        self.kind = nn.Embedding(len(batch.decision_kinds), width)
        self.head = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        nn.init.zeros_(self.kind.weight)

        # Each cell with its neighbours. The last row is that of cell -1, which is nowhere.
        cells = torch.arange(len(batch.neighbours))[:, None]
        self.register_buffer("patches", torch.cat([torch.cat([cells, batch.neighbours], 1), torch.full((1, 7), -1)]))

    def around(self, batch: Batch) -> Tensor:
        """The second layer at each action's hex."""
        near = self.patches[batch.action_cells]  # [action, 7]
        far = self.patches[near]  # [action, 7, 7]
        board = batch.planes.flatten(2)  # [game, plane, cell]
        pixels = board[batch.action_games[:, None, None], :, far] * (far >= 0)[..., None]  # [action, 7, 7, plane]
        first = self.first(pixels.flatten(2)).relu() * (near >= 0)[..., None]
        return self.second(first.flatten(1)).relu()

    def forward(self, batch: Batch) -> Tensor:
        context = self.position(batch.state_features) + self.kind(batch.decision_kind)
        rows = self.action(torch.cat([batch.features, self.around(batch)], 1))
        return self.head(rows + context[batch.action_games])[:, 0]
