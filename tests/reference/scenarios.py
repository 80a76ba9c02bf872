"""Random scenarios: small maps crowded with every kind of feature, and armies scattered over the real map."""

from reference.world import World, around, data, number, within

COUNTRIES = {
    "Germany": "axis", "Italy": "axis", "Finland": "axis",
    "Russia": "soviet", "Britain": "western", "Greece": "western",
}  # fmt: skip
AREAS = {
    **{name: {"kind": "major"} for name in ("Germany", "Russia", "Britain")},
    **{name: {"kind": "minor"} for name in ("Italy", "Finland", "Greece", "Poland", "Turkey")},
    "Libya": {"kind": "dependent", "of": "Italy", "weather": "desert"},
    "Cyrenaica": {"kind": "region", "of": "Libya", "weather": "desert"},
    "Egypt": {"kind": "dependent", "of": "Britain", "weather": "desert"},
    "Dependent of the conquered": {"kind": "dependent", "of": "Poland"},
    "Dependent of the neutral": {"kind": "dependent", "of": "Turkey"},
    "Eastern Poland": {"kind": "region", "of": "Poland"},
    "Ukraine": {"kind": "region", "of": "Russia"},
}
ZONES = ["North Sea", "Baltic Sea", "Black Sea"]
TURNS = ["June-July 1941"] * 4 + ["Jan-Feb 1941", "Mar-Apr 1941", "Apr-May 1941", "Sept-Oct 1941", "Nov-Dec 1941"]
SEGMENTS = ["operational movement"] * 4 + ["blitz combat"] * 3 + ["regular combat", "reserve movement"]
# How often each is drawn, then its symbol, values and steps.
KINDS = {
    "corps": (9, "infantry", "1-2-3", 1),
    "reserve": (3, "infantry", "0-1-2", 1),
    "militia": (1, "infantry", "1-1-1", 1),
    "garrison": (1, "garrison", "0-1-0", 1),
    "army": (3, "infantry", "3-4-2", 2),
    "armor": (2, "armor", "2-2-4", 1),
    "tank army": (6, "armor", "5-4-4", 2),
    "mechanized army": (2, "mechanized", "8-6-5", 2),
    "hq": (4, "hq", "2-2-3", 2),
    "small hq": (1, "hq", "1-1-2", 1),
    "fortress": (1, "fortress", "0-4-0", 2),
    "port-a-fort": (1, "port-a-fort", "1-3-0", 1),
    "special": (3, "cavalry", "1-1-3", 1),  # SS if German, and Exp if of a Minor Country
    "detachment": (3, "detachment", None, 1),
    "logistics": (1, "logistics", None, 1),
    "air": (0, "air", None, 1),  # placed apart from the stacks
}
MIX = {kind: weight for kind, (weight, *_) in KINDS.items()}
NATIONS = ("Germany", "Germany", "Germany", "Russia", "Russia", *COUNTRIES)


def _counter(nation, kind):
    _, symbol, values, steps = KINDS[kind]
    counter = {"nation": nation, "label": kind, "faces": [{"symbol": symbol, "values": values, "steps": steps}]}
    if kind == "special":
        counter |= {"ss": nation == "Germany", "expeditionary": AREAS[nation]["kind"] == "minor"}
    return counter


def _hexes(rng):
    """A patch across the seam of the two sheets, with Russia along its eastern edge."""
    rows, columns = range(30, 30 + rng.randint(7, 10)), range(23, 23 + rng.randint(9, 12))
    places = [(row, column) for row in rows for column in columns]
    areas = ["Germany", "Germany", "Russia", *rng.sample(list(AREAS), 9)]
    seeds = dict(zip(rng.sample(places, len(areas)), areas, strict=True))
    sea, cities = rng.choice([0, 0.08, 0.25]), rng.choice([0.05, 0.1, 0.2])
    hexes = {}
    for row, column in places:
        if column != columns[-1] and rng.random() < sea:
            hexes[number(row, column)] = {"terrain": "sea"}
            continue
        nearest = min(seeds, key=lambda seed: (seed[0] - row) ** 2 + (seed[1] - column) ** 2)
        hexes[number(row, column)] = {
            "terrain": rng.choice(["clear"] * 8 + ["desert", "hills", "forest", "swamp"]),
            "area": "Russia" if column == columns[-1] else seeds[nearest],
            "city": rng.choice(["city", "capital", "provisional"]) if rng.random() < cities else None,
            "port": rng.sample(ZONES, rng.choice([1, 1, 2])) if rng.random() < 0.14 else [],
            "ice": rng.random() < 0.4,
        }
    return hexes, [number(row, columns[-1]) for row in rows[2:-2]]


def _hexsides(rng, land):
    sides = {feature: [] for feature in ("river", "canal", "mountain", "sea", "strait", "road", "rail")}
    kinds = {}
    for a, b in [(one, to) for one in land for to in around(one) if to in land and one < to]:
        if rng.random() < 0.25:
            kinds[a, b] = kinds[b, a] = rng.choice(["river", "river", "canal", "mountain", "sea", "strait"])
            sides[kinds[a, b]].append(f"{a} {b}")
    laid = set()
    for _ in range(rng.randint(5, 12)):
        here, heading, route = rng.choice(land), rng.randrange(6), rng.choice(["road", "rail"])
        for _ in range(14):
            if rng.random() < 0.25:
                heading, route = rng.randrange(6), rng.choice(["road", "rail"])
            to = around(here)[heading]
            if to in land and kinds.get((here, to)) != "sea":
                if (here, to) not in laid:
                    sides[route].append(f"{here} {to}")
                laid |= {(here, to), (to, here)}
                here = to
    return sides


def _populate(rng, scenario, hexes, stacks, nations=NATIONS, mix=MIX):
    """Adds stacks, air units and markers among these hexes, and picks a turn and a segment to start in."""
    world = World(scenario)
    hexes = [hex_ for hex_ in hexes if not world.is_neutral(hex_)]
    land = [hex_ for hex_ in hexes if hex_ in world.land]
    placed = []
    held = rng.sample(land, min(stacks, len(land)))
    for hex_ in land:
        if hex_ not in held and hex_ not in world.edge and world.land[hex_].get("port") and rng.random() < 0.3:
            placed.append((rng.choice(nations), rng.choice(["detachment", "logistics"]), hex_))
    for hex_ in held:
        owner = world.owner(hex_)
        at_home = hex_ in world.edge or (owner in COUNTRIES and rng.random() < 0.5)
        nation = owner if at_home else rng.choice(nations)
        kinds = rng.choices(list(mix), list(mix.values()), k=rng.choice([1, 1, 1, 2]))
        if world.land[hex_].get("limited_stacking"):
            kinds = kinds[:1]
        singles = ({"hq", "small hq"}, {"fortress", "port-a-fort"}, {"detachment", "logistics"})
        placed += [(nation, kind, hex_) for kind in (kinds[:1] if any(set(kinds) <= s for s in singles) else kinds)]
    placed += [(rng.choice(nations), "air", hex_) for hex_ in rng.sample(hexes, rng.randint(0, len(hexes) // 7))]
    placed += [("Russia", rng.choice(["corps", "tank army"]), "Central Asia")]

    faction = COUNTRIES[rng.choice(nations)]
    segment = rng.choice(SEGMENTS)
    kinds = ["blitz"] * rng.randint(1, 3) + rng.choice([[], [], [], ["supply failure"], ["command failure"]])
    markers = [{"kind": kind, "faction": faction, "at": rng.choice(land)} for kind in kinds]
    others = {"kind": rng.choice(["blitz", "supply failure", "command failure"]), "at": rng.choice(land)}
    return scenario | {
        "first_turn": rng.choice(TURNS),
        "start": {"faction": faction, "segment": segment},
        "counters": {f"{nation} {kind}": _counter(nation, kind) for nation, kind, _ in placed},
        "units": [
            {"name": f"{nation} {kind} {index}", "counter": f"{nation} {kind}", "at": place}
            for index, (nation, kind, place) in enumerate(placed)
        ],
        "markers": [*markers, others | {"faction": "soviet" if faction == "axis" else "axis"}],
    }


def _politics(rng, zones):
    return {
        "countries": COUNTRIES,
        "conquered": {"Poland": "western"},
        "ceded": rng.choice([{}, {"Eastern Poland": "Russia"}, {"Eastern Poland": "Germany"}]),
        "dependents": rng.choice([{}, {"Ukraine": "Germany"}]),
        "convoys": {
            faction: [zone for zone in zones if rng.random() < 0.6] for faction in ("axis", "western", "soviet")
        },
    }


def on_a_small_map(rng):
    hexes, edge = _hexes(rng)
    land = [hex_ for hex_, spec in hexes.items() if spec["terrain"] != "sea"]
    boxes = {
        "Central Asia": {"faction": "soviet", "country": "Russia", "hexes": edge},
        "Africa": {"faction": "western", "zones": ZONES[:1]},
    }
    zones = {zone: {} for zone in ZONES}
    map_ = {"areas": AREAS, "zones": zones, "boxes": boxes, "hexes": hexes, "hexsides": _hexsides(rng, land)}
    return _populate(rng, _politics(rng, ZONES) | {"map": map_}, list(hexes), rng.randint(8, 26))


def in_a_melee(rng):
    """Germans and Russians mixed on open ground with cities nearby, where overruns, HQs and Blitz markers matter."""
    hexes = {hex_: {"area": rng.choice(["Germany", "Russia"])} for hex_ in sorted(within("e3402", 4))}
    for spec in hexes.values():
        spec["city"] = "city" if rng.random() < 0.25 else None
    hexes[rng.choice(list(hexes))]["area"] = "Turkey"
    rails = {"rail": _hexsides(rng, list(hexes))["rail"]}
    map_ = {"areas": AREAS, "boxes": {"Central Asia": {"faction": "soviet"}}, "hexes": hexes, "hexsides": rails}
    scenario = _politics(rng, []) | {"map": map_}
    mix = {"corps": 9, "tank army": 8, "hq": 3, "small hq": 1, "special": 2, "detachment": 1}
    scenario = _populate(rng, scenario, list(hexes), rng.randint(12, 22), ["Germany", "Russia"], mix)
    scenario["start"]["segment"] = rng.choice(["operational movement", "blitz combat"])
    return scenario | {"first_turn": rng.choice(["June-July 1941"] * 2 + ["Mar-Apr 1941", "Nov-Dec 1941"])}


def on_the_real_map(rng):
    """Around Leningrad, Kiev, the Caspian, Athens, Sicily, Tobruk, Suez or Danzig."""
    europe = data("europe")
    centre = rng.choice(["e4608", "e3609", "e3425", "e2204", "w2125", "e1406", "e1213", "w3927"])
    hexes = sorted(within(centre, 6) & europe["hexes"].keys())
    return _populate(rng, _politics(rng, list(europe["zones"])), hexes, rng.randint(10, 24))
