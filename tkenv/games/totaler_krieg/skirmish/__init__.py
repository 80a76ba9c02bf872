"""Generated scenarios."""

from typing import Any

VERSION = 0


def generate(family: str, index: int, test: bool) -> dict[str, Any]:
    row = 34 + (index + test) % 4
    return {
        "first_turn": "May-June 1941",
        "last_turn": "July-Aug 1941",
        "countries": {"Germany": "axis", "Russia": "soviet"},
        "units": [
            {"counter": "german-panzer-army", "at": "e3603", "steps": 2},
            {"counter": "german-infantry", "at": "e3503", "steps": 2},
            {"counter": "german-infantry-detachment", "count": 2},
            {"counter": "russian-infantry", "at": "e3604", "steps": 2},
            {"counter": "russian-infantry", "at": f"e{row}05", "steps": 2},
            {"counter": "russian-infantry", "count": 2},
        ],
        "victory": {"par": 0.5, "objectives": [{"hex": "e3604"}, {"hex": "e3607"}]},
        "map": {
            "areas": {"Germany": {"kind": "major"}, "Russia": {"kind": "major"}},
            "blocks": [
                {"corners": ["e3401", "e3703"], "area": "Germany"},
                {"corners": ["e3404", "e3708"], "area": "Russia"},
            ],
            "hexes": {"e3601": {"city": "capital"}, "e3604": {"city": "city"}, "e3607": {"city": "capital"}},
            "hexsides": {"rail": ["e3601 e3602 e3603 e3604 e3605 e3606 e3607"]},
        },
    }
