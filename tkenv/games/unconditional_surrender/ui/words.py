"""How the page says a modifier and a combat result."""

from ..pack.ruleset import UnconditionalSurrender
from ..rules.terms import Result

_REASONS = {
    "nationality": "Nationality",
    "tank": "Tank",
    "terrain": "City or rough",
    "hexside": "Hexside",
    "isolated defender": "Isolated defender",
    "additional attackers": "Additional Attackers",
    "poor weather": "Poor weather",
    "severe weather": "Severe weather",
    "unit type": "Type of unit",
    "air against ships": "Aircraft against ships",
    "home skies": "Defending Britain",
    "atlantic port": "Atlantic port",
    "norwegian air base": "Norwegian air base",
    "conquered allies": "Resistance",
    "bombed factories": "Bombed factories",
    "enemy marker": "Enemy marker",
    "fort": "Enemy in a fort",
    "snafu": "Enemy SNAFU",
    "rockets": "Enemy Rockets",
    "submarines": "Enemy Submarines",
    "ultra": "ULTRA",
}
_ON_LAND = {
    "AA": "The attacker loses a step and stops.",
    "AS": "The attacker is stopped.",
    "NE": "No effect.",
    "DR": "The defender retreats.",
    "DD": "The defender loses a step and retreats.",
    "DE": "The defender is eliminated.",
}
GROUND_FIGHTS = ("mobile attack", "assault", "landing", "beach assault")
FIGHTS = {"landing": "Landing", "beach assault": "Assault from the beach", "air combat": "Air combat"}


def reason_words(reason: str) -> str:
    return _REASONS.get(reason, reason.title())


def fight_words(fight: str) -> str:
    return FIGHTS.get(fight, fight.capitalize())


def signed(amount: int) -> str:
    return f"{'-' if amount < 0 else '+'}{abs(amount)}"


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing[:-1] + 'ie' if thing.endswith('y') else thing}s"


def _factories(change: int) -> str:
    return f"{'loses' if change > 0 else 'regains'} {counted(abs(change), 'factory')}" if change else "is unharmed"


def meaning(rules: UnconditionalSurrender, fight: str, result: str) -> str:
    if fight in GROUND_FIGHTS:
        return _ON_LAND[result]
    effect = rules.board.charts.effects[Result[result]]
    if fight == "strategic combat":
        return f"Germany {_factories(effect.factories[0])}, and its enemy {_factories(effect.factories[1])}."
    sorties = f"The attacker adds {counted(effect.sorties[0], 'Sortie')} and the defender {effect.sorties[1]}."
    helped = ("Nobody gets", "The attacker gets", "The defender gets", "Both get")
    support = f" {helped[bool(effect.supports[0]) + 2 * bool(effect.supports[1])]} Air Support."
    return sorties + support * (fight == "air combat")
