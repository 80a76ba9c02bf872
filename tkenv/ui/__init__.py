"""What a page needs from a game: things to draw, and what a click means. The page itself holds no rules."""

from tkenv.ui.duties import Duty
from tkenv.ui.orders import Attack, Orders
from tkenv.ui.presenter import Presenter, presenter_for, presenter_of, rolls, view_for
from tkenv.ui.protocol import Gesture, Json, Milestone, Response, Selection, Tutorial

__all__ = [
    "Attack", "Duty", "Gesture", "Json", "Milestone", "Orders", "Presenter", "Response", "Selection", "Tutorial",
    "presenter_for", "presenter_of", "rolls", "view_for",
]  # fmt: skip
