"""A policy in which the units attend to each other, and each action points at its own unit. It plays any game.

tk train case-white --set model=examples/unit_transformer.py:UnitTransformer
"""

import torch
from torch import Tensor, nn

from tkenv import Batch


class UnitTransformer(nn.Module):
    """The first token stands for the position, and gives the value."""

    def __init__(self, batch: Batch, width: int = 32, layers: int = 1) -> None:
        super().__init__()
        self.unit = nn.Linear(len(batch.unit_feature_names), width)
        self.position = nn.Linear(len(batch.state_feature_names), width)
        self.kind = nn.Embedding(len(batch.decision_kinds), width)
        layer = nn.TransformerEncoderLayer(width, 2, 2 * width, dropout=0.0, batch_first=True, norm_first=True)
        self.encoder = nn.TransformerEncoder(layer, layers, nn.LayerNorm(width), enable_nested_tensor=False)
        self.action = nn.Linear(len(batch.feature_names), 2 * width)
        self.pointer = nn.Linear(2 * width, 2 * width)
        self.head = nn.Sequential(nn.ReLU(), nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))
        self.value = nn.Linear(width, 1)
        for quiet in (self.pointer.weight, self.value.weight, self.value.bias):
            nn.init.zeros_(quiet)

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        games, counts = batch.unit_games, batch.unit_offsets.diff()
        slots = 1 + torch.arange(len(games), device=games.device) - batch.unit_offsets[games]
        position = self.position(batch.state_features) + self.kind(batch.decision_kind)

        # The games have different numbers of units, so their tokens are padded to one length.
        tokens = position.new_zeros(len(position), 1 + int(counts.max()), position.shape[1])
        tokens[:, 0], tokens[games, slots] = position, self.unit(batch.units)
        padding = torch.arange(tokens.shape[1], device=games.device) > counts[:, None]
        tokens = self.encoder(tokens, src_key_padding_mask=padding)

        units = torch.cat([tokens[games, slots], tokens.new_zeros(1, tokens.shape[2])])  # the last is unit -1
        pointed = torch.cat([units[batch.action_units], tokens[batch.action_games, 0]], 1)
        logits = self.head(self.action(batch.features) + self.pointer(pointed))
        return logits[:, 0], self.value(tokens[:, 0])[:, 0]
