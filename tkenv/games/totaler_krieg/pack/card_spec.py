"""The schema of option cards and political tables: a small vocabulary of requirements and effects."""

from typing import Literal

from pydantic import Field

from tkenv.files import Spec

WarName = Literal["pre war", "limited war", "total war"]


class EffectSpec(Spec):
    add: dict[str, int] = {}  # counters of the group "card" to enter, by kind (1.1.2.2)
    to: Literal["pool", "delay", "strategic warfare"] = "pool"
    event: str | None = None


class CardSpec(Spec):
    name: str
    war: WarName = "pre war"
    blitz: int = Field(default=0, ge=0, le=4)
    rearmament: bool = False
    recyclable: bool = False
    option_card: list[EffectSpec] = []
    source: str = "reconstructed"

    def reinforcements(self) -> dict[str, int]:
        """How many counters of each kind the card enters when it is revealed."""
        total: dict[str, int] = {}
        for effect in self.option_card:
            for kind, count in effect.add.items():
                total[kind] = total.get(kind, 0) + count
        return total


class CardsSpec(Spec):
    format: Literal[1] = 1
    axis: dict[str, CardSpec] = {}  # by number
    western: dict[str, CardSpec] = {}
    soviet: dict[str, CardSpec] = {}
    tables: dict[str, list[EffectSpec]] = {}  # the results of a die from 1 to 6
    area_tables: dict[str, list[str]] = {}  # six countries or Dependents each (15.13)
