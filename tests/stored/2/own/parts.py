import torch


class Net(torch.nn.Module):
    planes = ("control",)

    def __init__(self, batch):
        super().__init__()
        self.layer = torch.nn.Linear(len(batch.feature_names), 1)

    def forward(self, batch):
        return self.layer(batch.features)[:, 0] + batch.planes.flatten(1)[batch.action_games, batch.action_cells]


def extra(batch):
    return {"has_cell": batch.action_cells >= 0}
