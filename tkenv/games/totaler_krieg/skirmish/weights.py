"""What `python -m tools.calibrate_skirmish fit` found on training members, in thousandths."""

# For each field of `Outlook`, its weight in a raid by the Axis and in one by the Soviet faction.
RAIDS = {
    "constant": (-95, -145),
    "scale": (387, 407),
    "turns": (358, 343),
    "foul_turns": (-419, -491),
    "is_last_turn": (-11, -37),
    "attacks": (317, 281),
    "river_line": (77, 33),
    "salient": (-57, -56),
    "meeting": (269, 267),
    "worth": (-22, -71),
    "behind_front": (14, 6),
    "raider_distance": (-235, -265),
    "armor_distance": (322, 283),
    "holder_distance": (-203, -217),
    "garrison": (-298, -275),
    "local_share": (-37, -3),
    "nearby_share": (268, 279),
    "overall_share": (124, 94),
    "unit_share": (184, 192),
    "raider_armor": (146, 155),
    "holder_armor": (-92, -96),
    "holder_hqs": (-200, -208),
    "blitz": (-2, -23),
    "raider_air": (128, 120),
    "holder_air": (-97, -165),
    "replacements": (-261, -237),
    "obstacles": (6, 13),
    "approaches": (-323, -352),
    "beyond_supply": (-130, -153),
    "other_cities": (173, 156),
    "front_density": (-50, -71),
}
# Added to par, by size and attacker.
OFFSETS = {
    "medium": {"axis": 42, "soviet": 204},
    "small": {"axis": 203, "soviet": 114},
    "large": {"axis": 431, "soviet": -270},
}
